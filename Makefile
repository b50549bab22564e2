PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PROFILE ?= release
PLATFORM ?= windows

.PHONY: demo test lint wheel artifacts skill paper bench bundle chap-check hub-check

$(VENV)/.runtime: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet -e .
	touch $@

$(VENV)/.dev: $(VENV)/.runtime constraints.txt
	$(BIN)/pip install --quiet -r constraints.txt -e ".[dev]"
	touch $@

demo: $(VENV)/.runtime
	rm -rf demo && mkdir demo
	$(BIN)/trea-edge example --out demo/simulated-example.csv
	$(BIN)/trea-edge backtest demo/simulated-example.csv --state demo/trea-edge.json
	$(BIN)/trea-edge forecast demo/simulated-example.csv --state demo/trea-edge.json --out demo/forecasts.csv
	$(BIN)/trea-edge bulletin --state demo/trea-edge.json --disease "Simulated dengue" --out demo/bulletin.html
	@head -n 9 demo/forecasts.csv

test: $(VENV)/.dev
	$(BIN)/pytest

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

wheel: $(VENV)/.runtime
	rm -rf build/lib
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir dist .

# PANELS is a folder of tidy panels to train on.
artifacts: $(VENV)/.dev
	$(BIN)/python -m export.artifacts --panels "$(PANELS)" --profile $(PROFILE)

# For the next three, PANELS is a folder that holds source/ and target/.
skill: $(VENV)/.dev
	$(BIN)/python -m export.skill --panels "$(PANELS)"

paper: $(VENV)/.dev
	$(BIN)/pip install --quiet -r constraints.txt -e ".[paper]"
	$(BIN)/python -m export.paper --panels "$(PANELS)" --profile $(PROFILE)

bench: $(VENV)/.dev
	$(BIN)/python -m benchmarks.speed --panels "$(PANELS)"

bundle: wheel
	$(BIN)/python -m bundle --platform $(PLATFORM)

chap-check: $(VENV)/.runtime
	$(BIN)/python -m integrations.chap_check

hub-check: $(VENV)/.runtime
	$(BIN)/python -m integrations.hub_check
