"""Correcting and retraining, which only the page on the user's own computer offers."""
