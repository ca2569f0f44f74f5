"""Publishing a model, and a Space that shows it."""
