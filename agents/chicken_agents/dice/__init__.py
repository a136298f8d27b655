"""The mathematics of Chicken Dice: the odds of a throw, and the two-player solution."""
