"""Fit and measure the filter and the shipped scoring models."""
