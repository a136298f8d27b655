import math

import numpy as np
import pytest

from chicken_envs import GAMES, BadInput
from chicken_envs.options import Option, parse_options, read_options
from chicken_envs.typed_numbers import read_number, read_whole

THOUSANDS = ["100000", " 100,000 ", "100_000", "1_0_0000", "100 000", "100\u202f000", "100'000", "1,00,000", "+100000"]


@pytest.mark.parametrize("typed", [*THOUSANDS, "1e5", "1E+05", "0.1e6", "100000.0", "0100000", 1e5, np.int32(100_000)])
def test_a_whole_number_is_read_however_it_is_spelt(typed):
    assert read_whole("games", typed) == read_number("games", typed) == 100_000


def test_a_long_seed_keeps_every_digit():
    assert read_whole("seed", str(2**127 + 1)) == 2**127 + 1


@pytest.mark.parametrize(
    ("typed", "number"), [(".5", 0.5), ("5.", 5), ("\u22123e-1", -0.3), ("1,500.25", 1500.25), ("1.000", 1)]
)
def test_a_fraction_is_read(typed, number):
    assert read_number("minutes", typed) == number


@pytest.mark.parametrize("read", [read_whole, read_number])
@pytest.mark.parametrize("typed", ["0,5", "1,5", "0,001", "0,500", "10,00", "1,0000", "1234,567", ",5", "1.000,5"])
def test_a_decimal_comma_is_refused_by_cause(read, typed):
    with pytest.raises(BadInput, match=r"comma only separates thousands.*decimal point"):
        read("minutes", typed)


@pytest.mark.parametrize("read", [read_whole, read_number])
@pytest.mark.parametrize(
    "typed", ["", "ten", "1 5", "10\u00b2", "nan", "inf", "1e9999", "9" * 5000, "11", "-1", True, None, math.nan, [1]]
)
def test_anything_else_is_refused_with_the_bounds(read, typed):
    with pytest.raises(BadInput, match=r"games must be a .*number from 0 to 10, not"):
        read("games", typed, 0, 10)


def test_points_between_thousands_are_not_read_as_a_small_number(tmp_path):
    (tmp_path / "house.toml").write_text("max_turns = 10.000")
    for source in ({"pairs": ["max_turns=10.000"]}, {"path": tmp_path / "house.toml"}):
        with pytest.raises(BadInput, match=r"could be a decimal point.*write 10000"):
            read_options(GAMES["dice"].OPTIONS, **source)


def test_settings_are_checked_as_rule_options_are():
    settings = [Option("test_games", 0, "", 0, 10**6), Option("minutes", None, "", reader=read_number)]
    assert parse_options(settings, {"Test-Games": "2,000", "minutes": "0.5"}) == {"test_games": 2000, "minutes": 0.5}
    assert parse_options(settings, {"minutes": None}) == {}
    with pytest.raises(BadInput, match=r"Unknown setting 'minuts'. Did you mean 'minutes'"):
        parse_options(settings, {"minuts": 1}, "setting")
