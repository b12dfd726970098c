import json
import shutil
import urllib.error
import urllib.request
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from hearth.client import Task, new_key
from hearth.shared.process import stages
from tests.agents import Agent
from tests.worlds import flat

expect.set_options(timeout=60_000)
MARKUP = "<img src=x onerror=alert(1)>"


def address_of(agent):
    return agent.run("console").stdout.strip()


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    home = tmp_path_factory.mktemp("console")
    with Agent(home, simulator_pace=0.05, simulator_tick=0.05) as running:
        yield running.start(console=1)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, agent):
    with browser.new_context() as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.goto(address_of(agent))
        yield page
        assert errors == []


def test_a_task_is_typed_finished_explained_and_scrubbed_by_keyboard(page):
    expect(page.locator("#ready")).to_have_text("ready")
    page.keyboard.type("go to sleep\n")
    expect(page.locator("#status")).to_have_text("done")
    expect(page.locator(".room.here h3")).to_contain_text("bedroom")
    expect(page.locator("#map .agent")).to_contain_text("lying")
    assert page.locator(".lane:has(i)").count() == len(stages.RING)
    page.locator(".step.taken summary").first.press("Enter")
    expect(page.locator(".why code").first).to_contain_text(".lp:")
    page.locator("#scrub").press("Home")
    expect(page.locator(".room.here h3")).to_contain_text("living")
    expect(page.locator(".step.taken")).to_have_count(0)
    assert page.locator(".step").count() > 1


def test_names_stay_text_and_what_is_out_of_sight_is_set_apart(agent, page):
    scene = flat.FLAT.replace(b"fridge", MARKUP.encode())
    task = Task(task=new_key(), id=MARKUP, goal=["state(tv, on)"], scene=scene, observe="partial")
    with agent.client() as client:
        assert client.run(task).status == "done"
    page.locator("#tasks button", has_text=MARKUP).click()
    expect(page.locator("#map .believed", has_text=MARKUP)).to_be_visible()
    expect(page.locator("#map .matters:not(.believed)", has_text="tv")).to_be_visible()
    assert page.locator("main img").count() == 0


def test_a_task_is_cancelled(new_agent, browser):
    with browser.new_page() as page:
        page.goto(address_of(new_agent(simulator_pace=600).start(console=1)))
        page.get_by_role("button", name="Feed me").click()
        expect(page.locator(".step").first).to_be_visible()
        page.get_by_role("button", name="Cancel").click()
        expect(page.locator("#status")).to_have_text("cancelled")


def post(address, call, body, token):
    url = urlsplit(address)._replace(path=f"/api/{call}", query="").geturl()
    request = urllib.request.Request(
        url, body, {"Authorization": f"Bearer {token}"} if token else {}
    )
    try:
        return 200, json.load(urllib.request.build_opener(NO_PROXY).open(request))
    except urllib.error.HTTPError as error:
        return error.code, json.load(error)["error"]


NO_PROXY = urllib.request.ProxyHandler({})


def test_a_request_without_the_token_or_past_a_limit_is_refused(agent):
    address = address_of(agent)
    token, task = address.rpartition("=")[2], b'{"text": "uninvited"}'
    for wrong in None, "guess":
        assert post(address, "submit", task, wrong)[0] == 403
        assert post(address, "overview", b"{}", wrong)[0] == 403
    assert post(address, "submit", b"{", token)[0] == 400
    assert post(address, "cancel", b'{"key": "none"}', token)[0] == 400
    assert "4,000" in post(address, "submit", json.dumps({"text": "a" * 4001}).encode(), token)[1]
    assert "uninvited" not in str(post(address, "overview", b"{}", token)[1]["tasks"])


def test_a_second_agent_takes_another_port_and_keeps_it(agent, new_agent):
    port = urlsplit(address_of(agent)).port
    other, addresses = new_agent(console_port=port), []
    for _ in range(2):
        addresses.append(address_of(other.start(**dict.fromkeys(stages.RING, 0), console=1)))
        other.stop()
    assert addresses[0] == addresses[1] and addresses[0] in other.log()
    assert urlsplit(addresses[0]).port != port
