"""Writes the games' tables and pictures from the code: `python docs/generate.py`."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from pathlib import Path

from chicken_envs import GAMES, Spec, Table, drawing, game_spec, load_agent
from chicken_envs.games import View

DOCS = Path(__file__).parent
_GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in (heads, ["---"] * len(heads), *rows))


def span(first: int, last: int) -> str:
    return f"{first} to {last}" if last > first else str(first)


def options(spec: Spec) -> str:
    rows = (
        (f"`{option.name}`", option.derived or str(option.default).lower(), option.allowed, option.meaning)
        for option in spec.OPTIONS
    )
    return table(("option", "default", "allowed", "meaning"), rows)


def presets(spec: Spec) -> str:
    rows = (
        (f"`{preset}`", ", ".join(f"`{name}={str(value).lower()}`" for name, value in values.items()))
        for preset, values in spec.PRESETS.items()
    )
    return table(("preset", "options"), rows)


def observation(spec: Spec) -> str:
    rows = (
        (span(place.start, place.stop - 1), f"`{field.name}`", f"{field.high:.3g}", field.meaning)
        for field, place in zip(spec.layout, spec.fields.values(), strict=True)
    )
    heads = ("index", "field", "at most", "meaning")
    return f"The default rules give {spec.features} values.\n\n{table(heads, rows)}"


def actions(spec: Spec) -> str:
    def kind(action: int) -> object:
        verb, *dice = spec.action_names[action].removesuffix(" C").split()
        return (verb, len(dice)) if spec.game == "dice" else spec.action_names[action].partition("-")[0]

    rows = []
    for _, group in groupby(range(spec.actions), kind):
        numbers = list(group)
        names = [f"`{spec.action_names[action]}`" for action in numbers]
        rows.append(
            (span(numbers[0], numbers[-1]), ", ".join(names if len(names) < 8 else [*names[:3], "...", names[-1]]))
        )
    return f"The default rules give {spec.actions} actions.\n\n{table(('action', 'move'), rows)}"


def page(game: str) -> str:
    """A game's page with its generated parts made anew."""
    parts = {part.__name__: part for part in (options, presets, observation, actions)}
    text = (DOCS / f"{game}.md").read_text(encoding="utf-8")
    return _GENERATED.sub(lambda match: match[1] + parts[match[2]](game_spec(game)) + match[3], text)


_SCENES: dict[str, Callable[[View], bool]] = {
    "dice": lambda view: (
        view["stolen"] and view["phase"] == "keep" and view["chicken"] == "up" and view["dice_left"] > 4
    ),
    "chickenfoot": lambda view: (
        len(view["table"]) > 13 and view["owed"] and len(view["hand"]) > 3 and all(view["scores"])
    ),
}


def picture(game: str) -> str:
    """The first position of its scene in games between `heuristic` agents."""
    spec = game_spec(game)
    agent = load_agent("heuristic", spec)
    for number in range(100):
        playing = Table(spec, 1, number)
        while playing.to_move is not None:
            if _SCENES[game](view := playing.view(playing.to_move)):
                return drawing.svg(view)
            playing.play(playing.ask(agent))
    raise LookupError(f"No game of {game} reached its scene.")


if __name__ == "__main__":
    for name in GAMES:
        (DOCS / f"{name}.md").write_text(page(name), encoding="utf-8")
        (DOCS / "images" / f"{name}.svg").write_text(picture(name), encoding="utf-8")
