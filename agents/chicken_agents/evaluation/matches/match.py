"""A match: game numbers from 0 up, each played in every rotation of the seats."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from chicken_agents.core.progress import progress_bar
from chicken_agents.core.workers.pool import MOST_LOCAL_WORKERS, Pool, open_pool
from chicken_agents.evaluation.matches.chunks import Chunk, Fault, play_chunk
from chicken_agents.evaluation.matches.entrants import QUICK, enter
from chicken_agents.evaluation.matches.results import MatchResult
from chicken_agents.evaluation.matches.sprt import UNDECIDED, Sprt, SprtRun
from chicken_agents.evaluation.matches.tally import Tally, first_agents_points
from chicken_agents.games import support
from chicken_envs import BadInput, RecordWriter, Spec, game_spec
from chicken_envs.agents import spec_of
from chicken_envs.compiled.rng import check_seed
from chicken_envs.errors import quoted
from chicken_envs.files import AnyPath
from chicken_envs.options import whole_number
from chicken_envs.threads import cores

MOST_GAMES = 10**9
WORTH_WORKERS = 5000  # games between quick agents; fewer are over before a worker has started


class AgentFault(BadInput):
    """An agent raised or moved illegally in a match.

    Attributes:
        fault: What went wrong. Its `record` is the game up to there, as a line for `Record.from_json`.
    """

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


def play_match(
    spec: Spec | str,
    agents: Sequence[Any],
    games: int = 1000,
    seed: int | None = 0,
    *,
    workers: int | None = 1,
    luck: bool | None = None,
    ray: str | None = None,
    record: AnyPath | None = None,
    sprt: Sprt | None = None,
    show_progress: bool = False,
) -> MatchResult:
    """Plays agents against each other, each game's luck once in every rotation of the seats.

    Args:
        spec: A spec, or a game's name. With a name, the agents set the number of players.
        agents: One for each seat: an agent, or anything that `load_agent` takes.
        games: Rounded up to whole rotations. With `sprt`, the most to play.
        seed: Picks the throws and deals. `None` takes a fresh one.
        workers: How many processes play, or `None` for one a core. The result is the same for any number.
        luck: Whether to add luck-free win rates, which needs a solved game. By default, if it is solved already.
        ray: The address of a Ray cluster to play on: `"HOST:PORT"`, `"auto"` or `"local"`.
        record: A record file to which every game is added.
        sprt: A sequential test, which stops the match once it is known whether the first agent is better.
        show_progress: Whether to show a progress bar.

    Raises:
        AgentFault: If an agent raises or moves illegally.

    Examples:
        >>> result = play_match("dice", ["heuristic", "novice"], games=200, luck=False)
        >>> low, high = result.agents[0].interval
        >>> low > 0.8
        True
    """
    if isinstance(spec, str) and isinstance(agents, list | tuple) and len(agents) > 2:
        spec = game_spec(spec, players=len(agents))
    spec, seed = spec_of(spec), check_seed(seed)
    if isinstance(agents, str | os.PathLike) or not isinstance(agents, Sequence) or len(agents) != spec.players:
        raise BadInput(f"{spec.players} seats need a list of {spec.players} agents, not {quoted(agents)}.")
    if sprt and spec.players != 2:
        raise BadInput("A sequential test needs two agents: the candidate, then the one to beat.")
    groups = -(-whole_number("games", games, 1, MOST_GAMES) // spec.players)
    entrants = tuple(enter(agent, spec) for agent in agents)
    whole = Chunk(spec, entrants, seed, 0, groups, _takes_luck_out(spec, luck, show_progress), record is not None)
    test, tally = SprtRun(sprt) if sprt else None, None
    with ExitStack() as stack:
        pool, (to_split,) = stack.enter_context(pool_for([whole], workers, ray))
        writer = None if record is None else stack.enter_context(RecordWriter(record))
        update = stack.enter_context(progress_bar("Playing", groups, show_progress))
        for chunk, finished in pool.run_in_order(play_chunk, to_split.split()):
            if isinstance(finished, Fault):
                raise AgentFault(finished)
            taken = spec.players * (test.take(first_agents_points(finished.played)) if test else chunk.groups)
            part = Tally.of(finished.played.head(taken))
            tally = tally + part if tally else part
            if writer:
                writer.write_all(finished.records[:taken])
            update(tally.groups, f"{tally.groups * spec.players:,} games" + (f", LLR {test.llr:.2f}" if test else ""))
            if test and test.verdict != UNDECIDED:
                break
    assert tally
    return MatchResult(spec, entrants, seed, tally, whole.luck, test, groups * spec.players)


def _takes_luck_out(spec: Spec, luck: bool | None, show_progress: bool) -> bool:
    if wanted := support(spec).is_solved(spec) if luck is None else bool(luck):
        support(spec).regret_meter(spec, show_progress)  # solves here, so that workers do not each wait for it unseen
    return wanted


@contextmanager
def pool_for(matches: Sequence[Chunk], workers: int | None, ray: str | None) -> Iterator[tuple[Pool, list[Chunk]]]:
    """Workers for these matches, no more than they can keep busy, and the matches in the form that they take."""
    entrants = {id(entrant): entrant for match in matches for entrant in match.entrants}.values()
    if ray is None:
        games = sum(match.groups * match.spec.players for match in matches)
        brief = games < WORTH_WORKERS and all(entrant.pace == QUICK for entrant in entrants)
        wanted = (1 if brief else min(cores(), MOST_LOCAL_WORKERS)) if workers is None else workers
        workers = min(whole_number("workers", wanted, 1, MOST_LOCAL_WORKERS), sum(match.parts for match in matches))
    matches = list(matches) if ray is None and workers == 1 else [match.packed() for match in matches]
    with open_pool(workers, ray, may_fork=all(entrant.is_ours for entrant in entrants)) as pool:
        yield pool, matches
