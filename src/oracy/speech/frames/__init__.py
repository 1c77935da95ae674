"""What is known of each 20 ms frame: its features and its phone posteriors."""
