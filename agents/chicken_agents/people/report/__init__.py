"""Results of the games that people played."""
