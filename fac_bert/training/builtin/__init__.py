"""`fac-bert train builtin`: making the model that comes with the package."""
