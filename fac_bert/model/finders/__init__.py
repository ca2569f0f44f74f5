"""What a model finds beside the label: a file for each finder, listed in `known.py`."""
