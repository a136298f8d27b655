"""The OpenSpiel bridge, checked by OpenSpiel's own tests and algorithms, and against the environments."""

import copy
import pickle
import random
from collections import defaultdict
from itertools import combinations

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import best_response, cfr, exploitability, ismcts, mcts
from open_spiel.python.policy import UniformRandomPolicy

from chicken_agents import exploit, play_match
from chicken_envs import GAMES, BadInput, IllegalMove, Table, game_spec
from chicken_envs.openspiel import AgentPolicy, BotAgent, PolicyAgent, load_game
from playing import LastLegal, finished, started
from remembering import Remembering

QUICK_DICE = {"target": 500, "opening": 0}
TINY = {"max_pip": 3, "hand_size": 5, "rounds": 1, "opening_arms": 2}
RULES = [
    ("dice", {"target": 1000, "opening": 200}),
    ("dice", {"players": 8, "max_turns": 9, "dice": 1, "chicken_faces": 5, "opening": 0}),
    ("dice", {"players": 3, "exact": True, "dice": 3, "sets": "add", "max_turns": 12, **QUICK_DICE}),
    ("dice", {"preset": "farkle", "target": 1000, "least_bank": 150, "opening": 0}),
    ("chickenfoot", {"rounds": 2}),
    ("chickenfoot", {"players": 3, "max_pip": 3, "hand_size": 2, "opening_double": "set_out", "toes": 1}),
    ("chickenfoot", {"players": 5, "max_pip": 4, "hand_size": 3, "rounds": 2, "double_blank": 50}),
    ("chickenfoot", {"preset": "double-nine", "players": 8, "hand_size": 4, "rounds": 1, "draw": "until_fit"}),
]
EACH_RULES = pytest.mark.parametrize(("name", "options"), RULES)


def take(state, name):
    [action] = [action for action in state.legal_actions() if state.action_to_string(action) == name]
    state.apply_action(action)


def follow(record):
    """One OpenSpiel state, before each move of a record and at its end."""
    state, boneyard = load_game(record.spec).new_initial_state(), []

    def take_chance(outcome):
        if "|" not in outcome:
            return take(state, outcome)
        *hands, boneyard[:] = (part.split() for part in outcome.split("|"))
        for hand in hands:
            for tile in sorted(hand, key=lambda tile: [int(end) for end in tile.split("-")]):
                take(state, tile)

    if record.start:
        take_chance(record.start)
    for move in record.moves:
        yield state
        take(state, move.name)
        if move.name == "draw":
            take(state, boneyard.pop(0))
        if move.outcome:
            take_chance(move.outcome)
    yield state


def playout(game, seed):
    """One state, at each node of a random game."""
    state, luck = game.new_initial_state(), random.Random(seed)
    while not state.is_terminal():
        yield state
        state.apply_action(luck.choice(state.legal_actions()))


def shown(state, seat):
    texts = state.information_state_string(seat), state.observation_string(seat)
    return *texts, state.information_state_tensor(seat), state.observation_tensor(seat)


@EACH_RULES
def test_openspiels_own_test_passes(name, options):
    pyspiel.random_sim_test(load_game(name, **options), num_sims=1, serialize=True, verbose=False)


@EACH_RULES
def test_random_games_agree_with_the_aec_environment(name, options):
    for seed in range(2):
        record, env = finished(game_spec(name, **options), seed).record(), started(name, seed, **options)
        for state, move in zip(follow(record), [*record.moves, None], strict=True):
            for seat, agent in enumerate(env.possible_agents):
                assert state.observation_tensor(seat) == env.observe(agent)["observation"].tolist()
            if move:
                assert env.possible_agents[state.current_player()] == env.agent_selection
                assert state.legal_actions_mask() == env.observe(env.agent_selection)["action_mask"].tolist()
                env.step(record.spec.parse_action(move.name))
        assert state.is_terminal()
        assert state.returns() == pytest.approx(list(env.rewards.values()))


def test_every_option_is_a_parameter():
    for name, short_name in (("dice", "chicken_dice"), ("chickenfoot", "chickenfoot")):
        game = pyspiel.load_game(short_name)
        assert game.game_spec == game_spec(name)
        assert {*game.get_type().parameter_specification} == {"max_moves", *(each.name for each in GAMES[name].OPTIONS)}
    game = pyspiel.load_game("chicken_dice(preset=farkle,bonus=500,opening=0,exact=True)")
    assert game.game_spec == game_spec("dice", preset="farkle", bonus=500, opening=0, exact=True)
    assert pyspiel.load_game("chickenfoot", {"max_pip": 3, "hand_size": 2}).game_spec.rules["rounds"] == 4
    assert load_game("dice", preset="farkle", steal=True).game_spec.rules["steal"]
    with pytest.raises(BadInput, match="max_pip=9"):
        pyspiel.load_game("chickenfoot(players=7)")


@EACH_RULES
def test_games_and_states_survive_copying(name, options):
    game = load_game(name, max_moves=3, **options)
    *_, state = playout(game, 0)
    assert sum(step.player >= 0 for step in state.full_history()) == 3 and not any(state.returns())
    for twin in (pyspiel.load_game(str(game)), copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
        assert (twin.game_spec, twin.max_game_length()) == (game_spec(name, **options), 3)
    for twin in (copy.deepcopy(state), pickle.loads(pickle.dumps(state))):
        assert (twin.history(), shown(twin, 1), twin.is_terminal()) == (state.history(), shown(state, 1), True)


def test_an_impossible_action_or_outcome_changes_nothing():
    for name in GAMES:
        for state in playout(load_game(name, max_moves=4), 0):
            before = str(state), state.history()
            for action in (-2, 10**6, next(each for each in range(999) if each not in state.legal_actions())):
                with pytest.raises(IllegalMove):
                    state.apply_action(action)
            assert (str(state), state.history()) == before
        with pytest.raises(IllegalMove, match="over"):
            state.apply_action(0)


def test_throws_have_the_tables_probabilities():
    state = load_game("dice").new_initial_state().child(0)
    chances = {state.action_to_string(throw): chance for throw, chance in state.chance_outcomes()}
    assert chances == dict(Table("dice").outcomes("roll"))
    assert chances["1 2 3 4 5 C"] == pytest.approx(120 / 6**5 / 3)


def test_each_set_of_hands_is_one_branch_and_as_likely_as_any_other():
    def deals(state, chance):
        if state.is_chance_node():
            for tile, share in state.chance_outcomes():
                yield from deals(state.child(tile), chance * share)
        else:
            yield tuple(state.history()), chance

    found = dict(deals(load_game("chickenfoot", max_pip=3, hand_size=2).new_initial_state(), 1))
    pairs = list(combinations(range(10), 2))
    assert found == pytest.approx({one + other: 1 / 1260 for one in pairs for other in pairs if not {*one} & {*other}})


@pytest.mark.parametrize(
    ("name", "options"),
    [("dice", {"dice": 1, "max_moves": 8, **QUICK_DICE}), ("chickenfoot", {"max_pip": 3, "hand_size": 1, "rounds": 2})],
)
def test_information_states_have_perfect_recall(name, options):
    game, pasts = load_game(name, **options), defaultdict(list)
    for seed in range(70):
        own = [(), ()]
        for state in playout(game, seed):
            if (seat := state.current_player()) >= 0:
                actions = tuple(step.action for step in state.full_history() if step.player == seat)
                pasts[text := state.information_state_string()].append((own[seat], actions, *state.legal_actions()))
                own[seat] += (text,)
    assert sum(len(found) > 1 for found in pasts.values()) > 20
    assert all(len(set(found)) == 1 for found in pasts.values())


def test_a_seat_is_shown_its_own_tiles_and_no_others():
    def after(*names):
        state = load_game("chickenfoot", hand_size=2).new_initial_state()
        for name in names:
            take(state, name)
        return state

    state = after("1-0", "6-5", "2-0", "3-0", "draw", "1-1", "draw", "4-0")
    assert state.information_state_string(0) == (
        "seat 0; totals 0 0; dealt 1-0 6-5; drew 1-1; me: start the 6-6 round, me: draw, rival 1: draw"
    )
    other_rival = after("1-0", "6-5", "2-1", "3-3", "draw", "1-1", "draw", "5-0")
    assert shown(state, 0) == shown(other_rival, 0) and shown(state, 1) != shown(other_rival, 1)
    other_order = after("1-1", "6-5", "2-0", "3-0", "draw", "1-0", "draw", "4-0")
    assert [one == other for one, other in zip(shown(state, 0), shown(other_order, 0), strict=True)] == [0, 1, 0, 1]
    assert shown(after("1-0", "6-5", "2-0"), 0) == shown(after("1-0", "6-5", "3-1"), 0)

    sampled = [each.resample_from_infostate(0, lambda: 0.25) for each in (state, other_rival)]
    assert shown(sampled[0], 0) == shown(state, 0) and sampled[0].history() == []
    assert shown(sampled[0], 1) == shown(sampled[1], 1) != shown(state, 1)


@pytest.mark.parametrize(("name", "options"), [RULES[0], RULES[5]])
def test_rl_environment_steps(name, options):
    env, luck = rl_environment.Environment(load_game(name, **options)), random.Random(0)
    env.seed(0)
    step = env.reset()
    while not step.last():
        seat = step.current_player()
        assert len(step.observations["info_state"][seat]) == env.observation_spec()["info_state"][0]
        step = env.step([luck.choice(step.observations["legal_actions"][seat])])
    assert sum(step.rewards) == pytest.approx(0) and max(step.rewards) > 0


def test_python_mcts_plays_dice_in_a_match():
    game, luck = load_game("dice", dice=2, final_round=False, **QUICK_DICE), np.random.RandomState(0)
    bot = mcts.MCTSBot(game, 2, 12, mcts.RandomRolloutEvaluator(1, luck), random_state=luck)
    assert play_match(game.game_spec, [BotAgent(game, bot), "random"], games=2).games == 2
    table = Table.from_position(game.game_spec, {"scores": [400, 450], "turn_points": 100, "dice_left": 1})
    assert game.game_spec.action_name(table.ask(BotAgent(game, bot))) == "bank"


def test_python_ismcts_plays_chickenfoot_in_a_match():
    game, luck = load_game("chickenfoot", max_pip=3, hand_size=4, rounds=2), np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, luck), 2, 10, random_state=luck)
    bot.set_resampler(lambda state, seat: state.resample_from_infostate(seat, luck.random))
    assert play_match(game.game_spec, [BotAgent(game, bot), "random"], games=2).games == 2


def test_cfr_solves_a_tiny_chickenfoot():
    """Four of seat 0's five tiles are fixed, which leaves six deals."""
    game = pyspiel.load_game(f"start_at(game={load_game('chickenfoot', **TINY)},history=0;2;4;6)")
    solver = cfr.CFRPlusSolver(game)
    for _ in range(8):
        solver.evaluate_and_update_policy()
    before, after = (
        exploitability.nash_conv(game, each) for each in (UniformRandomPolicy(game), solver.average_policy())
    )
    assert 0 <= after < before / 5


def test_our_exact_best_response_is_openspiels():
    game = load_game("chickenfoot", **TINY)
    theirs = best_response.BestResponsePolicy(game, 0, AgentPolicy(game, "heuristic")).value(game.new_initial_state())
    assert exploit(game.game_spec, "heuristic").best_response_wins == pytest.approx(0.5 + theirs / 2)


def test_a_policy_enters_a_match_which_its_seed_repeats():
    game = load_game("chickenfoot", **TINY)
    agent = PolicyAgent(game, UniformRandomPolicy(game))
    one, again = (play_match(game.game_spec, [agent, "heuristic"], games=20, seed=1) for _ in range(2))
    assert one.games == 20 and str(one) == str(again)


@EACH_RULES
def test_a_policy_in_a_match_is_shown_the_information_state_that_it_was_trained_on(name, options):
    class Noting(UniformRandomPolicy):
        def action_probabilities(self, state):
            self.shown, self.history = shown(state, state.current_player()), state.history()
            return super().action_probabilities(state)

    game, table, compared = load_game(name, **options), Table(game_spec(name, **options), 3), 0
    policy, record = Noting(game), finished(game.game_spec, 3).record()
    agent = PolicyAgent(game, policy)
    for state, move in zip(follow(record), record.moves, strict=False):
        if len(state.legal_actions()) > 1:
            table.ask(agent)
            text, *rest = shown(state, move.seat)
            assert [*policy.shown[1:]] == rest and policy.history == []
            if table.state["events"] <= 32 or name == "chickenfoot":  # all that a game keeps: 32 events, or a round
                assert policy.shown[0] == text.splitlines()[-1]
                compared += 1
        table.play(move.name)
    assert compared


def test_an_agent_is_a_policy():
    game = load_game("chickenfoot", rounds=1)
    state = next(state for state in playout(game, 0) if state.current_player() >= 0 and len(state.legal_actions()) > 2)
    *others, last = state.legal_actions()
    assert AgentPolicy(game, LastLegal()).action_probabilities(state) == dict.fromkeys(others, 0) | {last: 1}
    uniform = UniformRandomPolicy(game)
    there_and_back = AgentPolicy(game, PolicyAgent(game, uniform))
    assert there_and_back(state) == pytest.approx(uniform(state))
    assert there_and_back(state, 1 - state.current_player()) == {}


@pytest.mark.parametrize(("name", "options"), [RULES[0], RULES[4]])
def test_an_agent_with_memory_makes_the_same_moves_as_a_policy(name, options):
    table, agent = Table(game_spec(name, **options), 0), Remembering()
    while not table.over:
        table.play(table.ask(agent))

    class Keyless(Remembering):
        def act(self, observations, masks, keys=None, context=None):
            return super().act(observations, masks, np.array([self.asked]), context)  # a policy's keys never change

    record, keyless = table.record(), Keyless()
    policy = AgentPolicy(load_game(name, **options), keyless)
    for state, move in zip(follow(record), record.moves, strict=False):
        assert policy(state)[record.spec.parse_action(move.name)] == 1
    assert keyless.forgotten and not keyless.digests


def test_mistakes_are_named():
    game = load_game("dice")
    with pytest.raises(BadInput, match="load_game"):
        AgentPolicy(pyspiel.load_game("kuhn_poker"), "random")
    with pytest.raises(BadInput, match=r"made for dice.*asked to play dice.*target=500"):
        play_match(game_spec("dice", **QUICK_DICE), [PolicyAgent(game, UniformRandomPolicy(game)), "random"], games=2)
    with pytest.raises(BadInput, match="max_moves"):
        load_game("dice", max_moves=0)

    class Careless(LastLegal):
        def probabilities(self, observations, masks, keys=None):
            return np.full(masks.shape, 1 / masks.shape[1])

    state = next(state for state in playout(game, 0) if state.current_player() >= 0 and len(state.legal_actions()) > 1)
    with pytest.raises(IllegalMove, match="among the legal actions"):
        AgentPolicy(game, Careless())(state)
