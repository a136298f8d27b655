"""The docs are current, their links lead somewhere, and their examples run."""

import re
import runpy
from pathlib import Path
from urllib.parse import unquote

import pytest

from chicken_envs import Record, Table, game_spec
from playing import GAMES

ROOT = Path(__file__).parents[1]
PAGES = sorted(path.relative_to(ROOT).as_posix() for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")))
WITH_EXAMPLES = ("README.md", "docs/dice.md", "docs/chickenfoot.md", "docs/interfaces.md", "docs/records.md")
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    """A page's code in one language, each block padded so that a traceback gives its line in the page."""
    text = read(page)
    found = (block for block in FENCE.finditer(text) if block[1] == language)
    return ["\n" * text.count("\n", 0, block.start(2)) + block[2] for block in found]


def headings(page):
    return re.findall(r"^#+ (.*)", FENCE.sub("", read(page)), re.MULTILINE)


@pytest.mark.parametrize("game", GAMES)
def test_generated_tables_are_current(game):
    page = runpy.run_path(ROOT / "docs" / "generate.py")["page"](game)
    assert page.count("<!-- generated") == 3
    assert read(f"docs/{game}.md") == page, "run: python docs/generate.py"


def test_the_games_pages_have_the_same_headings():
    assert headings("docs/dice.md")[1:] == headings("docs/chickenfoot.md")[1:]


@pytest.mark.parametrize("game", GAMES)
def test_every_key_of_a_view_is_described(game):
    text = read(f"docs/{game}.md").partition("## View")[2] + read("docs/interfaces.md").partition("## Views")[2]
    described = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|(.*?)\|", text, re.MULTILINE)))
    assert Table(game_spec(game)).view(0).keys() - set(described) == set()


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", read(page)))
    for link in re.findall(r"(?:\]\(|(?:src|href)=\")(?!\w+:)([^)\"\s]+)", prose):
        path, _, anchor = unquote(link).partition("#")
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), link
        if anchor and target.suffix == ".md":
            anchors = [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings(target)]
            assert anchor in anchors, link


@pytest.mark.parametrize("page", WITH_EXAMPLES)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, examples = {"__name__": "__main__"}, blocks(page, "python")
    assert examples
    for example in examples:
        exec(compile(example, ROOT / page, "exec"), names)


def test_the_record_in_the_docs_replays():
    [example] = blocks("docs/records.md", "json")
    assert Table.from_record(Record.from_json(example)).over
