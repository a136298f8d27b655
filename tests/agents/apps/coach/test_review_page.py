import re

from chicken_agents.apps.coach.page import _curve


def test_no_line_is_drawn_through_moves_without_a_value():
    drawn = _curve({0: 0.5, 1: 0.25, 4: 0.5, 7: 1.0, 8: 0.0}, 8, "red")
    lines = re.search(r' d="M(.*?)"', drawn)[1].split("M")
    assert [re.findall(r"(\d+),", line) for line in lines] == [["0", "1"], ["4"], ["7", "8"]]
