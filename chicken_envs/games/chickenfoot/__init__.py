"""Chickenfoot dominoes: hidden hands, and the lowest pips win."""
