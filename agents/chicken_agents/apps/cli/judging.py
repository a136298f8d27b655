"""The flags that the judging commands share."""

import argparse
import re
from typing import Any

from chicken_agents.apps.cli.common import whole
from chicken_agents.evaluation.grading.judges import LEAST_EFFORT, MOST_EFFORT
from chicken_envs.errors import quoted
from chicken_envs.threads import MOST_THREADS


def add_judge(parser: argparse.ArgumentParser) -> None:
    effort = "futures sampled for each estimate; 4 times as many halve the noise"
    parser.add_argument("--effort", type=whole(LEAST_EFFORT, MOST_EFFORT), metavar="N", help=effort)
    parser.add_argument("--threads", type=whole(1, MOST_THREADS), metavar="N", help="default: all cores")


def judge_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    return {"effort": arguments.effort, "threads": arguments.threads, "show_progress": True}


def scores(text: str) -> list[int]:
    """An argument type: `2350,4100`."""
    parts = re.split(r"\s*[,;/:-]\s*|\s+", text.strip())
    if not all(re.fullmatch(r"0|[1-9][0-9]{0,8}", part) for part in parts) or not 2 <= len(parts) <= 8:
        raise argparse.ArgumentTypeError(f"needs 2 to 8 scores, yours first, like 2350,4100, not {quoted(text)}")
    return [int(part) for part in parts]
