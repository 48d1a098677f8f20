PYTHON ?= python3
DATA ?= ../shared/data
BIN := .venv/bin
ALL := .venv-all/bin

.PHONY: demo test test-all lint models quality reproduce bench

$(BIN)/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

# Torch comes first and pinned, so that the other packages do not pull in a build of their own choice.
$(ALL)/.installed: pyproject.toml
	$(PYTHON) -m venv .venv-all
	$(ALL)/python -m pip install --quiet "torch==2.13.0"
	$(ALL)/python -m pip install --quiet --editable ".[dev,test-all,stanza,multilingual]"
	touch $@

demo: $(BIN)/.installed
	for lang in tr en; do \
	  $(BIN)/lexibuild build corpora/$$lang-sample.tsv --lang $$lang -o out/$$lang && \
	  $(BIN)/lexibuild evaluate out/$$lang/lexicon.tsv --lang $$lang --data corpora/$$lang-sample-test.tsv || exit 1; \
	done

test: $(BIN)/.installed
	$(BIN)/pytest -q

test-all: $(ALL)/.installed
	$(ALL)/pytest -q -rs

lint: $(BIN)/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# In this order: each step keys or tags text with what the steps before it made.
models: $(ALL)/.installed
	for recipe in stems taggers models generic; do $(ALL)/python -m recipes.$$recipe $(DATA) || exit 1; done

quality: $(BIN)/.installed
	$(BIN)/python -m benchmarks.quality $(DATA)

reproduce: $(BIN)/.installed
	$(BIN)/python -m benchmarks.reproduce_phrases $(DATA)
	if [ -d $(DATA)/folds ]; then $(BIN)/python -m benchmarks.reproduce_reviews $(DATA); fi

bench: $(BIN)/.installed
	$(BIN)/python -m pip install --quiet --editable ".[bench]"
	$(BIN)/python -m benchmarks.speed $(DATA)
