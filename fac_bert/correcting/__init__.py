"""Choosing the posts that a person should label next."""
