# `make run` and `make serve` need only Python 3.11 or later, and set up .venv themselves.
# `make test` does too, and needs Node.js 20 or later to check the scripts of the page.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Setting up never reads standard input, which belongs to the game.
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-input
COMPILE := $(BIN)/python -m compileall -q dsl games interpreter </dev/null >&2
TYPING := $(addprefix build/typing/ruleboard/,dsl games interpreter)
STATIC := interpreter/web/static
# These scripts carry no types, and are neither linted nor type-checked. Every other one is.
UNTYPED := $(patsubst %,$(STATIC)/%.js,api app board dom editor gallery lemma picker piles play \
	recent record setup stage write)

.PHONY: run serve test lint types scripts unit docs floors format clean

run: $(VENV)/.plain
	@$(BIN)/ruleboard lemma --match $(ARGS)

serve: $(VENV)/.web
	@$(BIN)/ruleboard serve --open $(ARGS)

test: lint types scripts unit docs

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

types: $(VENV)/.dev | $(TYPING)
	$(BIN)/mypy --strict -p ruleboard

# tsc reports on whatever a checked script imports, so its findings in the untyped ones are dropped.
scripts: node_modules/.package-lock.json
	node_modules/.bin/eslint eslint.config.js $(STATIC) --no-error-on-unmatched-pattern \
		$(addprefix --ignore-pattern ,$(UNTYPED))
	node_modules/.bin/tsc --checkJs --pretty false 2>&1 | awk -F '(' -v untyped=' $(UNTYPED) ' \
		'/^[^ ]/ { dropped = index(untyped, " " $$1 " ") } !dropped { print; failed = 1 } END { exit failed }'

unit: $(VENV)/.dev
	$(BIN)/pytest -n auto --maxprocesses 8

docs: $(VENV)/.dev
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict

# The tests again, on the oldest version of each dependency that pyproject.toml allows.
floors: $(VENV)/.dev
	$(PIP) uv
	$(PYTHON) -m venv build/floors
	$(BIN)/uv pip compile --quiet pyproject.toml --extra all --resolution lowest-direct -o build/floors.txt
	build/floors/bin/pip install --quiet --constraint build/floors.txt --editable ".[test]"
	build/floors/bin/pytest -n auto --maxprocesses 8

format: $(VENV)/.dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

clean:
	rm -rf build dist site *.egg-info .mypy_cache .pytest_cache .ruff_cache

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("Ruleboard needs Python 3.11 or later: try make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)' </dev/null
	@echo "Setting up $(VENV)" >&2
	@$(PYTHON) -m venv $(VENV) </dev/null >&2

$(VENV)/.plain: pyproject.toml | $(BIN)/pip
	@echo "Installing Ruleboard" >&2
	@$(PIP) --editable . </dev/null >&2
	@$(COMPILE)
	@touch $@

$(VENV)/.web: pyproject.toml | $(BIN)/pip
	@echo "Installing Ruleboard and its browser table" >&2
	@$(PIP) --editable ".[native,web]" </dev/null >&2
	@$(COMPILE)
	@touch $@ $(VENV)/.plain

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	@echo "Installing Ruleboard, its extras and its checks" >&2
	@$(PIP) --editable ".[dev]" </dev/null >&2
	@$(COMPILE)
	@touch $@ $(VENV)/.plain $(VENV)/.web

node_modules/.package-lock.json: package-lock.json
	npm ci --prefer-offline --ignore-scripts --loglevel error

# mypy cannot follow the mapping from top-level folders to ruleboard.*, so it is given links.
$(TYPING):
	@mkdir -p $(@D)
	@ln -sfn ../../../$(@F) $@
