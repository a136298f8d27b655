"""A run's settings: what each means, what it allows, and its other names."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from functools import partial
from typing import Any

from chicken_agents.evaluation.tasks import TASKS
from chicken_agents.games import support
from chicken_agents.training.learners import LEARNERS
from chicken_envs import BadInput, Spec
from chicken_envs.agents import spec_of
from chicken_envs.errors import quoted, unknown
from chicken_envs.files import tidy_key
from chicken_envs.options import Option, parse_options
from chicken_envs.typed_numbers import read_number, read_whole

SELF, LEAGUE = "self", "league"  # opponents that are no agent's name
LEARNED, OPPONENT = "learned", "opponent"


def _text(name: str, value: Any) -> str:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or not text.strip():
        raise BadInput(f"{name} must be a name, not {quoted(value)}.")
    return text.strip().lower() if text.strip().lower() in (SELF, LEAGUE, LEARNED, "cpu", "auto") else text.strip()


def _widths(name: str, value: Any) -> tuple[int, ...]:
    parts = value.replace(",", " ").split() if isinstance(value, str) else value
    widths = tuple(read_whole(name, part, 16, 1024) for part in (parts if isinstance(parts, list | tuple) else [parts]))
    if not 1 <= len(widths) <= 6 or any(width % 16 for width in widths):
        raise BadInput(f"{name} must be 1 to 6 multiples of 16, like 256,64, not {quoted(value)}.")
    return widths


def _setting(default: Any, meaning: str, **allowed: Any) -> Any:
    return field(default=default, metadata={"meaning": meaning, **allowed})


def _number(default: float | None, meaning: str, low: float, high: float) -> Any:
    return _setting(default, meaning, reader=partial(read_number, low=low, high=high))


@dataclass(frozen=True)
class Settings:
    """Each is a keyword of `train`, a flag of train.py and a key of its settings file. docs/training.md explains them.

    The learner and the game override these defaults.
    """

    algo: str = _setting("value", f"the learner: {', '.join(LEARNERS)}", choices=tuple(LEARNERS))
    task: str | None = _setting(None, "a task of the benchmark, in place of the game", choices=tuple(TASKS))
    minutes: float | None = _number(None, "train for this long; 10 by default", 0.001, 1e6)
    steps: int | None = _setting(None, "or for this many steps, which repeats exactly", low=1, high=10**15)
    opponent: str = _setting(SELF, "an agent, self, or league", reader=_text)
    start_from: str | None = _setting(None, "the first weights: a run, a weights file, or learned", reader=_text)
    seed: int = _setting(0, "of the games, the first weights and the league's draws", low=0, high=2**63 - 1)
    device: str = _setting("cpu", "for gradients: cpu, auto (a GPU if there is one), cuda, cuda:1, ...", reader=_text)
    threads: int = _setting(0, "0 uses every core", low=0, high=256)
    hidden: tuple[int, ...] = _setting((64, 64), "the widths of the hidden layers", reader=_widths)
    learning_rate: float = _number(1e-3, "at the start; it falls to nothing", 1e-7, 1)
    games: int = _setting(256, "played at once", low=2, high=4096)
    batch: int = _setting(512, "positions in a minibatch", low=16, high=16384)
    epochs: int = _setting(1, "passes over each iteration's positions", low=1, high=100)
    lambda_: float = _number(0.7, "of the lambda returns, or of GAE", 0, 1)
    foresight: float = _number(0.0, "lambda in comparing a play with its alternatives", 0, 1)
    epsilon: float = _number(0.03, "the share of random moves", 0, 1)
    ent_coef: float = _number(0.01, "the weight of the entropy bonus", 0, 1)
    rollout: int = _setting(16, "steps of each game in an iteration", low=2, high=256)
    gamma: float = _number(1.0, "the discount", 0, 1)
    shaping: float = _number(0.0, "how much of the points reward is added to the win", 0, 1000)
    clip_range: float = _number(0.2, "how far the probability ratio may move from 1", 0.001, 10)
    vf_coef: float = _number(0.5, "the weight of the critic's loss", 0.001, 1000)
    max_grad_norm: float = _number(0.5, "longer gradients are scaled down to this length", 0.001, 1e6)
    optimizer: str = _setting("soap", "Adam, or Adam along each layer's own axes", choices=("soap", "adam"))
    weight_decay: float = _number(0.03, "times the learning rate, the share by which weights shrink in a step", 0, 1)
    critic: str = _setting("observation", "what the critic sees", choices=("observation", "state"))
    magnet_coef: float = _number(0.0, "the weight of the pull toward a slowly moving copy of the policy", 0, 100)
    magnet_rate: float = _number(0.01, "the share of the way that the copy follows in an iteration", 0, 1)
    temperature: float | None = _number(None, "of the trained agent; 1 with a magnet, and else 0.25", 0.01, 100)
    checkpoints: int = _setting(20, "how many are made and measured, evenly spaced", low=1, high=1000)
    test_games: int = _setting(0, "per rival and checkpoint; 0 suits the run's length", low=0, high=10**6)
    best_by: str = _setting("baseline", "whom the best checkpoint does best against", choices=("baseline", OPPONENT))

    def changed(self, checked: Mapping[str, Any]) -> "Settings":
        """A copy with what `check_settings` gave."""
        explore = _explore(checked.get("algo", self.algo))
        return replace(self, **{explore if name == EXPLORE else name: value for name, value in checked.items()})

    def stored(self) -> dict[str, Any]:
        """As run.json has them, which keeps the first release's keys."""
        keys = {"lambda_": "trace", "gamma": "discount", _explore(self.algo): EXPLORE}
        values = {keys.get(name, name): value for name, value in asdict(self).items()}
        return {key: value for key, value in values.items() if key not in ("epsilon", "ent_coef")}


EXPLORE = "explore"  # an older name for whichever of epsilon and ent_coef the learner has


def _explore(algo: str) -> str:
    return "epsilon" if "epsilon" in LEARNERS[algo].own_settings else "ent_coef"


# What a setting is also called: in the first release, in Stable-Baselines3 and in CleanRL.
OTHER_NAMES = {
    "lambda_": ("lambda", "gae_lambda", "trace"),
    "gamma": ("discount",),
    "games": ("n_envs", "num_envs"),
    "rollout": ("n_steps", "num_steps"),
    "batch": ("batch_size", "minibatch_size"),
    "epochs": ("n_epochs", "update_epochs"),
    "clip_range": ("clip_coef",),
}
OPTIONS = {each.name: Option(each.name, None, **each.metadata) for each in fields(Settings)}
OPTIONS[EXPLORE] = replace(OPTIONS["epsilon"], name=EXPLORE, meaning="epsilon or ent_coef, whichever the learner has")
_MAIN_NAMES = {other: name for name in OPTIONS for other in (name, *OTHER_NAMES.get(name, ()))}
_SPELLINGS = [replace(OPTIONS[name], name=other) for other, name in _MAIN_NAMES.items()]


def check_settings(given: Mapping[str, Any], also: Iterable[str] = ()) -> dict[str, Any]:
    """Checked values under their main names. An unknown name may be a misspelling of one of `also`."""
    for name in given:
        if tidy_key(name) not in _MAIN_NAMES:
            raise unknown("setting", name, [each.strip("_") for each in OPTIONS], [*_MAIN_NAMES, *also])
    checked: dict[str, Any] = {}
    for other, value in parse_options(_SPELLINGS, given, "setting").items():
        if checked.setdefault(name := _MAIN_NAMES[other], value) != value:
            raise BadInput(f"{other} is another name for {name.strip('_')}, and they are given different values.")
    if "minutes" in checked and "steps" in checked:
        raise BadInput("Give minutes or steps, not both.")
    return checked


def settings_for(game: str | Spec, **given: Any) -> Settings:
    checked = check_settings(given)
    spec, algo = spec_of(game), checked.get("algo", Settings.algo)
    length: dict[str, Any] = {} if "steps" in checked else {"minutes": 10.0}
    settings = Settings(**length | LEARNERS[algo].defaults | support(spec).training_defaults(spec, algo)).changed(
        checked
    )
    if settings.best_by == OPPONENT and settings.opponent in (SELF, LEAGUE):
        raise BadInput(f"best_by=opponent needs one agent as the opponent, not {settings.opponent}.")
    return settings


def users_of(name: str) -> list[str]:
    """The learners that use a setting; none are listed if all do."""
    return [algo for algo, learner in LEARNERS.items() if name in learner.own_settings]


def unused(algo: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if algo not in (users_of(name) or LEARNERS)]
