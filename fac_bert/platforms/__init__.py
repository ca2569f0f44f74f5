"""Rows to posts, with a module for each platform."""
