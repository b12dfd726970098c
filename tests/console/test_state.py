"""What is typed or chosen holds, what is pressed acts once, and lists follow the agent."""

import pytest
from playwright.sync_api import expect

from hearth.client import Task, new_key
from hearth.shared.runtime.process import stages
from tests.console.user import (
    address_of,
    button,
    choose,
    disturb,
    pick,
    press,
    remove,
    reply,
    run,
    say,
    sent_by,
    thing,
    type_in,
)

BEDSIT = """
[rooms.kitchen]
fridge.inside = ["milk"]
"kitchen table".on = ["Anna's blue mug", "mug", "apple", "book"]
sofa = {}
radio = {}
"""


def test_keys_reach_the_search_box_and_the_card_while_the_page_is_updated(agent, page):
    type_in(page, "Find a thing", "mi")
    disturb(agent, change="move", thing="apple", place="bed")
    expect(thing(page, "bed")).to_contain_text("apple")
    page.keyboard.type("lk/")
    expect(page.locator("#search")).to_have_value("milk/")
    page.keyboard.press("Backspace")
    page.keyboard.press("Enter")
    expect(page.locator("#card")).to_contain_text("in the fridge, in the kitchen")
    expect(button(page, "Pick it up")).to_be_visible()
    for _ in range(10):
        if page.locator("#card select:focus").count() == 0:
            page.keyboard.press("Tab")
    page.keyboard.type("desk")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(thing(page, "desk")).to_contain_text("milk")


def test_search_takes_the_words_that_a_request_would(page):
    for words, meant in [
        ("knives", "knife"),
        ("couch", "sofa"),
        ("refrigerator", "fridge"),
        ("the mug on the coffee table", "mug"),
        ("Television", "TV"),
    ]:
        type_in(page, "Find a thing", words)
        expect(page.locator("#map .found > button").first).to_contain_text(meant)
    type_in(page, "Find a thing", "zorble")
    expect(page.locator("#found")).to_have_text("None found")


def test_another_home_closes_the_card_and_has_its_own_suggestions_and_names(page, load_home):
    pick(page, "toaster")
    expect(page.locator("#suggestions button")).to_have_count(4)
    load_home(BEDSIT)
    expect(page.locator(".room h3")).to_have_text(["kitchen"])
    expect(page.locator("#card")).to_have_count(0)
    type_in(page, "Find a thing", "Anna's mug")
    expect(page.locator("#found")).to_have_text("1 found")
    type_in(page, "Find a thing", "mugs")
    expect(page.locator("#found")).to_have_text("2 found")
    suggested = page.locator("#suggestions button")
    expect(suggested.first).to_be_visible()
    for chore in suggested.all_inner_texts()[1:]:
        say(page, chore, "preview", "Preview")
    expect(sent_by(page, suggested.first.click).locator(".status")).to_have_text("done")


def test_a_card_that_is_out_of_date_acts_on_nothing(page, load_home):
    pick(page, "radio")
    expect(button(page, "Turn it on")).to_be_visible()
    page.route("**/api/{home,card}", lambda _: None)  # they are slow to answer
    load_home(BEDSIT)
    press(page, "Turn it on")
    expect(page.locator("#notice")).to_contain_text("Another home has been loaded")
    page.unroute_all(behavior="ignoreErrors")


def test_looking_at_the_home_leaves_no_trace(agent, page):
    asked = say(page, "put the doll on the sofa", "unclear")
    assert "fridge" in agent.run("home").stdout
    aside = run(agent, goal=["state(tv, on)"], dry_run=True)
    expect(page.locator(".turn .request").last).to_have_attribute("value", aside.task)
    expect(page.locator(".turn").nth(-2)).to_contain_text("put the doll on the sofa")
    expect(asked.get_by_role("button", name="the doll on the bench")).to_be_visible()


def test_a_questions_buttons_survive_a_reload_and_a_typed_reply_starts_from_an_empty_box(page):
    asked = say(page, "put the doll on the sofa", "unclear")
    option = asked.get_by_role("button", name="the doll on the bench")
    expect(option).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("the one on")
    page.reload()
    expect(option).to_be_visible()
    expect(page.locator("#text")).to_have_value("the one on")
    page.keyboard.press("End")
    page.keyboard.type(" the bench\n")
    expect(thing(page, "sofa")).to_contain_text("doll")
    expect(page.locator("#text")).to_have_value("")
    expect(option).to_have_count(0)


@pytest.mark.parametrize("slowly", [False, True])
def test_a_double_click_removes_one_rule(agent, page, slowly):
    for rule in "never put the apple on the bed", "never put the apple on the desk":
        run(agent, text=rule)
    press(page, "What it knows")
    rules = page.locator("#sheet li", has_text="put the apple")
    expect(rules).to_have_count(2)
    box = rules.first.get_by_role("button").bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    with page.expect_response("**/api/forget"):
        page.mouse.click(*spot) if slowly else page.mouse.dblclick(*spot, delay=100)
    with page.expect_response("**/api/knowledge"):
        pass
    if slowly:
        page.mouse.click(*spot)
    expect(rules.get_by_role("button")).to_have_text(["Removed", "Remove"])
    assert run(agent, goal=["on(apple, desk)"]).status == "impossible"
    assert run(agent, goal=["on(apple, bed)"]).status == "done"
    remove(page, rules.last)


def test_the_open_list_follows_the_timers_and_keeps_what_is_typed(agent, page):
    press(page, "What it knows")
    type_in(page, "A rule, in words", "never open")
    run(agent, text="turn on the radio", at="4 seconds")
    timer = page.locator("#sheet li", has_text="turn on the radio")
    expect(timer).to_be_visible()
    expect(timer).to_have_count(0)
    page.keyboard.type(" the door")
    expect(page.get_by_label("A rule, in words")).to_have_value("never open the door")
    expect(thing(page, "radio")).to_contain_text("on")


def test_disturb_takes_names_as_a_request_does(agent, page):
    assert agent.run("disturb", "move", "banana", "desk").returncode == 0
    expect(thing(page, "desk")).to_contain_text("banana")
    assert agent.run("disturb", "move", "the book on the nightstand", "couch").returncode == 0
    expect(thing(page, "sofa")).to_contain_text("book")
    expect(thing(page, "nightstand")).not_to_contain_text("book")
    assert "say which" in agent.run("disturb", "move", "fruit", "bed").stderr
    assert "no zorble" in agent.run("disturb", "move", "zorble", "bed").stderr


def test_a_reload_keeps_the_task_and_the_place(agent, page):
    earlier = run(agent, goal=["on(apple, bed)"])
    run(agent, goal=["close(agent, sofa)"])
    reply(page, earlier.task).locator(".request").click()
    expect(page.locator(".step.taken")).to_have_count(len(earlier.steps))
    page.locator("#scrub").press("ArrowLeft")
    position = page.inner_text("#position")
    page.locator("#map").hover()
    page.mouse.wheel(0, 60)
    expect(page.locator("#map")).to_have_js_property("scrollTop", 60)
    page.reload()
    expect(page.locator("#position")).to_have_text(position)
    expect(page.locator("#map")).to_have_js_property("scrollTop", 60)


def test_while_a_slow_chore_runs_choices_stay_others_wait_and_a_stop_is_shown(new_agent, browser):
    agent = new_agent(simulator_pace=600, console_port=0).start(console=1)
    with browser.new_page() as page:
        page.goto(address_of(agent))
        page.locator("#suggestions button").first.dblclick()
        expect(page.locator(".step").first).to_be_visible()
        pick(page, "magazine")
        choose(page, "Where to move it", "desk")
        assert agent.run("disturb", "move", "magazine", "bed").returncode == 0
        expect(page.locator("#card")).to_contain_text("on the bed")
        expect(page.locator("#card option:checked")).to_have_text("desk")
        with agent.client() as client:
            client.submit(Task(task=new_key(), goal=["close(agent, bed)"]))
            expect(page.locator(".turn .status")).to_have_text(["running", "waiting"])
        page.get_by_role("button", name="Cancel").first.dblclick()
        expect(page.locator(".turn .status")).to_have_text(["cancelled", "running"])
        page.click("#ready")
        expect(page.locator("#health .status.done")).to_have_count(len(stages.PROCESSES))
        agent.stop()
        expect(page.locator("#ready")).to_have_text("not running")
        expect(page.locator("#health .status.failed")).to_have_count(len(stages.PROCESSES))
