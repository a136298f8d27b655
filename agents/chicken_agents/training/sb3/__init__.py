"""Stable-Baselines3: its vector environment, a fast masked policy, and reading its saved models."""
