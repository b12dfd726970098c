"""The page shows the home and its tasks, and everything on it can be used."""

import json
import re
from itertools import pairwise

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from hearth.shared.home.scene import read_scene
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
    thing,
    type_in,
)
from tests.language.test_language_model import clause, completion, meaning, server  # noqa: F401
from tests.worlds import flat
from tests.worlds.test_pddl import DOMAIN, PROBLEM
from tests.worlds.unity_server import UnityServer

MARKUP = "<img src=x onerror=alert(1)>"


def test_the_home_comes_first_and_a_thing_is_found_picked_and_moved(page):
    expect(page.locator(".room h3")).to_have_text(["kitchen", "living room", "bedroom", "bathroom"])
    expect(page.locator(".legend")).to_be_in_viewport()
    expect(thing(page, "milk")).to_be_hidden()
    type_in(page, "Find a thing", "milk\n")
    expect(page.locator("#card")).to_contain_text("in the fridge, in the kitchen")
    choose(page, "Where to move it", "bed")
    press(page, "Move it")
    expect(thing(page, "bed")).to_contain_text("milk")
    press(page, "Pick it up")
    expect(thing(page, "Hearth")).to_contain_text("milk")
    expect(page.locator("#card")).to_contain_text("Hearth last saw it")


def test_the_map_follows_changes_from_outside(agent, page):
    run(agent, goal=["state(fridge, open)"])
    pick(page, "fridge")
    press(page, "Shut it")
    expect(page.locator("#card")).to_contain_text("closed")
    disturb(agent, change="move", thing="apple", place="bed")
    expect(thing(page, "bed")).to_contain_text("apple")
    disturb(agent, change="reset")
    expect(thing(page, "kitchen table")).to_contain_text("apple")


def test_a_task_is_typed_explained_and_scrubbed_by_keyboard(page):
    page.keyboard.type("turn on the tv\n")
    expect(page.locator(".step.taken").last).to_contain_text("Turn on the TV")
    expect(page.locator(".lanes > span")).to_have_text(["Hearth", "TV"])
    page.locator(".step.taken summary").last.press("Enter")
    expect(page.locator(".why .summary")).to_have_text("I turned on the TV, as you asked.")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".why li").first).to_be_visible()
    assert "kb/" not in page.locator("#steps").inner_text()
    page.locator(".why button").first.press("Enter")
    expect(page.locator("#sheet mark")).to_be_visible()
    page.keyboard.press("Escape")
    page.locator("#scrub").press("Home")
    expect(page.locator(".step.taken")).to_have_count(0)
    expect(button(page, "TV")).to_be_visible()  # and not "TV on"
    choose(page, "What the timeline shows", "Stages")
    assert page.locator(".lane:has(i)").count() == len(stages.RING)
    page.locator("#reset").focus()
    for key in "Tab", "ArrowRight", "Enter":
        page.keyboard.press(key)
    expect(page.locator("#card h3")).to_have_text("Kitchen counter")
    page.keyboard.press("Escape")
    expect(page.locator("#map :focus")).to_have_text("kitchen counter")


def test_things_already_in_place_are_shown_as_part_of_the_task(agent, page):
    run(agent, goal=["inside(milk, fridge)", "close(agent, sofa)"])
    expect(page.locator("#map .matters > button", has_text="milk")).to_be_visible()


def test_a_question_is_answered_and_one_back_has_its_options_as_buttons(page):
    expect(say(page, "where is the salmon?", "answered")).to_contain_text("in the fridge")
    say(page, "put the doll on the sofa", "unclear")
    press(page, "the doll on the bench")
    expect(thing(page, "sofa")).to_contain_text("doll")


def test_a_rule_is_added_in_words_and_removed(agent, page):
    press(page, "What it knows")
    type_in(page, "A rule, in words", "never put knives in the dishwasher")
    press(page, "Add the rule")
    expect(page.locator(".turn").last).to_contain_text("From now on")
    assert run(agent, goal=["inside(cutleryknife, dishwasher)"]).status == "impossible"
    press(page, "What it knows")
    told = page.locator("#sheet li", has_text="knives in the dishwasher")
    remove(page, told)
    assert run(agent, goal=["inside(cutleryknife, dishwasher)"]).status == "done"


def test_a_refusal_offers_another_request_and_a_told_rule_opens(agent, page):
    say(page, "never put the apple on the bed", "answered")
    turn = say(page, "put the apple on the bed", "impossible")
    expect(turn.locator(".reason")).to_contain_text("You could say")
    page.get_by_text("What stands in the way").click()
    press(page, "rule")
    expect(page.locator("#sheet")).to_contain_text("You told Hearth this")
    page.keyboard.press("Escape")
    press(page, "Put the banana on the bed")
    expect(thing(page, "bed")).to_contain_text("banana")
    expect(turn.locator(".reason")).to_contain_text("You could say")  # though another is chosen
    say(page, "forget the rule about the apple", "answered")
    assert run(agent, goal=["on(apple, bed)"]).status == "done"


def test_a_timer_is_answered_without_its_name(page):
    turn = say(page, "in 50 minutes turn on the TV", "answered")
    expect(turn.locator(".answer")).to_have_text(re.compile(r"^I will do that .*\d:\d\d\.$"))
    press(page, "What it knows")
    remove(page, page.locator("#sheet li", has_text="turn on the TV"))


def test_at_a_phones_width_a_refusal_is_in_view_and_the_words_stay(page):
    page.set_viewport_size({"width": 390, "height": 700})
    turn = say(page, "put the zorble on the frob", "unclear")
    expect(turn.locator(".reason")).to_be_in_viewport()
    expect(page.locator("#text")).to_have_value("put the zorble on the frob")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_chores_are_browsed_and_a_rule_is_removed(agent, page):
    rules = agent.home / "kb" / "rules" / "mine.lp"
    rules.parent.mkdir(parents=True)
    rule = 'never("no café in bed", on(X,B)) :-\r\n  is(X,fruit), is(B,bed).'
    rules.write_bytes(f"\ufeff{rule} % mine\r\n".encode())
    rules.with_suffix(".pddl").write_text('(:never "bare beds" (?x - apple ?b - bed) (on ?x ?b))')
    assert run(agent, goal=["on(apple, bed)"]).status == "impossible"
    press(page, "What it knows")
    for rule_text in "Bare beds", "No café in bed":
        remove(page, page.locator("#sheet li", has_text=rule_text))
    assert rules.read_bytes().decode() == f"\ufeff%* {rule} *% % mine\r\n"
    assert run(agent, goal=["on(apple, bed)"]).status == "done"
    page.keyboard.press("Escape")
    press(page, "Chores")
    type_in(page, "Find a chore", "boil the kettle")
    page.locator("#sheet li:visible").get_by_role("button", name="Do it").first.click()
    expect(thing(page, "kettle")).to_contain_text("hot")


def test_a_scene_of_its_own_is_marked_and_its_names_stay_text(agent, page):
    scene = flat.FLAT.replace(b"fridge", MARKUP.encode())
    result = run(agent, goal=["state(tv, on)"], scene=scene, observe="partial")
    expect(reply(page, result.task)).to_contain_text("not in the home")
    expect(page.locator("#home-title")).to_have_text("The home")
    reply(page, result.task).locator(".request").click()
    expect(page.locator("#map .believed", has_text=MARKUP)).to_be_visible()
    expect(page.locator("#map .matters:not(.believed)", has_text="tv")).to_be_visible()
    blank = run(agent, text="  ")
    expect(reply(page, blank.task).locator(".request")).to_have_text("A request with no words")
    assert page.locator("main img").count() == 0


def test_a_pddl_task_shows_its_steps_reasons_and_changing_facts(agent, page):
    result = run(agent, domain=DOMAIN, problem=PROBLEM)
    reply(page, result.task).locator(".request").click()
    expect(page.locator(".changes").first).to_have_text(
        "Now (at box depot). No longer (at box shop)"
    )
    expect(page.locator("#map .matters")).to_have_text("(at box home)")
    page.locator(".step.taken summary").last.click()
    page.get_by_text("The proof").click()
    expect(page.locator(".why")).to_contain_text(["(at box depot)"])
    page.locator(".why button").first.click()
    expect(page.locator("#sheet mark")).to_contain_text("(:action")
    page.keyboard.press("Escape")
    page.locator("#scrub").press("Home")
    expect(page.locator("#map .matters")).to_have_text("(at box shop)")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(page, theme):
    def serious():
        found = Axe().run(page).response["violations"]
        return [(v["id"], v["nodes"][0]) for v in found if v["impact"] in ("serious", "critical")]

    page.evaluate("theme => document.documentElement.style.colorScheme = theme", theme)
    page.emulate_media(reduced_motion="reduce")
    say(page, "open the fridge", "done")
    expect(page.locator("#play")).to_have_text("Replay")
    page.locator(".step.taken summary").first.click()
    page.get_by_text("The proof").click()
    pick(page, "fridge")
    expect(page.locator(".why li").first).to_be_visible()
    assert serious() == []
    press(page, "What it knows")
    expect(page.locator("#sheet li").first).to_be_visible()
    assert serious() == []


def test_two_thousand_things_are_drawn_apart_and_only_what_changes_is_drawn_again(agent, page):
    graph = flat.graph()
    for x in range(100, 2100):
        graph["nodes"].append({"id": x, "class_name": f"trinket_{x}", "properties": ["GRABBABLE"]})
        graph["edges"].append({"from_id": x, "relation_type": "INSIDE", "to_id": flat.BEDROOM})
    result = run(agent, goal=["holds(agent, apple)"], scene=json.dumps(graph).encode())
    reply(page, result.task).locator(".request").click()
    expect(page.locator(".room h3")).to_have_text(["kitchen", "bedroom"])
    crowded = page.locator(".room").last
    boxes = crowded.evaluate(
        "room => [...room.querySelectorAll('button')].map(b => b.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) > 2000
    assert all(a["right"] <= b["left"] or a["bottom"] <= b["top"] for a, b in pairwise(boxes))
    before = crowded.locator(".thing").last.element_handle()
    page.locator("#scrub").press("Home")
    expect(page.locator("#map .agent")).not_to_contain_text("apple")
    assert before.evaluate("thing => thing.isConnected")


def test_unity_is_the_home_and_a_language_model_reads_the_words(new_agent, browser, server):  # noqa: F811
    server.reply = completion(meaning(clause("switch_on", "Fernsehen", "tv")))
    model = {"language_model_url": server.url, "language_model_name": "tiny"}
    with UnityServer(read_scene(flat.FLAT)) as unity, browser.new_page() as page:
        agent = new_agent(simulator_unity=unity.address, console_port=0, **model).start(console=1)
        page.goto(address_of(agent))
        expect(page.locator(".room h3")).to_have_text(["kitchen", "bedroom"])
        expect(say(page, "ich hätte gern Fernsehen", "done")).to_contain_text("language model")
        expect(thing(page, "TV")).to_contain_text("on")
        assert "switchon" in unity.lines[-1]


def test_an_appliance_has_a_lane_and_a_routine_can_be_removed(page, agent):
    run(agent, text="make toast")
    expect(page.locator("#steps")).to_contain_text("Turn off the toaster")
    choose(page, "What the timeline shows", "By")
    expect(page.locator(".lanes > span")).to_contain_text(["The agent", "The toaster", "Waiting"])
    run(agent, text="make toast", every="monday")
    page.get_by_role("button", name="What it knows").click()
    remove(page, page.locator("#sheet li", has_text="make toast: every monday"))
    assert "No timers" in agent.run("timers").stdout
