"""The PettingZoo environment: every seat is an agent and every move is a step."""

import copy
import os
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from chicken_envs.compiled import Array
from chicken_envs.compiled.rng import check_seed
from chicken_envs.envs.actions import ActionSpace, Referee
from chicken_envs.envs.rendering import METADATA, Screen, notebook_picture
from chicken_envs.errors import BadInput, unknown
from chicken_envs.games import Spec, View, game_spec
from chicken_envs.games.interface import FINISHED
from chicken_envs.games.kernels import OVER, PAID, REFUSED, SEAT, step_one
from chicken_envs.options import suggest_keywords
from chicken_envs.record_files import read_records
from chicken_envs.records import Record
from chicken_envs.table import Table, illegal_move

_FIRST_ROW = np.zeros(1, np.int64)


class ChickenEnv(AECEnv):
    """Agents are `player_0`, `player_1`, ... An observation is `{"observation", "action_mask"}`."""

    def __init__(
        self,
        game: str | Spec,
        *,
        reward: str = "win",
        on_illegal: str = "raise",
        render_mode: str | None = None,
        reveal: bool = False,
        **options: Any,
    ) -> None:
        super().__init__()
        with suggest_keywords(ChickenEnv):
            self.game_spec = spec = game_spec(game, **options)
        self.metadata = {**METADATA, "name": f"{spec.game}_v0", "is_parallelizable": False}
        self.fields, self.reveal = spec.fields, reveal
        self._screen = Screen(render_mode)
        self.render_mode = self._screen.mode
        self._per_point = spec.per_point(reward)
        self._referee = Referee(spec, on_illegal, 'observation["action_mask"]')
        self.possible_agents = [f"player_{seat}" for seat in range(spec.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces = {agent: ActionSpace(spec.actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                {"observation": spec.observation_space, "action_mask": spaces.Box(0, 1, (spec.actions,), np.int8)}
            )
            for agent in self._seats
        }
        self._table: Table | None = None
        self._mover: str | None = None
        self._luck: tuple[int | None, int] = (None, 0)  # the seed, and the next game's number
        self._observation = np.zeros(spec.features, np.float32)  # these two are the mover's
        self._mask = np.zeros(spec.actions, np.int8)
        self._rewards = np.zeros(spec.players, np.float64)

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    @property
    def table(self) -> Table:
        if self._table is None:
            raise ResetNeeded("There is no game yet: call reset() first.")
        return self._table

    def _seat(self, agent: str) -> int:
        if not isinstance(agent, str) or agent not in self._seats:
            raise unknown("agent", agent, self.possible_agents)
        return self._seats[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Starts the seed's next game, or game `options["game"]`, or `options["record"]` after `options["move"]`."""
        options = options or {}
        known, number = self._luck if seed is None else (seed, 0)
        known = check_seed(known)
        if options.get("record") is None:
            if options.get("move") is not None:
                raise BadInput('The option "move" counts the moves of a record: give "record" with it.')
            table = Table(self.game_spec, known, options.get("game", number))
            number = table.number + 1
        else:
            table = Table.from_record(self._own(options["record"]), options.get("move"), seed, options.get("game"))
            table.state["rewarded"] = table.state["scores"]
        self._luck = known, number
        self._sit_down(table)
        if self.render_mode == "human":
            self.render()

    def _own(self, given: Any) -> Record:
        if isinstance(given, str) and given.lstrip().startswith("{"):
            given = Record.from_json(given)
        elif isinstance(given, str | os.PathLike):
            given = next(iter(deque(read_records(given, check=False), maxlen=1)), None)
        record = given if isinstance(given, Record) else Record.from_dict(given)
        if (record.spec.game, record.spec.rules) != (self.game_spec.game, self.game_spec.rules):
            raise BadInput(f"The record is of {record.spec}, but this environment plays {self.game_spec}.")
        return replace(record, spec=self.game_spec)

    def _sit_down(self, table: Table) -> None:
        self._table, self.agents = table, list(self.possible_agents)
        self.rewards: dict[str, float] = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards: dict[str, float] = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: self._info(False) for agent in self.agents}
        self._skip_agent_selection, self._was_paid = None, False
        self._mover = None if table.over else self.possible_agents[table.to_move or 0]
        self.agent_selection = self._mover or self.agents[0]
        self._observation, self._mask, _ = table.observe()
        if table.over:
            self._end()

    def _info(self, replaced: bool) -> dict[str, Any]:
        return {"illegal_move": replaced} if self._referee.substitutes else {}

    def _end(self) -> None:
        ended = self.terminations if self.table.state["status"] == FINISHED else self.truncations
        ended.update(dict.fromkeys(self.agents, True))
        self._mover = None

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if self._table is None:
            raise ResetNeeded("There is no game yet: call reset() first.")
        agent = self.agent_selection
        seen, reward = self.observe(agent) if observe else None, self._cumulative_rewards[agent]
        return seen, reward, self.terminations[agent], self.truncations[agent], self.infos[agent]

    def observe(self, agent: str) -> dict[str, Array]:
        if self._mover and agent == self._mover:
            return {"observation": self._observation.copy(), "action_mask": self._mask.copy()}
        observation, mask, _ = self.table.observe(self._seat(agent))
        return {"observation": observation, "action_mask": mask}

    def step(self, action: Any) -> None:
        table, spec, agent = self._table or self.table, self.game_spec, self._mover
        if agent is None:
            if not self.agents:
                raise ResetNeeded("The game is over and every agent has left: call reset().")
            self._was_dead_step(action)
            return
        action = int(action) if type(action) is np.int64 else action
        if type(action) is not int or not 0 <= action < spec.actions:
            action = spec.check_action(action)
        if self._referee.substitutes:
            action = self._substituted(agent, action)
        news = step_one(
            table.games,
            spec.rulebook,
            action,
            self._per_point,
            self._observation,
            self._mask,
            self._rewards,
            table.histories,
        )
        if news == REFUSED:
            raise illegal_move(spec, table.games, action)
        table.actions.append(action)
        self._cumulative_rewards[agent] = 0.0
        if self._was_paid or news & PAID:
            self._was_paid = bool(news & PAID)
            self.rewards = dict(zip(self.agents, self._rewards.tolist(), strict=True))
            self._accumulate_rewards()
        if news & OVER:
            self._end()
        else:
            self.agent_selection = self._mover = self.possible_agents[news & SEAT]
        if self.render_mode == "human":
            self.render()

    def _substituted(self, agent: str, action: int) -> int:
        is_illegal = not self._mask[action]
        self.infos[agent] = self._info(is_illegal)
        if is_illegal:
            return int(self._referee.rule(self.table.games, _FIRST_ROW, np.array([action], np.int64), 0)[0][0])
        return action

    def action_name(self, action: int) -> str:
        return self.game_spec.action_name(action)

    def parse_action(self, text: str) -> int:
        return self.game_spec.parse_action(text)

    def view(self, agent: str) -> View:
        """All that `agent` may know, and nothing else, ready for JSON."""
        return self.table.view(self._seat(agent))

    def record(self, players: Sequence[str] | None = None) -> Record:
        return self.table.record(players)

    def fork(self, agent: str, seed: int | None = None) -> "ChickenEnv":
        """A copy in which all that `agent` cannot know is drawn anew, for a search of your own."""
        table = self.table.fork(self._seat(agent), seed)
        twin = copy.copy(self)
        for name in ("agents", "rewards", "_cumulative_rewards", "terminations", "truncations", "_rewards"):
            setattr(twin, name, getattr(self, name).copy())
        twin.infos = {name: dict(info) for name, info in self.infos.items()}
        twin.action_spaces = {name: ActionSpace(self.game_spec.actions) for name in self._seats}
        for seat, space in enumerate(twin.action_spaces.values()):
            space.seed(table.seed * len(self._seats) + seat)
        twin._table, twin._luck, twin._referee = table, (table.seed, 1), copy.copy(self._referee)
        twin._screen = Screen(None if self.render_mode == "human" else self.render_mode)
        twin.render_mode = twin._screen.mode
        twin._observation, twin._mask, _ = table.observe()
        return twin

    def _shown(self, agent: str | None = None, reveal: bool | None = None) -> View:
        return self.table.view(self._seat(agent or self.agent_selection), self.reveal if reveal is None else reveal)

    def render(self, agent: str | None = None, reveal: bool | None = None) -> Any:
        """Shows `agent`'s view, by default that of the agent to move. `reveal` shows every hand."""
        return self._screen.show(self._shown(agent, reveal), self.metadata["render_fps"])

    def _repr_svg_(self) -> str | None:
        return None if self._table is None else notebook_picture(self._shown())

    def close(self) -> None:
        self._screen.close()
