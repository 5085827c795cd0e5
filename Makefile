PYTHON ?= python3
BIN := .venv/bin
PARALLEL := -n auto --maxprocesses 4 --dist loadgroup

.PHONY: run test test-fast lint setup

run: setup
	$(BIN)/snakemake --cores 8 --resources gpu=1 all

test: setup
	$(BIN)/python -m pytest $(PARALLEL)

test-fast: setup  # needs no workflow run and no download
	$(BIN)/python -m pytest $(PARALLEL) --ignore tests/slow -m "not slow"

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

setup: .venv/installed

.venv/installed: requirements.lock pyproject.toml workflow/launcher.py
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-compile -r requirements.lock
	-$(BIN)/python -m compileall -qq -j0 .venv/lib  # on all cores; a few files are for newer Pythons
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	cp workflow/launcher.py $(BIN)/launcher.py
	printf '#!/bin/sh\nexec "$$(dirname "$$0")/python" "$$(dirname "$$0")/launcher.py" "$$@"\n' > $(BIN)/snakemake
	touch $@
