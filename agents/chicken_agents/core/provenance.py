"""What a result carries so that it can be repeated: the versions, and a command."""

import os
import platform
import shlex
import subprocess
from collections.abc import Sequence
from functools import lru_cache

import numba
import numpy as np

import chicken_envs
from chicken_envs import Spec, game_spec
from chicken_envs.errors import BadInput


def versions() -> dict[str, str]:
    return {
        "chicken-envs": chicken_envs.__version__,
        "numba": numba.__version__,
        "numpy": np.__version__,
        "python": platform.python_version(),
    }


@lru_cache(maxsize=8)
def changed_rules(spec: Spec) -> tuple[str, ...]:
    """As `key=value`, the fewest options that give these rules."""
    given = dict(spec.options)
    for name in reversed(spec.options):
        try:
            if game_spec(spec.game, **{key: value for key, value in given.items() if key != name}) == spec:
                del given[name]
        except BadInput:
            continue
    return tuple(f"{name}={str(value).lower()}" for name, value in given.items())


def command(name: str, spec: Spec, agents: Sequence[str], *flags: object) -> str:
    rules = [word for rule in changed_rules(spec) for word in ("--rule", rule)]
    words = ["chicken-evaluate", name, spec.game, *agents, *map(str, flags), *rules]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
