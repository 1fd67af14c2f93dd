PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench

demo: .venv/installed
	$(BIN)/houfeng demo

test: .venv/installed-dev
	$(BIN)/pytest -q -n 4

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs nginx. The baseline has an environment of its own, so that neither crawler imports the other's packages.
# pip has compiled its modules, and an editable install's are compiled here.
bench: .venv/installed-dev .venv/peer/installed
	$(BIN)/python -m compileall -q houfeng
	$(BIN)/python benchmarks/speed.py --peer-python .venv/peer/bin/python $(BENCH)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: setup.cfg | $(BIN)/python
	$(BIN)/pip install -q --disable-pip-version-check -e .
	touch $@

.venv/installed-dev: setup.cfg | $(BIN)/python
	$(BIN)/pip install -q --disable-pip-version-check -e '.[dev]'
	touch $@ .venv/installed

.venv/peer/installed: | $(BIN)/python
	$(PYTHON) -m venv .venv/peer
	.venv/peer/bin/pip install -q --disable-pip-version-check scrapy
	touch $@
