"""Trains an agent. See `python train.py --help`."""

from chicken_agents.apps.cli.launch import train

if __name__ == "__main__":
    raise SystemExit(train())
