"""Chicken Dice: push your luck to the target, with a wild chicken die and steals."""
