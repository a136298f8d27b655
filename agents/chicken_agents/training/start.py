"""The weights that a run begins with, if it does not begin with random ones."""

import os
from contextlib import suppress
from dataclasses import replace

from chicken_agents.core.checkpoints import weights_of
from chicken_agents.core.weights import ANY_RULES, Weights
from chicken_agents.games.networks import shape_of, shipped_for
from chicken_agents.training.learners import LEARNERS
from chicken_agents.training.settings import LEARNED, Settings, check_settings
from chicken_envs import BadInput, Spec, game_spec


def _fitting_weights(spec: Spec, settings: Settings, source: str) -> Weights:
    if source != LEARNED:
        weights = Weights.load(weights_of(os.path.expanduser(source)))
    elif shipped := shipped_for(spec.game, ANY_RULES if settings.algo == ANY_RULES else spec.players):
        weights = shipped
    elif not shipped_for(spec.game, ANY_RULES):
        raise BadInput(f"learned has no weights for {spec.title}. Leave start_from out.")
    else:
        raise BadInput(f"For players={spec.players}, learned is a network of the {ANY_RULES} learner. Use that algo.")
    if weights.kind != LEARNERS[settings.algo].network or weights.activation != "relu":
        users = " or ".join(algo for algo, learner in LEARNERS.items() if learner.network == weights.kind)
        raise BadInput(f"{source} is a {weights.kind} network, for the {users} learner, with ReLU units alone.")
    if weights.spec.game != spec.game or shape_of(spec, weights.kind) != weights.shape():
        raise BadInput(f"{source} has inputs that do not fit these rules. It was trained for {_misfit(weights, spec)}.")
    return weights


def _misfit(weights: Weights, spec: Spec) -> str:
    """The rules that change the network's shape. Others may differ, and are not to blame."""
    guilty = []
    for name in weights.spec.rules | spec.rules if weights.spec.game == spec.game else ():
        value = weights.spec.rules[name]
        with suppress(BadInput):
            changed = game_spec(weights.spec, **{name: spec.rules[name]})
            if value != spec.rules[name] and shape_of(changed, weights.kind) != weights.shape():
                guilty.append(f"{name}={value}, not {spec.rules[name]}")
    return "; ".join(guilty) or weights.differences(spec) or "another version of the network"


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
