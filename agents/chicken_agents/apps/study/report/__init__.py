"""The report on people's games: reading them, the figures, and their page and sheet."""
