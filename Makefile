PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SITE ?= site
PYODIDE := $(shell sed -n 's/^PYODIDE_VERSION = "\(.*\)"/\1/p' vspace/studio/build.py)

.PHONY: site demo test lint bench fuzz weka-goldens

demo: $(VENV)/.installed
	@$(BIN)/vspace train -t data/figure.arff -v

test: $(VENV)/.dev-installed
	$(BIN)/python -m pytest -q -n auto

lint: $(VENV)/.dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The studio with Pyodide beside it, for any web server. Needs npm.
site: $(VENV)/.installed $(SITE)/pyodide-$(PYODIDE)
	$(BIN)/vspace studio -o $(SITE)/index.html --runtime pyodide-$(PYODIDE)/

$(SITE)/pyodide-$(PYODIDE):
	mkdir -p $@.part
	cd $@.part && npm pack --loglevel=error pyodide@$(PYODIDE)
	cd $@.part && tar -xzf *.tgz --strip-components=1 && rm *.tgz *.html *.map *.ts
	mv $@.part $@

# Needs a JDK and Weka 3.6. `make bench BENCH=--full` adds the case that takes Weka minutes.
bench: $(VENV)/.installed
	$(BIN)/python -m tests.benchmark $(BENCH)

fuzz: $(VENV)/.dev-installed
	VSPACE_FUZZ=30000 VSPACE_CASES=1000 $(BIN)/python -m pytest -q tests/test_fuzz.py \
		tests/languages/test_invariants.py tests/answers/test_answers.py

# Needs a JDK and Weka 3.6.
weka-goldens: $(VENV)/.installed
	$(BIN)/python -m tests.weka.cases

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.dev-installed: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
