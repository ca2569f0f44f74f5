"""From results to what an analyst acts on: the report, posts to label, and the app."""
