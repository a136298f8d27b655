"""Both games for OpenSpiel. Importing this module registers `chicken_dice` and `chickenfoot` with `pyspiel`.

It needs the extra `openspiel`.
"""

from chicken_envs.errors import require

require("openspiel", "pyspiel")

from chicken_envs.openspiel.game import load_game  # noqa: E402
from chicken_envs.openspiel.policies import AgentPolicy, BotAgent, PolicyAgent  # noqa: E402

__all__ = ["AgentPolicy", "BotAgent", "PolicyAgent", "load_game"]
