"""`make benchmark`: our back ends and their peers, side by side."""
