"""The practice test and the HTTP API."""
