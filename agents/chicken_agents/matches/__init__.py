"""Matches and tournaments, with intervals that stay honest."""
