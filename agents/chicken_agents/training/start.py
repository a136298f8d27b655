"""The weights that a run begins with, if it does not begin with random ones."""

import os
from dataclasses import replace

from chicken_agents.core.checkpoints import weights_of
from chicken_agents.core.weights import Weights
from chicken_agents.games.networks import learned, shape_of
from chicken_agents.training.settings import LEARNED, Settings, check_settings
from chicken_envs import BadInput, Spec, game_spec


def _fitting_weights(spec: Spec, settings: Settings, source: str) -> Weights:
    if source == LEARNED:
        weights = learned(game_spec(spec.game, players=spec.players), 0).weights
    else:
        weights = Weights.load(weights_of(os.path.expanduser(source)))
    if (settings.algo, weights.kind, weights.activation) != ("value", "value", "relu"):
        raise BadInput("start_from is for the value learner, and takes weights that it made.")
    if weights.spec.game != spec.game or shape_of(spec, "value") != weights.shape():
        reason = weights.differences(spec) or "another version of the network"
        raise BadInput(f"{source} has inputs that do not fit these rules. It was trained for {reason}.")
    return weights


def _hidden(weights: Weights) -> tuple[int, ...]:
    return check_settings({"hidden": [len(biases) for _, biases in weights.layers[:-1]]})["hidden"]


def _refuse_other_widths(weights: Weights, settings: Settings) -> None:
    if (hidden := _hidden(weights)) != settings.hidden:
        raise BadInput(f"{settings.start_from} has hidden={hidden}, not {settings.hidden}. Leave hidden out.")


def start_weights(spec: Spec, settings: Settings) -> Weights | None:
    if settings.start_from is None:
        return None
    weights = _fitting_weights(spec, settings, settings.start_from)
    _refuse_other_widths(weights, settings)
    return weights


def settle_start(spec: Spec, settings: Settings, keep_hidden: bool) -> Settings:
    """A new run's settings, with its start's widths, and a path to it that holds from any folder."""
    if (source := settings.start_from) is None:
        return settings
    weights = _fitting_weights(spec, settings, source)
    source = source if source == LEARNED else os.path.abspath(weights_of(os.path.expanduser(source)))
    settings = replace(settings, start_from=source, hidden=settings.hidden if keep_hidden else _hidden(weights))
    _refuse_other_widths(weights, settings)
    return settings
