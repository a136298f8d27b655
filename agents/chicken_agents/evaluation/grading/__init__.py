"""What moves are worth, and how much a player gives away."""
