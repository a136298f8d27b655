"""The docs are current, their links lead somewhere, their examples run, and the site holds them all."""

import doctest
import importlib
import json
import re
import runpy
import subprocess
import sys
import tomllib
from itertools import chain
from pathlib import Path
from urllib.parse import unquote

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import chicken_agents
import chicken_envs
from chicken_envs import Record, Table, game_spec
from playing import GAMES

ROOT = Path(__file__).parents[1]
PAGES = sorted(path.relative_to(ROOT).as_posix() for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")))
WITH_EXAMPLES = (
    "docs/benchmark.md",
    "docs/exploitability.md",
    "docs/memory.md",
    "docs/planning.md",
    "README.md",
    *(f"docs/{page}.md" for page in ("dice", "chickenfoot", "interfaces", "records", "openspiel")),
    *(f"docs/{page}.md" for page in ("vectors", "seeds", "rendering", "trainers")),
)
WITH_DOCTESTS = sorted(
    ".".join(path.relative_to(source).with_suffix("").parts).removesuffix(".__init__")
    for source in (ROOT, ROOT / "agents")
    for path in source.glob("chicken_*/**/*.py")
    if ">>> " in path.read_text(encoding="utf-8")
)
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
    assert page.count("<!-- generated") == 4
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


def test_the_tutorial_runs_with_less_training_and_opens_with_the_game_that_it_shows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in blocks("docs/tutorial.md", "python"):
        exec(re.sub(r"\d00_000", "1000", example).replace("games=4000", "games=20"), names)
    printed = capsys.readouterr().out
    assert printed.startswith(blocks("docs/tutorial.md", "text")[0].lstrip("\n"))
    assert printed.count("Chance to win given away") == 2


def test_the_record_in_the_docs_replays():
    [example] = blocks("docs/records.md", "json")
    assert Table.from_record(Record.from_json(example)).over


@pytest.mark.parametrize("module", WITH_DOCTESTS)
def test_docstring_examples_run(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    failed, attempted = doctest.testmod(importlib.import_module(module), optionflags=flags, verbose=False)
    assert attempted and not failed


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder], cwd=ROOT, check=True)
    return folder


def test_the_sites_search_finds_every_export_and_what_it_returns(site):
    entries = json.loads((site / "search" / "search_index.json").read_text(encoding="utf-8"))["docs"]
    names = {entry["location"].rpartition(".")[2] for entry in entries if entry["location"].startswith("reference/")}
    assert {*chicken_envs.__all__, *chicken_agents.__all__, "MatchResult", "Grade", "set_opponent"} - names == set()


def test_the_site_loads_nothing_from_elsewhere(site):
    for path in site.rglob("*.html"):
        assert not re.findall(r"<(?!a )\w+ [^>]*(?:src|href)=\"(?:https?:)?//.*", path.read_text(encoding="utf-8"))
    for path in site.rglob("*.css"):
        assert not re.findall(r"url\(\W?(?:https?:)?//", path.read_text(encoding="utf-8"))


def test_the_readme_lists_every_page():
    assert [page for page in PAGES if page != "README.md" and f"]({page})" not in read("README.md")] == []


def test_the_citation_is_of_this_version():
    assert f"\nversion: {chicken_envs.__version__}\n" in read("CITATION.cff")


def test_each_dependency_is_pinned_within_its_range():
    project = tomllib.loads(read("pyproject.toml"))["project"]
    pins = {canonicalize_name(name): pin for name, pin in re.findall(r"^(\S+)==(\S+)", read("constraints.txt"), re.M)}
    for needed in map(Requirement, chain(project["dependencies"], *project["optional-dependencies"].values())):
        assert needed.name == project["name"] or pins[canonicalize_name(needed.name)] in needed.specifier
