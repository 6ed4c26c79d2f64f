# Python 3.11 to 3.13 and make are all that these need.
PYTHON ?= $(firstword $(foreach name,python3 python3.13 python3.12 python3.11,$(shell \
	$(name) -c 'import sys; (3, 11, 4) <= sys.version_info < (3, 14) and print(sys.executable)' 2>/dev/null)))
BIN := .venv/bin

.PHONY: demo test check install browser lock messages bench

demo: install
	$(BIN)/topoi demo $(ARGS)

# The whole suite is spread over the cores; what ARGS chooses runs in one process.
test: .venv/dev-installed browser
	$(BIN)/pytest $(or $(ARGS),--numprocesses=logical --maxprocesses=4)

check: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	@test -n "$(PYTHON)" || { echo "Topoi needs Python 3.11 (from 3.11.4), 3.12 or 3.13; name one with PYTHON=..."; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps --requirement requirements.txt --editable .
	touch $@

.venv/dev-installed: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet --no-deps --requirement requirements-dev.txt
	touch $@

# An installed Chromium or Chrome; else Debian's, in a container; else Playwright's own.
browser: .venv/dev-installed
	@command -v chromium-headless-shell || command -v chromium || command -v chromium-browser || command -v google-chrome \
	|| { [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release && apt-get update -qq \
		&& apt-get install -y -qq chromium-headless-shell; } \
	|| $(BIN)/playwright install chromium

# Pins what pyproject.toml asks for. Needs uv.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --all-extras \
		--constraint requirements.txt -o requirements-dev.txt

# Brings the translations' list of messages up to date.
messages: install
	$(BIN)/pybabel -q extract -F babel.cfg --no-location --project Topoi --msgid-bugs-address Topoi -o .venv/messages.pot .
	$(BIN)/pybabel -q update -i .venv/messages.pot -l de -o topoi/locale/de.po --ignore-obsolete --no-fuzzy-matching \
		--ignore-pot-creation-date --width 120

# Side by side with the peers: make bench DATA=folder MALLET=folder [SIZE=full]. See docs/performance.md.
bench: .venv/dev-installed
	PATH="$(CURDIR)/$(BIN):$$PATH" bench/run.sh "$(DATA)" "$(MALLET)" $(or $(SIZE),quick)
