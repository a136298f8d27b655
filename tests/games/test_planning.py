"""Forks of a batch, chance outcomes, positions, information states and global states."""

from collections import Counter

import numpy as np
import pytest

import chicken_envs
from chicken_envs import BadInput, IllegalMove, Table, game_spec, load_agent

FEET = [
    game_spec("chickenfoot"),
    game_spec("chickenfoot", players=4, hand_size=5, rounds=1),
    game_spec("chickenfoot", players=8, max_pip=9, hand_size=5, rounds=1),
]


def in_play(spec, size, steps, **keywords):
    games, agent = chicken_envs.batch(spec, size, seed=7, history=True, **keywords), load_agent("random", spec)
    for _ in range(steps):
        games.step(games.ask(agent))
    return games


@pytest.mark.parametrize("spec", FEET, ids=lambda spec: str(spec.players))
@pytest.mark.parametrize("steps", [0, 3, 11, 24, 37])
def test_moving_unseen_tiles_changes_nothing_that_a_seat_is_given(spec, steps):
    real = in_play(spec, 16, steps)
    moved, rows = real.fork(range(16), seed=1), np.arange(16).repeat(3)
    assert (real.state() != moved.state()).any()
    assert (real.observations == moved.observations).all() and (real.masks == moved.masks).all()
    assert (real.context.histories == moved.context.histories).all()
    for row, seat in enumerate(real.to_move.tolist()):
        assert real.context.view(row) == moved.context.view(row)
        assert real.table(row).information_state(seat) == moved.table(row).information_state(seat)
    ours, theirs = real.context.fork(rows, 5), moved.context.fork(rows, 5)
    assert ours.states.tobytes() == theirs.states.tobytes()
    assert not ours.autoreset and len({row.tobytes() for row in ours.states}) == 48


@pytest.mark.parametrize("spec", FEET, ids=lambda spec: str(spec.players))
def test_no_forked_world_contradicts_the_rounds_draws_and_passes(spec):
    """Tiles that a rival held when it was stuck did not fit then. Since then it has only as many as it has drawn."""
    games, agent = chicken_envs.batch(spec, 1, seed=3, history=True), load_agent("random", spec)
    stuck, checked = [], 0
    for step in range(250):
        view = games.view(0, mover := int(games.to_move[0]))
        stuck = [] if view["history"][-1]["event"] == "deal" else stuck
        worlds = games.context.fork([0] * 8, step)
        for world in range(8):
            hands = worlds.table(world).view(mover, reveal=True)["hands"]
            assert [len(hand) for hand in hands] == view["hand_sizes"] and hands[mover] == view["hand"]
            for seat, live, (draws,) in stuck:
                assert sum(bool(live & set(map(int, tile.split("-")))) for tile in hands[seat]) <= draws
                checked += 1
        move = spec.action_names[(actions := games.ask(agent))[0]]
        if move in ("draw", "pass") and view["table"]:
            stuck.append((mover, {view["owed"]["pip"]} if view["owed"] else set(view["open_ends"]), [0]))
        for seat, _, draws in stuck:
            draws[0] += seat == mover and move == "draw"
        games.step(actions)
    assert checked > 1000


def test_forks_have_luck_of_their_own_and_leave_the_batch_alone():
    games = chicken_envs.batch("dice", 1, seed=0, reward="points")
    before, forks = games.states.tobytes(), games.fork([0] * 4000, seed=np.int64(-5))
    assert not forks.step(np.zeros(4000, int))[0].any()
    throws = Counter(forks.game_spec.outcome_text(outcome) for outcome in forks.states["outcome"].tolist())
    chickens = sum(count for throw, count in throws.items() if "C" in throw)
    assert chickens == pytest.approx(4000 / 3, abs=120) and len(throws) > 300
    assert games.states.tobytes() == before


@pytest.mark.parametrize("rows", [[4], [-1], [], [[0]], [0.5], "0", [True], None, [[0], [0, 1]]])
def test_wrong_rows_are_refused(rows):
    games = chicken_envs.batch("dice", 4, seed=0)
    for fork in (games.fork, games.context.fork):
        with pytest.raises(BadInput, match="rows"):
            fork(rows, 0)


def test_a_batch_too_large_for_memory_is_refused_with_the_estimate(monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr("chicken_envs.envs.batch.blank_states", fail)
    with pytest.raises(BadInput, match=r"10,000,000 games of Chicken Dice need about \d+\.\d GiB"):
        chicken_envs.batch("dice", 10_000_000)


def test_a_row_is_a_table_with_the_same_luck():
    games = in_play(FEET[0], 3, 20, autoreset=False)
    table, agent = games.table(2), load_agent("heuristic", games)
    while not games.over.all():
        games.step(games.ask(agent))
    while not table.over:
        table.play(table.ask(agent))
    assert table.result["scores"] == games.scores[2].tolist()


def test_the_global_state_has_every_hand_and_no_boneyard_order():
    games = in_play(spec := FEET[1], 8, 9)
    states, fields = games.state(), spec.state_fields
    assert (states[:, : spec.features] == games.observations).all() and spec.state_space.contains(states[0])
    assert states[:, fields["seat"]].argmax(axis=1).tolist() == games.to_move.tolist()
    for place, hands in enumerate(states[:, fields["rival_hands"]].reshape(8, 3, -1).swapaxes(0, 1), 1):
        assert (hands == games.observe((games.to_move + place) % 4)[:, spec.fields["hand"]]).all()
    games.states["outcome"], games.states["luck"] = games.states["outcome"][:, ::-1], 0
    assert (games.state() == states).all()


@pytest.mark.parametrize("options", [{}, {"chicken_faces": 0, "dice": 6}, {"chicken_faces": 5, "dice": 2}])
def test_outcomes_are_the_throws_that_the_game_makes(options):
    spec = game_spec("dice", **options)
    table = Table.from_position(spec, {"turn_points": 100, "dice_left": 2})
    chances = dict(table.outcomes("roll"))
    assert sum(chances.values()) == pytest.approx(1) and min(chances.values()) > 0
    games = chicken_envs.batch(spec, 20_000, seed=0)
    games.states["dice_left"], games.states["phase"] = 2, table.state["phase"]
    games.step(np.zeros(20_000, int))
    thrown = Counter(spec.outcome_text(outcome) for outcome in games.states["outcome"].tolist())
    assert {throw: count / 20_000 for throw, count in thrown.items()} == pytest.approx(chances, abs=0.008)


@pytest.mark.parametrize("spec", [game_spec("dice", target=1000), game_spec("chickenfoot", rounds=2)], ids=repr)
def test_a_game_played_with_given_outcomes_is_that_game(spec):
    real, agent = Table(spec, 1), load_agent("random", spec)
    twin = Table.from_record(real.record(), seed=99)
    while not real.over:
        real.play(real.ask(agent))
    for move in real.record().moves:
        assert bool(twin.outcomes(move.name)) == (move.name in ("roll", "steal"))
        twin.play(move.name, outcome=move.outcome)
    assert (twin.record().moves, twin.view(1)) == (real.record().moves, real.view(1))
    assert twin.history(1).tolist() == real.history(1).tolist()


@pytest.mark.parametrize(
    ("move", "outcome", "complaint"),
    [("roll", "1 1 C", "cannot come from"), ("roll", "1 2 3 4 7 C", "'7'"), ("roll", 3, "text"), ("roll", "", "needs")],
)
def test_an_impossible_outcome_changes_nothing(move, outcome, complaint):
    table = Table("dice", 0)
    with pytest.raises(BadInput, match=complaint):
        table.play(move, outcome=outcome)
    assert (table.state.tobytes(), table.record().moves) == (Table("dice", 0).state.tobytes(), ())
    table.play("roll", outcome="1 2 3 4 6 -")
    with pytest.raises(BadInput, match="followed by no"):
        table.play("keep 1", outcome="1 1 1 1 C")
    with pytest.raises(IllegalMove):
        table.outcomes("bank")


@pytest.mark.parametrize("options", [{}, {"players": 4, "opening": 0}, {"exact": True, "chicken_faces": 0}])
def test_every_view_is_a_position_and_information_states_tell_positions_apart(options):
    spec, states = game_spec("dice", target=1500, **options), {}
    for number in range(12):
        table, agent = Table(spec, 0, number), load_agent("random", spec)
        while not table.over and table.moves_made < 300:
            view = table.view(seat := table.to_move)
            twin = Table.from_position(spec, view, seed=0)
            assert twin.view(seat) == view | {"history": []}
            assert twin.information_state(seat) == table.information_state(seat)
            seen = states.setdefault(table.information_state(seat), table.observe()[0])
            assert (seen == table.observe()[0]).all() and (seen == twin.observe()[0]).all()
            table.play(table.ask(agent))
    assert len(states) > 200


def test_what_a_position_leaves_out_follows_from_the_rest():
    def view(**position):
        return Table.from_position("dice", position).view(0)

    assert view() == Table("dice").view(0)
    assert view(throw=[1, 2, 3, 4, 6]) == view(throw="1 2 3 4 6 -") == view(throw=[1, 2, 3, 4, 6], chicken="blank")
    assert view(throw="1 4", turn_points=500)["chicken"] == "aside"
    assert view(scores=[2000, 10_500])["last_turns"] == 1
    assert view(scores=[2000, 1000], offer={"points": 1000, "dice": 2, "chicken": False})["dice_left"] == 2
    with pytest.raises(BadInput, match="no record"):
        Table.from_position("dice", {}).record()


@pytest.mark.parametrize(
    ("position", "complaint"),
    [
        ({"score": [0, 0]}, "'scores'"),
        ({"scores": [0]}, "2 seats"),
        ({"scores": [1025, 0]}, "multiple of 50"),
        ({"scores": [500, 0]}, "opening"),
        ({"scores": [10_000, 0]}, "over"),
        ({"scores": [2000, 1000], "leader": 1}, "highest"),
        ({"last_turns": 1}, "last_turns is 0"),
        ({"to_move": 2}, "to_move"),
        ({"turn_points": -50}, "turn_points"),
        ({"turn_points": 100, "dice_left": 6}, "dice_left"),
        ({"turn_points": 100, "phase": "start"}, "cannot be 100"),
        ({"dice_left": 3}, "set aside"),
        ({"throw": [2, 3, 4, 6, 6]}, "bust"),
        ({"throw": [1, 7]}, "face"),
        ({"throw": 11446}, "list of faces"),
        ({"throw": [1, 1], "turn_points": 300, "dice_left": 3}, "makes dice_left 2"),
        ({"phase": "keep"}, "regular dice"),
        ({"offer": {"points": 1000, "dice": 2}}, "score is 0"),
        ({"offer": 500}, "must look like"),
        ({"scores": [0, 1000], "offer": {"points": 1000}, "turn_points": 50}, "start of a turn"),
        ({"stolen": True, "turn_points": 1000}, "on the board"),
        ({"chicken_left": "no"}, "true or false"),
        ({"rules": {"target": 500}}, "other rules"),
        ([1, 2], "dict"),
    ],
)
def test_an_impossible_position_is_refused_with_what_is_wrong(position, complaint):
    with pytest.raises(BadInput, match=complaint):
        Table.from_position("dice", position)


def test_a_chickenfoot_position_is_a_record():
    with pytest.raises(BadInput, match="as a record"):
        Table.from_position("chickenfoot", {})


def test_a_chickenfoot_information_state_has_the_totals_the_hand_and_the_whole_round():
    table = in_play(FEET[0], 1, 45).table(0)
    view, text = table.view(1), table.information_state(1)
    assert f"totals {view['scores'][0]} {view['scores'][1]}; hand {' '.join(view['hand'])};" in text
    assert [part.partition("play ")[2] for part in text.split(", ") if "play" in part] == view["table"] != []


def test_a_spec_goes_wherever_a_name_does():
    spec = game_spec("dice", players=3, target=2000)
    assert game_spec(spec) is spec
    assert game_spec(spec, target=500) == game_spec("dice", players=3, target=500)
    assert chicken_envs.batch(spec, 2).game_spec is chicken_envs.env(spec).game_spec is Table(spec).game_spec is spec
