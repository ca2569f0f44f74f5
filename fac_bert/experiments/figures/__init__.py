"""The experiments' tables and plots, drawn from their records."""
