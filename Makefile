PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
TORCH_CPU_INDEX ?= https://download.pytorch.org/whl/cpu

.PHONY: run test lint bench

run: $(VENV)/.run
	$(BIN)/python -m harness run-all $(ARGS)

test: $(VENV)/.dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check harness tests benchmarks
	$(BIN)/ruff format --check harness tests benchmarks
	$(BIN)/mypy --strict harness
	$(BIN)/lint-imports
	$(BIN)/shellcheck scripts/*.sh harness/svmlight/*.sh .ci/run

bench: $(VENV)/.dev
	$(BIN)/python -m pip install --quiet --editable '.[bench]'
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# On Linux, plain `torch` is a GPU build of several gigabytes, so a CPU build goes in first:
# from pip's own sources, else from PyTorch's. Where there is none, the last step takes the usual.
$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -c 'import torch' 2>/dev/null \
		|| $(BIN)/python -m pip install --quiet 'torch==2.13.0+cpu' 2>/dev/null \
		|| $(BIN)/python -m pip install --quiet --no-deps --index-url $(TORCH_CPU_INDEX) torch \
		|| echo 'There is no separate CPU build of PyTorch for this machine.'
	$(BIN)/python -m pip install --quiet --editable '.[dev,neural,encoder,cluster]'
	touch $@ $(VENV)/.run
