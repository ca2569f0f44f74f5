"""A saved model's card."""
