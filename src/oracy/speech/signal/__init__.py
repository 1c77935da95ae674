"""The recording as a signal: loudness, pitch and where to cut it."""
