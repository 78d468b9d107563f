# Every target sets up .venv first, so a new machine needs only Python 3.11+, make and g++.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint verify verify-quick

demo: $(VENV)/installed
	$(BIN)/judge submit problems/softmax solutions/softmax/accepted/fused.cu
	@echo
	$(BIN)/judge submit problems/softmax solutions/softmax/wrong_answer/max_starts_at_zero.cu; test $$? = 1

# Hundreds of tests start the judge. Where Python may not write bytecode, each would compile it.
test: $(VENV)/installed
	$(BIN)/python -m compileall -q judge
	$(BIN)/python -m pytest -n auto --maxprocesses 4 -m 'not second_toolkit and not course'

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	find judge -name '*.cpp' -o -name '*.h' | xargs $(BIN)/clang-format --dry-run --Werror

verify: $(VENV)/installed
	$(BIN)/judge verify

# Full size takes too long for every change, so only these and the changed problems get it.
SAMPLE := vector_add reduction prefix_sum matrix_transpose batched_matmul layer_norm attention
CHANGED = $(shell git diff --name-only HEAD~1 -- problems solutions 2>/dev/null | cut -d/ -f2)

verify-quick: $(VENV)/installed
	$(BIN)/judge verify --quick
	$(BIN)/judge verify $(wildcard $(addprefix problems/,$(sort $(SAMPLE) $(CHANGED))))

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
