"""The networks that learn from scratch, in Keras, and their export to ONNX."""
