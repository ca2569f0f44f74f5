"""Reading and writing files, named corpora, rationale spans and splits."""
