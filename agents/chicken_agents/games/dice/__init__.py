"""Chicken Dice: scripted players, the odds of a throw, the two-player solver, the value network, and advice."""
