"""Training a small, fast student on the labels and highlights of a teacher."""
