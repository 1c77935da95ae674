"""Score spoken English."""
