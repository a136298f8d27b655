"""Code and commands written for release 0.1.0 still run. Names, flags and optional arguments may only be added."""

import importlib
from importlib import metadata

import gymnasium
import pettingzoo
import pytest

import chicken_agents
import chicken_envs
from release.playing import GYMNASIUM_IDS, RULES, play, stored
from release.surface import breaks, flags, handed_out, help_text, member_parameters, parameters, resolve

SURFACE, OBJECTS = stored("surface.json"), stored("objects.json")


def faults(released, find):
    for name, signature in released.items():
        try:
            yield from (f"{name} {fault}" for fault in breaks(signature, find(name)))
        except (AttributeError, ImportError) as error:
            yield f"{name} is gone: {error}"


@pytest.fixture(scope="module")
def objects():
    return handed_out()


@pytest.mark.parametrize("module", sorted({name.partition(":")[0] for name in SURFACE["names"]}))
def test_a_module_keeps_its_names_and_signatures(module):
    released = {name: signature for name, signature in SURFACE["names"].items() if name.startswith(f"{module}:")}
    assert list(faults(released, lambda name: parameters(resolve(name)))) == []


@pytest.mark.parametrize("label", OBJECTS)
def test_an_object_keeps_its_members_and_signatures(objects, label):
    assert list(faults(OBJECTS[label], lambda name: member_parameters(objects[label], name))) == []


@pytest.mark.parametrize("package", SURFACE["exports"])
def test_a_package_keeps_its_exports(package):
    assert set(SURFACE["exports"][package]) <= set(importlib.import_module(package).__all__)


@pytest.mark.parametrize("group", SURFACE["entry_points"])
def test_entry_points_are_installed_and_their_old_targets_load(group):
    for name, target in SURFACE["entry_points"][group].items():
        assert callable(metadata.entry_points(group=group)[name].load())
        assert callable(metadata.EntryPoint(name, target, group).load())


@pytest.mark.parametrize("game", RULES)
def test_a_game_keeps_its_id_options_and_defaults(game):
    assert SURFACE["options"][game].items() <= chicken_envs.game_spec(game).options.items()
    env = pettingzoo.make("aec", f"chicken/{game}-v0", **SURFACE["options"][game])
    assert env.unwrapped.game_spec == chicken_envs.game_spec(game)


@pytest.mark.parametrize("game", RULES)
def test_single_seat_keywords_keep_their_defaults(game):
    """These arrive through **keywords, so no public signature shows them."""
    defaults = {"opponent": "heuristic", "seat": None, "skip_forced": True}
    defaults |= {"reward": "win", "on_illegal": "substitute"}
    played = []
    for keywords in (RULES[game], RULES[game] | defaults):
        single = gymnasium.make(GYMNASIUM_IDS[game], **keywords)
        vector = gymnasium.make_vec(GYMNASIUM_IDS[game], 2, **keywords)
        for env in (single, vector):
            env.reset(seed=0)
        first = chicken_agents.sb3_vec_env(game, 2, seed=0, **keywords).reset().tolist()
        played.append((play(f"{game}-single", single), play(f"{game}-vector", vector), first))
        with pytest.warns(UserWarning):
            assert single.step(int(single.action_masks().argmin()))[-1]["illegal_move"]
    assert played[0] == played[1]


@pytest.mark.parametrize("command", SURFACE["flags"])
def test_a_command_keeps_its_flags(command):
    assert SURFACE["flags"][command].items() - flags(command).items() == set()


def test_evaluate_tells_its_version():
    assert chicken_envs.__version__ in help_text("evaluate --version")


@pytest.mark.parametrize(
    ("changed", "is_compatible"),
    [
        (lambda game, size=1, more=0, *, also=0, seed=0: None, True),
        (lambda game="dice", size=1, seed=0: None, True),
        (lambda name, size=1, *, seed=0: None, False),
        (lambda game, more=0, size=1, *, seed=0: None, False),
        (lambda game, *, size=1, seed=0: None, False),
        (lambda game, size=2, *, seed=0: None, False),
        (lambda game, size=1, *, seed=0, more: None, False),
        (lambda game, size=1: None, False),
    ],
)
def test_only_additions_count_as_compatible(changed, is_compatible):
    assert (not breaks(parameters(lambda game, size=1, *, seed=0: None), parameters(changed))) == is_compatible
