"""Fitting the text encoder: `prepare` its examples, `train` it, then `calibrate` and `measure`."""
