"""Who speaks when, and which of them is scored."""
