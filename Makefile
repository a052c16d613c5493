PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

NODE_PACKAGES := node_modules/.package-lock.json editors/vscode/node_modules/.package-lock.json

.PHONY: build test check-js bench clean

build: $(VENV)/installed
	$(BIN)/rules build

test: $(VENV)/installed check-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/rules fmt --check
	$(BIN)/rules build --check
	$(BIN)/pytest -n auto -ra

ifeq ($(shell command -v npm),)
check-js:
	@echo "Skipping the checks of JavaScript and TypeScript, which need Node.js and npm."
else
check-js: $(NODE_PACKAGES)
	npm run --silent check
endif

bench: $(VENV)/installed
	$(BIN)/pip install --quiet --editable ".[bench]"
	$(BIN)/python -m benchmarks

clean:
	rm -rf $(VENV) $(dir $(NODE_PACKAGES))

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci
