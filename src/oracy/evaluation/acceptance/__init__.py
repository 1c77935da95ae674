"""The published bars that a model must clear, and the verdict on it."""
