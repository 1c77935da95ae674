"""What a class does over a term: assignments, learners, progress, review and exports."""
