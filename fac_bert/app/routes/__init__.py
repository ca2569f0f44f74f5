"""What the desk answers. `access.gate` has let each request in."""
