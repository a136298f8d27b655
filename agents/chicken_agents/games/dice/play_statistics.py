"""What a match counts of how an agent plays Chicken Dice."""

from chicken_agents.core.play_statistics import PlayStatistics, Ratio, play_counted
from chicken_envs.compiled import Array, Rules, State, by_game, inner
from chicken_envs.games.dice.rules import may_steal
from chicken_envs.games.dice.state import BANK, STARTING, STATE, STEAL
from chicken_envs.games.kernels import play

TURNS, BANKS, BANKED, OFFERS, STEALS, STEALS_WON, BONUSES = range(7)
STATISTICS = PlayStatistics(
    ("turns", "banks", "points_banked", "offers", "steals_tried", "steals_won", "bonuses"),
    (
        Ratio("bust_rate", "turns that bust", ".1%", BANKS, TURNS, rest_key="busts"),
        Ratio("mean_bank", "mean bank", ",.0f", BANKED, BANKS),
        Ratio("steal_rate", "offers stolen", ".1%", STEALS, OFFERS),
        Ratio("steals_won_rate", "steals won", ".1%", STEALS_WON, STEALS),
        Ratio("bonuses_per_turn", "bonuses a turn", ".2f", BONUSES, TURNS),
    ),
    margin_form="+,.0f",
)


@inner
def count_and_play(game: State, rules: Rules, action: int, counts: Array) -> None:
    seat, banks = game.to_move, action == BANK
    counts[seat, TURNS] += game.phase == STARTING
    counts[seat, BANKS] += banks
    counts[seat, BANKED] += banks * game.turn_points
    counts[seat, OFFERS] += may_steal(game, rules)
    counts[seat, STEALS] += action == STEAL
    counts[seat, STEALS_WON] += banks & game.stolen
    counts[seat, BONUSES] += rules.keep_dice[action] == game.dice_left
    play(game, rules, action)


by_game(play_counted, STATE, count_and_play)
