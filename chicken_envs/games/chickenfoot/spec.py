"""Chickenfoot behind the game interface: its options, tables, notation and views."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from chicken_envs.compiled import Array, State
from chicken_envs.errors import BadInput, unknown
from chicken_envs.games.chickenfoot import checks, observation, rules, tokens, worlds
from chicken_envs.games.chickenfoot import state as layout
from chicken_envs.games.chickenfoot.notation import TILE_NAMES, parse_ends, tile_number
from chicken_envs.games.chickenfoot.state import CHICKIE_TOES, FIRST_PLAY, MOST_NUMBERS, MOST_TILES, TILES
from chicken_envs.games.interface import NOBODY, implement
from chicken_envs.games.spec import PLAYERS, Field, Spec, View, preset_option
from chicken_envs.options import Option, whole_number

implement(
    layout.STATE,
    *(rules.set_up, rules.is_legal, rules.list_moves, rules.mark_moves, rules.move, rules.draw_chance),
    *(rules.settle_chance, worlds.redraw_unseen, observation.observe, observation.restore),
    *(observation.observe_hidden, tokens.note_tokens, checks.is_possible, rules.forced_move),
)


def set_size(max_pip: int) -> int:
    return (max_pip + 1) * (max_pip + 2) // 2


class Chickenfoot(Spec):
    """Chickenfoot under one set of options."""

    game = "chickenfoot"
    title = "Chickenfoot"
    STATE = layout.STATE
    RULES = layout.RULES
    PRESETS: ClassVar = {
        "double-nine": {"max_pip": 9, "opening_arms": 6, "double_blank": 50},
        "double-twelve": {"max_pip": 12, "opening_arms": 6, "double_blank": 50},
    }
    HOUSE_RULES = (
        Option("opening_double", "hunt", "how the round's double gets to the table", choices=("hunt", "set_out")),
        Option("draw", "one", "how many tiles a seat draws when it cannot play", choices=("one", "until_fit")),
        Option("toes", CHICKIE_TOES, "tiles owed to a chickie", 1, CHICKIE_TOES),
    )
    OPTIONS = (
        PLAYERS,
        Option("max_pip", 6, "the set: 6 for double-six, 9 for double-nine", 3, MOST_NUMBERS - 1),
        Option("hand_size", 7, "tiles dealt to each seat; the set must have enough", 1, MOST_TILES // 2),
        Option("rounds", None, "rounds, from the highest double down", 1, MOST_NUMBERS, derived="`max_pip + 1`"),
        Option(
            "opening_arms",
            None,
            "tiles owed to the opening double, at most `max_pip`",
            1,
            MOST_NUMBERS - 1,
            derived="4, or `max_pip` if lower",
        ),
        Option("double_blank", 0, "points for holding 0-0 when a round ends", 0, 100),
        Option("max_turns", None, "has no effect, since every game ends", 1, 10**9, derived="none"),
        *HOUSE_RULES,
        preset_option(PRESETS),
    )

    @property
    def tiles(self) -> int:
        """How many tiles the set has."""
        return set_size(self.rules["max_pip"])

    @property
    def _sets_out(self) -> bool:
        return bool(self.rules["opening_double"] == "set_out")

    def revealed(self, state: State) -> View:
        return {"hands": self._hands(state["place"])}

    def position(self, view: View) -> str:
        if view["owed"]:
            table = f"{view['owed']['tiles']} owed to the {view['owed']['pip']}-{view['owed']['pip']}"
        else:
            table = f"open ends {' '.join(map(str, view['open_ends']))}" if view["table"] else "double not yet down"
        return (
            f"round {view['double']}-{view['double']}, scores {' / '.join(map(str, view['scores']))}, "
            f"hand {' '.join(view['hand']) or 'empty'}, {table}, boneyard {view['boneyard']}"
        )

    def information_state(self, view: View, history: Sequence[str]) -> str:
        totals = " ".join(map(str, view["scores"]))
        return f"seat {view['seat']}; totals {totals}; hand {' '.join(view['hand'])}; {', '.join(history)}"

    def outcome_text(self, outcome: Sequence[int]) -> str:
        """The hands in seat order, then the boneyard in the order of drawing, with bars between."""
        names, size = [TILE_NAMES[tile] for tile in outcome[: self.tiles]], self.rules["hand_size"]
        hands = [names[seat * size : (seat + 1) * size] for seat in range(self.players)]
        return " | ".join(" ".join(part) for part in (*hands, names[self.players * size + self._sets_out :])).strip()

    def parse_outcome(self, text: str, state: State) -> Sequence[int]:
        parts = [part.split() for part in text.split("|")]
        if [len(part) for part in parts[:-1]] != [self.rules["hand_size"]] * self.players:
            raise BadInput(f"A deal is {self.players} hands of {self.rules['hand_size']} and a boneyard, between bars.")
        tiles = [tile_number(*parse_ends(name, self.rules["max_pip"])) for part in parts for name in part]
        if self._sets_out:
            number = self.rules["max_pip"] - int(state["rounds_done"])
            if (double := tile_number(number, number)) in tiles:
                raise BadInput(f"The {TILE_NAMES[double]} is set out before this deal, so it cannot be in it.")
            tiles.insert(self.players * self.rules["hand_size"], double)
        if sorted(tiles) != list(range(self.tiles)):
            wrong = next(tile for tile in range(self.tiles) if tiles.count(tile) != 1)
            raise BadInput(f"The deal has the {TILE_NAMES[wrong]} {tiles.count(wrong)} times, and must have it once.")
        return tiles

    def _complete(self, options: dict[str, Any]) -> dict[str, Any]:
        max_pip, players, hand_size = options["max_pip"], options["players"], options["hand_size"]
        if players * hand_size > set_size(max_pip):
            larger = [pip for pip in range(max_pip, MOST_NUMBERS) if set_size(pip) >= players * hand_size]
            raise BadInput(
                f"{players} hands of {hand_size} need {players * hand_size} tiles, and max_pip={max_pip} has "
                f"{set_size(max_pip)}. Use {f'max_pip={larger[0]} or more, or ' if larger else ''}"
                f"hand_size={set_size(max_pip) // players} or less."
            )
        if options["opening_double"] == "set_out" and players * hand_size == set_size(max_pip):
            raise BadInput(
                f"With hand_size={hand_size}, {players} hands take every tile, and leave none for "
                "opening_double='set_out'. Lower hand_size, or raise max_pip."
            )
        rounds, arms = options["rounds"] or max_pip + 1, options["opening_arms"] or min(4, max_pip)
        options["rounds"] = whole_number(f"With max_pip={max_pip}, rounds", rounds, 1, max_pip + 1)
        options["opening_arms"] = whole_number(f"With max_pip={max_pip}, opening_arms", arms, 1, max_pip)
        del options["max_turns"]
        return options

    def _action_names(self) -> Sequence[str]:
        numbers = range(self.rules["max_pip"] + 1)
        return ("draw", "pass", *(f"play {touching}-{left_open}" for touching in numbers for left_open in numbers))

    @property
    def _score_scale(self) -> int:
        return self.rules["rounds"] * self.rules["hand_size"] * self.rules["max_pip"]

    @property
    def _score_cap(self) -> int:
        return self.rules["rounds"] * (self.tiles * self.rules["max_pip"] + self.rules["double_blank"])

    @cached_property
    def history_length(self) -> int:
        return tokens.history_length(self.players, self.tiles, self.rules["hand_size"])

    def _token_texts(self) -> Sequence[str]:
        return tokens.token_texts(self.action_names, self.rules["max_pip"])

    def _hidden_layout(self) -> Sequence[Field]:
        return [Field("rival_hands", (self.players - 1) * self.tiles, "each rival's tiles, laid out as `hand` is")]

    def _layout(self) -> Sequence[Field]:
        return observation.layout(self.players, self.rules["max_pip"] + 1, self._score_cap / self._score_scale)

    def _fill_rulebook(self, rules: Any) -> None:
        numbers = self.rules["max_pip"] + 1
        rules["set_out"], rules["until_fit"] = self._sets_out, self.rules["draw"] == "until_fit"
        rules["numbers"], rules["tiles"] = numbers, self.tiles
        rules["score_scale"], rules["score_cap"] = self._score_scale, self._score_cap
        rules["high"], rules["low"] = np.transpose(TILES)
        rules["points"] = [high + low or self.rules["double_blank"] for high, low in TILES]
        plays = slice(FIRST_PLAY, self.actions)
        rules["touching"][plays], rules["left_open"][plays] = np.divmod(np.arange(numbers**2), numbers)

    def _point_worth(self) -> float:
        return -1 / self._score_scale

    def _tidy_move(self, words: str) -> str:
        if not words.startswith("play") and words[:1] not in tuple("0123456789["):
            raise unknown("move", words, ("draw", "pass", "play 3-6"))
        touching, left_open = parse_ends(words.removeprefix("play"), self.rules["max_pip"])
        return f"play {touching}-{left_open}"

    def _event(self, kind: int, what: int, points: int) -> View:
        if kind == layout.PLAYED:
            name = self.action_names[what]
            return {"event": "play", "move": name, "text": f"plays{name[4:]}"}
        return {
            layout.DEALT: {"event": "deal", "text": f"starts the round of the {what}-{what}"},
            layout.DREW: {"event": "draw", "move": "draw", "text": "draws"},
            layout.PASSED: {"event": "pass", "move": "pass", "text": "passes"},
            layout.WENT_OUT: {"event": "out", "text": "goes out"},
            layout.BLOCKED: {"event": "blocked", "text": "leaves the round blocked"},
        }[kind]

    def _hands(self, place: Array) -> list[list[str]]:
        return [_hand(place[: self.tiles], seat) for seat in range(self.players)]

    def _view(self, state: State, seat: int) -> View:
        numbers, rounds_done = self.rules["max_pip"] + 1, int(state["rounds_done"])
        last_round = None
        if rounds_done:
            went_out = int(state["last_out"])
            last_round = {
                "double": numbers - rounds_done,
                "ended": "blocked" if went_out == NOBODY else "out",
                "seat": None if went_out == NOBODY else went_out,
                "hands": self._hands(state["last_place"]),
                "points": state["last_points"][: self.players].tolist(),
            }
        return {
            "double": int(state["double"]),
            "hand": _hand(state["place"][: self.tiles], seat),
            "hand_sizes": state["hand_sizes"][: self.players].tolist(),
            "boneyard": int(state["boneyard"]),
            "open_ends": np.repeat(np.arange(MOST_NUMBERS), state["open_ends"]).tolist(),
            "owed": {"pip": int(state["owed_pip"]), "tiles": int(state["owed"])} if state["owed"] else None,
            "table": [self.action_names[FIRST_PLAY + play][5:] for play in state["table"][: state["laid"]].tolist()],
            "could_hold": state["could_hold"][: self.players, :numbers].tolist(),
            "last_round": last_round,
        }


def _hand(place: Array, seat: int) -> list[str]:
    return [TILE_NAMES[tile] for tile in np.flatnonzero(place == seat)[::-1]]
