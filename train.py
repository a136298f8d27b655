"""Trains an agent. See `python train.py --help`."""

from chicken_agents.cli.train import main

if __name__ == "__main__":
    raise SystemExit(main())
