"""A review as one HTML file. The replay is made of links, so it needs no script."""

from chicken_agents.apps.coach import formatting as words
from chicken_agents.apps.coach.review import Review
from chicken_agents.core.reports import page
from chicken_agents.core.reports.console import how_judged, rules_text
from chicken_agents.core.reports.page import Html, escape
from chicken_agents.core.reports.plots import COLOURS
from chicken_envs import Table, drawing

MOST_PICTURES = 400  # a longer game gets pictures of its graded moves, and text for the others
_WIDTH, _HEIGHT, _LEFT, _TOP = 900, 240, 48, 34
_STYLE = Html("""<style>
.step { display: none; min-height: 100vh } .step:target, .steps:not(:has(:target)) .step:first-child { display: block }
.step nav { display: flex; flex-wrap: wrap; gap: .5rem; padding-top: .5rem } .step p { margin: .5rem 0 }
.step nav > * { padding: .4rem .9rem; border: 1px solid #9aa3ab; border-radius: 6px; text-decoration: none }
.step nav span { opacity: .4 } .step svg { max-height: 75vh; width: auto } .graded { color: #b3261e; font-weight: 600 }
.key { margin-right: 1.2rem; white-space: nowrap } td.text:not(:last-child) { white-space: nowrap }
</style>""")


def review_page(review: Review) -> str:
    rows = [
        (Html(f'<a href="#move-{move.number}">{move.number}</a>'), *words.move_row(review, move)[1:])
        for move in words.costliest(review)
    ]
    slips = page.table(words.MOVE_COLUMNS, rows, text=len(words.MOVE_COLUMNS)) if rows else words.no_slips(review)
    return page.page(
        f"{rules_text(review.record.spec)}: {', '.join(words.names_in(review))}",
        _STYLE,
        how_judged(review.exact, review.judge),
        page.section("Chance to win", _graph(review)),
        page.section("Luck and skill", page.table(words.SEAT_COLUMNS, words.seat_rows(review), words.SEAT_NOTE, 2)),
        page.section("Costliest moves", slips),
        page.section("Replay", _steps(review)),
    )


def _graph(review: Review) -> Html:
    count, parts, keys = max(len(review.moves), 1), [], []

    def point(made: int, chance: float) -> tuple[float, float]:
        return round(_LEFT + made / count * _WIDTH, 1), round(_TOP / 2 + (1 - chance) * _HEIGHT, 1)

    for chance in (0, 0.25, 0.5, 0.75, 1):
        x, y = point(0, chance)
        parts.append(f'<path d="M{x} {y}h{_WIDTH}" stroke="#dde1e5"/><text x="{x - 8}" y="{y + 4}">{chance:.0%}</text>')
    for made in sorted({round(count * part / 5) for part in range(1, 6)}):
        parts.append(f'<text x="{point(made, 0)[0]}" y="{_HEIGHT + _TOP + 4}">move {made}</text>')
    for seat, name in enumerate(words.names_in(review)):
        curve, colour = dict(review.curve(seat)), COLOURS[seat]
        line = " ".join("{},{}".format(*point(*known)) for known in curve.items())
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        keys.append(f'<span class="key"><b style="color:{colour}">━</b> {escape(name)}</span>')
        for move in review.moves:
            if move.seat == seat and move.grade:
                x, y = point(move.number - 1, curve.get(move.number - 1, 0.5))
                parts.append(
                    f'<a href="#move-{move.number}"><title>{escape(words.verdict(review, move))}</title>'
                    f'<circle cx="{x}" cy="{y}" r="6" fill="{colour}" stroke="#fff" stroke-width="2"/></a>'
                )
    return Html(
        f'<figure><svg viewBox="0 0 {_LEFT + _WIDTH + 10} {_HEIGHT + _TOP + 10}" aria-label="Chance to win, by move" '
        f'font-size="13" text-anchor="end" fill="#59626b">{"".join(parts)}</svg>'
        f"<figcaption>{''.join(keys)} A dot is a graded move, and opens it in the replay.</figcaption></figure>"
    )


def _link(label: str, number: int | None) -> str:
    return f'<a href="#move-{number}">{label}</a>' if number else f"<span>{label}</span>"


def _steps(review: Review) -> Html:
    """One step for the table before each move, as its mover saw it, and one for the end."""
    names, last, steps = words.names_in(review), len(review.moves), []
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
        steps.append(
            f'<div class="step" id="move-{number}"><nav>{"".join(links)}</nav>'
            f'<p class="{"graded" * (number in graded)}">{escape(told)}</p>{page.note(words.chances_at(review, made))}'
            f"{drawing.svg(view, names) if is_drawn else page.code(drawing.text(view, names))}</div>\n"
        )
    return Html(f'<div class="steps">{"".join(steps)}</div>')
