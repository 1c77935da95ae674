"""Checks, one for each thing that a speaker might work on, and what they did well."""
