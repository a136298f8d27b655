"""What an agent is, and finding one by name. The agents themselves live in other packages."""

import importlib
import inspect
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from chicken_envs.compiled import Array
from chicken_envs.compiled.rng import check_seed
from chicken_envs.envs.batch import Batch
from chicken_envs.errors import BadInput, MissingExtra, describe, quoted, raised_at, unknown
from chicken_envs.games import Spec, game_spec
from chicken_envs.options import whole_number
from chicken_envs.threads import MOST_THREADS
from chicken_envs.typed_numbers import read_whole

LONGEST_NAME = 1000


@runtime_checkable
class Agent(Protocol):
    """Anything with this `act`.

    An agent with memory, or one that plans, gives `act` one more parameter, named `context` (see `Context`). It may
    then have `forget(ids)`, which is called once those games are over. An agent that plays by chance may also have
    `probabilities`, which takes what `act` does and returns (rows, actions).
    """

    def act(self, observations: Array, masks: Array, keys: Array | None = None) -> Array:
        """One action for each row. `keys` holds 64 random bits a row, for agents that need luck of their own."""
        ...


@cache
def _registered(group: str) -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group=f"chicken_envs.{group}")}


def agent_names() -> list[str]:
    """The names that installed packages have registered."""
    return list(_registered("agents"))


def spec_of(env: Any) -> Spec:
    """The game and rules of an environment, wrapped or not, or of a game's name."""
    if isinstance(env, Spec):
        return env
    if isinstance(env, str):
        return game_spec(env)
    inner = getattr(env, "unwrapped", env)
    if hasattr(inner, "game_spec"):
        return inner.game_spec
    if hasattr(inner, "get_attr"):  # a vector of separate environments
        return inner.get_attr("game_spec")[0]
    raise BadInput(f"env must be one of this library's environments, not {quoted(env)}.")


def load_agent(name: Any, env: Any, seed: int | None = 0, threads: int | None = None) -> Agent:
    """An agent for `env`'s rules.

    `name` is a registered name with any settings (`search:worlds=400`), a run's folder, a weights file,
    `module:factory`, or an agent, which is returned as it is. `threads` limits a built-in agent's threads; by
    default it uses as many as a batch that has several.
    """
    if callable(getattr(name, "act", None)) and not isinstance(name, type):
        return name
    if not isinstance(name, str | os.PathLike) or len(str(name)) > LONGEST_NAME:
        raise BadInput(
            f"An agent is a name or path of at most {LONGEST_NAME} characters, "
            f"or an object with act(observations, masks, keys), not {quoted(name)}."
        )
    agent = _build(name, spec_of(env), check_seed(seed))
    if not callable(getattr(agent, "act", None)):
        raise BadInput(f"{name} made {quoted(agent)}, which has no act(observations, masks, keys) method.")
    if threads is None and isinstance(env, Batch) and env.threads > 1:
        threads = env.threads
    if threads is not None and hasattr(agent, "use_threads"):
        agent.use_threads(whole_number("threads", threads, 1, MOST_THREADS))
    return agent


def _build(name: Any, spec: Spec, seed: int) -> Any:
    text = os.fsdecode(name).strip()
    if not text.isprintable():
        raise BadInput(f"An agent's name or path cannot hold unprintable characters, as {quoted(text)} does.")
    head, colon, tail = text.partition(":")
    word = head.strip().lower()
    if isinstance(name, str) and word in _registered("agents"):
        factory = _registered("agents")[word].load()
        return factory(spec, seed, **_settings(word, factory, tail))
    if (head if colon else text).endswith(".py"):
        raise BadInput(
            f"Name an agent in {quoted(head)} by its module and factory, like {Path(head).stem}:{tail or 'MyAgent'}. "
            "The file must be in the working folder or on PYTHONPATH."
        )
    if text and os.path.exists(path := os.path.expanduser(text)):
        return _registered("agent_files")["weights"].load()(spec, seed, Path(path))
    if colon and all(part.isidentifier() for part in (*head.split("."), *tail.split("."))):
        try:
            return _import_factory(head, tail)(spec, seed)
        except (BadInput, MissingExtra):
            raise
        except Exception as error:
            raise BadInput(f"The agent {text!r} failed as it was made: {describe(error)}{raised_at(error)}.") from error
    if not isinstance(name, str) or any(mark in text for mark in "/\\."):
        raise BadInput(f"There is no run folder or weights file {quoted(text)}.")
    raise BadInput(
        f"{unknown('agent', text, agent_names())} A run's folder, a weights file or module:factory also works."
    )


def _settings(name: str, factory: Callable[..., Any], text: str) -> dict[str, Any]:
    """Reads `key=value,key=value` for a factory's keyword-only parameters. A comma before a digit is a number's."""
    allowed = [key for key, kind in inspect.signature(factory).parameters.items() if kind.kind == kind.KEYWORD_ONLY]
    settings: dict[str, Any] = {}
    for pair in filter(str.strip, re.split(r",(?!\s*\d)", text)):
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not allowed:
            raise BadInput(f"{name} takes no settings, and was given {quoted(text)}.")
        if key.lower() not in allowed:
            raise unknown(f"setting of {name}", key, allowed)
        if not equals:
            raise BadInput(f"Write a setting as {name}:{key}=VALUE.")
        if key.lower() in settings:
            raise BadInput(f"{name} is given {key} twice.")
        settings[key.lower()] = value
        with suppress(BadInput):  # what is no whole number stays a text, for the factory to judge
            settings[key.lower()] = read_whole(key, value, -(2**63))
    return settings


def _import_factory(module: str, attribute: str) -> Any:
    importlib.invalidate_caches()  # the module may have been written a moment ago
    if "" not in sys.path and os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())  # installed commands do not look in the working folder by themselves
    try:
        found: Any = importlib.import_module(module)
    except ImportError as error:
        raise BadInput(f"Cannot import {module} for the agent {module}:{attribute}: {error}.") from None
    for part in attribute.split("."):
        if not hasattr(found, part):
            raise unknown(f"factory in {module}", part, [key for key in dir(found) if key[0] != "_"][:30])
        found = getattr(found, part)
    try:
        inspect.signature(found).bind("spec", "seed")
    except (TypeError, ValueError):
        raise BadInput(f"{module}:{attribute} must be a function or class that takes (spec, seed).") from None
    return found
