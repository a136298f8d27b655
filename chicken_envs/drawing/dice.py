"""Chicken Dice in words and as a picture."""

from collections.abc import Iterable, Iterator, Sequence

from chicken_envs.drawing.artist import Artist, Fact
from chicken_envs.drawing.frame import (
    DEEP_FELT,
    FADED,
    FELT,
    GOLD,
    INK,
    IVORY,
    PALE,
    PANEL,
    PANEL_WIDTH,
    RED,
    SHADOW,
    frame,
    headline,
    pip_places,
)
from chicken_envs.drawing.geometry import turn
from chicken_envs.drawing.hen import hen
from chicken_envs.drawing.shapes import Area, Box, Disc, Label, Shape, blend, grown, line, shortened
from chicken_envs.drawing.words import counted, dice_in_words
from chicken_envs.games import View

_YOLK = "#ffe9ad"  # the chicken die
_UNTHROWN = "?"
_CHICKEN_FACES = {"up": ["C"], "blank": ["-"], "aside": []}


class DiceArtist(Artist):
    """Shows the throw, the turn's points, and the dice in hand."""

    def goal(self, view: View) -> str:
        return f"{'exactly' if view['rules']['exact'] else 'first to'} {view['rules']['target']}"

    def task(self, view: View) -> str:
        if view["phase"] == "keep":
            task = "keep"
        elif view["phase"] == "decide":
            task = "roll or bank" if _may_bank(view) else "roll"
        else:
            task = "roll or steal" if _may_steal(view) else "roll"
        return task + " (last turn)" * bool(view["last_turns"])

    def seat_note(self, view: View, seat: int, shots: bool) -> str:
        return counted(view["shots"][seat], "shot") if shots else ""

    def facts(self, view: View, names: Sequence[str]) -> list[Fact]:
        if view["to_move"] is None or view["phase"] == "start":
            offer = view["offer"] if view["to_move"] is not None else None
            if not offer:
                return []
            return [("Offer", f"{offer['points']} with {dice_in_words(offer['dice'], offer['chicken'])}")]
        turn = ("Turn", counted(view["turn_points"], "point") + (" (stolen turn)" if view["stolen"] else ""))
        if view["phase"] == "decide":
            return [turn, ("In hand", dice_in_words(view["dice_left"], view["chicken_left"]))]
        chicken = {"up": ["C"], "blank": ["-"], "aside": []}[view["chicken"]]
        return [turn, ("Throw", " ".join(f"[{face}]" for face in [*view["throw"], *chicken]))]

    def shapes(self, view: View, names: Sequence[str], shots: bool, whole: Area) -> list[Shape]:
        felt = Area(PANEL_WIDTH, 0, whole.width - PANEL_WIDTH, whole.height)
        shapes = list(frame(view, names, shots, whole, lambda *seat: _progress(view, shots, *seat)))
        shapes.append(headline(view, names, felt, felt.width - 56))
        shapes += _throw(view, names, Area(felt.left + 24, 68, felt.width - 48, 276))
        below = Area(felt.left + 24, 360, felt.width - 48, 192)
        shapes += _ending(view, names, below) if view["to_move"] is None else _turn(view, below)
        return shapes


def _may_steal(view: View) -> bool:
    return bool(view["offer"] and view["scores"][view["to_move"]] >= view["rules"]["opening"])


def _may_bank(view: View) -> bool:
    """Rulings 7 and 13."""
    rules, score, turn = view["rules"], view["scores"][view["to_move"]], view["turn_points"]
    lands_on_target = rules["exact"] and score + turn == rules["target"]
    return bool(max(score, turn) >= rules["opening"] and (turn >= rules.get("least_bank", 0) or lands_on_target))


def _progress(view: View, shots: bool, seat: int, area: Area) -> Iterator[Shape]:
    """The way to the target: what is banked, then what this turn would add."""
    bar = Area(area.left, area.top + 4, area.width - 64 * shots, 6)
    yield bar.filled(PANEL, 3)
    score = view["scores"][seat]
    for points, colour in ((score + view["turn_points"] * (seat == view["to_move"]), GOLD), (score, "#58b88a")):
        if points:
            yield bar._replace(width=max(6, bar.width * min(1, points / view["rules"]["target"]))).filled(colour, 3)
    if shots:
        yield Label(area.at(area.width, 11), counted(view["shots"][seat], "shot"), 12, FADED, "end")


def die(centre: complex, size: float, face: str, tilt: float = 0, faded: bool = False) -> Iterator[Shape]:
    """`face` is 1 to 6, the chicken die's C or -, or ? for a die not yet thrown."""
    body = Box(centre, size, size, 0.17 * size, _YOLK if face in "C-" else IVORY, turn(tilt))
    shapes: list[Shape] = [body._replace(centre=centre + 0.06j * size, colour=blend(body.colour, INK, 0.3)), body]
    if face == "C":
        shapes += hen(centre, 0.82 * size)
    elif face == _UNTHROWN:
        shapes.append(Label(centre + 0.21j * size, face, 0.58 * size, blend(IVORY, INK, 0.35), "middle", True))
    elif face.isdigit():
        radius, colour = (0.13, RED) if face == "1" else (0.09, INK)
        places = pip_places(int(face))
        shapes += [Disc(centre + body.heading * 0.25 * size * place, radius * size, colour) for place in places]
    yield body._replace(centre=centre + size * (0.03 + 0.11j), colour=SHADOW)
    for shape in shapes:
        yield shape._replace(colour=blend(shape.colour, FELT, 0.5)) if faded else shape


def _since_the_throw(view: View) -> list[View]:
    """The latest throw's event, and those after it."""
    throws = [place for place, event in enumerate(view["history"]) if "throw" in event]
    return view["history"][throws[-1] :] if throws else []


def _throw(view: View, names: Sequence[str], tray: Area) -> Iterator[Shape]:
    yield tray.filled(DEEP_FELT, 18)
    latest = _since_the_throw(view)
    if not latest:
        fresh = [*"123456"[: view["rules"]["dice"]], *"C" * (view["rules"]["chicken_faces"] > 0)]
        for face, centre in zip(fresh, _row(tray.centre, len(fresh), 84), strict=True):
            yield from die(centre, 68, face, faded=True)
        yield Label(tray.at(tray.width / 2, tray.height - 26), "No throw yet", 17, PALE, "middle")
        return
    faces = [*map(str, view["throw"]), *_CHICKEN_FACES[view["chicken"]]]
    kept = [face for event in latest if event["event"] == "keep" for face in event["move"].split()[1:]]
    is_bust, is_settled = any(event["event"] == "bust" for event in latest), len(latest) > 1
    pitch = min(108, (tray.width - 24) / len(faces))
    for place, (face, centre) in enumerate(zip(faces, _row(tray.centre - 14j, len(faces), pitch), strict=True)):
        size, scatter = 0.76 * pitch, (latest[0]["number"] * 7 + place * 5) % 11 - 5
        if face in kept and not is_bust:
            kept.remove(face)
            yield grown(Box(centre + 0.03j * size, size, 1.06 * size, 0.17 * size, GOLD), 6, GOLD)
            yield from list(die(centre, size, face))[1:]
        else:
            yield from die(centre + 5j * (scatter * 3 % 7 - 3), size, face, 2.6 * scatter, is_settled)
    deeds = [event["text"] for event in latest[is_settled:] if event["event"] != "shot"]
    caption = shortened(f"{names[latest[0]['seat']]} {', '.join(deeds)}", 17, tray.width - 24)
    yield Label(tray.at(tray.width / 2, tray.height - 26), caption, 17, "#ff9d8a" if is_bust else PALE, "middle")


def _row(centre: complex, count: int, pitch: float) -> list[complex]:
    return [centre + pitch * (place - (count - 1) / 2) for place in range(count)]


def _gains(view: View, is_offered: bool) -> list[View]:
    """The events that made up this turn's points, or those of the offer."""
    turns: list[list[View]] = [[], []]
    for event in view["history"]:
        if event["event"] in ("bank", "bust"):
            turns.append([])
        elif event["event"] in ("steal", "keep", "bonus") and event["points"]:
            turns[-1].append(event)
    return turns[-2 if is_offered else -1]


def _ending(view: View, names: Sequence[str], card: Area) -> Iterator[Shape]:
    yield card.filled(DEEP_FELT, 14)
    if not view["winners"]:
        yield Label(card.centre + 8j, "The game ran out of turns", 24, PALE, "middle")
        return
    seat = view["winners"][0]
    margin = view["scores"][seat] - sorted(view["scores"])[-2]
    yield Disc(card.at(112, 96), 68, _YOLK)
    yield from hen(card.at(112, 96), 104)
    yield Label(card.at(212, 92), shortened(names[seat], 40, card.width - 236), 40, GOLD, bold=True)
    how = f"{margin} ahead" if margin else "reached first"
    yield Label(card.at(212, 128), f"wins with {view['scores'][seat]}, {how}", 20, IVORY)


def _turn(view: View, area: Area) -> Iterator[Shape]:
    is_offered = _may_steal(view)
    half = (area.width - 16) / 2
    points, hand = Area(area.left, area.top, half, 96), Area(area.left + half + 16, area.top, half, 96)
    kept = Area(area.left, area.top + 108, area.width, area.height - 108)
    titles = ("ON OFFER", "TO THROW AFTER A STEAL") if is_offered else ("THIS TURN", "IN HAND")
    for card, title in zip((points, hand, kept), (*titles, "SET ASIDE"), strict=True):
        yield card.filled(DEEP_FELT, 14)
        yield Label(card.at(18, 24), title, 12, PALE)
    amount = view["offer"]["points"] if is_offered else view["turn_points"]
    yield Label(points.at(18, 74), str(amount), 44, GOLD if amount else PALE, bold=True)
    if view["scores"][view["to_move"]] < view["rules"]["opening"]:
        yield Label(points.at(half - 18, 74), f"{view['rules']['opening']} to open", 15, PALE, "end")
    is_fresh = view["phase"] == "start" and not is_offered
    dice = view["rules"]["dice"] if is_fresh else view["dice_left"]
    has_chicken = view["rules"]["chicken_faces"] > 0 if is_fresh else view["chicken_left"]
    for place, face in enumerate(_UNTHROWN * dice + "C" * has_chicken):
        yield from die(hand.at(36 + 44 * place, 58), 35, face)
    yield from _set_aside(_gains(view, is_offered), kept)


def _set_aside(keeps: Iterable[View], card: Area) -> Iterator[Shape]:
    """The turn's keeps with their points: the latest, as many as fit."""
    groups: list[tuple[list[str], str]] = []
    for event in keeps:
        faces = event["move"].split()[1:] if event["event"] == "keep" else []
        groups.append(
            (faces, {"keep": "", "steal": "stolen ", "bonus": "bonus "}[event["event"]] + str(event["points"]))
        )
    widths = [31 * len(faces) + 8.2 * len(note) + 26 for faces, note in groups]
    while sum(widths) > card.width - 20:
        del groups[0], widths[0]
    left = 18.0
    for (faces, note), width in zip(groups, widths, strict=True):
        if left > 18:
            yield line(card.at(left - 11, 40), card.at(left - 11, 66), 1.5, FELT)
        for place, face in enumerate(faces):
            yield from die(card.at(left + 13 + 31 * place, 52), 26, face)
        yield Label(card.at(left + 31 * len(faces) + 2, 58), note, 15, IVORY)
        left += width
