"""Fitting and measuring the filter."""
