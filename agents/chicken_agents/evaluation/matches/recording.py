"""Records of a match's games, rebuilt from the choices that were made in them."""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from chicken_agents.evaluation.matches.loop import EMPTY, Slots
from chicken_envs import Record, Spec
from chicken_envs.compiled import Array, jit, scratch, wipe
from chicken_envs.compiled.rng import streams
from chicken_envs.games.interface import MOST_MOVES, PLAYING, TRUNCATED, list_moves, move
from chicken_envs.games.kernels import clear, take_chance

SEAT, ACTION, BY_CHANCE, OUTCOME = range(4)  # the columns of a move


class ActionLog:
    """Every choice made in a chunk's games."""

    def __init__(self) -> None:
        self._games, self._actions = [np.zeros(0, np.int32)], [np.zeros(0, np.int16)]

    def add(self, slots: Slots) -> None:
        """Notes the action in each slot that has a game."""
        busy = slots.playing != EMPTY
        self._games.append(slots.playing[busy].astype(np.int32))
        self._actions.append(slots.actions[busy].astype(np.int16))

    def by_game(self, games: int) -> list[Array]:
        """Each game's choices, in order."""
        owners = np.concatenate(self._games)
        actions = np.concatenate(self._actions)[np.argsort(owners, kind="stable")]
        return np.split(actions, np.cumsum(np.bincount(owners, minlength=games))[:-1])


@jit
def replay(games: Array, rulebook: Array, roots: Array, number: int, choices: Array, rows: Array) -> None:
    """Plays a game again. The first row gets its start, and the others its moves, forced ones included."""
    game, rules, moves, made = games[0], rulebook[0], scratch(MOST_MOVES, np.int16), 0
    clear(game, rules, roots, number)
    wipe(rows)
    for step in range(len(rows)):
        row = rows[step]
        if step:
            free = list_moves(game, rules, moves) > 1
            row[SEAT], row[ACTION] = game.to_move, choices[made] if free else moves[0]
            made += free
            move(game, rules, row[ACTION] + 0)
        row[BY_CHANCE] = game.chance_due
        take_chance(game, rules)
        for place in range(len(game.outcome) * row[BY_CHANCE]):
            row[OUTCOME + place] = game.outcome[place]


@lru_cache(maxsize=2)
def _move_writer(spec: Spec) -> Callable[[bytes], str]:
    @lru_cache(maxsize=1 << 14)
    def text_of(packed: bytes) -> str:
        row = np.frombuffer(packed, np.int16).tolist()
        outcome = [spec.outcome_text(row[OUTCOME:])] if row[BY_CHANCE] else []
        return json.dumps([row[SEAT], spec.action_names[row[ACTION]], *outcome])

    return text_of


class RecordFormatter:
    """Writes the lines that `Record.to_json` would, many times faster, since most moves' text repeats."""

    def __init__(self, spec: Spec, names: Sequence[str], seed: int) -> None:
        self._spec, self._names, self._seed, self._roots = spec, tuple(names), seed, streams(seed)
        self._games = np.zeros(1, spec.STATE)
        self._columns = OUTCOME + len(self._games[0]["outcome"])
        self._move_text = _move_writer(spec)

    def line(self, number: int, rotation: int, choices: Array, moves: int, **notes: str) -> str:
        """The record of the first `moves` moves of a game."""
        spec, rows, game = self._spec, np.empty((1 + moves, self._columns), np.int16), self._games[0]
        replay(self._games, spec.rulebook, self._roots, number, choices, rows)
        start = spec.outcome_text(rows[0, OUTCOME:].tolist()) if rows[0, BY_CHANCE] else None
        status, winners = int(game["status"]), int(game["winners"])
        result = {
            "scores": game["scores"][: spec.players].tolist(),
            "winners": [seat for seat in range(spec.players) if winners >> seat & 1],
            "truncated": status == TRUNCATED,
        }
        names = self._names[rotation:] + self._names[:rotation]
        ending = None if status == PLAYING else result
        bare = Record(spec, names, (), start, ending, self._seed, number, notes).to_json()
        texts = map(self._move_text, rows[1:].view(f"V{rows.strides[0]}").ravel().tolist())
        return f"{bare.removesuffix(']}')}{', '.join(texts)}]}}"  # the moves come last
