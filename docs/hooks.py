"""What the site has beside the pages in docs/: the README, the API reference, and the files that pages link to."""

import posixpath
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

import api

ROOT = Path(__file__).parents[1]
ROOT_PAGES = {"README.md": "index.md", "CONTRIBUTING.md": "contributing.md"}
LINK = re.compile(r"(?<=\]\()(?!\w+:|#)[^)#\s]+")
CODE = re.compile(r"(^```.*?^```$|`[^`\n]*`)", re.MULTILINE | re.DOTALL)
LANGUAGES = {".py": "python", ".toml": "toml", ".jsonl": "json", ".yml": "yaml", ".cff": "yaml"}


def site_path(path: str) -> str:
    """Where a file or folder of the repository is shown in the site."""
    if path.startswith("docs/") and not path.endswith(".py"):
        return path.removeprefix("docs/")
    return ROOT_PAGES.get(path, f"source/{path}.md")


def relink(text: str, page: str, linked: list[str]) -> str:
    """Points a page's links at the site instead of the repository, and adds their targets to `linked`."""

    def move(link: re.Match[str]) -> str:
        linked.append(posixpath.normpath(posixpath.join(posixpath.dirname(page), link[0])))
        return posixpath.relpath(site_path(linked[-1]), posixpath.dirname(site_path(page)) or ".")

    parts = CODE.split(text)
    parts[::2] = [LINK.sub(move, prose) for prose in parts[::2]]
    return "".join(parts)


def source_page(path: Path) -> str:
    """A file as a page of code, or a folder as a list of its files."""
    top = f"---\nsearch:\n  exclude: true\n---\n# `{path.relative_to(ROOT).as_posix()}`\n\n"
    if path.is_dir():
        files = sorted(file.name for file in path.iterdir() if file.is_file())
        return top + "".join(f"- [`{name}`]({path.name}/{name})\n" for name in files)
    return f"{top}````{LANGUAGES.get(path.suffix, 'text')}\n{path.read_text(encoding='utf-8')}````\n"


def reference_pages() -> dict[str, str]:
    pages = {}
    for module in api.MODULES:
        entries = "".join(f"::: {item.path}\n\n" for item in api.exports(module))
        pages[f"reference/{module}.md"] = f"# `{module}`\n\n{api.find(module).docstring.value}\n\n{entries}"
    entries = "".join(f"::: {item.path}\n\n" for item in api.returned())
    about = "You get these from the functions on the other reference pages, and do not build them yourself."
    return pages | {"reference/returned.md": f"# Returned objects\n\n{about}\n\n{entries}"}


def on_files(files: Files, config: MkDocsConfig) -> Files:
    waiting = [*ROOT_PAGES, *(f"docs/{page.src_uri}" for page in files.documentation_pages())]
    done = set()
    while waiting:
        path = waiting.pop()
        place, file = site_path(path), ROOT / path
        if path in done or not place.endswith(".md") or not file.exists():  # mkdocs reports the broken link
            continue
        done.add(path)
        is_source = place.startswith("source/")
        text = relink(source_page(file) if is_source else file.read_text(encoding="utf-8"), path, waiting)
        if place in files.src_uris:
            files.src_uris[place].content_string = text
        else:
            inclusion = InclusionLevel.NOT_IN_NAV if is_source else InclusionLevel.INCLUDED
            files.append(File.generated(config, place, content=text, inclusion=inclusion))
    for place, text in reference_pages().items():
        files.append(File.generated(config, place, content=text))
    return files
