"""A review in words, as the terminal and the page both put it."""

from chicken_agents.apps.coach.review import MoveReview, Review
from chicken_agents.apps.terminal.seating import shown_names
from chicken_agents.core.reports.console import cost
from chicken_agents.games import support

SEAT_COLUMNS = ("player", "result", "luck", "without luck", "gave away", "choices", "per choice")
SEAT_NOTE = (
    "Without luck, a result is the chance at the start, less what the player gave away, plus what rivals gave them. "
    "It can pass 0 or 100%, as luck hands back chances that can be given away again. Luck is the rest. "
    "Forced moves cost nothing, and are not counted as choices."
)
MOVE_COLUMNS = ("move", "player", "played", "better", "cost", "position")
_RESULTS: dict[float | None, str] = {None: "no result", 0: "lost", 1: "won"}


def names_in(review: Review) -> list[str]:
    return shown_names(review.players)


def spoken(review: Review, move: str) -> str:
    """A move as a player says it."""
    return support(review.record.spec).presenter().spoken(review.record.spec, move)


def seat_rows(review: Review) -> list[tuple[str, ...]]:
    return [
        (
            name,
            _RESULTS.get(seat.result, "shared win"),
            "" if seat.luck is None else f"{seat.luck:+.1%}",
            f"{seat.adjusted:.1%}",
            cost(seat.loss, seat.error),
            str(seat.unforced),
            f"{seat.loss_per_move:.2%}",
        )
        for name, seat in zip(names_in(review), review.seats, strict=True)
    ]


def costliest(review: Review) -> list[MoveReview]:
    """Seat by seat."""
    return [review.moves[number - 1] for seat in review.seats for number in seat.costliest]


def move_row(review: Review, move: MoveReview) -> tuple[str, ...]:
    price = f"{cost(move.loss, move.error)} {move.grade or ''}".strip()
    played, better = spoken(review, move.move), spoken(review, move.better) if move.better else ""
    return str(move.number), names_in(review)[move.seat], played, better, price, move.position


def no_slips(review: Review) -> str:
    return "No move gave away anything to speak of." if review.exact else "No move's loss stands clear of the noise."


def verdict(review: Review, move: MoveReview) -> str:
    made = f"{names_in(review)[move.seat]}: {spoken(review, move.move)}."
    if move.forced:
        return f"{made} It was forced."
    if not move.better:
        return f"{made} {'No move was better.' if review.exact else 'No move was clearly better.'}"
    grade = {None: "", "inaccuracy": " An inaccuracy."}.get(move.grade, f" A {move.grade}.")
    return f"{made}{grade} Better was {spoken(review, move.better)}, by {cost(move.loss, move.error)}."


def chances_at(review: Review, made: int) -> str:
    """Each seat's chance after `made` moves, where it is known."""
    chances = review.moves[made - 1].chances if made else review.start
    known = [
        f"{name} {chance:.0%}" for name, chance in zip(names_in(review), chances, strict=True) if chance is not None
    ]
    return f"Chance to win{'' if review.exact else ', as each could know it'}: {', '.join(known)}." if known else ""
