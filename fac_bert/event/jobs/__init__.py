"""Posts through a model, into an event or a file of results."""
