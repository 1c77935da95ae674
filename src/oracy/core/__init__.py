"""What all else stands on: plain data, errors, decoding, files and published weights."""
