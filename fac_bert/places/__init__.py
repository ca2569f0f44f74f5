"""From the names of places in posts to a table and a map."""
