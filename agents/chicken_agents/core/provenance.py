"""What a result carries so that it can be repeated: the versions, and a command."""

import os
import platform
import shlex
import subprocess
import sys
from collections.abc import Sequence
from functools import lru_cache

import numba
import numpy as np

import chicken_envs
from chicken_envs import Spec
from chicken_envs.games import changed_options


def versions() -> dict[str, str]:
    """The versions of all that can change a result."""
    return {
        "chicken-envs": chicken_envs.__version__,
        "numba": numba.__version__,
        "numpy": np.__version__,
        "python": platform.python_version(),
    }


@lru_cache(maxsize=8)
def changed_rules(spec: Spec) -> tuple[str, ...]:
    """As `key=value`, the fewest options that give these rules."""
    return tuple(f"{name}={str(value).lower()}" for name, value in changed_options(spec).items())


def rule_flags(spec: Spec) -> list[str]:
    """The words that give these rules to a command."""
    return [word for rule in changed_rules(spec) for word in ("--rule", rule)]


def command(name: str, spec: Spec, agents: Sequence[str], *flags: object) -> str:
    """The `chicken-evaluate` command that repeats a result."""
    return _typed("chicken-evaluate", name, spec.game, *agents, *flags, *rule_flags(spec))


def next_command(script: str, *words: object) -> str:
    """A command of `"train"` or `"evaluate"` to suggest, spelt the way that this program was started."""
    is_script = os.path.basename(sys.argv[0]) == f"{script}.py"
    return _typed(*(["python", sys.argv[0]] if is_script else [f"chicken-{script}"]), *words)


def _typed(*words: object) -> str:
    texts = list(map(str, words))
    return subprocess.list2cmdline(texts) if os.name == "nt" else shlex.join(texts)
