"""Training runs: their settings, their folder, the league, and the learners. Needs the `train` extra."""
