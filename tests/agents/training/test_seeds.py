"""train.py --seeds on local cores. test_ray.py runs it on a cluster."""

import statistics

import numpy as np
import pytest
from PIL import Image

from chicken_agents.training.curve import mean_line
from chicken_envs import BadInput, load_agent
from trained import ALGOS, SPECS, ctrl_c_in_iterations, finish, outcome, tiny, train


@pytest.mark.parametrize("algo", ALGOS)
def test_seeds_trained_in_legs_and_stopped_are_the_runs_of_those_seeds(tmp_path, monkeypatch, no_curves, algo):
    monkeypatch.setattr("chicken_agents.training.seeds.LEG", -1)  # one iteration
    with ctrl_c_in_iterations([4]):
        done = train(*tiny(tmp_path / "group", algo=algo, opponent="league", seed=3, seeds=2, workers=1))
    assert (done.status, "--resume" in done.errors) == (130, True)
    results = finish("--resume", tmp_path / "group", "--workers", 1)
    assert [each["seed"] for each in results["seeds"]] == [3, 4]
    for seed in (3, 4):
        finish(*tiny(tmp_path / str(seed), algo=algo, opponent="league", seed=seed))
        assert outcome(tmp_path / "group" / f"seed-{seed}") == outcome(tmp_path / str(seed))


def test_workers_change_nothing_and_the_mean_curve_is_drawn(tmp_path, finished):
    for workers in (1, 2):
        done = train(*tiny(tmp_path / str(workers), opponent=finished, seeds=2, workers=workers))
        assert done.status == 0, done.errors
    alone, shared = ([outcome(tmp_path / workers / f"seed-{seed}") for seed in "01"] for workers in "12")
    assert shared == alone
    median = statistics.median([*against.values()][-1]["win_rate"] for *_, against in alone)
    assert [line.split() for line in done.out.splitlines() if "median" in line][-1] == ["median", f"{median:.1%}"]
    assert Image.open(tmp_path / "2" / "curve.png").format == "PNG"
    with pytest.raises(BadInput, match=r"several runs.*seed-0"):
        load_agent(tmp_path / "2", SPECS["dice"])


def test_the_band_is_a_t_interval_over_seeds_at_the_same_steps():
    lines = [np.array([[0, 100], [0.0, 0.4]]), np.array([[0, 200], [0.0, 1.0]]), np.array([[0, 100], [0.0, 0.6]])]
    steps, mean, low, high = mean_line(lines)[:, -1]
    half = 4.3027 * 0.1 / 3**0.5
    assert (steps, mean, low, high) == pytest.approx((100, 0.5, 0.5 - half, 0.5 + half), abs=1e-3)
