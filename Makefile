PYTHON ?= python3
BIN := .venv/bin
# On Linux, PyPI's torch is a CUDA build of several GB. This index has the CPU one.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
INSTALL := $(BIN)/python -m pip install --quiet -c constraints.txt
DATA ?= data

.PHONY: demo test lint ship bench

demo: .venv/.app
	$(BIN)/encdec demo $(ARGS)

test: .venv/.dev
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Bundle the finished run in RUN, and remake everything that depends on its weights.
ship: .venv/.bench
	$(BIN)/python -m scripts.ship $(DATA) $(RUN)

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(DATA) $(ARGS)

.venv/.torch: constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(INSTALL) --no-deps --no-index torch 2>/dev/null \
		|| $(INSTALL) --no-deps --retries 1 --timeout 10 --index-url $(TORCH_INDEX) torch \
		|| $(INSTALL) torch
	touch $@

.venv/.app: .venv/.torch pyproject.toml
	$(INSTALL) -e .
	touch $@

.venv/.dev: .venv/.torch pyproject.toml
	$(INSTALL) -e ".[dev]"
	touch $@ .venv/.app

.venv/.bench: .venv/.dev
	$(INSTALL) -e ".[bench,recipe]"
	touch $@
