PYTHON ?= python3
BIN := .venv/bin
TREE := build/tree
LOWEST := .venv-lowest
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 TF_NUM_INTRAOP_THREADS=1 TF_NUM_INTEROP_THREADS=1

.PHONY: demo test lint wheel wheel-test lowest-test clean

demo: .venv/plain
	@$(BIN)/sewir anonymize examples/letter-am.txt examples/letter-en.txt

# Two workers share the cores, and many tests start the command, which is slow where Python may keep no bytecode.
test: .venv/full
	$(ONE_THREAD) PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n 2 --dist worksteal --durations 10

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
TESTS ?= tests --ignore tests/api/test_schemathesis.py
lowest-test: .venv/full
	$(BIN)/uv venv -q --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install -q --python $(LOWEST) --resolution lowest-direct -e ".[$(EXTRAS)]"
	$(BIN)/uv pip freeze -q --python $(LOWEST) --exclude-editable > $(LOWEST)/pinned.txt
	$(BIN)/uv pip install -q --python $(LOWEST) -c $(LOWEST)/pinned.txt httpx markdown-it-py openpyxl psutil pytest python-docx python-pptx
	$(ONE_THREAD) PYTHONDONTWRITEBYTECODE= $(LOWEST)/bin/pytest -q $(TESTS)

clean:
	rm -rf .venv $(LOWEST) build dist *.egg-info

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/plain: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q --disable-pip-version-check -e .
	@touch $@

# uv is far quicker, but only pip finds a build of PyTorch that its settings point to.
.venv/full: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q --disable-pip-version-check --no-compile --no-deps uv torch==2.13.0
	$(BIN)/uv pip install -q --python $(BIN)/python -e ".[best,cluster,train,dev]"
	@touch $@ .venv/plain
