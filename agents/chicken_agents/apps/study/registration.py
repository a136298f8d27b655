"""Which stored study a study's file means, and what may not change about it."""

import difflib
import os
import secrets
from pathlib import Path
from typing import NamedTuple

from chicken_agents.apps.store import Store, StoredStudy
from chicken_agents.apps.study.study_file import Study
from chicken_agents.evaluation.matches.entrants import Entrant, enter, is_registered
from chicken_envs import BadInput
from chicken_envs.errors import quoted
from chicken_envs.files import write_whole

KEPT_WEIGHTS = "opponents"  # a folder in the data folder


class Registration(NamedTuple):
    stored: StoredStudy
    sources: dict[str, str]  # by opponent, what to load
    news: str | None  # for the teacher, where the file could have meant another study


def register(store: Store, study: Study) -> Registration:
    """Stores a new study, or finds the one that this is, with its links. Every opponent must load."""
    entrants = {name: _entrant(study, name) for name in study.opponents}
    agents = {name: _fingerprint(entrant) for name, entrant in entrants.items()}
    others, folder = store.studies(), store.path.parent / KEPT_WEIGHTS
    known = _named(others, study) or _retitled(others, study, agents)
    if known and store.joined(known.id):
        _check_unchanged(known, study, agents, folder)
    sources = {name: _kept(entrant, folder) for name, entrant in entrants.items()}
    key, token, teacher = (known.id, known.token, known.teacher) if known else (study.id or study.name, None, None)
    token, teacher = (link or secrets.token_urlsafe(18) for link in (token, teacher))
    stored = StoredStudy(key, token, study.design, study.name, teacher, study.file, agents)
    store.set_study(stored)
    return Registration(stored, sources, _news(known, others, study))


def _entrant(study: Study, name: str) -> Entrant:
    try:
        return enter(study.opponents[name], study.spec)
    except BadInput as error:
        raise BadInput(f"The study's opponent {quoted(name)} cannot be loaded. {error}") from None


def _has_weights(entrant: Entrant) -> bool:
    return entrant.is_ours and bool(entrant.content)


def _fingerprint(entrant: Entrant) -> str:
    """A built-in agent's version, the digest of weights wherever they lie, or a factory with its module's digest."""
    if is_registered(entrant.source):
        return entrant.version
    digest = (entrant.digest or "")[:16]
    return digest + Path(entrant.file_name).suffix if _has_weights(entrant) else f"{entrant.source} {digest}"


def _kept(entrant: Entrant, folder: Path) -> str:
    """Weights are played from a copy, which more training cannot change while the server runs."""
    if not _has_weights(entrant):
        return entrant.source
    write_whole(copy := folder / _fingerprint(entrant), entrant.content)
    return str(copy.resolve())


def _named(others: list[StoredStudy], study: Study) -> StoredStudy | None:
    """A study's id is its first title, unless its file gives another."""
    by_id = {other.id: other for other in others}
    by_title = {} if study.id else {other.title: other for other in others}
    return by_id.get(study.id or study.name) or by_title.get(study.name)


def _retitled(others: list[StoredStudy], study: Study, agents: dict[str, str]) -> StoredStudy | None:
    """The study that differs in its title alone: of this file, or of a like title if its file is not to be found."""
    alike = [other for other in others if not study.id and not _changes(other, study, agents)]
    if of_this_file := [other for other in alike if other.file and other.file == study.file]:
        return of_this_file[-1]
    lost = {other.title: other for other in alike if not os.path.exists(other.file or "")}
    return next((lost[title] for title in difflib.get_close_matches(study.name, lost)), None)


def _changes(known: StoredStudy, study: Study, agents: dict[str, str]) -> list[str]:
    before = Study.from_design(known.title, known.design).design  # with any options that were added since
    changed = [key for key in before if before[key] != study.design[key]]
    return changed or ["agents"] * bool(_swapped(known, agents))


def _swapped(known: StoredStudy, agents: dict[str, str]) -> list[str]:
    return [name for name in agents if known.agents.get(name, agents[name]) != agents[name]]


def _check_unchanged(known: StoredStudy, study: Study, agents: dict[str, str], folder: Path) -> None:
    if not (changed := _changes(known, study, agents)):
        return
    what, kept = f"its {' and '.join(changed)}", ""
    if changed == ["agents"]:
        name = _swapped(known, agents)[0]
        what, copy = f"the agent behind {quoted(name)}", folder / known.agents[name]
        kept = f" The weights that people have played are kept as {copy}." * os.path.isfile(copy)
    raise BadInput(
        f"People have joined the study {quoted(known.title)}, so {what} cannot change. "
        f"Change that back, or start a new study by giving it a new {'id' if study.id else 'name'}.{kept}"
    )


def _news(known: StoredStudy | None, others: list[StoredStudy], study: Study) -> str | None:
    if known and known.title != study.name:
        return (
            f"This is the study that was called {quoted(known.title)}, with its people and links. "
            'To start a new study instead, add a line such as id = "second" at the top of its file.'
        )
    if others and not known:
        return f"This is a new study, with new links. It is kept apart from {quoted(others[-1].title)}."
    return None
