"""What the words are about."""
