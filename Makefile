PYTHON ?= $(firstword $(foreach name,python3.11 python3.12 python3.13 python3, \
	$(shell command -v $(name))) python3)
BIN := .venv/bin
PYTEST := $(BIN)/pytest --quiet
UV_VERSION := 0.13.15
INSTALL = $(BIN)/uv pip install --quiet $(COMPILE) --python $(BIN)/python \
	--constraints requirements.lock

# Users get the bytecode of every library at once. The tests write that of the few modules which
# they import, and which each of their processes would otherwise compile again.
COMPILE := --compile-bytecode
test lint: COMPILE :=
unexport PYTHONDONTWRITEBYTECODE

# The three parts of the tests run side by side, and lint beside them.
MAKEFLAGS += --jobs=4

.PHONY: packs release-packs calibration lint lock
.PHONY: test core-tests web-tests other-tests engine browser

packs: .venv/installed
	$(BIN)/crescent build --data out/data --reports out/reports --seed 1 --deals 3000

# Makes the tracked data/ and reports/ afresh, so that nothing they hold can change the result.
# The old data/ goes to out/replaced/. Each collection has a seed of its own, and the export fixes
# the lineup.
RELEASE := out/release
PER_LEVEL := 1000
KEEP = $(BIN)/crescent deal --data $(RELEASE)/data --keep
FIND = $(BIN)/crescent find --data $(RELEASE)/data --json
COLLECT = $(BIN)/crescent collect --data $(RELEASE)/data
release-packs: .venv/installed
	rm -rf $(RELEASE)
	$(BIN)/crescent build --data $(RELEASE)/data --reports $(RELEASE)/reports --seed 1 \
		--per-level $(PER_LEVEL)
	$(KEEP) --seed 2 --difficulty 10 --count 300
	$(FIND) --where "source = 'aim-1000-2' AND clear AND random_wins >= 60" \
		--order difficulty --limit 20 \
		| $(COLLECT) first-games - --title "First games" --title-ru "Первые игры"
	$(KEEP) --seed 3 --difficulty 99.5 --count 250
	$(FIND) --where "source = 'aim-9950-3' AND difficulty >= 99.5 AND NOT hint_won" \
		--order difficulty --limit 100 | $(COLLECT) expert - --title Expert --title-ru Эксперт
	for aim in 10 25 40 55 70 85 95 99.5; do \
		$(KEEP) --seed 4 --difficulty $$aim --count 40 || exit; done
	$(FIND) --where "source LIKE 'aim-%-4'" --ramp 50 \
		| $(COLLECT) campaign - --title Campaign --title-ru Кампания
	$(BIN)/crescent export --data $(RELEASE)/data --format json --out $(RELEASE)/deals.json
	mkdir -p data out/replaced
	mv data "$$(mktemp -d out/replaced/XXXXXX)"
	mv $(RELEASE)/data data
	$(BIN)/crescent report

# Derives the dealer's weights. Released ones are frozen, so these go to out/, not over them.
calibration: .venv/installed
	$(BIN)/crescent calibrate --data out/weights --redeals 4 --refit --deals 120000
	$(BIN)/crescent calibrate --data out/weights --redeals 3 --refit --deals 120000

# The core's tests run with bounds checks, and the rest on the engine as users get it.
test: core-tests web-tests other-tests

other-tests: browser engine
	$(PYTEST) --numprocesses 2 --dist loadfile --no-loadscope-reorder \
		--ignore tests/core --ignore tests/web

# In one process, so that they share one browser.
web-tests: browser engine
	$(PYTEST) tests/web

core-tests: .venv/installed-dev
	NUMBA_BOUNDSCHECK=1 $(PYTEST) tests/core
	NUMBA_DISABLE_JIT=1 $(PYTEST) tests/core -m small

# Compiled once, before the tests' workers would each do it. Collecting garbage would only slow it.
engine: .venv/installed-dev
	$(BIN)/python -c "import gc; gc.disable(); \
		from pipeline._grading.measurements import warm_up; warm_up()"

browser: .venv/installed-dev
	$(BIN)/python -m tests.web.programs

lint: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent lint

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --group dev \
		--no-annotate --custom-compile-command "make lock" pyproject.toml -o requirements.lock

$(BIN)/uv:
	@$(PYTHON) scripts/check_python.py
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }
	$(BIN)/pip install --quiet uv==$(UV_VERSION)

.venv/installed: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --editable ".[dask]" --group dev
	touch $@

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund --loglevel=error
