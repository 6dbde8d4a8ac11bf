# Every target sets up .venv first. CHAPTER=05 limits book, lab, refresh and test to one chapter.
PYTHON ?= python3
PORT ?= 8000
# The site goes to $(OUT)/_build/html.
export OUT ?= .
# Without cached bytecode, every kernel would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE
BIN := .venv/bin
READY := .venv/.ready
NOTEBOOKS := $(wildcard chapters/$(CHAPTER)*.ipynb)
BUILD := $(BIN)/jupyter-book build . --path-output $(OUT) -q -W -n --keep-going
# One test process for each core, with one BLAS thread each and whole files to itself.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q --tb=short -n auto

ifdef CHAPTER
$(if $(NOTEBOOKS),,$(error No notebook in chapters/ starts with $(CHAPTER)))
TESTS := -n 0 $(NOTEBOOKS) tests/test_notebooks.py tests/exercises \
	-k $(basename $(notdir $(firstword $(NOTEBOOKS))))
else
TESTS := chapters tests pca_helpers
endif

.PHONY: book draft pyodide serve test lab edit refresh test-site test-install test-oldest test-newest \
	pdf bench lint lint-python lint-types lint-scripts

book: $(READY) pyodide
	CHAPTER=$(CHAPTER) $(BUILD) $(if $(CHAPTER),,--all)

# Runs only the notebooks edited since the last build, so it misses changes to the package.
draft: $(READY) pyodide
	DRAFT=1 $(BUILD)

# Python in the page comes from npm. Without it the build goes on, and says so.
pyodide:
	@$(MAKE) --silent node_modules/.package-lock.json > /dev/null 2>&1 || true

serve: $(READY)
	@test -f $(OUT)/_build/html/index.html || $(MAKE) book
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory $(OUT)/_build/html

test: $(READY)
	$(PYTEST) --dist loadfile --nbval $(TESTS)

# The reader's own copies, in my-notebooks/.
lab: $(READY)
	$(BIN)/python -m tools.lab $(if $(CHAPTER),--chapter $(CHAPTER))

# The sources, for an author.
edit: $(READY)
	. $(BIN)/activate && jupyter lab --allow-root $(firstword $(NOTEBOOKS))

refresh: $(READY)
	$(BIN)/python -m tools.refresh $(NOTEBOOKS)

test-site: book node_modules/.package-lock.json
	$(PYTEST) tests/site

test-install: book
	$(BIN)/python -m tools.check_install

# These two make environments of their own, from $(PYTHON).
test-oldest test-newest:
	tools/test_versions.sh $(PYTHON) $(@:test-%=%)

pdf: book
	$(BIN)/python -m tools.pdf

bench: $(READY)
	$(BIN)/python -m benchmarks $(ONLY)

lint: lint-python lint-types lint-scripts

lint-python: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check

lint-types: $(READY)
	$(BIN)/mypy

lint-scripts: node_modules/.package-lock.json
	npx eslint
	npx prettier --check pca_helpers/widgets/assets "_static/*.{css,js}" "{tools,tests}/**/*.{css,js}"

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.15 or newer is needed: make PYTHON=python3.15" if sys.version_info < (3, 15) else 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci
