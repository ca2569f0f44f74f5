"""Loading a saved model, and running it over posts."""
