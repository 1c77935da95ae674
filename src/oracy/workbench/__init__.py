"""Tables in; models, evaluations and their reports out."""
