"""Self-play PPO writes its own gradients, advantages and optimiser. Each is checked against a plain version."""

from dataclasses import replace

import numpy as np
import pytest
import torch

import chicken_envs
from chicken_agents.games.networks import NetworkAgent
from chicken_agents.training.learners.learner import Opponent
from chicken_agents.training.learners.selfplay import optimizer
from chicken_agents.training.learners.selfplay.games import Games
from chicken_agents.training.learners.selfplay.learner import SelfPlayPpo
from chicken_agents.training.learners.selfplay.loss import ACTOR, CRITIC, FIGURES, Coefficients, write_gradients
from chicken_agents.training.learners.selfplay.network import BLOCK, aligned_zeros, layers_of, new_network
from chicken_agents.training.learners.selfplay.rollout import (
    GOES_ON,
    TERMINATED,
    TRUNCATED,
    new_rollout,
    write_advantages,
)
from chicken_agents.training.settings import settings_for
from chicken_envs import game_spec, load_agent
from playing import last_legal
from trained import SPECS

ITSELF = Opponent("self", None)


def learner_of(spec, iterations=0, **settings):
    small = {"games": 25, "rollout": 5, "batch": 64, "hidden": "16", "threads": 1}
    learner = SelfPlayPpo(spec, settings_for(spec, algo="selfplay-ppo", **small | settings))
    for number in range(iterations):
        learner.learn(number, 1.0, ITSELF)
    return learner


def in_torch(network):
    return [torch.tensor(part, dtype=torch.float64, requires_grad=True) for each in layers_of(network) for part in each]


def outputs_of(parts, inputs):
    units = torch.tensor(inputs[:, : len(parts[0])], dtype=torch.float64)
    for weights, biases in zip(parts[:-2:2], parts[1:-2:2], strict=True):
        units = (units @ weights + biases).relu()
    return units @ parts[-2] + parts[-1]


@pytest.mark.parametrize(
    ("game", "players", "hidden", "critic"),
    [("dice", 2, "64,64", "observation"), ("dice", 8, "16", "state"), ("chickenfoot", 3, "80,16,144", "state")],
)
def test_the_gradients_and_figures_are_those_of_autograd(game, players, hidden, critic):
    spec, generator = game_spec(SPECS[game], players=players), np.random.default_rng(0)
    learner = learner_of(spec, 2, hidden=hidden, critic=critic, batch=4096)
    for network in learner.networks:  # so that ratios are clipped on both sides, and the magnet is elsewhere
        network.parameters[:] += generator.normal(0, 0.05, len(network.parameters))
    rollout, count, sums = learner.rollout, learner.choices, np.zeros((learner.shards, len(FIGURES)))
    arguments = learner.networks, learner.spaces, rollout, np.arange(0, count, BLOCK), count
    for which in (ACTOR, CRITIC):
        assert write_gradients(0, learner.shards, which, *arguments, Coefficients(0.1, 0.3, 0.7, 0.4), sums) == count

    actor, critic, magnet = map(in_torch, learner.networks)
    inputs, advantages = rollout.inputs[:count], torch.tensor(rollout.advantages[:count])
    masks = torch.tensor(np.unpackbits(rollout.legal[:count].view(np.uint8), 1, spec.actions, "little") == 1)
    policy, pull = (
        torch.distributions.Categorical(logits=outputs_of(parts, inputs).masked_fill(~masks, -1e9))
        for parts in (actor, magnet)
    )
    ratios = (policy.log_prob(torch.tensor(rollout.actions[:count])) - torch.tensor(rollout.log_probs[:count])).exp()
    figures = {
        "loss": (outputs_of(critic, inputs) - torch.tensor(rollout.returns[:count])).square().mean(1).sum(),
        "policy_loss": -torch.min(ratios * advantages, ratios.clamp(0.9, 1.1) * advantages).sum(),
        "entropy": policy.entropy().sum(),
        "approx_kl": (ratios - 1 - ratios.log()).sum(),
        "clip_fraction": ((ratios - 1).abs() > 0.1).sum(),
        "magnet_kl": torch.distributions.kl_divergence(policy, pull).sum(),
    }
    (figures["policy_loss"] - 0.3 * figures["entropy"] + 0.7 * figures["magnet_kl"] + 0.4 * figures["loss"]).backward()

    assert ratios.min() < 0.9 < 1.1 < ratios.max()
    assert sums.sum(axis=0) == pytest.approx([figures[name].item() for name in FIGURES], rel=1e-3)
    for network, space, parts in zip(learner.networks, learner.spaces, (actor, critic), strict=False):
        own = [part for layer in layers_of(network._replace(parameters=space.gradients.sum(axis=0))) for part in layer]
        for gradient, part in zip(own, parts, strict=True):
            np.testing.assert_allclose(gradient, part.grad, atol=1e-4 * part.grad.abs().max().item())


def take_steps(gradients, has_axes, max_grad_norm=1e6, decay=0.0):
    """A network of 20 inputs, before and after steps of these gradients. Each is the mean of two shards."""
    network = new_network([20, 16, 3], 1.0, np.random.default_rng(0))
    before, state = network.parameters.copy(), optimizer.new_optimizer(network, has_axes)
    for number, gradient in enumerate(gradients, 1):
        shards = aligned_zeros(2, len(before))
        shards[:] = 1.5 * gradient[: len(before)], 0.5 * gradient[: len(before)]
        optimizer.step(state, network.parameters, shards, 2, max_grad_norm, 0.01, decay, number)
    return before, network.parameters, state


def test_adam_is_torchs_with_clipped_gradients():
    gradients = np.random.default_rng(1).normal(size=(12, 400)) * np.geomspace(0.001, 1, 12)[:, None]
    before, after, _ = take_steps(gradients, False, max_grad_norm=0.5, decay=0.3)
    parameters = torch.tensor(before, requires_grad=True)
    adam = torch.optim.AdamW([parameters], 0.01, betas=(0.9, 0.99), weight_decay=0.3)
    for gradient in gradients:
        parameters.grad = torch.tensor(gradient, dtype=torch.float32)
        torch.nn.utils.clip_grad_norm_(parameters, 0.5)
        adam.step()
    np.testing.assert_allclose(after, parameters.detach(), atol=1e-5)


def test_soap_finds_the_axes_of_the_gradients_and_steps_as_far_along_each():
    """The first layer's gradient is always `left @ sizes @ right`, with sizes from 1 to 1/30."""
    generator, sizes = np.random.default_rng(2), np.geomspace(1, 1 / 30, 16)
    left, _, right = np.linalg.svd(generator.normal(size=(21, 16)), full_matrices=False)
    gradient = np.concatenate([(left * sizes @ right).ravel(), np.zeros(64)])
    (_, early, _), (_, late, state) = (take_steps([gradient] * steps, True) for steps in (600, 601))
    axes = state.sides[optimizer.AXES][: 21 * 32].reshape(21, 32)[:16, :21]
    np.testing.assert_allclose(abs(axes @ left), np.eye(16), atol=1e-3)
    along = left.T @ (early - late)[: 21 * 16].reshape(21, 16) @ right.T
    np.testing.assert_allclose(along.diagonal(), 0.01, rtol=0.05)


def plain_advantage(choices, start, gamma, lambda_, sees_all):
    """GAE of the seat that makes choice `start` of one game's row, as a sum of TD errors looking forward."""
    seat, advantage, weight = choices[start]["seat"], 0.0, 1.0
    value, paid = choices[start]["values"][seat], 0.0
    for choice, following in zip(choices[start:], choices[start + 1 :], strict=False):
        if choice["ending"] == TRUNCATED:
            break
        paid += choice["rewards"][seat]
        if choice["ending"] == TERMINATED:
            return advantage + weight * (paid - value)
        is_cut = following is choices[-1] or following["ending"] == TRUNCATED
        if sees_all or following["seat"] == seat:
            advantage += weight * (paid + gamma * following["values"][seat] - value)
            value, paid, weight = following["values"][seat], 0.0, weight * gamma * lambda_
        elif is_cut:
            return advantage + weight * (paid + following["values"][seat] - value)
    return advantage


@pytest.mark.parametrize("sees_all", [False, True])
@pytest.mark.parametrize("players", [2, 3, 8])
def test_each_seats_advantages_are_those_of_a_plain_loop(players, sees_all):
    generator, games, rows = np.random.default_rng(players), 7, 7 * 41
    rollout = new_rollout(game_spec("dice", players=players), rows, 1)
    rollout.seats[:] = (generator.random((41, games)) < 0.4).cumsum(axis=0).ravel() % players  # many moves running
    rollout.endings[:] = generator.choice([GOES_ON, TERMINATED, TRUNCATED], rows, p=[0.9, 0.05, 0.05])
    rollout.values[:], rollout.rewards[:] = generator.normal(size=(2, rows, players))
    write_advantages(0, games, rollout, games, 0.9, 0.8, sees_all)
    for game in range(games):
        choices = [
            {"seat": seat, "values": np.roll(values, seat), "rewards": rewards, "ending": ending}
            for seat, values, rewards, ending in zip(
                *(part[game::games] for part in (rollout.seats, rollout.values, rollout.rewards, rollout.endings)),
                strict=True,
            )
        ]
        plain = [plain_advantage(choices, start, 0.9, 0.8, sees_all) for start in range(41)]
        np.testing.assert_allclose(rollout.advantages[game::games], plain, atol=1e-4)
    np.testing.assert_allclose(rollout.returns[:, 0], rollout.advantages + rollout.values[:, 0], atol=1e-5)


@pytest.mark.parametrize(
    ("spec", "endings"),
    [
        (game_spec("dice", players=3, target=1000, opening=0, max_turns=9), {GOES_ON, TERMINATED, TRUNCATED}),
        (game_spec("chickenfoot", players=4, rounds=2), {GOES_ON, TERMINATED}),
    ],
    ids=["dice", "chickenfoot"],
)
def test_a_rollout_is_the_choices_of_plain_games_with_all_that_forced_moves_paid(spec, endings):
    learner = learner_of(spec, 1, games=6, rollout=80, shaping=2)
    rollout, forced = learner.rollout, 0
    for row in range(6):
        games = chicken_envs.batch(spec, 1, seed=learner.games_seed, reward="points", autoreset=False)
        games.restart(numbers=row)
        for at in range(row, learner.choices, 6):
            while games.masks.sum() == 1:
                games.step(last_legal(games.masks))
            assert games.to_move[0] == rollout.seats[at]
            paid = 2 * games.step(rollout.actions[at : at + 1])[0][0]
            while games.masks.sum() == 1:
                paid, forced = paid + 2 * games.step(last_legal(games.masks))[0][0], forced + 1
            ending = GOES_ON if not games.over[0] else TERMINATED if games.winners.any() else TRUNCATED
            if ending == TERMINATED:
                paid += (spec.players * games.winners[0] / games.winners.sum() - 1) / (spec.players - 1)
            assert (rollout.endings[at], rollout.rewards[at]) == (ending, pytest.approx(paid, abs=1e-5))
            if ending != GOES_ON:
                games.restart(numbers=games.numbers + 6)
    assert (forced > 50, set(rollout.endings)) == (True, endings)


def test_against_an_opponent_the_learner_has_one_seat_and_is_paid_for_its_results():
    spec = game_spec(SPECS["dice"], players=3)
    games, wins, seats = Games(spec, 8, 0, 1, 0.0), [], set()
    games.meet(Opponent("first", load_agent("random", spec)))
    games.meet(Opponent("second", load_agent("novice", spec)))
    rewards, endings = np.zeros((8, 3), np.float32), np.zeros(8, np.int8)
    for _ in range(100):
        movers = games.to_move.copy()
        seats |= set(zip(games.numbers.tolist(), movers.tolist(), strict=True))
        games.advance(last_legal(games.masks), rewards, endings)
        wins += rewards[np.arange(8), movers][endings == TERMINATED].tolist()
    results = games.take_results()
    assert len(seats) == len(dict(seats))
    assert set(dict(seats).values()) == {0, 1, 2}
    assert (len(results["first"]), len(results["second"]) > 8) == (8, True)
    assert 0 < wins.count(1) == sum(results["first"] + results["second"])


def test_games_with_no_choice_in_them_count_no_choices():
    learner = learner_of(game_spec("chickenfoot", max_pip=3, hand_size=1, rounds=1, opening_arms=2))
    iteration = learner.learn(0, 1.0, ITSELF)
    assert iteration.choices < iteration.steps
    assert np.isfinite(learner.actor.parameters).all()


def test_the_saved_agent_has_the_learners_probabilities_and_draws_by_them(tmp_path):
    learner = learner_of(spec := SPECS["chickenfoot"], 20, critic="state", learning_rate=0.02, magnet_coef=0.01)
    learner.weights().save(tmp_path / "weights.safetensors")
    agent, games, rollout = load_agent(tmp_path / "weights.safetensors", spec), learner.games, learner.rollout
    observations, masks = games.observations.copy(), games.masks.copy()
    chances = agent.probabilities(observations, masks)
    learner.learn(20, 1.0, ITSELF)
    np.testing.assert_allclose(chances[np.arange(25), rollout.actions[:25]], np.exp(rollout.log_probs[:25]), rtol=1e-3)
    assert not chances[~masks].any()

    row = np.full(4000, chances.max(axis=1).argmin())
    for temperature in (1.0, 0.3):
        agent = NetworkAgent(spec, 0, replace(agent.weights, temperature=temperature), "agent")
        drawn = np.bincount(agent.act(observations[row], masks[row], np.arange(4000)), minlength=spec.actions) / 4000
        sharpened = chances[row[0]] ** (1 / temperature) / (chances[row[0]] ** (1 / temperature)).sum()
        np.testing.assert_allclose(agent.probabilities(observations, masks)[row[0]], sharpened, atol=1e-5)
        np.testing.assert_allclose(drawn, sharpened, atol=0.03)
    assert not hasattr(NetworkAgent(spec, 0, replace(agent.weights, temperature=0), "agent"), "probabilities")


def test_the_agents_temperature_is_low_unless_there_is_a_magnet_or_one_is_given():
    settings = {}, {"magnet_coef": 0.1}, {"magnet_coef": 0.1, "temperature": 2}
    assert [learner_of(SPECS["dice"], **each).weights().temperature for each in settings] == [0.25, 1, 2]


def test_the_learner_draws_its_moves_by_its_policy():
    learner = learner_of(SPECS["dice"], 10, games=500, batch=500)
    learner.learn(10, 1e-9, ITSELF)
    figures = learner.learn(11, 1e-9, ITSELF).figures
    assert -learner.rollout.log_probs[: learner.choices].mean() == pytest.approx(figures["entropy"], abs=0.04)


def test_a_start_from_weights_keeps_their_policy():
    weights = learner_of(SPECS["dice"], 3).weights()
    other = learner_of(SPECS["dice"], seed=1)
    other.start_from(weights)
    for name, tensor in other.weights().tensors().items():
        np.testing.assert_allclose(tensor, weights.tensors()[name], atol=1e-4)


def test_the_magnet_holds_the_policy_back_and_follows_it():
    def moved(**settings):
        learner = learner_of(SPECS["dice"], 30, **settings)
        return learner.learn(30, 1.0, ITSELF).figures["magnet_kl"]

    free = moved(magnet_coef=1e-6, magnet_rate=0)
    assert moved(magnet_coef=10, magnet_rate=0) < free / 5
    assert moved(magnet_coef=1e-6, magnet_rate=0.5) < free / 5


@pytest.mark.parametrize(("threads", "batch"), [(2, 1000), (4, 4096)])
def test_threads_change_no_weight(threads, batch):
    settings = {"games": 600, "batch": batch, "critic": "state", "magnet_coef": 0.1}
    one, more = (learner_of(SPECS["chickenfoot"], 3, threads=each, **settings) for each in (1, threads))
    assert more.threads == threads
    assert (one.actor.parameters == more.actor.parameters).all()
    assert (more.games.state() == chicken_envs.Batch.state(more.games)).all()
