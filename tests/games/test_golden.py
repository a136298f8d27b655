import pytest

from transcripts import FOLDER, GOLDEN


@pytest.mark.parametrize("name", GOLDEN)
def test_version_0_plays_as_it_always_has(name):
    assert "\n".join(GOLDEN[name]()).splitlines() == (FOLDER / name).read_text(encoding="utf-8").splitlines()
