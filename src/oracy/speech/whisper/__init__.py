"""Whisper on ONNX Runtime: its weights, its encoder and its decoder."""
