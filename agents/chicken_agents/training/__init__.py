"""The learners. Needs the `train` extra."""
