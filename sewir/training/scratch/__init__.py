"""The networks that are trained from scratch in Keras, and their export to ONNX."""
