"""The posts that the built-in model learns from. README.md says who labelled what."""
