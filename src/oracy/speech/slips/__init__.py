"""The sound and the stress that were made in place of the right ones, where we are sure."""
