"""Running an engine on files, in a way that survives an interruption."""
