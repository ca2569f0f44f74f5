"""Exporting a model to ONNX Runtime."""
