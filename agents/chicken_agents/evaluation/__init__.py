"""Measuring agents: matches, tournaments and grades."""
