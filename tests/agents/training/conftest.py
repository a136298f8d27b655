import pytest

from trained import finish, tiny


@pytest.fixture
def no_curves(monkeypatch):
    """Drawing a curve takes longer than a tiny run does."""
    for module in ("one_seed", "seeds"):
        monkeypatch.setattr(f"chicken_agents.training.{module}.draw_curve", lambda *_: None)


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """The folder of a tiny PPO run at dice. Tests leave it as it is."""
    finish(*tiny(folder := tmp_path_factory.mktemp("finished") / "run", algo="ppo", seed=5))
    return folder
