"""Requests in, results out: one file for each kind of visitor or job."""
