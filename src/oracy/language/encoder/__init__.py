"""The text encoder: DistilRoBERTa with our updates, and heads for edits, sense and level."""
