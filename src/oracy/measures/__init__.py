"""Named measurements of a response, one file for each trait."""
