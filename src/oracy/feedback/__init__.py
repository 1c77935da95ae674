"""What a speaker could do better."""
