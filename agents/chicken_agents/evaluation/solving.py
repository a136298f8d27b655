"""Perfect play, for the games and rules that can be solved."""

from collections.abc import Iterable, Sequence

from chicken_agents.core.advisor import checked_scores
from chicken_agents.core.solved_game import SolvedGame
from chicken_agents.games import support
from chicken_envs import Spec
from chicken_envs.agents import spec_of


def solve(game: Spec | str, scores: Iterable[Sequence[int]] = (), *, show_progress: bool = False) -> SolvedGame:
    """Solves a game, or reads its solution from the cache, and charts perfect play.

    Args:
        game: A game's name, or a spec for other rules. Two-player dice can be solved, and so can one round of
            Chickenfoot on a small set. That has no charts, and its result also has `best_response_wins`.
        scores: Pairs of scores to chart, the mover's first. By default, a spread of scores.
        show_progress: Whether to show a progress bar while solving.

    Raises:
        BadInput: If these rules cannot be solved, or a pair of scores cannot occur.

    Examples:
        >>> from chicken_envs import game_spec
        >>> solved = solve(game_spec("dice", target=2000, opening=500), scores=[(1000, 1000)])
        >>> round(solved.first_player_wins, 4)
        0.5609
        >>> [(cell.dice, cell.least) for cell in solved.charts["bank"][0] if not cell.chicken][:2]
        [(1, 300), (2, 250)]
    """
    spec = spec_of(game)
    return support(spec).solve(spec, [checked_scores(pair) for pair in scores], show_progress)
