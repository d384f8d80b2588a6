PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint benchmark install

demo: install
	$(BIN)/reportgen build examples/*/config.yaml

test: install
	$(BIN)/pytest -q -n auto

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: install
	$(BIN)/python -m tests.benchmarks.speed

# An ordinary install compiles the source once; an editable one leaves that to every run that may not write caches.
install: $(READY)
	@$(BIN)/python -m compileall -q reportgen

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
