"""Matches: agents against each other, with the seats rotated over the same luck."""
