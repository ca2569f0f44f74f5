PYTHON ?= python3
VENV ?= .venv
ENCODER ?= intfloat/e5-small-v2
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
# `run` and `desk` need only the plain package, but keep a whole installation up to date.
PLAIN := $(or $(wildcard $(INSTALLED)),$(VENV)/.installed-plain)
TORCH := torch==2.13.0
PACKAGES := --editable '.[dev]'
WORKERS ?= 2
CPU_BUILDS := https://download.pytorch.org/whl/cpu

.PHONY: install run desk demo test test-builtin test-gpu test-lowest test-lowest-model lint format benchmark

install: $(INSTALLED)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "fac-bert needs Python 3.11 or later: run make with PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed-plain: setup.cfg | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

# On Linux the usual PyTorch brings several GB of CUDA libraries. Without an NVIDIA GPU, take the
# CPU build instead: from pip's own sources if they have it, else from PyTorch's.
$(INSTALLED): setup.cfg | $(BIN)/pip
	if [ "$$(uname)" = Linux ] && ! nvidia-smi -L >/dev/null 2>&1; then \
		$(BIN)/pip install --quiet --no-deps '$(TORCH)+cpu' 2>/dev/null || \
		$(BIN)/pip install --quiet --no-deps '$(TORCH)+cpu' --index-url $(CPU_BUILDS) || \
		echo "No CPU build of PyTorch was found, so the usual one is installed."; \
	fi
	$(BIN)/pip install --quiet '$(TORCH)' $(PACKAGES)
	touch $@

# An event gets only the posts that were named, and never the tutorial's.
run: $(PLAIN)
ifeq ($(EVENT),)
	@$(BIN)/fac-bert report '$(or $(POSTS),docs/tutorial/export.csv)' --out runs/report.html
else
	@$(if $(POSTS),$(BIN)/fac-bert classify '$(POSTS)' --out '$(EVENT)')
	@$(BIN)/fac-bert report '$(EVENT)' --out runs/report.html
endif

desk: $(PLAIN)
	@$(BIN)/fac-bert app $(if $(EVENT),'$(EVENT)')

demo: $(INSTALLED)
	@$(BIN)/fac-bert demo --out runs/demo

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses $(WORKERS) --dist loadfile --no-loadscope-reorder

# The weights that ship. Without tests/conftest.py, which forbids their encoder's download.
test-builtin: $(INSTALLED)
	$(BIN)/python -m pytest --confcutdir tests/shipped tests/shipped

# Without tests/conftest.py, which hides the GPU.
test-gpu: $(INSTALLED)
	$(BIN)/python -m pytest --confcutdir tests/gpu tests/gpu
	$(BIN)/python -m benchmarks.speed.gpu --encoder '$(ENCODER)'

# In an environment of its own, with each dependency at its lower bound.
test-lowest:
	mkdir -p runs
	sed -nE 's/^    ([a-z0-9_-]+)(\[[a-z]+\])?>=([0-9.]+).*/\1==\3/p' setup.cfg > runs/lowest.txt
	PIP_CONSTRAINT=runs/lowest.txt $(MAKE) test VENV=runs/lowest TORCH=$$(grep ^torch== runs/lowest.txt)

# A saved model's own code, in an environment with nothing but the oldest releases that its card names.
oldest = $(1)==$(shell $(BIN)/python -c 'from fac_bert.model.folder import OLDEST_RELEASES as r; print(r["$(1)"])')
test-lowest-model: $(INSTALLED)
	$(MAKE) --always-make install VENV=runs/lowest-model TORCH=$(call oldest,torch) PACKAGES=$(call oldest,transformers)
	FAC_BERT_OTHER_PYTHON='$(CURDIR)/runs/lowest-model/bin/python' $(BIN)/pytest tests/model tests/hub -k without_this_project

# model2vec's `distill` extra would pin an older transformers, so its one other need is named here.
benchmark: $(INSTALLED)
	$(BIN)/pip install --quiet --editable '.[benchmark]'
	$(BIN)/pip install --quiet --no-deps 'skeletoken>=0.6,<0.7'
	$(BIN)/python -m benchmarks.speed

# The checkers of the page's scripts. No other target needs Node.
node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

lint: $(INSTALLED) node_modules/.package-lock.json
	node_modules/.bin/eslint fac_bert --no-error-on-unmatched-pattern
	node_modules/.bin/tsc
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

format: $(INSTALLED)
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
