"""Saved models: finding and opening one, its folder, its card and its upload."""
