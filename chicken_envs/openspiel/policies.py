"""Our agents as OpenSpiel policies, and OpenSpiel's policies and bots as our agents."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.policy import Policy

from chicken_envs.agents import load_agent
from chicken_envs.asking import Asker, Choices, wants_context
from chicken_envs.compiled import Array
from chicken_envs.context import Context
from chicken_envs.errors import BadInput, quoted
from chicken_envs.openspiel.game import NODES, Game, State
from chicken_envs.openspiel.node import Node
from chicken_envs.table import Table, show

_FIRST_ROW = np.zeros(1, np.int64)


def _ours(game: Any) -> Game:
    if not isinstance(game, Game):
        raise BadInput(f"game must come from chicken_envs.openspiel.load_game, or from pyspiel's, not {quoted(game)}.")
    return game


class AgentPolicy(Policy):
    """One of our agents as an OpenSpiel policy, for every seat.

    An agent with `probabilities` gives those. Any other is asked with keys of zero, and its move gets probability 1.
    An agent with a context is first taken through its seat's earlier choices, under a new id.

    >>> from chicken_envs.openspiel import load_game
    >>> game = load_game("dice")
    >>> AgentPolicy(game, "heuristic").action_probabilities(game.new_initial_state())
    {0: 1.0}

    Args:
        game: One of our games, loaded for OpenSpiel.
        agent: An agent, or whatever `load_agent` takes.
    """

    def __init__(self, game: pyspiel.Game, agent: Any) -> None:
        super().__init__(_ours(game), list(range(game.num_players())))
        self._agent = load_agent(agent, game.game_spec)

    def action_probabilities(self, state: pyspiel.State, player_id: int | None = None) -> dict[int, float]:
        """The probability of each legal action of the seat to move."""
        legal = state.legal_actions() if player_id is None else state.legal_actions(player_id)
        if state.is_chance_node():
            raise BadInput("A policy has nothing to choose at a chance node.")
        if len(legal) < 2:
            return dict.fromkeys(legal, 1.0)
        agent, asker = self._agent, Asker(state.node.spec)
        for node in _earlier_choices(state) if wants_context(agent) else ():
            asker.ask(agent, _choices(node))
        chances = asker.probabilities(agent, _choices(state.node))[0]
        asker.forget()
        return {action: float(chances[action]) for action in legal}


def _earlier_choices(state: State) -> Iterator[Node]:
    node, seat = state.first, state.current_player()
    for step in state.full_history():
        if step.player == seat and len(node.legal_actions()) > 1:
            yield node
        node = node.after_chance(step.action) if node.is_chance else node.after_move(step.action)


def _choices(node: Node) -> Choices:
    observation, mask, _ = show(node.spec, node.games, int(node.state["to_move"]))
    return Choices(node.games, node.histories, _FIRST_ROW, observation[None], mask[None], np.zeros(1, np.int64))


def _states(game: Game, context: Context, keys: Array | None) -> Iterator[State]:
    """For each row, a state that its seat cannot tell from the real one. What it cannot know is drawn from its key."""
    context._check()
    if (spec := context._spec) != game.game_spec:
        raise BadInput(f"This OpenSpiel agent was made for {game.game_spec}, and is asked to play {spec}.")
    seeds = [0] * len(context) if keys is None else keys.astype(np.uint64).tolist()
    for row, seed in zip(context._rows.tolist(), seeds, strict=True):
        real = NODES[spec.game].at(Table._from_row(spec, 0, context._games, context._histories, row))
        yield State(game, real.resampled(int(real.state["to_move"]), seed))


class PolicyAgent:
    """An OpenSpiel policy as one of our agents. It samples its moves from its keys, so a seeded match repeats.

    >>> import chicken_envs
    >>> from open_spiel.python.policy import UniformRandomPolicy
    >>> from chicken_envs.openspiel import load_game
    >>> game = load_game("chickenfoot")
    >>> table = chicken_envs.Table("chickenfoot", seed=0)
    >>> table.play(table.ask(PolicyAgent(game, UniformRandomPolicy(game))))

    Args:
        game: One of our games, loaded for OpenSpiel.
        policy: Anything with OpenSpiel's `action_probabilities(state)`.
    """

    def __init__(self, game: pyspiel.Game, policy: Any) -> None:
        self._game, self._policy = _ours(game), policy

    def probabilities(self, observations: Array, masks: Array, keys: Array | None = None, *, context: Context) -> Array:
        """(rows, actions): the policy's probabilities."""
        chances = np.zeros(masks.shape)
        for row, state in zip(chances, _states(self._game, context, keys), strict=True):
            for action, chance in self._policy.action_probabilities(state).items():
                row[action] = chance
        return chances

    def act(self, observations: Array, masks: Array, keys: Array | None = None, *, context: Context) -> Array:
        """One action for each row."""
        chances = self.probabilities(observations, masks, keys, context=context)
        seeds = [None] * len(masks) if keys is None else keys.astype(np.uint64).tolist()
        pairs = zip(seeds, chances, strict=True)
        return np.array([np.random.default_rng(seed).choice(len(row), p=row / row.sum()) for seed, row in pairs])


class BotAgent:
    """An OpenSpiel bot, such as its Python MCTS, as one of our agents. The bot's luck is its own.

    Args:
        game: One of our games, loaded for OpenSpiel.
        bot: Anything with OpenSpiel's `step(state)`. It plays many games at once, so it must keep no state.
    """

    def __init__(self, game: pyspiel.Game, bot: Any) -> None:
        self._game, self._bot = _ours(game), bot

    def act(self, observations: Array, masks: Array, keys: Array | None = None, *, context: Context) -> Array:
        """One action for each row."""
        return np.array([self._bot.step(state) for state in _states(self._game, context, keys)])
