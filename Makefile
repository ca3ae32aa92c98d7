PYTHON ?= python3
BIN := .venv/bin
# One more than the cores, since browser tests often wait.
WORKERS ?= $(shell $(PYTHON) -c "import os; print(min(os.cpu_count() + 1, 4))")
# Workers keep to one thread each, share compiled modules, and reuse the memory that they free.
QUICK := OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= MALLOC_MMAP_THRESHOLD_=268435456 MALLOC_TOP_PAD_=67108864

.PHONY: run test lint

run: .venv/installed
	$(BIN)/pucore $(ARGS)

test: .venv/installed-dev
	$(QUICK) $(BIN)/pytest --numprocesses $(WORKERS) --dist loadgroup --no-loadscope-reorder $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c "import sys; sys.version_info < (3, 11) and sys.exit('pucore needs Python 3.11 or newer. Name one with: make PYTHON=python3.12')"
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable ".[dev]"
	touch $@ .venv/installed
