"""Models from other papers."""
