"""Recipes, losses and the two phases of training."""
