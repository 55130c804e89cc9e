PYTHON ?= python$(shell cat .python-version)
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

.PHONY: demo test lint install

demo: $(INSTALLED)
	@echo "Bios for the fictional beekeeper of examples/posts.csv:"
	@$(BIN)/byline bio examples/posts.csv --platform x
	@echo
	@echo "Headlines for examples/draft.md, in the style of examples/blog.jsonl:"
	@$(BIN)/byline headline examples/draft.md --history examples/blog.jsonl --trends examples/trends.csv

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	@echo "Installing Byline into $(VENV). This takes a few minutes, once."
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@
