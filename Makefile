PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)
INSTALL = .venv/bin/pip install -q -c constraints.txt -e
PACKAGES = -c 'import site; print(site.getsitepackages()[0])'
PYTEST = .venv/bin/pytest --numprocesses 2 --dist loadfile

.PHONY: demo test test-extras test-ros lint install-test suites constraints clean

demo: .venv/installed  # a meal is cooked and served, in a home that is thrown away
	home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && HEARTH_HOME=$$home hearth do "cook dinner"

test: lint examples/node_modules
	$(PYTEST) -m 'not extra'

test-extras: .venv/installed-extras  # ALFWorld and pyrobosim, which need cmake and a C++ compiler
	$(PYTEST) -m extra

test-ros: .venv/ros/installed  # real rclpy nodes, on loopback
	.venv/ros/bin/python -m pytest tests/ros

lint: .venv/installed-dev
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

install-test: .venv/installed-dev  # the wheel and a git URL, each in an empty environment
	tests/install.sh

# BEHAVIOR's judge also needs BDDL_PYTHON, the path of a Python that has bddl 3.6.0.
suites: .venv/installed-dev  # as `make suites SUITES=DIR`; it takes about half an hour
	.venv/bin/pytest tests/suites --capture no -o faulthandler_timeout=0

constraints:  # pin today's releases
	tmp=$$(mktemp -d) && trap 'rm -rf "$$tmp"' EXIT && $(PYTHON) -m venv "$$tmp" && \
	"$$tmp/bin/pip" install -q -e '.[dev,pyrobosim]' && \
	"$$tmp/bin/pip" list --format freeze --exclude hearth-agent --exclude pip --exclude setuptools \
		> constraints.txt

clean:
	rm -rf .venv build dist examples/node_modules

.venv/bin/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | .venv/bin/pip
	$(INSTALL) .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | .venv/bin/pip
	$(INSTALL) '.[dev]'
	touch $@ .venv/installed

.venv/installed-extras: .venv/installed-dev
	$(INSTALL) '.[alfworld,pyrobosim]'
	touch $@

.venv/ros/installed: tests/ros/requirements.txt .venv/installed-dev  # it sees .venv's packages too
	$(PYTHON) -m venv .venv/ros
	.venv/ros/bin/pip install -q -c constraints.txt -r tests/ros/requirements.txt
	echo "import site; site.addsitedir('$$(.venv/bin/python $(PACKAGES))')" \
		> "$$(.venv/ros/bin/python $(PACKAGES))/hearth.pth"
	touch $@

examples/node_modules: examples/package.json  # without npm, the example's test is skipped
	if command -v npm; then cd examples && npm install --no-package-lock && touch node_modules; fi
