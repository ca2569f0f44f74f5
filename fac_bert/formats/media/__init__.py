"""Pictures and recordings: finding them beside posts, and reading their words."""
