"""A task of the benchmark: a game's rules, and how play under them is scored."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from chicken_envs import Spec, game_spec


@dataclass(frozen=True)
class Task:
    """A task of the benchmark. Its score is a straight line through 0 at random play and 1 at half of the wins.

    Attributes:
        name: As commands take it.
        version: Scores can be compared only within one version.
        game: The game's name.
        options: Its rule options.
        rival: The agent to play. With `None`, the rival is the exact best response to the agent that is scored.
        random_wins: The share of the wins that `random` gets against such a rival. It is fixed with the version.
        games: How many games a score rests on; 0 against a best response, which is worked out.
        checkpoint_size: The same at a training run's checkpoints. Against a best response it counts the rival's hands.
        hides: What a seat cannot see.
    """

    name: str
    version: int
    game: str
    options: Mapping[str, Any]
    rival: str | None
    random_wins: float
    games: int
    checkpoint_size: int
    hides: str

    @property
    def spec(self) -> Spec:
        """The game with its rules, as environments, `train` and `load_agent` take it."""
        return game_spec(self.game, **self.options)

    def score(self, wins: float) -> float:
        """The score of an agent with this share of the wins against the task's rival."""
        return (wins - self.random_wins) / (0.5 - self.random_wins)
