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
    """Gives the best judge of moves for a game's rules: exact where they can be solved, and by sampling elsewhere.

    Args:
        env: A game's name, a spec or an environment.
        effort: How many futures an estimate samples. Four times as many halve its noise.
        threads: By default, one for each core.
        show_progress: Whether to show a progress bar if the game has to be solved first.
    """
    spec = spec_of(env)
    effort = None if effort is None else whole_number("effort", effort, LEAST_EFFORT, MOST_EFFORT)
    threads = cores() if threads is None else whole_number("threads", threads, 1, MOST_THREADS)
    return support(spec).judge(spec, effort, threads, show_progress)


def action_values(env: Any, observations: Any, masks: Any, keys: Any = None, histories: Any = None) -> Array:
    """Gives the mover's chance to win after each legal action.

    The values are exact for two-player dice, which is solved on first use. Elsewhere they are estimates, and `judge`
    also gives their standard errors.

    Args:
        env: A game's name, a spec or an environment.
        observations: (rows, features), as the environment gave them, and not normalised.
        masks: (rows, actions), their legal actions.
        keys: A number for each row, which picks an estimate's samples. By default they follow from the position.
        histories: The rows' histories, as a context has them. Chickenfoot's estimates then read the rivals' hands
            from their plays.

    Returns:
        (rows, actions), with NaN at illegal actions.

    Examples:
        >>> import chicken_envs
        >>> games = chicken_envs.batch("dice", 4, seed=0, target=2000, opening=500)
        >>> round(float(action_values(games, games.observations, games.masks)[0, 0]), 4)  # the first roll
        0.5609
    """
    return judge(env, show_progress=True).values(observations, masks, keys, histories)[0]
