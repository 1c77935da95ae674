"""Fitting and measuring the models in `models/language`."""
