"""The one rule for reading saved games, of which one game may be on several lines or in several files.

Records with the same `notes.id` are one game where one continues the other, as when a game is saved and resumed.
Records with no id are one game only where they are the same in all but their notes.
"""

import os
import warnings
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise

from chicken_envs.errors import BadInput
from chicken_envs.files import AnyPath
from chicken_envs.record_files import read_records, records_in, rewriting, write_records
from chicken_envs.records import Record
from chicken_envs.stored_work import RECORDS, check_replaceable, work_in
from chicken_envs.table import Table
from chicken_envs.typed_numbers import whole_number


def _story(record: Record) -> str:
    """A text that starts with the story of every earlier save. Seats may change hands until the game is over."""
    ending = [record.players] if record.result else []
    parts = [record.notes["id"], record.spec.game, record.spec.options, record.start, *record.moves, *ending]
    return "".join(f"{part!r}\n" for part in parts)


def _merge(records: Sequence[Record]) -> tuple[set[int], int]:
    """The places of the records that another continues or repeats, and how many of those are repeated."""
    superseded, repeats = set(), 0
    stories, latest = [], dict[Hashable, int]()
    for place, record in enumerate(records):
        if isinstance(record.notes.get("id"), str):
            stories.append((_story(record), place))
            continue
        game = record.spec, record.players, record.seed, record.number, record.start, record.moves
        if game in latest:
            superseded.add(latest[game])
            repeats += 1
        latest[game] = place
    for (story, place), (next_story, _) in pairwise(sorted(stories)):  # a text sorts just before its sequel
        if next_story.startswith(story):
            superseded.add(place)
            repeats += bool(records[place].result)
    return superseded, repeats


def distinct_games(records: Iterable[Record]) -> list[Record]:
    """Each game once, as far as it got, in the order of saving. Warns of games that were recorded twice."""
    records = list(records)
    superseded, repeats = _merge(records)
    if repeats:
        subject = "1 record repeats a game" if repeats == 1 else f"{repeats:,} records repeat games"
        warnings.warn(f"{subject} recorded before. Each game counts once.", stacklevel=2)
    return [record for place, record in enumerate(records) if place not in superseded]


def saved_games(path: AnyPath, check: bool = True) -> list[Record]:
    """The games in a record file, each once and as far as it got.

    Args:
        path: A record file with at least one game in it.
        check: Whether to replay every game. To use only one, give `False` and then call `pick_game`.
    """
    if not (games := distinct_games(read_records(path, check))):
        raise BadInput(f"{path} has no game in it.")
    return games


def pick_game(games: Sequence[Record], number: int | None, path: AnyPath) -> Record:
    """Game `number` of those from `path`, counting from 1, after replaying it. By default, the last."""
    number = len(games) if number is None else whole_number("A game's number", number, 1)
    if not 1 <= number <= len(games):
        raise BadInput(f"There is no game {number} in {path}, which has {len(games)}.")
    try:
        Table.from_record(games[number - 1])
    except BadInput as error:
        raise type(error)(f"{path} game {number}: {error}") from None
    return games[number - 1]


def export_records(path: AnyPath, records: Iterable[Record]) -> None:
    """Replaces a file with these games, unless that would lose one of its own. Then it raises `BadInput`."""
    records = list(records)
    check_replaceable(path, RECORDS)
    if not (work_in(path) or (os.path.isfile(path) and os.fspath(path).lower().endswith(".jsonl"))):
        return write_records(path, records)
    with rewriting(path) as (file, draft):
        try:
            old = list(records_in(path, file, check=False))
        except BadInput as error:
            raise BadInput(f"{path} is left as it is, since it may hold games that would be lost. {error}") from None
        superseded, _ = _merge([*old, *records])
        if lost := sum(place not in superseded for place in range(len(old))):
            raise BadInput(f"{path} is left as it is, since {lost:,} of its games would be lost. Name another file.")
        draft.writelines(f"{record.to_json()}\n".encode() for record in records)
