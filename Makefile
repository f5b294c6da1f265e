# Needs only Python 3.11+ and make. Each target sets up .venv from the locked requirements.
PYTHON ?= python3
BIN := .venv/bin
LOCK := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--custom-compile-command "make lock"

.PHONY: demo test test-scale lint bench chaos lock

demo: .venv/product-installed
	@$(BIN)/feedsite demo $(ARGS)

test: .venv/dev-installed .venv/browser-sought
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile $(ARGS)

# On Redis Cluster, RabbitMQ, PgBouncer and a replica: the tests that they bear on, then each fault.
test-scale: .venv/dev-installed
	$(BIN)/pytest --scale tests/scale tests/feed tests/outbox/test_cache.py tests/ranking/test_snapshots.py \
		tests/operating/test_inspecting.py tests/importing/test_round_trip.py
	$(BIN)/python -m chaos --scale --faults 18 $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	data=$$(mktemp -d) && trap 'rm -rf "$$data"' EXIT && \
		FEED_DATA_DIR="$$data" $(BIN)/feedsite makemigrations --check --dry-run

bench: .venv/dev-installed
	$(BIN)/python -m bench $(ARGS)

chaos: .venv/dev-installed
	$(BIN)/python -m chaos $(ARGS)

# Keeps the locked versions where it can; ARGS=--upgrade moves them.
lock: | $(BIN)/pip
	$(BIN)/python -m pip install --quiet uv
	$(LOCK) $(ARGS) --output-file requirements.txt
	$(LOCK) $(ARGS) --extra dev --constraints requirements.txt --output-file requirements-dev.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "Feedsite needs Python 3.11 or later, and $(PYTHON) is: $$($(PYTHON) --version 2>&1)"; \
		echo "Name a newer one, as in: make $(MAKECMDGOALS) PYTHON=python3.12"; exit 1; } >&2
	$(PYTHON) -m venv .venv

.venv/product-installed: requirements.txt
.venv/dev-installed: requirements-dev.txt
.venv/product-installed .venv/dev-installed: pyproject.toml | $(BIN)/pip
	@echo "Installing $(filter %.txt,$^) into .venv"
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check \
		--requirement $(filter %.txt,$^) --editable .
	@touch $@

# The browser tests use the machine's Chromium, or else Playwright's. With neither they are skipped.
.venv/browser-sought: | .venv/dev-installed
	@{ command -v chromium || command -v chromium-browser || command -v google-chrome; } >/dev/null || \
		$(BIN)/playwright install --no-shell chromium || true
	@touch $@
