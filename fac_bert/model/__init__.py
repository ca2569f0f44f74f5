"""What a saved model carries, beside its configuration and modeling files."""
