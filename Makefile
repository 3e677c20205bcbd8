PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint gpu-check install

run: install
	$(BIN)/hopscope $(ARGS)

# Two workers, each with one thread: the browser tests mostly wait.
test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile $(ARGS)

gpu-check: install
	$(BIN)/python benchmarks/gpu_check.py $(ARGS)

# mypy cannot follow the editable install's mapping, so it reads the source through links.
lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p build/typing/hopscope && ln -sfn ../../../core ../../../dashboard build/typing/hopscope/
	cd build/typing && ../../$(BIN)/mypy --config-file ../../pyproject.toml -p hopscope.core -p hopscope.dashboard
	cd build/typing && ../../$(BIN)/lint-imports ../../pyproject.toml --no-cache

install: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	@echo "Installing into .venv; the first time takes a few minutes."
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	touch $@
