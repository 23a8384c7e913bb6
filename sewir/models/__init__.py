"""Runs a pack's trained models on ONNX Runtime."""
