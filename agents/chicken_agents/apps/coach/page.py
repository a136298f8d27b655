"""A review as one HTML file. The replay is made of links, so it needs no script."""

from itertools import groupby

from markupsafe import Markup

from chicken_agents.apps.coach import formatting as words
from chicken_agents.apps.coach.review import Review
from chicken_agents.core.reports import page
from chicken_agents.core.reports.console import how_sure, rules_text
from chicken_agents.core.reports.plots import COLOURS
from chicken_envs import Table, drawing

MOST_PICTURES = 400  # a longer game gets pictures of its graded moves, and text for the others
_STYLE = Markup("""<style>
.step { display: none; min-height: 100vh } .step:target, .steps:not(:has(:target)) .step:first-child { display: block }
.step nav { display: flex; flex-wrap: wrap; gap: .5rem; padding-top: .5rem } .step p { margin: .5rem 0 }
.step nav > * { padding: .4rem .9rem; border: 1px solid #9aa3ab; border-radius: 6px; text-decoration: none }
.step nav a:not([href]) { color: #6b747d; border-style: dashed }
.step svg { max-height: max(75vh, 36rem); width: auto } .graded { color: #b3261e; font-weight: 600 }
@media (min-width: 64rem) { .step pre:has(+ svg) { display: none } }
@media not (min-width: 64rem) { .step svg text { display: none } }
.key { margin-right: 1.2rem; overflow-wrap: anywhere }
.graph { display: block; width: calc(100% - 4.2rem); height: 15rem; margin: 1rem 1.2rem 2rem 3rem; overflow: visible }
</style>""")
_KEY = Markup('<span class="key"><b style="color:{}" aria-hidden="true">━</b> {}</span>')


def review_page(review: Review) -> str:
    rows = [
        (_link(str(move.number), move.number), *words.move_row(review, move)[1:]) for move in words.costliest(review)
    ]
    slips = page.table(words.MOVE_COLUMNS, rows, text=len(words.MOVE_COLUMNS)) if rows else words.no_slips(review)
    return page.page(
        f"{rules_text(review.record.spec)}: {', '.join(words.names_in(review))}",
        _STYLE,
        how_sure(review.exact),
        page.section("Chance to win", _graph(review)),
        page.section("Luck and skill", page.table(words.SEAT_COLUMNS, words.seat_rows(review), words.SEAT_NOTE, 2)),
        page.section("Costliest moves", slips),
        page.section("Replay", _steps(review)),
    )


def _graph(review: Review) -> Markup:
    """Places are shares of the graph's size, so that its text keeps its own size on a phone."""
    count, parts, keys = max(len(review.moves), 1), [], []
    for chance in (0, 0.25, 0.5, 0.75, 1):
        y = f"{1 - chance:.0%}"
        parts.append(Markup(f'<line x2="100%" y1="{y}" y2="{y}" stroke="#dde1e5"/>'))
        parts.append(Markup(f'<text x="-8" y="{y}" dy="4" text-anchor="end">{chance:.0%}</text>'))
    for made in sorted({round(count * part / 4) for part in range(5)}):
        x = f"{made / count:.2%}"
        parts.append(Markup(f'<line x1="{x}" x2="{x}" y1="100%" y2="103%" stroke="#59626b"/>'))
        parts.append(Markup(f'<text x="{x}" y="100%" dy="22" text-anchor="middle">{made or "move 0"}</text>'))
    for seat, name in enumerate(words.names_in(review)):
        curve, colour = dict(review.curve(seat)), COLOURS[seat]
        parts.append(_curve(curve, count, colour))
        keys.append(_KEY.format(colour, name))
        for move in review.moves:
            if move.seat == seat and move.grade:
                x, y = f"{(move.number - 1) / count:.2%}", f"{1 - curve.get(move.number - 1, 0.5):.2%}"
                dot = Markup(f'<circle cx="{x}" cy="{y}" r="6" fill="{colour}" stroke="#fff" stroke-width="2"/>')
                parts.append(_link(Markup("<title>{}</title>").format(words.verdict(review, move)) + dot, move.number))
    has_gaps = any(None in move.chances for move in review.moves)
    return Markup(
        '<figure><svg class="graph" role="group" aria-label="Chance to win, by move" font-size="13" fill="#59626b">'
        "{}</svg><figcaption>{} A large dot is a graded move, and opens it in the replay.{}</figcaption></figure>"
    ).format(page.joined(parts), page.joined(keys), " A line stops where that chance is not known." * has_gaps)


def _curve(known: dict[int, float], count: int, colour: str) -> Markup:
    """Joins only moves that follow each other. A round cap shows a lone value as a small dot."""
    runs = groupby(enumerate(known), key=lambda pair: pair[1] - pair[0])
    lines = (" ".join(f"{made},{1 - known[made]:.4f}" for _, made in run) for _, run in runs)
    path = "".join(f"M{line}h0" for line in lines)
    return Markup(
        f'<svg viewBox="0 0 {count} 1" preserveAspectRatio="none" overflow="visible">'
        f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="2.5" '
        'stroke-linecap="round" stroke-linejoin="round" vector-effect="non-scaling-stroke"/></svg>'
    )


def _link(label: str, number: int | None) -> Markup:
    return Markup('<a href="#move-{1}">{0}</a>' if number else "<a>{0}</a>").format(label, number)


def _steps(review: Review) -> Markup:
    """One step for the table before each move, as its mover saw it, and one for the end."""
    names, last, steps = words.names_in(review), len(review.moves), []
    names = [name if len(name) <= 20 else f"{name[:9]}…{name[-10:]}" for name in names]
    graded = [move.number for move in review.moves if move.grade]
    for made, table in enumerate(Table.replay(review.record)):
        number, view = made + 1, table.view(table.to_move or 0, reveal=table.over)
        links = (
            _link("Next", number + 1 if made < last else None),
            _link("Back", made),
            _link("Next graded move", next((later for later in graded if later > number), None)),
            _link("Start", 1),
            _link("End", last + 1),
        )
        told = f"Move {number} of {last}, {words.verdict(review, review.moves[made])}" if made < last else "The end."
        is_drawn = last <= MOST_PICTURES or number in graded[:MOST_PICTURES]
        # On a narrow screen the picture's words would be too small, so the text stands in for them.
        picture = Markup(drawing.svg(view, names)) if is_drawn else ""
        steps.append(
            Markup('<div class="step" id="move-{}"><nav>{}</nav><p class="{}">{}</p>{}{}</div>\n').format(
                number,
                page.joined(links),
                "graded" * (number in graded),
                told,
                page.note(words.chances_at(review, made)),
                page.code(drawing.text(view, names)) + picture,
            )
        )
    return Markup('<div class="steps">{}</div>').format(page.joined(steps))
