"""Posts and decisions to cases: the households and buildings that need help."""
