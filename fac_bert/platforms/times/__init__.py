"""When a post was written, however its file spells that."""
