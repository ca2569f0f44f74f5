"""A saved model's card, and the other files that the Hub needs."""
