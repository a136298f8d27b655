"""A round robin: a two-seat match for every pair of agents."""

import hashlib
import os
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations
from operator import add
from pathlib import Path
from typing import Any

import numpy as np

import chicken_envs
from chicken_agents.core import provenance
from chicken_agents.core.checkpoints import checkpoints_of
from chicken_agents.core.progress import progress_bar
from chicken_agents.core.workers.pool import TRIES, Pool
from chicken_agents.evaluation.matches.chunks import Chunk, Fault, play_chunk
from chicken_agents.evaluation.matches.entrants import Entrant, enter, is_registered
from chicken_agents.evaluation.matches.formatting import numbered
from chicken_agents.evaluation.matches.match import MOST_GAMES, pool_for
from chicken_agents.evaluation.matches.results import MatchResult
from chicken_agents.evaluation.matches.tally import Tally
from chicken_agents.evaluation.tournaments.journal import Journal, open_journal
from chicken_agents.evaluation.tournaments.report import check_folder, save_standings
from chicken_agents.evaluation.tournaments.standings import Standings
from chicken_envs import BadInput, Spec
from chicken_envs.agents import spec_of
from chicken_envs.compiled.rng import check_seed, streams
from chicken_envs.errors import quoted, require, unknown
from chicken_envs.files import AnyPath
from chicken_envs.typed_numbers import whole_number

MOST_AGENTS = 200

Pair = tuple[int, int]


def with_checkpoints(agents: Sequence[Any], most: int | None = None) -> Iterator[Any]:
    """The agents, with each run's folder replaced by its checkpoints: all, or `most` spread evenly up to the last."""
    for agent in agents:
        if isinstance(agent, str | os.PathLike) and not is_registered(agent):
            folder = os.path.expanduser(os.fspath(agent).strip())
            if os.path.isdir(folder) and (files := checkpoints_of(Path(folder))):
                places = np.linspace(len(files) - 1, 0, min(most or len(files), len(files))).round()
                yield from (files[int(place)] for place in places[::-1])
                continue
        yield agent


def _pairings(spec: Spec, entrants: Sequence[Entrant], seed: int, groups: int) -> dict[Pair, tuple[str, Chunk]]:
    """Each pair's key in the journal, and its match.

    A pair has luck of its own, so that pairs' results are independent. It follows from who the two are, so that
    neither the order of the agents, nor adding one, nor moving a weights file changes a game. A pair with an agent
    that was given as an object has an empty key and is not saved, since nothing would show that the object has changed.
    """
    who = numbered([(each.is_ours and each.digest) or each.source or each.name for each in entrants])
    pairings = {}
    for one, other in combinations(sorted(range(len(who)), key=who.__getitem__), 2):
        own_seed = int(streams(seed, ascii((who[one], who[other])))[0]) % 10**12
        what = [(who[place], entrants[place].version, entrants[place].digest) for place in (one, other)]
        key = hashlib.sha256(ascii((chicken_envs.__version__, what)).encode()).hexdigest()[:16]
        two = entrants[one], entrants[other]
        pairings[one, other] = key if all(each.source for each in two) else "", Chunk(spec, two, own_seed, 0, groups)
    return pairings


def tally_chunk(job: tuple[Pair, Chunk]) -> Tally | Fault:
    """A worker's job: plays a chunk, and keeps only its totals."""
    finished = play_chunk(job[1])
    return finished if isinstance(finished, Fault) else Tally.of(finished.played)


def _killed_its_workers(job: tuple[Pair, Chunk]) -> Fault:
    names = " or ".join(entrant.name for entrant in job[1].entrants)
    return Fault(names, f"a worker died {TRIES} times on the games from number {job[1].first}")


class _RoundRobin:
    """The chunks that are in, and those that are still to play."""

    def __init__(self, pairings: dict[Pair, tuple[str, Chunk]], journal: Journal) -> None:
        self._pairings, self._journal = pairings, journal
        self.faults: dict[Pair, dict[int, Fault]] = {}
        self.tallies: dict[Pair, dict[int, Tally]] = {pair: {} for pair in pairings}
        self.groups, self.unfinished = 0, []
        for pair, (key, match) in pairings.items():
            for chunk in match.split():
                if saved := journal.saved.get((key, chunk.first, chunk.groups)):
                    self.tallies[pair][chunk.first] = saved
                    self.groups += saved.groups
            self.unfinished += [pair] * (len(self.tallies[pair]) < match.parts)

    def play(self, pool: Pool, matches: Sequence[Chunk]) -> Iterator[None]:
        """Yields after each chunk."""
        jobs = (
            (pair, chunk)
            for pair, match in zip(self.unfinished, matches, strict=True)
            for chunk in match.split()
            if pair not in self.faults and chunk.first not in self.tallies[pair]
        )
        for (pair, chunk), outcome in pool.run(tally_chunk, jobs, _killed_its_workers):
            if isinstance(outcome, Fault):
                self.faults.setdefault(pair, {})[chunk.first] = outcome
            else:
                self._journal.add(self._pairings[pair][0], chunk.first, outcome)
                self.tallies[pair][chunk.first] = outcome
                self.groups += outcome.groups
            yield


def play_tournament(
    spec: Spec | str,
    agents: Sequence[Any],
    games: int = 1000,
    seed: int | None = 0,
    *,
    workers: int | None = 1,
    ray: str | None = None,
    out: AnyPath | None = None,
    folder: AnyPath | None = None,
    fresh: bool = False,
    anchor: str | None = None,
    checkpoints: int | None = None,
    show_progress: bool = False,
) -> Standings:
    """Plays a two-seat match for every pair of agents, and rates them. It needs the `reports` extra.

    A pair in which an agent fails is left out, and listed in the result's `faults`.

    Args:
        spec: A game's name, or a spec.
        agents: Names, paths or agents. A run's folder enters all its checkpoints.
        games: For each pair, rounded up to an even number.
        seed: Picks the luck.
        workers: How many processes play. None is one for each core. The results are the same for any number.
        ray: The address of a Ray cluster to play on, `"auto"`, or `"local"`.
        out: A folder for the reports, and for the journal of finished games. Games that are in the journal already
            are not played again. Those of an agent that is given as an object are never saved.
        folder: In place of `out`, a folder for the journal alone.
        fresh: Whether to empty the journal first.
        anchor: The name of the agent whose rating is 0. By default the mean rating is 0.
        checkpoints: Enters only this many of each run's, spread evenly up to its last.
        show_progress: Whether to draw a progress bar.

    Raises:
        BadInput: If an agent cannot be loaded, or the folder holds other work. No game has been played.

    Examples:
        >>> from chicken_envs import game_spec
        >>> standings = play_tournament(game_spec("dice", target=2000), ["random", "heuristic"], games=100)
        >>> [standings.agents[place].name for place in standings.ranking]
        ['heuristic', 'random']
    """
    require("reports", "choix", *["matplotlib"] * (out is not None))
    if out is not None:
        if folder is not None:
            raise BadInput("Give out or folder, not both. The journal is kept in out.")
        check_folder(folder := Path(out))
    spec, seed, groups = spec_of(spec), check_seed(seed), -(-whole_number("games", games, 1, MOST_GAMES) // 2)
    entrants = _enter_all(spec, agents, groups, checkpoints)
    names = [entrant.name for entrant in entrants]
    if anchor is not None and anchor not in names:
        raise unknown("anchor", anchor, names)
    pairings = _pairings(spec, entrants, seed, groups)
    settings = {"game": spec.game, "rules": spec.options, "seed": seed, "games": 2 * groups}
    with open_journal(None if folder is None else Path(folder), settings, fresh) as journal:
        robin = _RoundRobin(pairings, journal)
        resumed, unchecked = robin.groups, _unchecked(entrants, robin)
        if left := [pairings[pair][1] for pair in robin.unfinished]:
            total = groups * len(pairings) - resumed
            with pool_for(left, workers, ray) as pooled, progress_bar("Playing", total, show_progress) as update:
                for _ in robin.play(*pooled):
                    update(robin.groups - resumed, f"{2 * robin.groups:,} games")
        results = {
            pair: MatchResult(spec, match.entrants, match.seed, reduce(add, _in_order(robin.tallies[pair])), luck=False)
            for pair, (_, match) in pairings.items()
            if pair not in robin.faults
        }
        faults = {pair: _in_order(found)[0] for pair, found in sorted(robin.faults.items())}
        flags = ["--games", 2 * groups, "--seed", seed, *([] if anchor is None else ["--anchor", anchor])]
        sources = [entrant.source for entrant in entrants]
        command = provenance.command("tournament", spec, sources, *flags) if all(sources) else None
        found = Standings(spec, entrants, seed, 2 * groups, results, faults, anchor, command, 2 * resumed, unchecked)
        if out is not None:
            save_standings(found, Path(out))
    return found


def _unchecked(entrants: Sequence[Entrant], robin: _RoundRobin) -> list[str]:
    """Warns of users' agents with saved games. The journal knows a factory's file, but not the weights it loads."""
    saved = {place for pair, tallies in robin.tallies.items() if tallies for place in pair}
    if names := [entrants[place].name for place in sorted(saved) if not entrants[place].is_ours]:
        warnings.warn(
            f"Games of {', '.join(names)} were saved by an earlier run, and are not played again. "
            "If what it loads or imports has changed since, add --fresh (in Python, fresh=True).",
            stacklevel=3,
        )
    return names


def _in_order(by_first: dict[int, Any]) -> list[Any]:
    return [by_first[first] for first in sorted(by_first)]


def _enter_all(spec: Spec, agents: Sequence[Any], groups: int, checkpoints: int | None) -> list[Entrant]:
    if spec.players != 2:
        raise BadInput(f"A tournament rates pairs, so it has two seats. For {spec.players} players, play a match.")
    if isinstance(agents, str | os.PathLike) or not isinstance(agents, Sequence):
        raise BadInput(f"agents must be a list, not {quoted(agents)}.")
    most = None if checkpoints is None else whole_number("checkpoints", checkpoints, 1)
    given = list(with_checkpoints(agents, most))
    if not 2 <= len(given) <= MOST_AGENTS:
        cure = "Name another" if len(given) < 2 else "Name fewer, or thin runs with --checkpoints"
        raise BadInput(f"A tournament takes 2 to {MOST_AGENTS} agents, not {len(given)}. {cure}.")
    if (games := groups * len(given) * (len(given) - 1)) > MOST_GAMES:
        raise BadInput(f"That is {games:,} games in all, and the limit is {MOST_GAMES:,}. Ask for fewer --games.")
    entrants = [enter(agent, spec) for agent in given]
    names = numbered([entrant.name for entrant in entrants])
    return [replace(entrant, name=name) for entrant, name in zip(entrants, names, strict=True)]
