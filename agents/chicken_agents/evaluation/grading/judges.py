"""The value of every legal move: exact where the game is solved, and estimated elsewhere."""

from typing import Any

from chicken_agents.core.judge import Judge
from chicken_agents.games import support
from chicken_envs.agents import spec_of
from chicken_envs.compiled.jit import Array
from chicken_envs.options import whole_number
from chicken_envs.threads import MOST_THREADS, cores

LEAST_EFFORT, MOST_EFFORT = 30, 1_000_000  # fewer samples do not show their own spread


def judge(env: Any, *, effort: int | None = None, threads: int | None = None, show_progress: bool = False) -> Judge:
    """The best judge for an environment's or a spec's rules. `effort` counts the futures that an estimate samples."""
    spec = spec_of(env)
    effort = None if effort is None else whole_number("effort", effort, LEAST_EFFORT, MOST_EFFORT)
    threads = cores() if threads is None else whole_number("threads", threads, 1, MOST_THREADS)
    return support(spec).judge(spec, effort, threads, show_progress)


def action_values(env: Any, observations: Any, masks: Any, keys: Any = None) -> Array:
    """(n, actions): the mover's chance to win after each legal action, and NaN elsewhere.

    Exact for two-player dice, whose table is solved on first use. Elsewhere `judge` also gives the uncertainty.
    """
    return judge(env, show_progress=True).values(observations, masks, keys)[0]
