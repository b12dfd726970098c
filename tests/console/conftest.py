"""One agent and one browser, which all of the console's tests share."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.agents import Agent
from tests.console.user import address_of, disturb, thing

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def agent(tmp_path_factory):
    with Agent(tmp_path_factory.mktemp("console"), console_port=0) as running:
        running.url = address_of(running.start(console=1))
        yield running


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, agent):
    """The console, open on the built-in apartment as it was built."""
    disturb(agent, change="reset")
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.goto(agent.url)
        expect(thing(page, "fridge")).to_be_visible()
        yield page
        assert [error for error in errors if "400 (Bad Request)" not in str(error)] == []


@pytest.fixture
def load_home(agent, tmp_path):
    """Loads a description, and brings the built-in apartment back after the test."""

    def load(description):
        (tmp_path / "home.toml").write_text(description)
        loaded = agent.run("home", "load", tmp_path / "home.toml")
        assert loaded.returncode == 0, loaded.stderr

    yield load
    assert agent.run("home", "load", "--built-in").returncode == 0
