"""Fitting models to ratings. Scoring never imports this package."""
