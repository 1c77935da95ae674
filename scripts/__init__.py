"""Scripts that rebuild the models and take the measurements."""
