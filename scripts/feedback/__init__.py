"""Measurements of the advice in reports."""
