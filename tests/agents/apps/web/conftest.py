import random

import pytest

from browsing import browser, playwright, visit  # noqa: F401
from chicken_agents.apps.web import game_manager
from serving import serving


@pytest.fixture(autouse=True)
def seeded_games(monkeypatch):
    generator = random.Random(0)
    monkeypatch.setattr(game_manager, "new_seed", lambda: generator.getrandbits(128))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data")) as client:
        yield client
