import copy

import numpy as np
import pygame
import pytest

import chicken_envs
from chicken_envs import drawing, errors
from playing import GAMES, play_out


@pytest.fixture
def watch():
    envs = []

    def watched(game):
        envs.append(env := chicken_envs.env(game, render_mode="human"))
        env.metadata["render_fps"] = 0
        env.reset(seed=0)
        return env

    yield watched
    for env in envs:
        env.close()


def window_of(env):
    return env._screen._window._window


@pytest.mark.parametrize("game", GAMES)
def test_the_window_shows_each_step_unasked(watch, game):
    env = watch(game)
    play_out(env, 2)
    shown = pygame.surfarray.array3d(window_of(env).get_surface()).swapaxes(0, 1)
    assert np.array_equal(shown, drawing.pixels(env.view(env.agent_selection)))
    env.close()
    assert not pygame.display.get_init()


def test_closing_one_window_lets_its_game_go_on_and_leaves_the_other_open(watch):
    closed, other = watch("dice"), watch("chickenfoot")
    pygame.event.post(pygame.event.Event(pygame.WINDOWCLOSE, window=window_of(closed)))
    for env in (other, closed, other):
        assert len(play_out(env, 2)) == 2
    assert window_of(closed) is None
    assert window_of(other) is not None


def test_a_copy_opens_its_own_window(watch):
    env = watch("dice")
    twin = copy.deepcopy(env)
    play_out(twin, 1)
    assert window_of(twin) is not window_of(env)
    twin.close()


def test_with_no_display_the_game_goes_on_after_one_warning(watch, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "no-such-display")
    with pytest.warns(UserWarning, match="No window can open") as caught:
        play_out(watch("dice"), 3)
    assert len(caught) == 1


def test_without_pygame_the_error_says_what_to_install(watch, monkeypatch):
    monkeypatch.setattr(errors.importlib.util, "find_spec", lambda module: None)
    with pytest.raises(ImportError, match=r"pip install \"chicken-envs\[window\]\""):
        watch("dice")
