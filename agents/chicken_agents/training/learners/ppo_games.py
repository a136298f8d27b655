"""PPO's games. They outlast an iteration, so each remembers its opponent, and all of that is saved with the run."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from chicken_agents.core.weights import Weights, layers_of
from chicken_agents.games.networks import NetworkAgent
from chicken_agents.training.learners.learner import Opponent
from chicken_agents.training.sb3.vec_env import SeatsVecEnv
from chicken_agents.training.settings import SELF, Settings
from chicken_envs import Spec
from chicken_envs.asking import has_memory, wants_context
from chicken_envs.compiled.jit import Array


class Games(SeatsVecEnv):
    def __init__(self, spec: Spec, settings: Settings, seed: int) -> None:
        keywords = {"opponent": "random", "reward": "points", "on_illegal": "raise", **spec.options}
        super().__init__(spec.game, settings.games, seed=seed, **keywords)
        self._opponents: dict[int, Opponent] = {}  # by the number of their lineup
        self._results: dict[str, list[float]] = {}
        self._shaping, self._wins = settings.shaping, np.zeros(self.num_envs, np.float32)

    def meet(self, opponent: Opponent, own_weights: Callable[[], Weights], rows: Any = slice(None)) -> None:
        """Sets the opponent of the games that start from now on. The learner itself is copied as it now is."""
        agent = opponent.agent or NetworkAgent(self.game_spec, 0, own_weights(), SELF, samples=True)
        self._opponents[self.seats.set_opponent(agent, rows)] = Opponent(opponent.name, agent)
        self._opponents = {
            number: self._opponents[number] for number in self.seats.lineups if number in self._opponents
        }

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        """Pays for a win and for points. Without points, a learner that never wins by chance has nothing to go on."""
        self._wins[:] = 0
        observations, points, ended, infos = super().step_wait()
        return observations, self._wins + self._shaping * points, ended, infos

    def _note_endings(self, rows: Array, infos: list[dict[str, Any]], observations: Array, truncated: Array) -> None:
        players = self.game_spec.players
        for row, winners in zip(rows.tolist(), self.seats.games["winners"][rows].tolist(), strict=True):
            share = (winners >> int(self.seats.seats[row]) & 1) / max(winners.bit_count(), 1)
            self._results.setdefault(self._opponents[self.seats.lineup_of[row]].name, []).append(share)
            self._wins[row] = (players * share - 1) / (players - 1) if winners else 0
        super()._note_endings(rows, infos, observations, truncated)

    def take_results(self) -> dict[str, list[float]]:
        """By opponent, the learner's share of each game that has ended since the last call."""
        results, self._results = self._results, {}
        return results

    def save_state(self) -> tuple[dict[str, Array], dict[str, Any]]:
        seats = self.seats
        numbers, places = np.unique(seats.lineup_of, return_inverse=True)
        arrays = {"games.opponents": places, "games.seats": seats.seats, "games.next": seats.next_numbers}
        if seats.histories is not None:
            arrays["games.histories"] = seats.histories
        opponents = [self._opponents[number] for number in numbers]
        for place, (name, agent) in enumerate(opponents):
            if name == SELF and isinstance(agent, NetworkAgent):
                arrays |= agent.weights.tensors(f"self.{place}.")
        notes = {"opponents": [opponent.name for opponent in opponents], "layout": str(seats.games.dtype)}
        return arrays | {"games.states": seats.games.view(np.uint8)}, notes

    def load_state(self, arrays: dict[str, Array], notes: dict[str, Any], find: Callable[[str], Opponent]) -> Array:
        """Returns the observations.

        Games give way to the next ones if another release laid them out, or if an opponent had memories of them.
        """
        seats = self.seats
        for place, name in enumerate(notes["opponents"]):
            layers = layers_of(arrays, f"self.{place}.") if name == SELF else []
            rows = np.flatnonzero(arrays["games.opponents"] == place)
            self.meet(find(name), partial(Weights, self.game_spec, "policy", layers), rows)
        self.reset()
        seats.next_numbers[:] = arrays["games.next"]
        readers = [agent for _, agent in self._opponents.values() if wants_context(agent)]
        is_lost = any(has_memory(agent) or "games.histories" not in arrays for agent in readers)
        if notes["layout"] == str(seats.games.dtype) and not is_lost:
            seats.games.view(np.uint8)[:], seats.seats[:] = arrays["games.states"], arrays["games.seats"]
            if seats.histories is not None:
                seats.histories[:] = arrays["games.histories"]
            seats.rivals.forget(seats.rows)  # or their answers in the games that `reset` began would be reused
        else:
            seats.restart(seats.rows)
        return self.observe()
