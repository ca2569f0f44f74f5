"""Metrics as pure functions, and their `evaluate.Metric` wrappers."""
