# Installs into .venv at the versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo install test lint

demo: install
	$(BIN)/qfsum run examples/news --out out/news --words 100
	$(BIN)/qfsum summarize --words 40 --query "What damage did the flood do?" examples/flood

install: .venv/installed

test: .venv/installed-test
	$(BIN)/pytest -q -n 3 --dist worksteal

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q -c constraints.txt -e '.[$*]'
	touch $@
