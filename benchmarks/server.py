"""How long a class of thirty waits for the table server: `python benchmarks/server.py`.

It starts `evaluate.py serve` and plays at it over HTTP, with the requests that the page makes. A reply is timed twice:
until the person's own move is stored and shown, and until the agent's whole answer has arrived too.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import numpy as np

SLOW_SEARCH = "search:worlds=1000000"


class Line:
    """One connection, on which asking and reading the answer are separate steps."""

    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=300)
        self.close = self._connection.close

    def ask(self, path: str, body: Any = None) -> "Line":
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body))
        self._connection.request(method, f"/api{path}", content, {"Content-Type": "application/json"})
        return self

    def answer(self) -> Any:
        response = self._connection.getresponse()
        data = json.load(response)
        if response.status >= 400 or data.get("trouble"):
            raise RuntimeError(data.get("error") or data["trouble"])
        return data


def sit(port: int, game: str, agent: str, think: float, stop: threading.Event, seed: int) -> list[tuple[float, float]]:
    """Plays game after game until told to stop. Returns the two times of each move."""
    generator, times = random.Random(seed), []
    with closing(Line(port)) as moves, closing(Line(port)) as feed:
        while not stop.is_set():
            table = moves.ask("/games", {"game": game, "seats": [{"name": "Script"}, {"agent": agent}]}).answer()
            seat = f"/seats/{table['seats'][0]['token']}"
            news, sent, shown = moves.ask(seat).answer(), None, 0.0
            while not stop.is_set():
                if sent and (news["choices"] or news["over"]):
                    times.append((shown - sent, time.perf_counter() - sent))
                if news["over"]:
                    break
                feed.ask(f"{seat}/news?after={news['made']}&wait=25")  # a page always has this open
                if news["choices"]:
                    stop.wait(generator.uniform(0, 2 * think))
                    choice = generator.choice(news["choices"])
                    move = {"after": news["made"], "moves": [choice["move"], *choice.get("then", [])[-1:]]}
                    sent = time.perf_counter()
                    moves.ask(f"{seat}/moves", move).answer()
                    shown = time.perf_counter()
                news = feed.answer()
    return times


@contextmanager
def server() -> Iterator[int]:
    """Yields its port. Its data is in the working folder, since a temporary one may be in memory."""
    with tempfile.TemporaryDirectory(dir=".", prefix=".server-") as data:
        script = Path(__file__).parents[1] / "evaluate.py"
        command = [sys.executable, script, "serve", "--port", "0", "--data", data, "--agent", f"slow={SLOW_SEARCH}"]
        command += ["--max-games", "100000"]  # each row leaves its games unfinished
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield int(re.search(r":(\d+)/", process.stdout.readline())[1])
            finally:
                process.kill()


def measure(port: int, game: str, think: float, with_search: bool, settings: argparse.Namespace) -> str:
    stop = threading.Event()
    with ThreadPoolExecutor(settings.people + 1) as pool:
        slow = pool.submit(sit, port, "chickenfoot", "slow", 0, stop, -1) if with_search else None
        people = [pool.submit(sit, port, game, settings.agent, think, stop, seed) for seed in range(settings.people)]
        time.sleep(settings.seconds)
        stop.set()
    times = 1000 * np.array([pair for person in people for pair in person.result()])
    cells = [" / ".join(f"{value:.0f}" for value in np.percentile(column, [50, 95])) for column in times.T]
    longest = slow and max((answered for _, answered in slow.result()), default=settings.seconds)
    beside = f"a search of up to {longest:.1f} s" if slow else ""
    return f"| {game} | {think:g} s | {beside} | {len(times)} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=30)
    parser.add_argument("--agent", default="learned")
    parser.add_argument("--think", type=float, default=1.0, help="a person's mean seconds for a move")
    parser.add_argument("--seconds", type=float, default=15, help="for each row")
    settings = parser.parse_args()
    rows = [(game, think, False) for think in (settings.think, 0) for game in ("dice", "chickenfoot")]
    with server() as port:
        replies = "until its move is accepted | until the agent has answered"
        print(f"| game | a script's time for a move | also running | moves | {replies} |")
        print("| --- " * 6 + "|")
        for row in [*rows, ("chickenfoot", settings.think, True)]:
            print(measure(port, *row, settings), flush=True)


if __name__ == "__main__":
    main()
