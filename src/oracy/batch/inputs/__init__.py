"""From what the user named to responses, with their ids, tests and tasks."""
