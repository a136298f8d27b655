"""OpenSpiel's game, state and observer, over the nodes of either game."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np
import pyspiel

from chicken_envs.errors import BadInput, IllegalMove
from chicken_envs.games import GAMES, Spec, game_spec, kernels
from chicken_envs.openspiel.chickenfoot import ChickenfootNode
from chicken_envs.openspiel.dice import DiceNode
from chicken_envs.openspiel.node import Node
from chicken_envs.options import Option, whole_number
from chicken_envs.table import illegal_move

NODES: dict[str, type[Node]] = {"dice": DiceNode, "chickenfoot": ChickenfootNode}


def _default(kind: type[Spec], option: Option) -> int | bool | str:
    """OpenSpiel fills in every parameter, so -1 or "" stands for one that a preset or another option may decide."""
    is_in_presets = any(option.name in preset for preset in kind.PRESETS.values())
    if option.default is None or (is_in_presets and not option.is_switch):
        return "" if option.choices else -1
    return option.default


def _game_type(game: str) -> pyspiel.GameType:
    kind, information = GAMES[game], pyspiel.GameType.Information
    is_hidden = NODES[game].HAS_HIDDEN_PARTS
    return pyspiel.GameType(
        short_name=kind.title.lower().replace(" ", "_"),
        long_name=kind.title,
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
        information=information.IMPERFECT_INFORMATION if is_hidden else information.PERFECT_INFORMATION,
        utility=pyspiel.GameType.Utility.ZERO_SUM,
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        max_num_players=8,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={each.name: _default(kind, each) for each in kind.OPTIONS} | {"max_moves": -1},
    )


class Game(pyspiel.Game):
    """One of our games under one set of options."""

    NAME: ClassVar[str]

    def __init__(self, parameters: Mapping[str, Any]) -> None:
        game, defaults = self.NAME, _game_type(self.NAME).parameter_specification
        options = {name: value for name, value in parameters.items() if value != defaults[name]}
        limit = {"max_moves": options.pop("max_moves")} if "max_moves" in options else {}
        self.game_spec = spec = game_spec(game, **options)
        self._root = NODES[game].root(spec)
        moves, self._chance_nodes = self._root.longest_game(spec)
        self._max_moves = min(whole_number("max_moves", limit.get("max_moves", moves), 1), moves)
        info = pyspiel.GameInfo(
            num_distinct_actions=spec.actions,
            max_chance_outcomes=self._root.outcome_count(spec),
            num_players=spec.players,
            min_utility=-1 / (spec.players - 1),
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=self._max_moves,
        )
        super().__init__(_game_type(game), info, spec.options | limit)

    def __reduce__(self) -> tuple[Any, ...]:
        return _load, (str(self),)  # OpenSpiel's own copy loses the Python attributes

    def new_initial_state(self) -> "State":
        return State(self, self._root)

    def max_chance_nodes_in_history(self) -> int:
        return self._chance_nodes

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "Observer":
        if isinstance(iig_obs_type, dict):  # OpenSpiel leaves the first argument out when it has none
            iig_obs_type, params = None, iig_obs_type
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if params or not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            raise BadInput("These games have two observers, with no parameters: a seat's observation and its recall.")
        return Observer(self._root, kind.perfect_recall)


class State(pyspiel.State):
    """A point in a game. `first` is the node at which its `history()` starts."""

    def __init__(self, game: Game, node: Node) -> None:
        super().__init__(game)
        self.first, self._max_moves = node, game._max_moves
        self._go_to(node)

    def __reduce__(self) -> tuple[Any, ...]:
        return _replay, (self.get_game(), self.first, self.history())

    def _go_to(self, node: Node) -> None:
        self.node = node
        if node.is_over or node.state["moves"] >= self._max_moves:
            self._player = int(pyspiel.PlayerId.TERMINAL)
        else:
            self._player = int(pyspiel.PlayerId.CHANCE if node.is_chance else node.state["to_move"])

    def current_player(self) -> int:
        return self._player

    def is_terminal(self) -> bool:
        return bool(self._player == pyspiel.PlayerId.TERMINAL)

    def returns(self) -> list[float]:
        return self.node.returns()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(self.node.outcomes().items()) if self._player == pyspiel.PlayerId.CHANCE else []

    def _legal_actions(self, player: int) -> list[int]:
        return self.node.legal_actions()

    def _apply_action(self, action: int) -> None:
        node, spec = self.node, self.node.spec
        if self.is_terminal():
            raise IllegalMove(f"The action {action} is illegal, since the game is over.")
        if node.is_chance:
            if action not in node.outcomes():
                raise IllegalMove(f"{action} is not among the chance_outcomes() here: {node}.")
            self._go_to(node.after_chance(action))
        elif 0 <= action < spec.actions and kernels.allows(node.games, spec.rulebook, action):
            self._go_to(node.after_move(action))
        else:
            raise illegal_move(spec, node.games, action)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return self.node.outcome_name(action)
        return self.node.spec.action_name(action)

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "State":
        """A state that `player` cannot tell from this one. Its `history()` is empty, since that would show the deal."""
        return State(self.get_game(), self.node.resampled(player, int(sampler() * 2**53)))

    def __str__(self) -> str:
        return str(self.node)


class Observer:
    """A seat's observation, or with `recalls` its information state."""

    def __init__(self, root: Node, recalls: bool) -> None:
        self._recalls, parts = recalls, {"observation": root.observation(0)}
        parts |= root.recall_tensors(0) if recalls else {}
        self.tensor = np.zeros(sum(part.size for part in parts.values()), np.float32)
        pieces = np.split(self.tensor, np.cumsum([part.size for part in parts.values()])[:-1])
        self.dict = {name: piece.reshape(parts[name].shape) for name, piece in zip(parts, pieces, strict=True)}

    def set_from(self, state: State, player: int) -> None:
        self.dict["observation"][:] = state.node.observation(_seat(state, player))
        for name, part in state.node.recall_tensors(player).items() if self._recalls else ():
            self.dict[name][:] = part

    def string_from(self, state: State, player: int) -> str:
        return (state.node.recall_text if self._recalls else state.node.observation_text)(_seat(state, player))


def _seat(state: State, player: int) -> int:
    return whole_number("player", player, 0, state.node.spec.players - 1)


def _load(text: str) -> pyspiel.Game:
    """`pyspiel.load_game` for a pickle, which imports this module and so registers the games."""
    return pyspiel.load_game(text)


def _replay(game: Game, first: Node, history: list[int]) -> State:
    state = State(game, first)
    for action in history:
        state.apply_action(action)
    return state


def load_game(game: str | Spec, /, *, max_moves: int | None = None, **options: Any) -> pyspiel.Game:
    """One of our games as an OpenSpiel game. `pyspiel.load_game("chickenfoot(players=3)")` gives the same.

    >>> state = load_game("dice", target=2000).new_initial_state()
    >>> [state.action_to_string(action) for action in state.legal_actions()]
    ['roll']

    Args:
        game: `"dice"`, `"chickenfoot"` or a spec.
        max_moves: Ends a game after this many moves, with returns of zero.
        options: The game's rule options.
    """
    spec = game_spec(game, **options)
    return _CLASSES[spec.game](spec.options | {"max_moves": -1 if max_moves is None else max_moves})


# OpenSpiel lets go of what is registered only after Python has shut down. That crashes with anything but a class.
_CLASSES = {name: type(GAMES[name].__name__, (Game,), {"NAME": name, "__module__": __name__}) for name in NODES}
for _name, _class in _CLASSES.items():
    pyspiel.register_game(_game_type(_name), _class)
