PYTHON ?= python3
MINUTES ?= 3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lint docs install browser trainers

demo: install
	$(BIN)/python train.py dice --minutes $(MINUTES)

test:
	$(MAKE) --jobs=2 --no-print-directory lint docs browser
	$(BIN)/python -m pytest --quiet --numprocesses=auto --maxprocesses=4 --dist=loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

docs: install
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable ".[dev]"
	touch $@

browser:
	sh tests/install-browser.sh

# RLlib pins its own Gymnasium, so the other trainers get an environment of their own.
trainers: .venv-trainers/installed
	.venv-trainers/bin/python examples/check.py

.venv-trainers/installed: pyproject.toml examples/requirements.txt
	$(PYTHON) -m venv .venv-trainers
	.venv-trainers/bin/python -m pip install --quiet --requirement examples/requirements.txt --editable .
	touch $@
