"""Games in a record file, where a later line with the same id replaces an earlier one."""

from chicken_envs import BadInput, Record, read_records
from chicken_envs.files import AnyPath


def saved_games(path: AnyPath) -> list[Record]:
    """Each game as it was last saved, in the order of saving."""
    games: dict[str | int, Record] = {}
    for line, record in enumerate(read_records(path)):
        key = record.notes["id"] if isinstance(record.notes.get("id"), str) else line
        games.pop(key, None)
        games[key] = record
    if not games:
        raise BadInput(f"{path} has no game in it.")
    return list(games.values())


def pick_game(games: list[Record], number: int | None, path: AnyPath) -> Record:
    """Game `number`, counting from 1; by default the last."""
    if number is not None and number > len(games):
        raise BadInput(f"There is no game {number} in {path}, which has {len(games)}.")
    return games[(number or len(games)) - 1]
