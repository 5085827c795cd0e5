PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --no-compile
PARALLEL := -n auto --maxprocesses 4 --dist loadgroup

# Python compiles a module when it is first used. If it may not keep the result, every job pays again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-fast lint setup

run: .venv/installed
	$(BIN)/snakemake --cores 8 --resources gpu=1 all

test: .venv/installed
	$(BIN)/python -m pytest $(PARALLEL)

test-fast: .venv/installed  # needs no workflow run and no download
	$(BIN)/python -m pytest $(PARALLEL) --ignore tests/slow -m "not slow"

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

setup: .venv/installed  # also compiles everything, in case your shell sets PYTHONDONTWRITEBYTECODE
	-$(BIN)/python -m compileall -qq -j0 .venv/lib  # a few files are for newer Pythons

.venv/installed: requirements.lock pyproject.toml workflow/launcher.py
	$(PYTHON) -m venv .venv
	$(INSTALL) --constraint requirements.lock pip  # an old pip takes three times as long to read the index
	$(INSTALL) --requirement requirements.lock
	$(INSTALL) --no-deps --editable .
	cp workflow/launcher.py $(BIN)/launcher.py
	printf '#!/bin/sh\nexec "$$(dirname "$$0")/python" "$$(dirname "$$0")/launcher.py" "$$@"\n' > $(BIN)/snakemake
	touch $@
