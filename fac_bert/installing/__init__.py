"""Adding extras, and bringing fac-bert to a computer with no network."""
