"""The endgame solver, against trying every line."""

import numpy as np
import pytest

from chicken_agents.core.row_loop import read_row
from chicken_agents.games.chickenfoot.search.endgame import solve_endgame
from chicken_agents.games.chickenfoot.search.evaluator import Evaluator
from chicken_envs import game_spec, load_agent
from playing import positions


def margin_after(table, action):
    """The rival's pips less the mover's when the only round ends, with best play by both."""
    seat, after = table.to_move, table.copy()
    after.play(action)
    if after.over:
        return after.result["scores"][1 - seat] - after.result["scores"][seat]
    best = max(margin_after(after, reply) for reply in after.legal_actions())
    return best if after.to_move == seat else -best


def endgames(spec, games, most_tiles):
    """Each random game's first choice with an empty boneyard and few enough tiles in hand."""
    for number in range(games):
        for table in positions(spec, 0, number):
            is_small = not table.state["boneyard"] and table.state["hand_sizes"].sum() <= most_tiles
            if is_small and len(table.legal_actions()) > 1:
                yield table.copy()
                break


@pytest.mark.parametrize(
    "options",
    [{}, {"hand_size": 14}, {"max_pip": 4, "hand_size": 7, "opening_arms": 2, "double_blank": 50}],
    ids=["default", "no boneyard", "house rules"],
)
def test_every_plays_margin_matches_brute_force(options):
    spec, mattered = game_spec("chickenfoot", rounds=1, **options), 0
    search = load_agent("search", spec)
    for table in endgames(spec, 60, 8):
        plays = table.legal_actions()
        margins = [margin_after(table, play) for play in plays]
        assert solve_endgame(spec, table.games, np.array(plays, np.int16), 10**6).tolist() == margins
        assert margins[plays.index(table.ask(search))] == max(margins)
        mattered += min(margins) < max(margins)
    assert mattered >= 5


def margin_against(rival, table, action):
    """As `margin_after`, with the best play against an agent."""
    seat, after = table.to_move, table.copy()
    after.play(action)
    while not after.over and after.to_move != seat:
        after.play(after.ask(rival))
    if after.over:
        return after.result["scores"][1 - seat] - after.result["scores"][seat]
    return max(margin_against(rival, after, play) for play in after.legal_actions())


def test_margins_against_a_rough_rival_are_the_best_that_can_be_had_against_rollouts():
    spec, gains = game_spec("chickenfoot", rounds=1, hand_size=14), []
    rival = load_agent("rollouts", spec)
    for table in endgames(spec, 40, 10):
        plays = np.array(table.legal_actions(), np.int16)
        margins = [margin_against(rival, table, play) for play in table.legal_actions()]
        assert solve_endgame(spec, table.games, plays, 10**6, rough=1 - table.to_move).tolist() == margins
        gains.extend(margins - solve_endgame(spec, table.games, plays, 10**6))
    assert min(gains) == 0 < max(gains)


def test_rollouts_end_in_the_solved_result():
    spec, outcomes = game_spec("chickenfoot", rounds=1), set()
    evaluator = Evaluator(spec, in_chances=True)
    for table in endgames(spec, 60, 8):
        position, plays = read_row(spec, *table.observe()[:2])
        chances = [(1 + np.sign(margin_after(table, int(play)))) / 2 for play in plays]
        assert evaluator.roll_out(position, plays, evaluator.worlds(position, None, 3, 1), 2).tolist() == [chances] * 3
        outcomes.update(chances)
    assert outcomes >= {0, 1}


def test_past_its_budget_the_solver_gives_up_and_search_still_moves():
    spec = game_spec("chickenfoot", rounds=1, hand_size=14)
    table = next(endgames(spec, 5, 28))
    assert solve_endgame(spec, table.games, np.array(table.legal_actions(), np.int16), 500) is None
    assert table.ask(load_agent("search:worlds=1", spec)) in table.legal_actions()
