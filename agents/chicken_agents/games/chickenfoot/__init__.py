"""Chickenfoot: scripted players, the value network, search, and advice."""
