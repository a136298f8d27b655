"""Self-play PPO. Read `learner.py` first: it is the whole algorithm, over the kernels in the other files."""
