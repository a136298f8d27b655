"""Finding an agent by name."""

import sys
from importlib.metadata import EntryPoint

import gymnasium
import pytest

import chicken_envs
from chicken_envs import BadInput, agents, game_spec, load_agent
from playing import IDS, LastLegal

OWN_MODULE = """
class Mine:
    def __init__(self, spec, seed):
        self.spec, self.seed = spec, seed

    def act(self, observations, masks, keys=None):
        return masks.argmax(axis=1)

def no_agent(spec, seed):
    return 7

def no_arguments():
    pass

number = 7
"""


@pytest.fixture
def own_module(tmp_path, monkeypatch):
    """A user's file in the working folder, which an installed command does not have on its path."""
    (tmp_path / "my_agents.py").write_text(OWN_MODULE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if folder])
    yield
    sys.modules.pop("my_agents", None)


def test_the_built_in_names():
    assert set(chicken_envs.agent_names()) >= {"random", "novice", "heuristic", "optimal", "search", "learned", "best"}
    assert load_agent(" Heuristic ", "dice").name == "heuristic"


@pytest.mark.parametrize(
    "make",
    [
        lambda: game_spec("dice", players=3),
        lambda: chicken_envs.env("dice", players=3),
        lambda: chicken_envs.batch("dice", 2, players=3),
        lambda: gymnasium.make(IDS["dice"], players=3),
        lambda: gymnasium.make_vec(IDS["dice"], 2, players=3),
        lambda: gymnasium.make_vec(IDS["dice"], 2, "sync", players=3),
    ],
    ids=["spec", "aec", "batch", "single", "vector", "sync"],
)
def test_any_environment_gives_an_agent_its_rules(make):
    assert load_agent("novice", make()).spec == game_spec("dice", players=3)


def test_an_agent_is_returned_as_it_is():
    assert load_agent(agent := LastLegal(), "dice") is agent


def test_a_factory_is_given_the_spec_and_seed(own_module):
    agent = load_agent("my_agents:Mine", env := chicken_envs.env("chickenfoot", players=3), seed=5)
    assert (agent.spec.game, agent.spec.rules["players"], agent.seed) == ("chickenfoot", 3, 5)
    assert agent.spec.observation_space == env.observation_space("player_0")["observation"]
    assert agent.spec.action_space == env.action_space("player_0")
    assert agent.spec.fields == env.fields


def with_settings(spec, seed, *, depth=1, style="plain"):
    agent = LastLegal()
    agent.settings = depth, style
    return agent


@pytest.fixture
def other_package(monkeypatch):
    monkeypatch.setitem(sys.modules, "other_package", sys.modules[__name__])
    entry = EntryPoint("theirs", "other_package:with_settings", "chicken_envs.agents")
    monkeypatch.setitem(agents._registered("agents"), "theirs", entry)


def test_another_package_can_add_a_name_with_settings(other_package):
    assert load_agent("theirs", "dice").settings == (1, "plain")
    assert load_agent("theirs: Depth = 3, style=bold", "dice").settings == (3, "bold")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("hueristic", "Did you mean 'heuristic'.*Allowed: .*random.*module:factory"),
        ("", "Unknown agent"),
        ("runs/none", "no run folder or weights file 'runs/none'"),
        ("random:depth=3", "takes no settings"),
        ("theirs:dept=3", "Did you mean 'depth'"),
        ("theirs:depth", "theirs:depth=VALUE"),
        ("theirs:depth=1,depth=2", "twice"),
        ("no_such_module:make", "Cannot import no_such_module"),
        ("my_agents.py:Mine", "like my_agents:Mine"),
        ("my_agents.py", "like my_agents:MyAgent"),
        ("my_agents:mine", "Did you mean 'Mine'"),
        ("my_agents:no_agent", "has no act"),
        ("my_agents:no_arguments", r"takes \(spec, seed\)"),
        ("my_agents:number", r"takes \(spec, seed\)"),
        ("~\0", "unprintable"),
        pytest.param("x" * 1001, "at most 1000", id="long"),
        (LastLegal, "An agent is"),
        (None, "An agent is"),
    ],
)
def test_a_bad_name_is_explained(name, message, own_module, other_package):
    with pytest.raises(BadInput, match=message):
        load_agent(name, "dice")


def test_what_is_no_environment_is_refused():
    with pytest.raises(BadInput, match="one of this library's environments"):
        load_agent("random", gymnasium.make("CartPole-v1"))
