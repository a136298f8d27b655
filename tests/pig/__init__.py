"""Pig, a whole third game. Importing this package registers it, as a worker does when it is sent the game's spec."""

from chicken_agents.games import register_support
from chicken_envs import register_game
from pig.spec import Pig

register_game(Pig)
register_support("pig", "pig.support:PigSupport")
