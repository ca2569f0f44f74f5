"""The page that sums up a file of results."""
