"""Recorded games as arrays with a row a move, for imitation and offline learning."""

import os
import warnings
from collections.abc import Iterable

import numpy as np

from chicken_agents.core.reports.console import rules_text
from chicken_agents.evaluation.grading.decisions import Decisions, decisions_of, shares_of
from chicken_envs import BadInput, Record
from chicken_envs.compiled import Array
from chicken_envs.errors import quoted
from chicken_envs.files import AnyPath
from chicken_envs.saves import saved_games


def transitions(records: Iterable[Record] | Record | AnyPath) -> dict[str, Array]:
    """Turns recorded games into arrays with a row for each move, as its mover saw it.

    Args:
        records: A record file, or records, all under the same rules. A game that a file holds twice is taken once.

    Returns:
        These arrays, in the order of play:

            - `observations`: float32, (rows, features), before the move.
            - `masks`: bool, (rows, actions), true where an action was legal.
            - `actions`: int64, the move that was made.
            - `seats`: int64, who made it.
            - `games`: int64, which of the games it belongs to, counting from 0.
            - `forced`: bool, whether it was the only legal move.
            - `returns`: float32, the mover's own result as `reward="win"` pays it: 1 for a win, and -1 for a loss
              against one rival. It is 0 in a truncated game, and in an unfinished one, which also gives a warning.

    Raises:
        BadInput: If there is no game, the rules differ between games, or a game cannot have been played.

    Examples:
        >>> from chicken_agents import play_match
        >>> _ = play_match("dice", ["heuristic", "novice"], games=10, record="games.jsonl")
        >>> rows = transitions("games.jsonl")
        >>> winners_choices = rows["actions"][~rows["forced"] & (rows["returns"] > 0)]
        >>> int(rows["games"].max())
        9
    """
    if isinstance(records, str | os.PathLike):
        records = saved_games(records, check=False)
    games, unfinished, first = [], 0, None
    for place, record in enumerate([records] if isinstance(records, Record) else records):
        first = first or record
        made = _checked_decisions(record, first, place + 1)
        games.append(_rows(made, place))
        unfinished += not made.end.over
    if not games:
        raise BadInput("There is no game to take moves from.")
    if unfinished:
        warnings.warn(f"Unfinished games: {unfinished:,} of {len(games):,}. Their returns are 0.", stacklevel=2)
    return {name: np.concatenate([game.pop(name) for game in games]) for name in list(games[0])}


def _checked_decisions(record: Record, first: Record, number: int) -> Decisions:
    if not isinstance(record, Record):
        raise BadInput(
            f"transitions takes one record file, or records such as read_records gives, not {quoted(record)}."
        )
    if (record.spec.game, record.spec.rules) != (first.spec.game, first.spec.rules):
        raise BadInput(
            f"Game {number} is {rules_text(record.spec)}, and game 1 is {rules_text(first.spec)}. "
            "Observations depend on the rules, so give the games of one set of rules at a time."
        )
    try:
        return decisions_of(record)
    except BadInput as error:
        raise type(error)(f"Game {number}: {error}") from None


def _rows(made: Decisions, place: int) -> dict[str, Array]:
    players, shares = made.end.game_spec.players, shares_of(made.end)
    results = (players * np.array(shares) - 1) / (players - 1) if shares else np.zeros(players)
    return {
        "observations": made.observations,
        "masks": made.masks.view(bool),
        "actions": made.actions,
        "seats": made.seats,
        "games": np.full(len(made.seats), place, np.int64),
        "forced": ~made.unforced,
        "returns": results[made.seats].astype(np.float32),
    }
