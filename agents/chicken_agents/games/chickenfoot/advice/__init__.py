"""Advice for someone at a real table."""
