"""Finds the public interface in the source: the packages' exports, and the classes that those return."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import griffe

ROOT = Path(__file__).parents[1]
PACKAGES = ("chicken_envs", "chicken_agents")
MODULES = (*PACKAGES, "chicken_envs.drawing", "chicken_envs.openspiel")
# `gymnasium.make` and `make_vec` return these, so no annotation of ours leads to them.
REGISTERED = ("chicken_envs.envs.single.SingleSeatEnv", "chicken_envs.envs.vector.SingleSeatVectorEnv")


@cache
def source() -> griffe.ModulesCollection:
    loader = griffe.GriffeLoader(search_paths=[ROOT, ROOT / "agents"], allow_inspection=False)
    for package in PACKAGES:
        loader.load(package)
    return loader.modules_collection


def find(path: str) -> griffe.Object:
    found = source()[path]
    return found.final_target if found.is_alias else found


def exports(module: str) -> list[griffe.Object]:
    """A module's public names, which are in its `__all__`, or else in the stub that loads them lazily."""
    stub = find(module).filepath.with_suffix(".pyi")
    names = re.findall(r" as (\w+)$", stub.read_text(), re.MULTILINE) if stub.exists() else find(module).exports
    return [find(f"{module}.{name}") for name in sorted(names)]


def members(item: griffe.Object) -> list[griffe.Object]:
    """A class's public members, with those that it inherits from our other classes."""
    public = (member for name, member in item.all_members.items() if item.is_class and not name.startswith("_"))
    return [member.final_target if member.is_alias else member for member in public]


def _classes_returned(item: griffe.Object) -> Iterator[griffe.Object]:
    for part in (item, *members(item)):
        annotation = getattr(part, "annotation", None)
        for word in annotation.iterate(flat=True) if isinstance(annotation, griffe.Expr) else ():
            path = word.canonical_path if isinstance(word, griffe.ExprName) else ""
            if path.partition(".")[0] in PACKAGES and "._" not in path and find(path).is_class:
                yield find(path)


def returned() -> list[griffe.Object]:
    """The classes that are not exported, but that a caller can be handed."""
    exported = {item.path: item for module in MODULES for item in exports(module)}
    reached = exported | {path: find(path) for path in REGISTERED}
    waiting = list(reached.values())
    while waiting:
        for item in _classes_returned(waiting.pop()):
            if item.path not in reached:
                reached[item.path] = item
                waiting.append(item)
    return sorted((item for path, item in reached.items() if path not in exported), key=lambda item: item.name)


def everything() -> list[griffe.Object]:
    """Each public function, class, constant and member, once."""
    items = [*(item for module in MODULES for item in exports(module)), *returned()]
    return list({part.path: part for item in items for part in (item, *members(item))}.values())


def _described_in(item: griffe.Object) -> set[str]:
    """The names under `Attributes:` or `Args:` in a class's docstring."""
    sections = item.docstring.parse("google", warnings=False) if item.docstring else ()
    listed = (griffe.DocstringSectionKind.attributes, griffe.DocstringSectionKind.parameters)
    return {entry.name for section in sections if section.kind in listed for entry in section.value}


def undocumented() -> list[str]:
    """What has no docstring, and is not described in that of its class or of a base class."""

    def is_described(item: griffe.Object) -> bool:
        classes = [item.parent, *item.parent.mro()] if item.parent.is_class else []
        return bool(item.docstring) or any(
            item.name in _described_in(each) or (item.name in each.members and each.members[item.name].docstring)
            for each in classes
        )

    return sorted(item.path for item in everything() if not is_described(item))
