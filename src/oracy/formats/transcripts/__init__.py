"""The files that `transcribe` writes, and the reading of those that are inputs too."""
