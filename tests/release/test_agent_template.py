"""An agent that was copied from the template of release 0.1.0, with its own loop over rows, still plays."""

import runpy

import pytest

from any_rows import real_rows
from chicken_agents.games.chickenfoot.flat_rollouts import FlatRollouts
from chicken_envs import BadInput, game_spec
from paths import SAMPLES


def test_the_released_template_plays_and_refuses_noise():
    spec = game_spec("chickenfoot")
    agent = runpy.run_path(SAMPLES / "release-0.1.0" / "flat_rollouts.py.txt", run_name="__main__")["agent"](spec, 0)
    observations, masks = real_rows(spec, 40)
    assert masks[range(40), agent.act(observations, masks)].all()
    frozen = FlatRollouts(spec, 0)  # the benchmark's yardstick is that same player
    assert frozen.act(observations, masks, range(40)).tolist() == agent.act(observations, masks, range(40)).tolist()
    with pytest.raises(BadInput, match="no position"):
        agent.act(observations + 0.2, masks)
