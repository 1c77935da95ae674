"""Manifests, tables and transcripts, read and written."""
