"""Words in order: parts of speech, clauses, errors and disfluencies."""
