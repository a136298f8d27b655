"""Chicken Dice behind the game interface: its options, tables, notation and views."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from chicken_envs.compiled import State
from chicken_envs.errors import BadInput, quoted, unknown
from chicken_envs.games.dice import checks, observation, positions, rules, scoring, tokens
from chicken_envs.games.dice import state as layout
from chicken_envs.games.dice.notation import CHICKEN_NAMES, THROW_TEXTS, parse_throw, split_throw
from chicken_envs.games.dice.state import ASIDE, BLANK, FIRST_KEEP, POINT
from chicken_envs.games.interface import implement
from chicken_envs.games.spec import PLAYERS, Field, Spec, View, preset_option
from chicken_envs.options import Option

implement(
    layout.STATE,
    *(rules.set_up, rules.is_legal, rules.list_moves, rules.mark_moves, rules.move, rules.draw_chance),
    *(rules.settle_chance, rules.redraw_unseen, observation.observe, observation.restore, tokens.note_tokens),
    *(checks.is_possible, rules.forced_move),
)


def _points(name: str, dice: str, default: int = 0, least: int = 0) -> Option:
    return Option(name, default, f"points for {dice}", least, 10_000, POINT)


class Dice(Spec):
    """Chicken Dice under one set of options."""

    game = "dice"
    title = "Chicken Dice"
    STATE = layout.STATE
    RULES = layout.RULES
    PRESETS: ClassVar = {
        "farkle": {
            "dice": 6,
            "chicken_faces": 0,
            "bonus": 0,
            "steal": False,
            "opening": 500,
            "sets": "fixed",
            "three_ones": 300,
            "straight": 1500,
            "three_pairs": 1500,
            "four_and_pair": 1500,
            "two_triples": 2500,
        },
        "simple-farkle": {
            "dice": 6,
            "chicken_faces": 0,
            "bonus": 0,
            "steal": False,
            "opening": 0,
            "sets": "triples",
            "final_round": False,
        },
    }
    HOUSE_RULES = (
        _points("three_ones", "three 1s", default=1000, least=POINT),
        _points("straight", "1 2 3 4 5 6"),
        _points("low_straight", "1 2 3 4 5"),
        _points("high_straight", "2 3 4 5 6"),
        _points("three_pairs", "pairs of three different faces"),
        _points("four_and_pair", "four alike with a pair of another face"),
        _points("two_triples", "three alike of each of two faces"),
        Option("least_bank", 0, "the least that any bank must be", 0, 10_000, POINT),
    )
    OPTIONS = (
        PLAYERS,
        Option("target", 10_000, "the score that ends the game", 500, 100_000, POINT),
        Option(
            "opening",
            None,
            "the least first bank, at most `target`",
            high=100_000,
            step=POINT,
            derived="1000, or `target` if lower",
        ),
        Option("bonus", 500, "points for keeping the last regular die", 0, 5000, POINT),
        Option("steal", True, "a bank is offered to the next seat"),
        Option("exact", False, "the target must be hit exactly; needs two or more dice"),
        Option("final_round", True, "the others get a last turn once the target is reached"),
        Option("dice", 5, "regular dice", 1, layout.MOST_DICE),
        Option("chicken_faces", 2, "chickens on the chicken die; 0 takes the die away", 0, 5),
        Option(
            "sets",
            "double",
            "how four or more alike score",
            choices=tuple(scoring.SETS),
        ),
        Option(
            "max_turns",
            None,
            "all seats' turns, after which the game is truncated with no winner",
            1,
            10**9,
            derived="`players * (1000 + target / 10)`",
        ),
        *HOUSE_RULES,
        preset_option(PRESETS),
    )

    @cached_property
    def keeps(self) -> tuple[scoring.Keep, ...]:
        """The keeps, in the order of their actions."""
        return scoring.all_keeps(self.rules)

    def keep_of(self, action: int) -> scoring.Keep:
        """The keep that an action makes. Its `groups` name what scores in it.

        >>> spec = Dice(preset="farkle")
        >>> [group.name for group in spec.keep_of(spec.parse_action("keep 2 2 3 3 4 4")).groups]
        ['three pairs']
        """
        if self.check_action(action) < FIRST_KEEP:
            raise BadInput(f"{self.action_names[action]} is not a keep.")
        return self.keeps[action - FIRST_KEEP]

    def position(self, view: View) -> str:
        scores = f"scores {' / '.join(map(str, view['scores']))}"
        if view["to_move"] is None:
            return f"{scores}, game over"
        if view["phase"] == "keep":
            mark = {"up": ["C"], "blank": ["-"], "aside": []}[view["chicken"]]
            now = f"turn {view['turn_points']}, throw {' '.join([*map(str, view['throw']), *mark])}"
        elif view["phase"] == "decide":
            now = f"turn {view['turn_points']}, {_dice_text(view['dice_left'], view['chicken_left'])} in hand"
        elif offer := view["offer"]:
            now = f"offer of {offer['points']} with {_dice_text(offer['dice'], offer['chicken'])}"
        else:
            now = "start of the turn"
        return f"{scores}, {now}" + (", last turn" if view["last_turns"] else "")

    def information_state(self, view: View, history: Sequence[str]) -> str:
        turn = f"seat {view['to_move']} to move" + ", stolen turn" * view["stolen"]
        return f"seat {view['seat']}; {self.position(view)}; {turn}; leader {view['leader']}; last {view['last_turns']}"

    def set_position(self, state: State, position: Mapping[str, Any]) -> None:
        positions.set_position(self, state, position)

    def outcomes(self, state: State) -> list[tuple[str, float]]:
        chicken_faces = self.rules["chicken_faces"] if state["chicken_left"] else 0
        dice = int(state["dice_left"])
        ways = scoring.throw_ways(dice, chicken_faces)
        return [(THROW_TEXTS[throw], count / 6 ** (dice + 1)) for throw, count in ways.items()]

    def outcome_text(self, outcome: Sequence[int]) -> str:
        return THROW_TEXTS[outcome[0]]

    def parse_outcome(self, text: str, state: State) -> Sequence[int]:
        throw = parse_throw(text)
        faces, chicken = split_throw(throw)
        if len(faces) != int(state["dice_left"]) or (chicken != ASIDE) != bool(state["chicken_left"]):
            in_hand = _dice_text(state["dice_left"], state["chicken_left"])
            raise BadInput(f"The throw {quoted(text)} cannot come from {in_hand}.")
        return [throw]

    def _complete(self, options: dict[str, Any]) -> dict[str, Any]:
        target = options["target"]
        if options["opening"] is None:
            options["opening"] = min(1000, target)
        if options["max_turns"] is None:
            options["max_turns"] = options["players"] * (1000 + target // 10)
        if options["opening"] > target:
            raise BadInput(f"opening must be from 0 to target ({target}), not {options['opening']}.")
        if options["exact"] and options["dice"] < 2:
            raise BadInput("exact needs dice of 2 or more: with one die, every keep brings the bonus.")
        for name, combination in scoring.COMBINATIONS.items():
            if options[name] and (needed := len(combination.ways[0])) > options["dice"]:
                raise BadInput(
                    f"{name} takes {needed} regular dice, but dice is {options['dice']}. Set dice={needed} or {name}=0."
                )
        if options["exact"] and not _can_open_exactly(options):
            least = max(("opening", "least_bank"), key=options.__getitem__)
            raise BadInput(
                f"Nobody could ever open: no turn is worth from {least} ({options[least]}) to target ({target}), "
                f"and exact makes a larger one a bust. Lower {least} or bonus, or raise target."
            )
        return options

    def _action_names(self) -> Sequence[str]:
        return ("roll", "bank", "steal", *(keep.name for keep in self.keeps))

    def _token_texts(self) -> Sequence[str]:
        return tokens.token_texts(self.action_names, self.rules["dice"])

    def _layout(self) -> Sequence[Field]:
        return observation.layout(self.players, self.rules["dice"], self.rules["target"])

    def _fill_rulebook(self, rules: Any) -> None:
        rules["per_point"], rules["per_die"] = 1 / self.rules["target"], 1 / self.rules["dice"]
        keeps = slice(FIRST_KEEP, self.actions)
        rules["keep_counts"][keeps] = [scoring.counts_of(keep.faces, keep.chicken) for keep in self.keeps]
        rules["keep_points"][keeps] = [keep.points for keep in self.keeps]
        rules["keep_dice"][keeps] = [len(keep.faces) for keep in self.keeps]
        rules["keeps_in"], places = scoring.keeps_by_throw(self.keeps)
        rules["keeps"][:, : places.shape[1]] = FIRST_KEEP + places
        flags, rules["menu_of_throw"] = scoring.menus(self.keeps)
        rules["menu_sizes"][: len(flags)] = flags.sum(axis=1)
        rules["menu_lists"][: len(flags)] = np.argsort(~flags, axis=1, kind="stable")[:, : layout.MOST_KEEPS]
        rules["menu_sets"][: len(flags)] = np.packbits(flags, axis=1, bitorder="little").view("<i8")
        rules["throw_counts"] = scoring.throw_counts()
        rules["throw_faces"][:, :7] = scoring.throw_counts()[:, None] >> 4 * np.arange(7) & 7
        rules["sequences"] = 6 ** np.arange(layout.MOST_DICE + 1)
        rules["first_sequence"] = np.cumsum(rules["sequences"]) - rules["sequences"]
        rules["faces_of_sequence"] = scoring.faces_of_sequences()

    def _point_worth(self) -> float:
        return 1 / self.rules["target"]

    def _tidy_move(self, words: str) -> str:
        if not words.startswith("keep") and words[:1] not in tuple("123456c"):
            raise unknown("move", words, ("roll", "bank", "steal", "keep 1 5 C"))
        throw = parse_throw(words.removeprefix("keep").strip())
        name = f"keep {THROW_TEXTS[throw]}".strip()
        if split_throw(throw)[1] == BLANK or name not in self.action_names:
            raise BadInput(
                f"{quoted(name)} is not a keep under these rules: keep at least one die, and each must score."
            )
        return name

    def _event(self, kind: int, what: int, points: int) -> View:
        if kind in (layout.ROLLED, layout.STOLE):
            faces, chicken = split_throw(what)
            name, verb = ("roll", "rolls") if kind == layout.ROLLED else ("steal", f"steals {points} and rolls")
            details = {"points": points, "throw": list(faces), "chicken": CHICKEN_NAMES[chicken]}
            return {"event": name, "move": name, "text": f"{verb} {THROW_TEXTS[what]}", **details}
        if kind == layout.KEPT:
            name = self.action_names[what]
            return {"event": "keep", "move": name, "text": f"keeps{name[4:]} for {points}", "points": points}
        if kind == layout.BANKED:
            return {"event": "bank", "move": "bank", "text": f"banks {points}", "points": points}
        name, text = {
            layout.BONUS: ("bonus", "gets all the dice back" + (f" and a bonus of {points}" if points else "")),
            layout.BUST: ("bust", "busts" + (f" and loses {points}" if points else "")),
            layout.SHOT: ("shot", "takes a shot"),
        }[kind]
        return {"event": name, "text": text, "points": points}

    def _view(self, state: State, seat: int) -> View:
        faces, chicken = split_throw(int(state["outcome"][0]))
        dice, has_chicken, offer = int(state["dice_left"]), bool(state["chicken_left"]), int(state["offer"])
        return {
            "phase": positions.PHASES[state["phase"]],
            "turn_points": int(state["turn_points"]),
            "throw": list(faces),
            "chicken": CHICKEN_NAMES[chicken],
            "dice_left": dice,
            "chicken_left": has_chicken,
            "stolen": bool(state["stolen"]),
            "offer": {"points": offer, "dice": dice, "chicken": has_chicken} if offer else None,
            "last_turns": int(state["last_turns"]),
            "leader": int(state["leader"]) if state["scores"].any() else None,
            "shots": state["shots"][: self.players].tolist(),
        }


def _dice_text(dice: int, chicken: bool) -> str:
    return f"{dice} {'die' if dice == 1 else 'dice'}" + (" and the chicken die" if chicken else "")


def _can_open_exactly(options: dict[str, Any]) -> bool:
    """Whether some turn is worth from the least first bank to `target`."""
    least = min(max(options["opening"], options["least_bank"]), options["target"])
    fresh = (options["dice"], options["chicken_faces"] > 0)
    steps = {(len(keep.faces), keep.chicken, keep.points) for keep in scoring.all_keeps(options)}
    seen, waiting = set(), [(0, *fresh)]
    while waiting:
        turn, dice, chicken = waiting.pop()
        for used, uses_chicken, points in steps:
            if used <= dice and uses_chicken <= chicken:
                hand = (dice - used, chicken and not uses_chicken) if used < dice else fresh
                after = (turn + points + options["bonus"] * (used == dice), *hand)
                if least <= after[0] <= options["target"]:
                    return True
                if after[0] < least and after not in seen:
                    seen.add(after)
                    waiting.append(after)
    return False
