"""From dropped files to their results and report."""
