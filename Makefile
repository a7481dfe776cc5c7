PYTHON ?= python3
CORPUS ?= sample
OPTIONS ?= {}
ONLY ?= *

BIN := .venv/bin
READY := .venv/.ready
LUIGI = $(BIN)/luigi --module tasks $(1) --corpus $(CORPUS) --options '$(OPTIONS)'
BENCHMARKS = set -e; for file in tests/benchmarks/$(1)_$(ONLY).py; do \
	$(BIN)/python -m tests.benchmarks.$$(basename $$file .py); done

.PHONY: setup pipeline stage test check bench accuracy lock

setup: $(READY)

$(READY): pyproject.toml requirements.lock
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable '.[dev]'
	-.ci/spacy-model $(BIN)/python en_core_web_sm
	-$(BIN)/python -m pipeline.compilation
	@touch $@

pipeline: $(READY)
	@$(call LUIGI,Evaluate)

stage: $(READY)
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

# Pins the versions now in .venv. A local suffix such as torch's +cpu would not install elsewhere.
lock:
	{ echo "# Written by \`make lock\`."; $(BIN)/python -m pip list --format freeze --exclude-editable \
		| grep -Ev '^(pip|uv|en.core.web.*)==' | sed 's/+.*//'; } > requirements.lock
