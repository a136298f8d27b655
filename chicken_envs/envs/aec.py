"""The PettingZoo environment: every seat is an agent and every move is a step."""

import copy
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv
from pettingzoo.utils.env import AECIterable

from chicken_envs.compiled import Array
from chicken_envs.compiled.rng import check_seed
from chicken_envs.envs.actions import ActionSpace, Referee
from chicken_envs.envs.keywords import step_limit, switch
from chicken_envs.envs.rendering import Screen, check_render_mode, new_metadata, notebook_picture
from chicken_envs.envs.starts import read_start
from chicken_envs.errors import unknown
from chicken_envs.games import Spec, View, game_spec
from chicken_envs.games.history import tokens_of
from chicken_envs.games.interface import FINISHED, MOST_SEATS
from chicken_envs.games.kernels import OVER, PAID, REFUSED, SEAT, step_one
from chicken_envs.options import suggest_keywords
from chicken_envs.records import Record
from chicken_envs.table import Table, global_states, illegal_move

_FIRST_ROW = np.zeros(1, np.int64)
_SEATS = [_FIRST_ROW + seat for seat in range(MOST_SEATS)]


class ChickenEnv(AECEnv):
    """One game as a PettingZoo `AECEnv`. Its agents are `player_0`, `player_1`, ...

    An observation is `{"observation", "action_mask"}`. An agent often moves several times in a row.

    >>> env = ChickenEnv("dice", target=2000)
    >>> env.reset(seed=0, options={"position": {"scores": [1500, 1200], "to_move": 1}})
    >>> env.agent_selection
    'player_1'

    Args:
        game: A game's name, or a spec.
        reward: `"win"` or `"points"`.
        on_illegal: `"raise"`, or `"substitute"` to make a random legal move in its place.
        render_mode: `"ansi"`, `"rgb_array"` or `"human"`.
        reveal: Whether renderings show every hand.
        history: Whether an observation also has the tokens of the public events, under `"history"`.
        max_cycles: Truncates a game once it has had this many steps for each seat.
        options: The game's rule options.

    Attributes:
        game_spec: The game and its rules.
        fields: Which slice of an observation holds what.
        possible_agents: The agents' names, in seat order.
        observation_spaces: Each agent's observation space.
        action_spaces: Each agent's action space.
        metadata: The name, the render modes, and a window's `render_fps`.
    """

    _shows_history = False
    _most_steps = _steps = 0

    def __init__(
        self,
        game: str | Spec,
        *,
        reward: str = "win",
        on_illegal: str = "raise",
        render_mode: str | None = None,
        reveal: bool = False,
        history: bool = False,
        max_cycles: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__()
        with suggest_keywords(ChickenEnv):
            self.game_spec = spec = game_spec(game, **options)
        self.metadata = new_metadata(name=f"{spec.game}_v0", is_parallelizable=False)
        self.fields, self.reveal, self._shows_history = (
            spec.fields,
            switch("reveal", reveal),
            switch("history", history),
        )
        self._screen, self.render_mode = Screen(), check_render_mode(render_mode)
        self._most_steps = (step_limit("max_cycles", max_cycles) or 0) * spec.players
        self._per_point = spec.per_point(reward)
        self._referee = Referee(spec, on_illegal, 'observation["action_mask"]')
        self.possible_agents = [f"player_{seat}" for seat in range(spec.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces = {agent: ActionSpace(spec.actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                {"observation": spec.observation_space, "action_mask": spaces.Box(0, 1, (spec.actions,), np.int8)}
                | ({"history": spec.history_space} if self._shows_history else {})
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
        """The space of `agent`'s observations."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        """The space of `agent`'s actions. Give its `sample` the observation's mask."""
        return self.action_spaces[agent]

    @cached_property
    def state_space(self) -> spaces.Box:
        """The space of `state()`. `game_spec.state_fields` says which slice holds what."""
        return self.game_spec.state_space

    def state(self) -> Array:
        """The global state, for a central critic: the observation of the seat to move, then every other hand."""
        return np.asarray(global_states(self.game_spec, self.table.games, _FIRST_ROW + (self.table.to_move or 0))[0])

    @property
    def table(self) -> Table:
        """The game in play. Make its moves through `step`."""
        if self._table is None:
            raise ResetNeeded("There is no game yet: call reset() first.")
        return self._table

    def _seat(self, agent: str) -> int:
        if not isinstance(agent, str) or agent not in self._seats:
            raise unknown("agent", agent, self.possible_agents)
        return self._seats[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Starts game 0 of `seed`, or without one the next game.

        Args:
            seed: Picks the games from here on.
            options: `"game"` picks a game by its number. `"position"` starts dice from a position. `"record"` goes
                on with a recorded game, after `"move"` moves or after all.
        """
        start, (known, number) = read_start(self.game_spec, options), self._luck if seed is None else (seed, 0)
        known = check_seed(known)
        table = start.table(self.game_spec, known, number, seed is not None)
        self._luck = known, table.number + 1 if start.record is None else number
        self._sit_down(table)
        if self.render_mode == "human":
            self.render()

    def _sit_down(self, table: Table) -> None:
        self._table, self.agents = table, list(self.possible_agents)
        self.rewards: dict[str, float] = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards: dict[str, float] = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: self._info(False) for agent in self.agents}
        self._skip_agent_selection, self._was_paid, self._steps = None, False, 0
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

    def _cut_short(self) -> None:
        """A game cannot go on without one of its seats, so all that are still in it are truncated."""
        self.truncations.update({agent: True for agent in self.agents if not self.terminations[agent]})
        self._mover = None

    def agent_iter(self, max_iter: int = 2**63) -> AECIterable:
        """Yields the selected agent until all have left, or `max_iter` times."""
        if self._table is None:
            raise ResetNeeded("There is no game yet: call reset() first.")
        return super().agent_iter(max_iter)

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """The selected agent's observation, reward since its last move, terminated, truncated and info."""
        if self._table is None:
            raise ResetNeeded("There is no game yet: call reset() first.")
        agent = self.agent_selection
        seen, reward = self.observe(agent) if observe else None, self._cumulative_rewards[agent]
        return seen, reward, self.terminations[agent], self.truncations[agent], self.infos[agent]

    def observe(self, agent: str) -> dict[str, Array]:
        """What `agent` sees. Its mask is all zeros unless it is to move."""
        if self._mover and agent == self._mover:
            seen: dict[str, Array] = {"observation": self._observation.copy(), "action_mask": self._mask.copy()}
        else:
            observation, mask, _ = self.table.observe(self._seat(agent))
            seen = {"observation": observation, "action_mask": mask}
        if self._shows_history:
            seat = _SEATS[self._seats[agent]]
            seen["history"] = tokens_of(self.game_spec, self.table.histories, _FIRST_ROW, seat)[0]
        return seen

    def step(self, action: Any) -> None:
        """Makes the selected agent's move. An agent that is terminated or truncated leaves by `step(None)`."""
        table, spec, agent = self._table or self.table, self.game_spec, self._mover
        if agent is None or self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._leave(action)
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
            if self._most_steps:
                self._steps += 1
                if self._steps >= self._most_steps:
                    self._cut_short()
        if self.render_mode == "human":
            self.render()

    def _leave(self, action: Any) -> None:
        if not self.agents:
            raise ResetNeeded("The game is over and every agent has left: call reset().")
        if self._mover is not None and action is None:  # a wrapper has ended this agent's game
            self._cut_short()
        self._was_dead_step(action)

    def _substituted(self, agent: str, action: int) -> int:
        is_illegal = not self._mask[action]
        self.infos[agent] = self._info(is_illegal)
        if is_illegal:
            return int(self._referee.rule(self.table.games, _FIRST_ROW, np.array([action], np.int64), 0)[0][0])
        return action

    def action_name(self, action: int) -> str:
        """An action in the notation of records, such as `keep 1 5` or `play 6-3`."""
        return self.game_spec.action_name(action)

    def parse_action(self, text: str) -> int:
        """The inverse of `action_name`."""
        return self.game_spec.parse_action(text)

    def view(self, agent: str) -> View:
        """All that `agent` may know, and nothing else, ready for JSON."""
        return self.table.view(self._seat(agent))

    def record(self, players: Sequence[str] | None = None) -> Record:
        """The game so far, with every hand. A fork, or a game from a position, has none."""
        return self.table.record(players)

    def fork(self, agent: str, seed: int | None = None) -> "ChickenEnv":
        """A copy in which all that `agent` cannot know is drawn anew, for a search of your own."""
        table = self.table.fork(self._seat(agent), seed)
        twin = copy.copy(self)
        for name in ("agents", "rewards", "_cumulative_rewards", "terminations", "truncations", "_rewards", "metadata"):
            setattr(twin, name, getattr(self, name).copy())
        twin.infos = {name: dict(info) for name, info in self.infos.items()}
        twin.action_spaces = {name: ActionSpace(self.game_spec.actions) for name in self._seats}
        for seat, space in enumerate(twin.action_spaces.values()):
            space.seed(table.seed * len(self._seats) + seat)
        twin._table, twin._luck, twin._referee = table, (table.seed, 1), copy.copy(self._referee)
        twin._screen = Screen()
        twin.render_mode = None if self.render_mode == "human" else self.render_mode
        twin._observation, twin._mask, _ = table.observe()
        return twin

    def _shown(self, agent: str | None = None, reveal: bool | None = None) -> View:
        return self.table.view(self._seat(agent or self.agent_selection), self.reveal if reveal is None else reveal)

    def render(self, agent: str | None = None, reveal: bool | None = None) -> Any:
        """Shows `agent`'s view, by default that of the agent to move. `reveal` shows every hand."""
        return self._screen.show(self._shown(agent, reveal), self.render_mode, self.metadata["render_fps"])

    def _repr_svg_(self) -> str | None:
        return None if self._table is None else notebook_picture(self._shown())

    def close(self) -> None:
        """Closes the window, if there is one."""
        self._screen.close()
