"""`train()`, as a program calls it."""

import numpy as np
import pytest
import torch

from chicken_agents import Run, play_match, train
from chicken_agents.training import evaluation
from chicken_agents.training.learners.muon import Muon
from chicken_agents.training.log import Checkpoint, Log, Score
from chicken_agents.training.settings import Settings
from chicken_envs import BadInput, Table
from chicken_envs.envs.batch import Batch
from chicken_envs.envs.seats import Seats
from remembering import Remembering
from trained import ALGOS, RULES, SPECS, finish, outcome, tiny, tiny_settings

pytestmark = pytest.mark.usefixtures("no_curves")
DICE = SPECS["dice"]


def test_a_spec_a_name_with_rules_and_the_command_give_the_same_run(tmp_path):
    run = train(DICE, tmp_path / "spec", **tiny_settings())
    train("dice", tmp_path / "name", **RULES["dice"], **tiny_settings())
    finish(*tiny(tmp_path / "command"))
    assert outcome(run.folder) == outcome(tmp_path / "name") == outcome(tmp_path / "command")
    assert (run, run.finished) == (Run.open(tmp_path / "spec"), True)
    assert play_match(DICE, [run.agent(), "random"], 4).games == 4


@pytest.mark.parametrize("algo", ALGOS)
def test_every_learner_logs_its_choices_and_figures(tmp_path, algo):
    metrics = train(DICE, tmp_path, **tiny_settings(algo=algo)).metrics
    figures = ["loss", "explained_variance", *["entropy", "approx_kl", "clip_fraction"] * (algo != "value")]
    assert all(np.isnan(metrics[name][0]) and np.isfinite(metrics[name][1:]).all() for name in figures)
    assert 0 == metrics["choices"][0] < metrics["choices"][1] < metrics["choices"][2] <= metrics["steps"][2]


def test_the_callback_sees_each_checkpoint_and_can_stop_the_run(tmp_path):
    seen = []

    def callback(run):
        seen.append((len(run.metrics["steps"]), run.agent() is not None))
        return len(seen) != 2

    run = train(DICE, tmp_path / "parts", callback, **tiny_settings(checkpoints=3))
    assert (seen, run.finished) == ([(2, True), (3, True)], False)
    assert train(resume=run.folder, callback=lambda run: None).finished
    assert outcome(run.folder) == outcome(train(DICE, tmp_path / "whole", **tiny_settings(checkpoints=3)).folder)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"minuts": 1}, "Did you mean 'minutes'"),
        ({"targt": 2000}, "Did you mean 'target'"),
        ({"target": 7}, "target"),
        ({"trace": 0.5, "gae_lambda": 0.6}, "another name"),
        ({"callback": 3}, "callback"),
        ({"opponent": 3}, "opponent"),
        ({"seeds": 0}, "seeds"),
    ],
)
def test_a_mistake_raises_before_anything_is_written(tmp_path, arguments, words):
    with pytest.raises(BadInput, match=words):
        train("dice", tmp_path / "run", **arguments)
    assert not any(tmp_path.iterdir())


def test_a_setting_that_the_learner_does_not_use_is_warned_of(tmp_path):
    with pytest.warns(UserWarning, match="does not use gamma"):
        train(DICE, tmp_path, **tiny_settings(gamma=0.5, steps=1))


def test_a_run_reports_its_win_rate_against_its_own_opponent(tmp_path, finished):
    run = train(DICE, tmp_path, **tiny_settings(opponent=finished, best_by="opponent", test_games=50))
    match = play_match(DICE, [run.folder, finished], 50, evaluation.FINAL_SEED, luck=False)
    assert run.results["against"]["opponent"]["win_rate"] == match.agents[0].win_rate
    assert len(run.metrics["opponent_win_rate"]) == 3


def test_the_best_checkpoint_can_be_picked_by_the_opponent():
    def scores(*rates):
        names = "heuristic", "opponent"
        return {name: Score(rate, rate - 0.01, rate + 0.01, 9) for name, rate in zip(names, rates, strict=True)}

    log = Log(checkpoints=[Checkpoint(n, 0, 0, scores(*rates)) for n, rates in enumerate([(0, 0), (1, 0), (0, 1)])])
    assert [log.best(Settings(opponent="x", best_by=by)).steps for by in ("baseline", "opponent")] == [1, 2]


class Witness(Remembering):
    """Keeps its move at each choice, which the key stands for."""

    def __init__(self):
        super().__init__()
        self.moves = {}

    def act(self, observations, masks, keys=None, context=None):
        actions = super().act(observations, masks, keys, context)
        self.moves |= zip(keys.tolist(), actions.tolist(), strict=True)
        return actions


@pytest.mark.parametrize("algo", ALGOS)
def test_an_opponent_with_memory_moves_as_in_a_plain_loop(tmp_path, monkeypatch, algo):
    spec, witness, stepped, compared = SPECS["chickenfoot"], Witness(), {}, 0

    def watch(kind, states):
        def step(self, actions, *others, step=kind.step):
            games = getattr(self, states)
            stepped.update(zip(games[["number", "moves"]].tolist(), np.asarray(actions).tolist(), strict=True))
            return step(self, actions, *others)

        monkeypatch.setattr(kind, "step", step)

    watch(Batch, "states")
    watch(Seats, "games")
    monkeypatch.setattr(evaluation, "evaluate", lambda *_, **__: {"random": Score(0, 0, 0, 0)})
    train(spec, tmp_path, **tiny_settings("chickenfoot", algo, opponent=witness))
    monkeypatch.undo()
    for number in range(8):
        table, agent = Table(spec, 1 << 64, number), Remembering()
        while not table.over:
            if (move := witness.moves.get(table.observe()[2])) is not None:
                assert table.ask(agent) == move
                compared += 1
            legal = table.legal_actions()
            table.play(legal[0] if len(legal) == 1 else stepped[number, table.moves_made] if move is None else move)
    assert compared > 30
    assert len(witness.digests) <= 4 < len(witness.forgotten)


def test_muon_keeps_float64_off_the_device(monkeypatch):
    """Apple's GPUs have no float64. A meta tensor stands in for one there."""
    weights = torch.nn.Parameter(torch.zeros(4, 2, device="meta"))
    weights.grad, double = torch.ones_like(weights), torch.Tensor.double
    monkeypatch.setattr(torch.Tensor, "cpu", lambda tensor: torch.ones(tensor.shape))
    monkeypatch.setattr(torch.Tensor, "double", lambda tensor: double(tensor) if tensor.is_cpu else 1 / 0)
    Muon([weights]).step()
