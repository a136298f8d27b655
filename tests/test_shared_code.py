"""Outside a game's own folders and the registries, no code asks which game it has."""

import ast

import pytest

from paths import ROOT
from playing import GAMES

REGISTRIES = (
    "chicken_envs/games/__init__.py",
    "agents/chicken_agents/games/__init__.py",
    "chicken_envs/openspiel/game.py",
)
ONLY_CHICKENFOOT = ("chicken_envs/drawing/layout.py", "chicken_envs/drawing/placing.py")


def mentions(source):
    """The lines that import a game's module, compare with its name, or key a table by it."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            words = ".".join([getattr(node, "module", None) or "", *(alias.name for alias in node.names)]).split(".")
        elif isinstance(node, ast.Compare | ast.MatchValue | ast.Dict):
            parts = filter(None, node.keys) if isinstance(node, ast.Dict) else [node]
            words = [leaf.value for part in parts for leaf in ast.walk(part) if isinstance(leaf, ast.Constant)]
        else:
            continue
        if set(words) & set(GAMES):
            yield node.lineno


def test_shared_code_names_no_game():
    found = []
    for path in (*ROOT.glob("chicken_envs/**/*.py"), *ROOT.glob("agents/**/*.py")):
        file = path.relative_to(ROOT)
        is_a_games_own = {*file.parts, file.stem} & set(GAMES) or file.as_posix() in ONLY_CHICKENFOOT
        if not is_a_games_own and file.as_posix() not in REGISTRIES and file.stem != "old_names":
            found += [f"{file}:{line}" for line in mentions(path.read_text(encoding="utf-8"))]
    assert found == []


@pytest.mark.parametrize(
    "source",
    [
        "from chicken_envs.games.dice.state import BANK",
        "from chicken_agents.games import chickenfoot",
        "is_dice = spec.game == 'dice'",
        "steps = {('ppo', 'dice'): 500}",
    ],
)
def test_each_way_of_asking_is_found(source):
    assert list(mentions(source)) == [1]
