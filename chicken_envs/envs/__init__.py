"""The environments, each written once for every game."""
