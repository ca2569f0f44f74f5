"""The model that comes with the package: a small pack of weights over a downloaded encoder."""
