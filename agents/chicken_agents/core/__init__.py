"""What every game and every tool builds on: agents, judges, networks, statistics, workers and reports."""
