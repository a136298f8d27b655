"""One row of a vector, as the object that `call`, `env_method`, `get_attr` and `set_attr` reach."""

import inspect
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from gymnasium import spaces

from chicken_envs.envs.seats import Seats
from chicken_envs.envs.single import OneSeat
from chicken_envs.errors import BadInput

_FIXED = set(inspect.signature(Seats).parameters) - {"opponent", "size", "options"}


class Slot(OneSeat):
    """Has the methods of the single environment that only look at its game. Its other attributes are the vector's."""

    def __init__(self, vector: "HasSlots", row: int) -> None:
        self._vector, self._row = vector, row

    def __getattr__(self, name: str) -> Any:
        if name == "_vector" or name.startswith("__"):  # as while it is unpickled
            raise AttributeError(name)
        if inspect.isfunction(getattr(type(self._vector), name, None)):
            raise AttributeError(f"{name} works on all the games of this vector at once: call it on the vector.")
        return getattr(self._vector, name)

    @property
    def _has_ended(self) -> bool:  # type: ignore[override]
        return self._vector._has_ended(self._row)

    @cached_property
    def observation_space(self) -> spaces.Space[Any]:
        """The space of this row's observations."""
        return self._seats.observation_space()

    @cached_property
    def action_space(self) -> spaces.Discrete:
        """The space of this row's actions."""
        return self.game_spec.action_space

    @property
    def np_random_seed(self) -> int | None:
        """The seed whose games this row plays."""
        return self._seats.seeds.seeds[self._row]


class HasSlots:
    """What the Gymnasium vector and the SB3 `VecEnv` share."""

    _seats: Seats

    @cached_property
    def _slots(self) -> dict[int, Slot]:
        """The rows that have been given attributes of their own."""
        return {}

    def _has_ended(self, row: int) -> bool:
        return False

    def _slot(self, row: int) -> Slot:
        return self._slots.get(row) or Slot(self, row)

    def _set_in_rows(self, name: str, value: Any, rows: Sequence[int]) -> None:
        if name in _FIXED or name in self._seats.spec.options or name == "game_spec":
            raise BadInput(f"{name} is fixed when the environments are made. To change it, make new ones.")
        if name == "opponent":
            self._seats.set_opponent(value, list(rows))
        elif len(set(rows)) == self._seats.size and not hasattr(Slot, name):
            setattr(self, name, value)
            for slot in self._slots.values():
                vars(slot).pop(name, None)
        else:
            for row in rows:
                setattr(self._slots.setdefault(row, Slot(self, row)), name, value)

    def set_opponent(self, opponent: Any) -> None:
        """Changes the opponent from each game's next episode on. It takes what the keyword `opponent` does."""
        self._seats.set_opponent(opponent)

    @cached_property
    def single_state_space(self) -> spaces.Box:
        """The space of one row of `state()`."""
        return self._seats.spec.state_space

    def state(self) -> Any:
        """A global state for each game, for a central critic: the learner's observation, then every other hand."""
        return self._seats.started().state()
