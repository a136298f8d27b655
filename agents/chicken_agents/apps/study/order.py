"""The balanced order in which people meet opponents and take seats."""

from typing import NamedTuple


class Meeting(NamedTuple):
    opponent: int  # a place in the study's list
    seat: int


def williams_rows(count: int) -> list[list[int]]:
    """Orders in which every item comes at every place, and right after every other item, equally often."""
    first = [(step + 1) // 2 if step % 2 else (count - step // 2) % count for step in range(count)]
    rows = [[(item + shift) % count for item in first] for shift in range(count)]
    return rows + [row[::-1] for row in rows] if count % 2 and count > 1 else rows


def meetings(person: int, opponents: int, seats: int, games: int) -> list[Meeting]:
    """The games of the person who joined `person`-th: blocks in which each opponent comes once.

    Each block moves the person one seat on against every opponent. Each time the orders have all been handed out,
    the next people start one seat on, so seat is tied to neither opponent nor place.
    """
    rows = williams_rows(opponents)
    return [
        Meeting(opponent, (block + opponent + person // len(rows)) % seats)
        for block in range(games // opponents)
        for opponent in rows[(person + block) % len(rows)]
    ]


def people_for_balance(opponents: int, seats: int) -> int:
    return len(williams_rows(opponents)) * seats
