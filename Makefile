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

# The whole catalogue takes too long for every change. So the commit's hash picks a third of it,
# and only a sample and the changed problems run at full size.
TURN ?= $(shell echo $$(( 0x0$$(git rev-parse --short=6 HEAD 2>/dev/null) % 3 )))
THIRD = $(shell ls -d problems/* | awk 'NR % 3 == $(TURN)')
SAMPLE := vector_add reduction prefix_sum matrix_transpose batched_matmul layer_norm attention
CHANGED = $(shell git diff --name-only HEAD~1 -- problems solutions ':!*.md' ':!*.po' ':!*/calibration.yaml' 2>/dev/null | cut -d/ -f2)
WHOLE = $(wildcard $(addprefix problems/,$(sort $(SAMPLE) $(CHANGED))))

verify-quick: $(VENV)/installed
	$(BIN)/judge verify --quick $(filter-out $(WHOLE),$(THIRD))
	$(BIN)/judge verify $(WHOLE)

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
