"""The commands of evaluate.py. Each module has `add_arguments(parser)` and `run(arguments)`."""
