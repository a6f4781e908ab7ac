PYTHON ?= python3
BIN := .venv/bin
# On Linux, PyPI's torch is a CUDA build of several GB. This index has the CPU one.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
INSTALL := $(BIN)/python -m pip install --quiet -c constraints.txt
DATA ?= data

.PHONY: demo test test-quick test-lowest lint model trio gpu teach ship bench

demo: .venv/.app
	$(BIN)/encdec demo $(ARGS)

# One process for each core, up to four, since each can take 2 GB. ARGS="-n 0" runs them in one.
PYTEST = $(BIN)/python -m pytest -n auto --maxprocesses 4

test: .venv/.dev .venv/.site
	$(PYTEST) $(ARGS)

# It lists its slowest tests, in case one of them should have a mark.
test-quick: .venv/.dev
	$(PYTEST) -m "not (browser or install or training)" --durations 5 $(ARGS)

# The tests again, with every dependency at its lower bound in pyproject.toml.
LOWEST ?= .venv/lowest
INSTALL_LOWEST = $(LOWEST)/bin/python -m pip install --quiet -c $(LOWEST)/pins.txt

test-lowest:
	test -x $(LOWEST)/bin/python || $(PYTHON) -m venv $(LOWEST)
	sed -nE '/^dependencies/,/^]/s/.*"([a-z-]+)>=([0-9.]+).*/\1==\2/p' pyproject.toml > $(LOWEST)/pins.txt
	$(INSTALL_LOWEST) --no-deps --no-index torch 2>/dev/null \
		|| $(INSTALL_LOWEST) --no-deps --index-url $(TORCH_INDEX) torch
	$(INSTALL_LOWEST) -e ".[dev]"
	$(LOWEST)/bin/python -m pytest $(ARGS)

lint: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	npm run --silent lint
	npm test --silent

DISTIL = $(BIN)/python -m scripts.distil $(DATA) $(ARGS)

# Train the bundled model from scratch into runs/en-fr, on a GPU. Run it again to resume.
model trio: TORCH_INDEX := $(if $(shell command -v nvidia-smi),https://pypi.org/simple,$(TORCH_INDEX))
model: gpu .venv/.teacher
	$(DISTIL)

# The three comparison models, likewise.
trio: gpu .venv/.teacher
	for name in ungated small attention; do $(DISTIL) --recipe recipes/en-fr-$$name.toml || exit; done

gpu: .venv/.app
	@$(BIN)/python -m scripts.distil.gpu

# Teach a trained model what visitors type, into runs/teach. Two cores are enough. Run it again to resume.
teach: .venv/.app
	$(BIN)/python -m scripts.teach $(DATA) $(ARGS)

# Bundle the finished run in RUN, and remake everything that depends on its weights.
ship: .venv/.bench
	$(BIN)/python -m scripts.ship $(DATA) "$(RUN)" $(ARGS)

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(DATA) $(ARGS)

.venv/.torch: constraints.txt
	@$(PYTHON) scripts/supported.py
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

# What a site runs on, so that the tests need no network.
.venv/.site: .venv/.dev demo/site/runtime.toml
	$(BIN)/python -m demo.site.runtime
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --silent

.venv/.teacher: .venv/.torch pyproject.toml
	$(INSTALL) -e ".[teacher]"
	touch $@

.venv/.bench: .venv/.dev
	$(INSTALL) -e ".[bench]"
	touch $@
