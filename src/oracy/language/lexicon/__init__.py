"""Single words: their spellings, sounds, classes and likelihood."""
