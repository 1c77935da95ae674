"""Fitting and measuring the models that tell voices apart."""
