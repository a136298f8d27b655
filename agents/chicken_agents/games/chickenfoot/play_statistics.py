"""What a match counts of how an agent plays Chickenfoot."""

from chicken_agents.core.play_statistics import PlayStatistics, Ratio, play_counted
from chicken_envs.compiled import Array, Rules, State, by_game, inner
from chicken_envs.games.chickenfoot.state import DRAW, FIRST_PLAY, PASS, STATE
from chicken_envs.games.interface import NOBODY
from chicken_envs.games.kernels import play

ROUNDS, DRAWS, PASSES, CHICKIES, OUTS, BLOCKED = range(6)
STATISTICS = PlayStatistics(
    ("rounds", "draws", "passes", "chickies", "rounds_out", "rounds_blocked"),
    (
        Ratio("draws_per_round", "draws a round", ".2f", DRAWS, ROUNDS),
        Ratio("passes_per_round", "passes a round", ".2f", PASSES, ROUNDS),
        Ratio("chickies_per_round", "chickies a round", ".2f", CHICKIES, ROUNDS),
        Ratio("out_rate", "rounds gone out", ".1%", OUTS, ROUNDS),
        Ratio("blocked_rate", "rounds blocked", ".1%", BLOCKED, ROUNDS),
    ),
)


@inner
def count_and_play(game: State, rules: Rules, action: int, counts: Array) -> None:
    seat, rounds_done = game.to_move, game.rounds_done
    if not game.hunting:
        counts[seat, DRAWS] += action == DRAW
        counts[seat, PASSES] += action == PASS
        counts[seat, CHICKIES] += (action >= FIRST_PLAY) & (rules.touching[action] == rules.left_open[action])
    play(game, rules, action)
    if game.rounds_done > rounds_done:
        for other in range(rules.players):
            counts[other, ROUNDS] += 1
            counts[other, OUTS] += game.last_out == other
            counts[other, BLOCKED] += game.last_out == NOBODY


by_game(play_counted, STATE, count_and_play)
