PYTHON ?= python3
CORPUS ?= sample
OPTIONS ?= {}
ONLY ?= *

BIN := .venv/bin
READY := .venv/.ready
# The locked numba and ONNX Runtime have no builds for an Intel Mac.
LOCK := $(if $(findstring Darwin x86_64,$(shell uname -sm)),,--constraint requirements.lock)
INSTALL := $(BIN)/python -m pip install --quiet $(LOCK) --editable
LUIGI = $(BIN)/luigi --module tasks $(1) --corpus $(CORPUS) --options '$(OPTIONS)'
BENCHMARKS = set -e; for file in tests/benchmarks/$(1)_$(ONLY).py; do \
	$(BIN)/python -m tests.benchmarks.$$(basename $$file .py); done

# Short of a whole setup, a corpus gets only what its run needs.
TAGGER := $(if $(findstring "tagger",$(OPTIONS)),$(OPTIONS),$(shell grep -s '^tagger' corpora/$(CORPUS)/settings.toml))
NEEDS := $(or $(wildcard $(READY)),.venv/.plain \
	$(if $(findstring "stanza",$(TAGGER)),.venv/.stanza) \
	$(if $(findstring "spacy",$(TAGGER))$(findstring "track",$(OPTIONS)),.venv/.parser))

.PHONY: setup pipeline stage test check bench accuracy tune lock

setup: $(READY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(READY): pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) '.[dev]'
	-.ci/spacy-model $(BIN)/python en_core_web_sm
	-$(BIN)/python -m pipeline.compilation
	@touch $@

.venv/.plain: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) .
	@touch $@

# Where torch cannot be installed, the run falls back to the default tagger.
.venv/.stanza: .venv/.plain
	-$(INSTALL) '.[stanza]' && touch $@

.venv/.parser: .venv/.plain
	.ci/spacy-model $(BIN)/python en_core_web_sm
	@touch $@

pipeline: $(NEEDS)
	@$(call LUIGI,Evaluate)

stage: $(NEEDS)
	$(if $(STAGE),,$(error Name the stage, as in `make stage STAGE=Prune`))
	@$(call LUIGI,$(STAGE)) --rerun

test: $(READY)
	$(BIN)/pytest

check: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)
	@.ci/spacy-model $(BIN)/python en_core_web_lg
	@$(call BENCHMARKS,speed)

accuracy: $(READY)
	@$(call BENCHMARKS,accuracy)

tune: $(READY)
	$(BIN)/python -m pipeline.tune ../shared

# Pins the versions now in .venv. A local suffix such as torch's +cpu would not install elsewhere.
lock:
	{ echo "# Written by \`make lock\`."; $(BIN)/python -m pip list --format freeze --exclude-editable \
		| grep -Ev '^(pip|uv|en.core.web.*)==' | sed 's/+.*//'; } > requirements.lock
