PYTHON ?= python3
BIN := .venv/bin
TREE := build/tree
LIGHT := .venv-test
LOWEST := .venv-lowest
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 TF_NUM_INTRAOP_THREADS=1 TF_NUM_INTEROP_THREADS=1

.PHONY: demo test test-heavy lint wheel wheel-test lowest-test clean

demo: .venv/plain
	@$(BIN)/sewir anonymize examples/letter-am.txt examples/letter-en.txt

# Two workers share the cores, and many tests start the command, which is slow where Python may keep no bytecode.
PYTEST = $(ONE_THREAD) PYTHONDONTWRITEBYTECODE= $(1)/pytest -q -n 2 --dist worksteal --durations 10

# An environment of its own keeps these tests from coming to depend on PyTorch or TensorFlow.
test: $(LIGHT)/ready
	$(call PYTEST,$(LIGHT)/bin) -m "not heavy"

test-heavy: .venv/full
	$(call PYTEST,$(BIN)) -m heavy

# mypy and import-linter read the package as it is installed, where api/, langs/ and the others lie inside sewir/.
lint: .venv/full wheel
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m zipfile -e dist/*.whl $(TREE)
	cp pyproject.toml $(TREE)
	cd $(TREE) && ../../$(BIN)/mypy -p sewir && ../../$(BIN)/lint-imports

wheel: .venv/full
	rm -rf build dist
	$(BIN)/python -m build --wheel --outdir dist . > /dev/null

wheel-test: wheel
	.ci/try-wheel $(PYTHON) dist/*.whl

# The oldest release that pyproject.toml allows of each library. Tests that need an extra which is not named skip.
EXTRAS ?= cluster,plots,postgres
TESTS ?= tests
lowest-test: .venv/full
	$(BIN)/uv venv -q --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install -q --python $(LOWEST) --resolution lowest-direct -e ".[$(EXTRAS)]"
	$(BIN)/uv pip freeze -q --python $(LOWEST) --exclude-editable > $(LOWEST)/pinned.txt
	$(BIN)/uv pip install -q --python $(LOWEST) -c $(LOWEST)/pinned.txt -e ".[test]"
	$(ONE_THREAD) PYTHONDONTWRITEBYTECODE= $(LOWEST)/bin/pytest -q $(TESTS)

clean:
	rm -rf .venv $(LIGHT) $(LOWEST) build dist *.egg-info

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/plain: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q --disable-pip-version-check -e .
	@touch $@

# uv is far quicker than pip, but does not read pip's settings, which may name the only index within reach.
$(LIGHT)/ready: pyproject.toml
	$(PYTHON) -m venv $(LIGHT)
	$(LIGHT)/bin/python -m pip install -q --disable-pip-version-check uv
	$(LIGHT)/bin/uv pip install -q --python $(LIGHT)/bin/python -e ".[test]" || $(LIGHT)/bin/python -m pip install -q -e ".[test]"
	@touch $@

# Only pip finds a build of PyTorch that its settings point to.
.venv/full: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q --disable-pip-version-check --no-compile --no-deps uv torch==2.13.0
	$(BIN)/uv pip install -q --python $(BIN)/python -e ".[best,cluster,train,dev]"
	@touch $@ .venv/plain
