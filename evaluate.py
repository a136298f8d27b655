"""Measures agents against each other and against people. See `python evaluate.py --help`."""

from chicken_agents.apps.cli.launch import evaluate

if __name__ == "__main__":
    raise SystemExit(evaluate())
