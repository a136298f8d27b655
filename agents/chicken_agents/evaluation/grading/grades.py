"""Grades an agent by playing it, or the players of recorded games."""

import os
from collections.abc import Iterable
from functools import cache, partial
from typing import Any

import numpy as np

from chicken_agents.core.agent import BuiltInAgent
from chicken_agents.core.progress import progress_bar
from chicken_agents.core.statistics.intervals import bounded_interval, luck_free_interval
from chicken_agents.evaluation.grading.decisions import decisions_of, histories_of
from chicken_agents.evaluation.grading.judges import judge
from chicken_agents.evaluation.grading.totals import Figure, Grade, LossTotals, MadeChoices
from chicken_agents.games import support
from chicken_envs import Agent, BadInput, Batch, Record, Spec, Table, load_agent
from chicken_envs.agents import spec_of
from chicken_envs.asking import blamed_on, wants_context
from chicken_envs.compiled import Array
from chicken_envs.files import AnyPath
from chicken_envs.options import whole_number
from chicken_envs.saves import distinct_games, saved_games

EXACT_GAMES, ESTIMATED_GAMES, MOST_GAMES = 10_000, 20, 1_000_000
MOST_LISTED = 1000
WIDTH = 1024  # games at once under an exact judge; an estimating one takes a few, to keep the progress bar moving


def grade_agent(
    env: Any,
    agent: Any,
    *,
    games: int | None = None,
    seed: int = 0,
    against: Any = None,
    effort: int | None = None,
    threads: int | None = None,
    costliest: int = 5,
    show_progress: bool = False,
) -> Grade:
    """Plays an agent in every seat in turn, and judges each of its unforced moves.

    Args:
        env: A game's name, a spec or an environment.
        agent: An agent, or anything that `load_agent` takes.
        games: Rounded up to a multiple of the seats. By default 10,000 where values are exact, and 20 elsewhere.
        seed: Picks the throws and deals.
        against: The agent in the other seats. By default `optimal` where the game is solved, and else `heuristic`.
        effort: How many futures an estimate samples. Four times as many halve its noise.
        threads: By default, one for each core.
        costliest: How many of the worst moves to list.
        show_progress: Whether to show a progress bar.

    Examples:
        >>> from chicken_envs import game_spec
        >>> grade = grade_agent(game_spec("dice", target=2000, opening=500), "optimal", games=20)
        >>> round(grade.against_perfect_play.mean, 4), grade.costliest
        (0.5, [])
    """
    spec = spec_of(env)
    games = None if games is None else whole_number("games", games, 1, MOST_GAMES)
    costliest = whole_number("costliest", costliest, 0, MOST_LISTED)
    player = load_agent(agent, spec, seed, threads)
    if against is None:
        against = "optimal" if support(spec).can_solve(spec) else "heuristic"
    rival = load_agent(against, spec, seed, threads)
    referee = judge(spec, effort=effort, threads=threads, show_progress=show_progress)
    games = -(-(games or (EXACT_GAMES if referee.exact else ESTIMATED_GAMES)) // spec.players) * spec.players
    totals, width, shares = LossTotals(spec, referee, costliest), WIDTH if referee.exact else 2, []
    with progress_bar("Grading", games, show_progress) as update:
        for first in range(0, games, width):
            shares.append(_play(totals, player, rival, seed, np.arange(first, min(first + width, games))))
            update(first + len(shares[-1]))
    won = np.concatenate(shares)
    played_out, won = not np.isnan(won).any(), np.nan_to_num(won)
    results: dict[str, Any] = {
        "against": _name(against, rival),
        "wins": Figure(float(won.mean()), bounded_interval(won)),
    }
    if isinstance(rival, BuiltInAgent) and rival.name == "optimal" and referee.exact and played_out:
        # Over both seats perfect play wins half, and each chance that the agent gives away goes to its rival.
        rates = 0.5 - totals.losses
        results["against_perfect_play"] = Figure(max(0.0, float(rates.mean())), luck_free_interval(rates))
        results["games_saved"] = float(won.var() / rates.var()) if rates.var() > 1e-12 and won.var() else None
    return totals.grade(_name(agent, player), **results)


def _name(given: Any, agent: Agent) -> str:
    return str(getattr(agent, "name", type(agent).__name__ if given is agent else given))


def _play(totals: LossTotals, player: Agent, rival: Agent, seed: int, numbers: Array) -> Array:
    """Plays these games of the seed. Returns the player's share of each win, or NaN where nobody won."""
    spec, size = totals.spec, len(numbers)
    has_histories = wants_context(player) or wants_context(rival) or not totals.judge.exact
    batch = Batch(spec, size, seed=seed, autoreset=False, history=has_histories)
    batch.restart(numbers=numbers)
    seats, games = numbers % spec.players, totals.new_games(numbers.tolist())
    while (playing := ~batch.over).any():
        actions, own = np.full(size, -1), batch.to_move == seats
        for agent, rows in ((player, np.flatnonzero(own)), (rival, np.flatnonzero(playing & ~own))):
            with blamed_on(_name(agent, agent)):
                actions[rows] = batch.ask(agent, rows)[rows]
        rows = np.flatnonzero(own & (batch.masks.sum(axis=1) > 1))
        view = partial(_view, spec, batch.states[rows])
        histories = None if totals.judge.exact else batch.context.histories[rows]
        choices = MadeChoices(games[rows], batch.observations[rows], batch.masks[rows], actions[rows], view, histories)
        batch.step(actions)
        totals.add(choices)
    winners = batch.winners.sum(axis=1)
    return batch.winners[np.arange(size), seats] / np.where(winners, winners, np.nan)


def _view(spec: Spec, states: Array, row: int) -> dict[str, Any]:
    return spec.view(states[row], int(states[row]["to_move"]))


def grade_records(
    records: Iterable[Record] | AnyPath,
    *,
    effort: int | None = None,
    threads: int | None = None,
    costliest: int = 5,
    show_progress: bool = False,
) -> list[Grade]:
    """Grades the players of recorded games. Unfinished games count as far as they go.

    Args:
        records: Records, or a record file. A game that is there twice is graded once, with a warning.
        effort: As for `grade_agent`.
        threads: As for `grade_agent`.
        costliest: As for `grade_agent`.
        show_progress: As for `grade_agent`.

    Returns:
        A grade for each player's name under each set of rules, in the order in which they first appear.
    """
    costliest = whole_number("costliest", costliest, 0, MOST_LISTED)
    games = saved_games(records, check=False) if isinstance(records, str | os.PathLike) else distinct_games(records)
    for number, record in enumerate(games, 1):  # a wrong game is refused before any time goes into judging
        try:
            Table.from_record(record)
        except BadInput as error:
            raise type(error)(f"Game {number}: {error}") from None
    if not games:
        raise BadInput("There is no game to grade.")
    judge_for = cache(partial(judge, effort=effort, threads=threads, show_progress=show_progress))
    by_player: dict[tuple[Spec, str], LossTotals] = {}
    for record in games:  # any solving comes before the progress bar of the grading
        for name in record.players:
            if (record.spec, name) not in by_player:
                by_player[record.spec, name] = LossTotals(record.spec, judge_for(record.spec), costliest)
    with progress_bar("Grading", len(games), show_progress) as update:
        for done, record in enumerate(games):
            decisions = decisions_of(record)
            histories = None if judge_for(record.spec).exact else histories_of(record)
            for seat, name in enumerate(record.players):
                totals, rows = (
                    by_player[record.spec, name],
                    np.flatnonzero(decisions.unforced & (decisions.seats == seat)),
                )
                game = totals.new_games([done if record.seed is None else (record.seed, record.number)])
                asked = decisions.observations[rows], decisions.masks[rows], decisions.actions[rows]
                view = partial(_view, record.spec, decisions.states[rows])
                told = None if histories is None else histories[rows]
                totals.add(MadeChoices(game.repeat(len(rows)), *asked, view, told))
            update(done + 1)
    return [totals.grade(name) for (_, name), totals in by_player.items()]
