"""The flags that the judging commands share."""

import argparse
import re
from typing import Any

from chicken_agents.apps.cli.common import whole
from chicken_agents.evaluation.grading.judges import LEAST_EFFORT, MOST_EFFORT
from chicken_envs.errors import quoted
from chicken_envs.games.interface import MOST_SEATS
from chicken_envs.threads import MOST_THREADS


def add_judge(parser: argparse.ArgumentParser) -> None:
    """Adds --effort and --threads."""
    effort = "futures sampled for each estimate; 4 times as many halve the noise"
    parser.add_argument("--effort", type=whole(LEAST_EFFORT, MOST_EFFORT), metavar="N", help=effort)
    parser.add_argument("--threads", type=whole(1, MOST_THREADS), metavar="N", help="default: all cores")


def judge_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keywords that those flags stand for."""
    return {"effort": arguments.effort, "threads": arguments.threads, "show_progress": True}


def scores(text: str) -> list[int]:
    """An argument type: `2350,4100`. Commas separate thousands where something else separates scores: `2,350/4,100`."""
    parts = re.split(r"\s*[;/:-]\s*|,?\s+", text.strip())
    if len(parts) == 1 or not all(re.fullmatch(r"[^,]+(,[0-9]{3})*", part) for part in parts):
        parts = re.split(r"\s*[,;/:-]\s*|\s+", text.strip())
    is_cut_number = any(re.match(r"0[0-9]", part) for part in parts)  # as 10,000 would be
    if is_cut_number or not all(part[:1].isdigit() for part in parts) or not 2 <= len(parts) <= MOST_SEATS:
        wanted = f"2 to {MOST_SEATS} scores, yours first, like 2350,4100"
        raise argparse.ArgumentTypeError(f"needs {wanted}, not {quoted(text)}")
    return [whole(0, 10**9)(part) for part in parts]
