"""Checks and measurements of training and evaluation."""
