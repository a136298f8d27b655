"""A study's file."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chicken_agents.apps.names import checked_name
from chicken_envs import BadInput, Spec, agent_names, game_spec
from chicken_envs.errors import quoted, unknown
from chicken_envs.files import AnyPath, read_toml
from chicken_envs.games import game_type
from chicken_envs.options import parse_options
from chicken_envs.typed_numbers import read_whole, whole_number

KEYS = ("name", "id", "welcome", "game", "rules", "opponents", "games", "most_people")
MOST_OPPONENTS, MOST_GAMES, MOST_PEOPLE, LONGEST_WELCOME = 12, 200, 10_000, 4000


@dataclass(frozen=True)
class Study:
    name: str
    welcome: str
    spec: Spec
    opponents: dict[str, str]  # the name in reports, and what to load
    games: int  # for each person
    most_people: int
    id: str | None = None  # only where the file gives one
    file: str | None = field(default=None, compare=False)

    @classmethod
    def from_design(cls, title: str, design: dict[str, Any]) -> "Study":
        """As much of a study as the database holds. Nobody can join it."""
        opponents = {name: name for name in design["opponents"]}
        return cls(title, "", game_spec(design["game"], **design["rules"]), opponents, design["games"], 0)

    @property
    def design(self) -> dict[str, Any]:
        """What may not change once somebody has joined."""
        spec = self.spec
        return {"game": spec.game, "rules": spec.options, "opponents": list(self.opponents), "games": self.games}


def read_study(path: AnyPath) -> Study:
    """Reads a study's TOML file. Raises `BadInput`, naming the file and the mistake."""
    table = read_toml(path)
    try:
        return _study(table, Path(path))
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def _study(table: dict[str, Any], path: Path) -> Study:
    for key in table:
        if key not in KEYS:
            raise unknown("key", key, KEYS)
    if "game" not in table:
        raise BadInput('A study needs its game, like game = "dice".')
    rules = table.get("rules", {})
    if not isinstance(rules, dict):
        raise BadInput(f"rules must be a table, under the heading [rules], not {quoted(rules)}.")
    if misplaced := [key for key in rules if key.lower() in KEYS]:
        raise BadInput(f"{misplaced[0]} is not a rule. Move it above the heading [rules].")
    options = parse_options(game_type(table["game"]).OPTIONS, rules)
    spec, opponents = game_spec(table["game"], **options), _opponents(table.get("opponents"), path.parent)
    games = read_whole("games", table.get("games", len(opponents) * spec.players), 1, MOST_GAMES)
    if games % len(opponents):
        raise BadInput(f"games must be a multiple of {len(opponents)}, so that all opponents are met equally often.")
    name, welcome = _text(table, "name") or path.stem, _text(table, "welcome")
    most_people = read_whole("most_people", table.get("most_people", 200), 1, MOST_PEOPLE)
    own_id = checked_name(_text(table, "id")) if _text(table, "id") else None
    file = str(path.resolve()).encode(errors="replace").decode()  # a path can hold what UTF-8 cannot
    return Study(checked_name(name), welcome, spec, opponents, games, most_people, own_id, file)


def _text(table: dict[str, Any], key: str) -> str:
    text = str(table[key]) if type(table.get(key)) is int else table.get(key, "")
    if not isinstance(text, str) or len(text) > LONGEST_WELCOME:
        raise BadInput(f"{key} must be a text of at most {LONGEST_WELCOME:,} characters, not {quoted(text)}.")
    return text.strip()


def _opponents(given: Any, folder: Path) -> dict[str, str]:
    if not isinstance(given, list) or not all(isinstance(text, str) for text in given):
        raise BadInput(f'opponents must be a list like ["novice", "heuristic"], not {quoted(given)}.')
    whole_number("The number of opponents", len(given), 1, MOST_OPPONENTS)
    return named_agents(given, folder)


def named_agents(texts: list[str], folder: Path) -> dict[str, str]:
    """Reads each `AGENT` or `NAME=AGENT`. A path is taken from `folder`, and shown by its last part alone."""
    agents: dict[str, str] = {}
    for text in texts:
        name, equals, source = (part.strip() for part in text.partition("="))
        if not equals or ":" in name or os.path.exists(folder / text):
            name, source = "", text.strip()
        path = folder / os.path.expanduser(source)
        if source.partition(":")[0].lower() in agent_names():
            source = source.lower()
        elif source and os.path.exists(path):
            name, source = name or path.resolve().name.removesuffix(".safetensors"), str(path.resolve())
        name = checked_name(name or source[-40:])
        if name in agents:
            raise BadInput(f"Two agents are called {quoted(name)}. Give one another name, as NAME=AGENT.")
        if name.lower().partition(":")[0] == "human" or (name.lower() in agent_names() and name != source):
            raise BadInput(f"The name {quoted(name)} is taken. Give that agent another, as NAME=AGENT.")
        agents[name] = source
    return agents
