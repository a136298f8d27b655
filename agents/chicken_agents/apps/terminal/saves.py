"""Now in `chicken_envs.saves`."""

from chicken_envs.saves import pick_game, saved_games

__all__ = ["pick_game", "saved_games"]
