"""Chickenfoot's tasks in the benchmark. `benchmarks/anchors.py` measures the wins of `random`."""

from chicken_agents.core.task import Task

_ONE_ROUND = {"opening_arms": 2, "rounds": 1}

TASKS = (
    Task(
        name="chickenfoot-tiny",
        version=1,
        game="chickenfoot",
        options={"max_pip": 3, "hand_size": 3, **_ONE_ROUND},
        rival=None,
        random_wins=1 - 0.637573289,
        games=0,
        checkpoint_size=120,
        hides="which 3 of the 7 unseen tiles the rival holds, and the order of the other 4",
    ),
    Task(
        name="chickenfoot-small",
        version=1,
        game="chickenfoot",
        options={"max_pip": 4, "hand_size": 7, **_ONE_ROUND},
        rival=None,
        random_wins=1 - 0.907680884,
        games=0,
        checkpoint_size=200,
        hides="which one of the 8 unseen tiles is in the boneyard, and nothing once that is drawn",
    ),
    Task(
        name="chickenfoot",
        version=1,
        game="chickenfoot",
        options={},
        rival="rollouts",
        random_wins=0.0059,
        games=2000,
        checkpoint_size=200,
        hides="which 7 of the 21 unseen tiles the rival holds, and the order of the other 14, in each of 7 rounds",
    ),
)
