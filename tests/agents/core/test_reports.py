import csv

import pytest

from chicken_agents.core.reports import page, text
from chicken_agents.core.reports.sheets import to_csv


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\uff1d1"])
def test_text_never_starts_a_formula(cell):
    assert list(csv.reader(to_csv(["a", "b"], [[cell, -1.5]]).splitlines()))[1] == [f"'{cell}", "-1.5"]


def test_every_part_of_a_page_escapes_text():
    bad = '"><i>'
    parts = page.table([bad], [[bad]], bad), page.note(bad), page.code(bad), page.bullets([bad]), page.plot(b"", bad)
    document = page.page(bad, bad, page.section(bad, bad, *parts))
    assert "<i>" not in document and document.count("&#34;&gt;&lt;i&gt;") == 15


def test_a_terminal_table_lines_up_and_shows_escapes():
    assert text.table(["", "n"], [["鶏", 1], ["\x1b[2J", 20]]).splitlines() == [
        "          n",
        "鶏        1",
        "\\x1b[2J  20",
    ]
