PYTHON ?= python3
DB ?= sqlite
BIN := .venv/bin
CATALOGUE := avinas_club/locale/lt/LC_MESSAGES/django
SKIPPED := .venv/skipped
PYTEST = SKIPPED=$(SKIPPED) $(BIN)/pytest -q $(if $(SHUFFLE),--random-order-bucket=module --random-order-seed=$(SHUFFLE))

# The tests start many processes, which would each compile the source anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test soak chaos lint messages lock bench bench-ratings screenshot windows windows-check

run: .venv/installed $(CATALOGUE).mo
	$(BIN)/avinas serve --demo $(ARGS)

test: .venv/installed-dev node_modules/.package-lock.json $(CATALOGUE).mo
	@rm -f $(SKIPPED)
ifeq ($(DB),postgres)
	TEST_DB=postgres $(PYTEST) -n 2 $(ARGS)
else
	$(PYTEST) tests/scoring --cov
	$(PYTEST) -n 2 --dist loadfile --ignore tests/scoring $(ARGS)
	TEST_DB=postgres $(PYTEST) -n 2 -m postgres
endif
	@if [ -s $(SKIPPED) ]; then echo "Passed, but these had to be skipped:"; sort $(SKIPPED) | uniq -c; \
		else echo "Passed, and nothing was skipped."; fi

soak: .venv/installed-dev $(CATALOGUE).mo
	SOAK=20 $(PYTEST) -n 2 tests/leagues/test_untidy_night.py tests/leagues/test_every_field.py

lint: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	node_modules/.bin/eslint
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

messages: .venv/installed-dev
	$(BIN)/python manage.py makemessages

bench: .venv/installed-dev $(CATALOGUE).mo
	$(BIN)/python -m benchmarks.hot_paths
	$(BIN)/python -m benchmarks.championship
	$(BIN)/python -m benchmarks.championship --embedded --tables 100 --viewers 200
	$(BIN)/python -m benchmarks.live
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.pages
	$(BIN)/python -m benchmarks.ratings.freshness --size long
	$(BIN)/python -m benchmarks.draws
	$(BIN)/python -m benchmarks.fixtures
	$(BIN)/python -m benchmarks.referee
	$(BIN)/python -m benchmarks.chances
	$(BIN)/python -m benchmarks.limits
	$(BIN)/python -m benchmarks.table_page
	$(BIN)/python -m benchmarks.imports
	$(BIN)/python -m benchmarks.club_file

bench-ratings: .venv/installed-dev $(CATALOGUE).mo
	$(BIN)/python -m benchmarks.ratings.evidence $(if $(DATA),--data $(DATA))
	$(BIN)/python -m benchmarks.ratings.freshness

chaos: .venv/installed-dev $(CATALOGUE).mo
	$(BIN)/python -m tests.faults.chaos $(ARGS)

screenshot: .venv/installed-dev $(CATALOGUE).mo
	$(BIN)/python -m docs.images.screenshot
	$(BIN)/python -m docs.images.club
	$(BIN)/python -m docs.images.hall

windows: $(BIN)/uv
	PATH="$(CURDIR)/$(BIN):$$PATH" $(PYTHON) deploy/windows/build.py

windows-check: windows .venv/installed-dev
	$(BIN)/python -m tests.windows.check

lock: $(BIN)/uv
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-annotate --no-header pyproject.toml -o requirements.txt
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-annotate --no-header pyproject.toml --group dev \
		-c requirements.txt -o requirements-dev.txt

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@

$(BIN)/uv: | .venv/installed
	$(BIN)/pip install --quiet uv

node_modules/.package-lock.json: package-lock.json
	if command -v npm >/dev/null; then npm ci --no-audit --no-fund; fi

# Installing the project compiles its translations.
$(CATALOGUE).mo: $(CATALOGUE).po | .venv/installed
	test $@ -nt $< || $(BIN)/pip install --quiet --no-deps --editable .
