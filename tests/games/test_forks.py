"""A fork draws anew all that a seat cannot know, and contradicts nothing that it does know."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings

import chicken_envs
from chicken_envs import BadInput, Table, game_spec
from invariants import has_fit
from playing import GAMES, OPTIONS, SEEDS, SHORT, deal, play_out, positions, staged
from reference.chickenfoot import tile_of


class Witness:
    """Follows a round's public moves, and judges from them alone whether a hand is possible."""

    def __init__(self):
        self.views = []  # before each move of the round, and now

    def see(self, view):
        is_new_round = self.views and self.views[0]["double"] != view["double"]
        self.views = [view] if is_new_round else [*self.views, view]

    def allows(self, seat, hand):
        """Whether the seat's tiles, played or still held, can be matched to its deal and draws."""
        views, now = self.views, len(self.views)
        turns = [(time, views[time + 1]["history"][-1]) for time in range(now - 1) if views[time]["to_move"] == seat]
        left_at = dict.fromkeys(map(tile_of, hand), now)
        left_at |= {tile_of(event["move"][5:]): time for time, event in turns if event["event"] == "play"}
        stuck = [time for time, event in turns if event["event"] != "play"]
        arrivals = [-1] * views[0]["hand_sizes"][seat] + [time for time, event in turns if event["event"] == "draw"]

        def could_arrive(tile, time):
            if time >= left_at[tile] or any(
                fits(tile, views[later]) for later in stuck if time < later < left_at[tile]
            ):
                return False
            if time >= 0 and views[time + 1]["to_move"] == seat and has_fit(views[time + 1]):  # it is played at once
                return fits(tile, views[time]) and (left_at[tile] == time + 1 or time + 2 == now)
            return time < 0 or not fits(tile, views[time])

        return can_match([[slot for slot, time in enumerate(arrivals) if could_arrive(tile, time)] for tile in left_at])


def fits(tile, view):
    if not view["table"]:
        return tile == (view["double"], view["double"])
    return bool(set(tile) & set([view["owed"]["pip"]] if view["owed"] else view["open_ends"]))


def can_match(wishes):
    holders = {}

    def seat(wisher, tried):
        for slot in wishes[wisher]:
            if slot not in tried and (tried.add(slot) or slot not in holders or seat(holders[slot], tried)):
                holders[slot] = wisher
                return True
        return False

    return all(seat(wisher, set()) for wisher in range(len(wishes)))


@settings(max_examples=30)
@given(OPTIONS["chickenfoot"].filter(lambda options: options["max_pip"] <= 9), SEEDS)
def test_sampled_worlds_never_contradict_the_public_history(options, seed):
    spec, witness = game_spec("chickenfoot", **options | {"rounds": min(2, options["rounds"])}), Witness()
    for count, table in enumerate(positions(spec, seed)):
        if table.over:
            break
        witness.see(table.view(0))
        seat = count % spec.players
        fork = table.fork(seat, count)
        hands = fork.view(seat, reveal=True)["hands"]
        assert fork.view(seat) == table.view(seat)
        assert [len(hand) for hand in hands] == table.view(seat)["hand_sizes"]
        assert all(witness.allows(holder, hand) for holder, hand in enumerate(hands))
        assert table.view(seat)["boneyard"] or any(fits(tile_of(name), witness.views[-1]) for name in sum(hands, []))  # noqa: RUF017


def test_every_possible_hand_is_sampled():
    spec, narrowed = game_spec("chickenfoot", max_pip=3, hand_size=2, opening_arms=2, rounds=1), 0
    tiles = [f"{high}-{low}" for high in range(3, -1, -1) for low in range(high, -1, -1)]
    for number in range(6):
        witness = Witness()
        for table in positions(spec, 1, number):
            witness.see(view := table.view(0))
            if view["table"] and view["boneyard"] and not table.over:
                unseen = [tile for tile in tiles if tile_of(tile) not in map(tile_of, view["hand"] + view["table"])]
                hands = set(combinations(unseen, view["hand_sizes"][1]))
                possible = {hand for hand in hands if witness.allows(1, hand)}
                narrowed += possible < hands
                assert {tuple(table.fork(0, seed).view(1)["hand"]) for seed in range(15 * len(possible))} == possible
    assert narrowed >= 5


def test_a_fresh_deal_is_redrawn_so_that_the_same_seat_moves_first():
    table = staged("chickenfoot", start=deal("4-3 1-0", "6-5 2-0"), hand_size=2)
    for seed in range(50):
        assert max(sum(tile_of(name)) for name in table.fork(0, seed).view(1)["hand"]) >= 7
        rival = table.fork(1, seed).view(0)["hand"]
        assert "6-6" not in rival


def test_with_nothing_revealed_each_unseen_tile_is_as_likely_in_the_rivals_hand():
    table = staged("chickenfoot", "play 6-6", start=deal("6-6 1-0 2-0", "6-5 2-1 3-0"), hand_size=3)
    counts = Counter(tile for seed in range(1000) for tile in table.fork(0, seed).view(1)["hand"])
    assert len(counts) == 25
    assert 80 < min(counts.values()) < max(counts.values()) < 160  # 120 each, with a standard deviation of 10


def test_a_fork_carries_no_trace_of_the_real_hidden_tiles():
    twins = [
        staged("chickenfoot", "play 6-6", "draw", start=deal("6-6 1-0", rival, top=top), hand_size=2)
        for rival, top in (("5-4 3-2", "2-1 6-3"), ("4-4 2-0", "5-0 1-1"))
    ]
    assert twins[0].view(1) != twins[1].view(1)
    one, other = (twin.fork(0, 7).games for twin in twins)
    assert [name for name in one.dtype.names if not np.array_equal(one[name], other[name])] == []


def test_a_fork_of_dice_has_throws_of_its_own():
    table, throws = Table(game_spec("dice"), 0), []
    for twin in (table.copy(), table.fork(0, 0), table.fork(0, 1), table.fork(0, 1)):
        for _ in range(8):
            twin.play(twin.legal_actions()[0])
        throws.append(str(twin.view(0)["history"]))
    assert throws[2] == throws[3]
    assert len(set(throws)) == 3


@pytest.mark.parametrize("game", GAMES)
def test_playing_a_fork_leaves_the_environment_alone(game):
    env, untouched = (chicken_envs.env(game, reward="points", **SHORT[game]) for _ in range(2))
    for each in (env, untouched):
        each.reset(seed=3)
        play_out(each, 12)
    agent = env.agent_selection
    fork = env.fork(agent, seed=1)
    assert all(np.array_equal(fork.observe(agent)[key], shown) for key, shown in env.observe(agent).items())
    assert play_out(fork) == play_out(env.fork(agent, seed=1))
    assert not fork.agents
    assert play_out(env) == play_out(untouched)
    with pytest.raises(BadInput, match="no record"):
        fork.record()
