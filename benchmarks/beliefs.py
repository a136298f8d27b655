"""Whether the beliefs of `search` are calibrated: how often a tile that is given some chance is really in that hand.

python benchmarks/beliefs.py [RIVAL...] [--rounds 400] [--rule players=3] [--seed S] [--plot FILE] [--no-memory]
"""

import argparse
from pathlib import Path

import numpy as np

from chicken_agents.core.reports import plots
from chicken_agents.core.row_loop import read_row
from chicken_agents.games.chickenfoot.beliefs.impressions import Impressions
from chicken_agents.games.chickenfoot.search.agent import WORLDS
from chicken_agents.games.chickenfoot.search.evaluator import Evaluator
from chicken_envs import GAMES, Spec, Table, game_spec, load_agent
from chicken_envs.games.chickenfoot.state import UNSEEN
from chicken_envs.options import read_options

SEED = 20262
BINS = np.arange(1, 10) / 10  # the middles; each holds the chances within 5 points of it


def forecasts(spec: Spec, rival: str, rounds: int, seed: int, remembers: bool) -> tuple[np.ndarray, np.ndarray]:
    """At each choice of `learned`, every unseen tile's chance to be with the next seat, and whether it is."""
    evaluator, chances, truths = Evaluator(spec), [], []
    own, other = load_agent("learned", spec), load_agent(rival, spec, threads=1)
    impressions, remembers = Impressions(evaluator.prior), remembers and evaluator.models_rough
    for number in range(-(-rounds // spec.rules["rounds"])):
        table, seat = Table(spec, seed, number), number % spec.players
        while not table.over:
            observation, mask, key = table.observe()
            if table.to_move == seat and mask.sum() > 1:
                position, rounds_done = read_row(spec, observation, mask)[0], int(table.state["rounds_done"])
                prior = impressions.before_round(number, rounds_done)
                belief = evaluator.belief(position, table.history(seat), WORLDS, key, prior)
                if remembers:
                    impressions.note(number, rounds_done, belief.styles[0])
                if evaluator.hides_tiles(position):
                    unseen = np.flatnonzero(position["place"][0, : spec.tiles] == UNSEEN)
                    chances.append(belief.chances(1)[unseen])
                    truths.append(table.state["place"][unseen] == (seat + 1) % spec.players)
            table.play(table.ask(own if table.to_move == seat else other))
    return np.concatenate(chances), np.concatenate(truths)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rivals", nargs="*", default=["learned", "rollouts", "heuristic", "novice", "random"])
    parser.add_argument("--rounds", type=int, default=700)
    parser.add_argument("--rule", action="append", default=[])
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--plot", type=Path, metavar="FILE", help="also draw the reliability diagram")
    parser.add_argument("--no-memory", action="store_true", help="read each round alone, as hints and the judge do")
    arguments = parser.parse_args()
    spec = game_spec("chickenfoot", **read_options(GAMES["chickenfoot"].OPTIONS, arguments.rule))
    figure, axes = plots.new_figure(size=(5, 4))
    print(f"| rival | forecasts | {' | '.join(f'{middle:.0%}' for middle in BINS)} | Brier score |")
    print("| --- " * (len(BINS) + 3) + "|")
    for rival in arguments.rivals:
        chances, truths = forecasts(spec, rival, arguments.rounds, arguments.seed, not arguments.no_memory)
        held = [truths[np.abs(chances - middle) < 0.05].mean() for middle in BINS]
        cells = " | ".join(f"{share:.0%}" for share in held)
        print(f"| `{rival}` | {len(chances):,} | {cells} | {np.mean((chances - truths) ** 2):.4f} |", flush=True)
        axes.plot(100 * BINS, 100 * np.array(held), "o-", label=rival)
    axes.plot([0, 100], [0, 100], color=plots.INK, linewidth=0.8, linestyle=":")
    axes.set(xlabel="chance given to a tile (%)", ylabel="share of those tiles in that hand (%)")
    axes.legend(title="rival")
    if arguments.plot:
        plots.save(figure, arguments.plot)


if __name__ == "__main__":
    main()
