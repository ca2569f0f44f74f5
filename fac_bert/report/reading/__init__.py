"""Results files, read back as posts."""
