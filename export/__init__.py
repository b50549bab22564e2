"""The training side: torch in, ONNX out. Not part of the wheel."""
