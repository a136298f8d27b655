"""A training run: its settings, its folder, and the loop that fills it."""
