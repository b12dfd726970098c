PYTHON ?= python3
EXTRAS ?= dev
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: demo test lint install-test constraints clean

demo: .venv/installed  # a chore in the built-in apartment, in a home that is thrown away
	home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && HEARTH_HOME=$$home hearth do "feed me"

test: lint examples/node_modules
	.venv/bin/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed-$(EXTRAS)
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy

install-test: .venv/installed-$(EXTRAS)  # the wheel and a git URL, each in an empty environment
	tests/install.sh

constraints:  # pin today's releases
	tmp=$$(mktemp -d) && trap 'rm -rf "$$tmp"' EXIT && $(PYTHON) -m venv "$$tmp" && \
	"$$tmp/bin/pip" install -q -e '.[dev,mcp,pyrobosim,unified-planning]' && \
	"$$tmp/bin/pip" list --format freeze --exclude hearth-agent --exclude pip --exclude setuptools \
		> constraints.txt

clean:
	rm -rf .venv build dist examples/node_modules

.venv/bin/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | .venv/bin/pip
	.venv/bin/pip install -q -c constraints.txt -e .
	touch $@

.venv/installed-$(EXTRAS): pyproject.toml constraints.txt | .venv/bin/pip
	.venv/bin/pip install -q -c constraints.txt -e '.[$(EXTRAS)]'
	touch $@ .venv/installed

examples/node_modules: examples/package.json  # without npm, the example's test is skipped
	if command -v npm; then cd examples && npm install --no-package-lock && touch node_modules; fi
