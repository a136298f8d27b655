"""An agent as it travels to a worker: its name, and whatever else it needs there."""

import hashlib
import importlib.util
import os
import pickle
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from chicken_agents.core.agent import BuiltInAgent
from chicken_agents.core.checkpoints import weights_of
from chicken_envs import Agent, BadInput, Spec, agent_names, load_agent
from chicken_envs.errors import MissingExtra, describe, quoted, raised_at

QUICK, UNKNOWN, SLOW = range(3)  # an agent's pace


@dataclass(frozen=True)
class Entrant:
    name: str  # as it was given
    version: str  # what the agent calls itself
    pace: int
    is_ours: bool  # it follows from its observations, masks and keys alone, so one copy can play every game
    source: str = ""  # what `load_agent` takes; empty for an object
    file_name: str = ""  # under which `content` is saved on a worker; empty where it is not
    content: bytes = field(default=b"", repr=False)  # the weights, or a factory's module
    here: Any = field(default=None, repr=False, compare=False)  # the agent, where it need not be built again

    @property
    def digest(self) -> str | None:
        return hashlib.sha256(self.content).hexdigest() if self.content else None

    def packed(self) -> "Entrant":
        """A copy that another process can use."""
        if self.source:
            return replace(self, here=None)
        import cloudpickle

        try:
            return replace(self, here=None, content=cloudpickle.dumps(self.here))
        except Exception as error:
            raise BadInput(
                f"The agent {self.name} cannot be sent to workers ({describe(error)}). "
                "Give it as module:factory, or use one worker."
            ) from None

    def agent(self, spec: Spec, seed: int) -> Agent:
        """A user's agent is made anew for each chunk of a match, so that no worker's history shows in its play."""
        if self.here is not None:
            return self.here
        if not self.source:
            return pickle.loads(self.content)  # from `packed`, in the process that started this match
        if self.is_ours:
            return _ours(self, spec)
        if self.file_name:
            _install(self.file_name, self.content)
        return load_agent(self.source, spec, seed, threads=1)


@cache
def _modules_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="chicken-")


@cache
def _install(file_name: str, content: bytes) -> None:
    """Makes a factory's module importable as it was sent, where this machine has none, or another of that name."""
    module = file_name.removesuffix(".py")
    with suppress(AttributeError, ImportError, OSError, TypeError, ValueError):
        if Path(importlib.util.find_spec(module).origin).read_bytes() == content:  # type: ignore[arg-type, union-attr]
            return
    folder = tempfile.mkdtemp(dir=_modules_folder().name)
    Path(folder, file_name).write_bytes(content)
    sys.path.insert(0, folder)
    sys.modules.pop(module, None)


@lru_cache(maxsize=16)
def _ours(entrant: Entrant, spec: Spec) -> Agent:
    if not entrant.content:
        return load_agent(entrant.source, spec, threads=1)
    with tempfile.TemporaryDirectory(prefix="chicken-", ignore_cleanup_errors=True) as folder:
        (path := Path(folder) / entrant.file_name).write_bytes(entrant.content)
        return load_agent(path, spec, threads=1)


def made_for(given: Any, spec: Spec) -> Any:
    """What a class or a function makes from `(spec, seed)`. An agent or a name is returned as it is."""
    if not callable(given) or (hasattr(given, "act") and not isinstance(given, type)):
        return given
    try:
        return given(spec, 0)
    except (BadInput, MissingExtra):
        raise
    except Exception as error:
        call = f"{getattr(given, '__name__', 'factory')}(spec, seed)"
        raise BadInput(f"The agent failed as {call} made it: {describe(error)}{raised_at(error)}.") from error


def enter(given: Any, spec: Spec, name: str | None = None) -> Entrant:
    """Loads an agent once, so that a wrong one is refused before any game is played."""
    if isinstance(given, Entrant):
        return given
    is_named = isinstance(given, str | os.PathLike)
    try:
        agent = load_agent(given, spec, threads=1 if is_named else None)
    except (BadInput, MissingExtra):
        raise
    except (Exception, SystemExit) as error:
        raise BadInput(f"The agent {quoted(str(given))} failed as it was made: {describe(error)}.") from error
    own_name = getattr(agent, "name", None)
    version = own_name if isinstance(own_name, str) else type(agent).__name__
    is_ours = isinstance(agent, BuiltInAgent)
    pace = SLOW if getattr(agent, "slow", False) is True else QUICK if is_ours else UNKNOWN
    if not is_named:
        return Entrant(name or version, version, pace, is_ours, here=agent)
    text = os.fspath(given).strip()
    entrant = Entrant(name or text, version, pace, is_ours, text, here=agent if is_ours else None)
    if is_registered(given):
        return entrant
    if os.path.exists(path := os.path.expanduser(text)):
        weights = weights_of(Path(path))
        return replace(entrant, is_ours=True, here=None, file_name=weights.name, content=weights.read_bytes())
    module = text.partition(":")[0]
    file = Path(getattr(sys.modules.get(module), "__file__", None) or "")
    travels = file.name == f"{module}.py"  # a package must be installed on the workers
    content = file.read_bytes() if file.is_file() else b""
    return replace(entrant, is_ours=False, here=None, file_name=file.name if travels else "", content=content)


def is_registered(given: Any) -> bool:
    return isinstance(given, str) and given.partition(":")[0].strip().lower() in agent_names()
