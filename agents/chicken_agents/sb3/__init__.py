"""Stable-Baselines3: its vector environment, and a fast masked policy. Needs the `train` extra."""
