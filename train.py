"""Trains an agent. See `python train.py --help`."""

from chicken_agents.apps.cli.train import main

if __name__ == "__main__":
    raise SystemExit(main())
