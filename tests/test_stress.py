"""The stress benchmark's checks pass on sound games and catch their planted faults. Bounds checks are off here."""

import sys
from pathlib import Path
from random import Random

import pytest

from playing import GAMES

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))

from audit.auditor import Auditor
from audit.common import INVARIANTS
from audit.faults import FAULTS, caught_as
from audit.options import random_options


@pytest.mark.parametrize("game", GAMES)
def test_no_invariant_breaks_under_random_options(game):
    luck, ended = Random(0), 0
    for seed in range(12):
        keywords = {"reward": ("win", "points")[seed % 2], "autoreset": seed % 3 == 0}
        auditor = Auditor(game, 40, seed=seed, **keywords, **random_options(game, luck))
        for _ in range(400):
            auditor.check(auditor.play())
        ended += auditor.ended
    assert ended > 100


@pytest.mark.parametrize("game", GAMES)
def test_each_planted_fault_is_caught_by_its_own_check(game):
    assert [INVARIANTS[caught_as(game, fault)] for fault in FAULTS[game].values()] == [
        INVARIANTS[broken] for broken in FAULTS[game]
    ]


def test_every_invariant_has_a_planted_fault():
    assert set().union(*FAULTS.values()) == set(range(1, len(INVARIANTS)))
