PYTHON ?= python3
BIN := .venv/bin
TREE := build/tree

.PHONY: demo test lint wheel wheel-test clean

demo: .venv/plain
	@$(BIN)/sewir anonymize examples/letter-am.txt examples/letter-en.txt

# Many tests start the command, which would compile its source each time where Python may write no bytecode.
test: .venv/full
	$(BIN)/python -m compileall -q sewir api
	$(BIN)/pytest -q -n 2 --dist worksteal --durations 15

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

clean:
	rm -rf .venv build dist *.egg-info

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/plain: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q --disable-pip-version-check -e .
	@touch $@

.venv/full: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q --disable-pip-version-check -e ".[best,cluster,train,dev]"
	@touch $@ .venv/plain
