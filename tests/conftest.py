import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """Keeps solved tables out of the user's own cache."""
    os.environ["CHICKEN_CACHE"] = str(tmp_path_factory.mktemp("cache"))
