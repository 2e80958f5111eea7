PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test test-oldest lint bench breadth data

run: $(VENV)/.has-run
	$(BIN)/eigenfaces evaluate --dims 10..100

# Each worker has a core to itself, so more threads would only fight for it.
test: $(VENV)/.has-test
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --dist worksteal

# The oldest Python and dependencies that pyproject.toml admits.
test-oldest: | $(BIN)/pip
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --allow-existing --python 3.10 $(VENV)/oldest
	$(BIN)/uv pip install --quiet --python $(VENV)/oldest --resolution lowest-direct --editable ".[test]"
	$(VENV)/oldest/bin/python -m pytest

lint: $(VENV)/.has-test $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/.has-bench
	$(BIN)/python scripts/bench.py

breadth: $(VENV)/.has-bench
	$(BIN)/python scripts/breadth.py

data: data/orl

data/orl: | $(VENV)/.has-run
	$(BIN)/eigenfaces inspect --export $@

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-run: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

# One stamp for each extra in pyproject.toml, so that `make run` never installs the peers.
$(VENV)/.has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	@touch $@
