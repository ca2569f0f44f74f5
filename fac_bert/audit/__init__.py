"""Whether a model's attention and highlights explain its labels."""
