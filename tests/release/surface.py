"""The public names, signatures and flags of the installed package, as data that a snapshot can hold."""

import importlib
import inspect
import re
from contextlib import redirect_stdout, suppress
from functools import cached_property, reduce
from io import StringIO

import gymnasium

import chicken_agents
import chicken_envs
from release.playing import GYMNASIUM_IDS, RULES

POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
VARIADIC = ("VAR_POSITIONAL", "VAR_KEYWORD")


def resolve(name):
    """The object that `module:attribute.member` names, found as `from module import attribute` would find it."""
    module, _, path = name.partition(":")
    first, *rest = path.split(".")
    return reduce(getattr, rest, getattr(__import__(module, fromlist=[first]), first))


def handed_out():
    """One of each kind of object that the public functions return, by a label."""
    match = importlib.import_module("chicken_agents.matches.match")
    tournament = importlib.import_module("chicken_agents.matches.tournament")
    sprt = importlib.import_module("chicken_agents.matches.sprt")
    objects = {}
    for game, rules in RULES.items():
        spec, aec = chicken_envs.game_spec(game, **rules), chicken_envs.env(game, **rules)
        single = gymnasium.make(GYMNASIUM_IDS[game], **rules).unwrapped
        vector = gymnasium.make_vec(GYMNASIUM_IDS[game], 2, **rules).unwrapped
        for env in (aec, single, vector):
            env.reset(seed=0)
        kinds = {"spec": spec, "AEC": aec, "Gymnasium": single, "vector": vector}
        kinds |= {"SB3": chicken_agents.sb3_vec_env(game, 2, **rules), "batch": chicken_envs.batch(game, 2, **rules)}
        kinds |= {"table": chicken_envs.Table(spec, 0), "judge": chicken_agents.judge(spec)}
        kinds |= {name: chicken_envs.load_agent(name, spec) for name in ("random", "novice", "heuristic", "best")}
        kinds["learned"] = chicken_envs.load_agent("learned", chicken_envs.game_spec(game))
        objects |= {f"{game} {kind}": value for kind, value in kinds.items()}
    spec, table = objects["dice spec"], chicken_envs.Table(objects["dice spec"], 0)
    while not table.over:
        table.play(table.ask(objects["dice novice"]))
    record = table.record()
    result = match.play_match(spec, ["novice", "random"], 4, luck=False, sprt=sprt.Sprt())
    standings = tournament.play_tournament(spec, ["novice", "random"], 4)
    grade, review = chicken_agents.grade_agent(spec, "random", games=4), chicken_agents.review_game(record)
    return objects | {
        "dice judge of three players": chicken_agents.judge(chicken_envs.game_spec("dice", players=3)),
        "record": record,
        "record's move": record.moves[0],
        "match": result,
        "match's agent": result.agents[0],
        "match's seat": result.seats[0],
        "match's sequential test": result.sprt,
        "tournament": standings,
        "tournament's agent": standings.agents[0],
        "grade": grade,
        "grade's part": grade.total,
        "grade's figure": grade.total.loss_per_game,
        "grade's costly move": grade.costliest[0],
        "review": review,
        "review's move": review.moves[0],
        "review's seat": review.seats[0],
    }


def parameters(value):
    """Each as "KIND name" or "KIND name=default". None for what is not a function or a class."""
    value = getattr(value, "py_func", value)  # a numba kernel
    if not (callable(value) and (inspect.isroutine(value) or inspect.isclass(value))):
        return None
    try:
        signature = inspect.signature(value)
    except ValueError:
        return None
    return [
        f"{each.kind.name} {each.name}" + ("" if each.default is each.empty else f"={each.default!r}")
        for each in signature.parameters.values()
        if each.name != "self"
    ]


def _parsed(texts):
    return [re.fullmatch(r"(\w+) (\w+)(?:=(.*))?", text).groups() for text in texts]


def breaks(released, current):
    """The ways in which a call that suited the `released` parameters can fail, or mean something else, today."""
    if released is None:
        return []
    if current is None:
        return ["can no longer be called"]
    old, new = _parsed(released), _parsed(current)
    by_name, found = {name: (place, kind, default) for place, (kind, name, default) in enumerate(new)}, []
    for place, (kind, name, default) in enumerate(old):
        if kind in VARIADIC:
            if kind not in (each[0] for each in new):
                found.append(f"no longer takes any {name}")
        elif name not in by_name:
            found.append(f"has lost {name}")
        else:
            new_place, new_kind, new_default = by_name[name]
            if new_kind not in (kind, "POSITIONAL_OR_KEYWORD") or (kind in POSITIONAL and new_place != place):
                found.append(f"has moved {name}")
            if default is not None and new_default != default:
                found.append(f"has {name}={new_default} in place of {default}")
    known = {name for _, name, _ in old}
    required = (name for kind, name, default in new if default is None and kind not in VARIADIC)
    return found + [f"now needs {name}" for name in required if name not in known]


def member_parameters(owner, name):
    """Raises AttributeError if there is no such member. A property is not read, as it may need a finished game."""
    if isinstance(inspect.getattr_static(owner, name, None), property | cached_property):
        return None
    return parameters(getattr(owner, name))


def help_text(command):
    """What `train --help`, `evaluate --help` or `evaluate SUBCOMMAND --help` prints."""
    program, *words = command.split()
    with redirect_stdout(StringIO()) as out, suppress(SystemExit):
        resolve(f"chicken_agents.cli.{program}:main")([*words, "--help"])
    return re.sub(r"\x1b\[[\d;]*m", "", out.getvalue())


def flags(command):
    """Each flag of a command, and whether it takes a value."""
    found = {}
    for line in re.findall(r"^  (-\S+(?: \S+)*)", help_text(command), re.MULTILINE):
        spellings = [part.split() for part in line.split(", ") if part.startswith("-")]
        found |= {words[0]: len(spellings[-1]) > 1 for words in spellings}
    return found
