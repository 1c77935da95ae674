"""Fitting the phone heads and the rating network, and measuring them."""
