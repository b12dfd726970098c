"""The page shows the home's people, substances and appliances, and what a robot believes."""

import re
import sys

from playwright.sync_api import expect

from tests.agents import wait_until
from tests.console.user import address_of, choose, pick, press, say, thing

FAMILY = """
speaker = "Anna"
start = "kitchen"
doors = [["kitchen", "hall"], ["hall", "study"]]
people.Anna.at = "kitchen"
people.Tom = { at = "study", allergic = ["egg"] }
rooms.hall.floor.covered = ["dust"]
rooms.study.desk = {}
rooms.kitchen.table.on = ["apple", { mug.contains = ["tea"] }]
rooms.kitchen.microwave = {}
"""
ROBOT = """
from hearth.world import Robot, Room, Thing, World

class Flat(World):
    partial, room = True, "shed"

    def observe(self):
        yield from (Room("shed"), Room("hall"), Robot(self.room))
        if self.room == "shed":
            yield from (Thing("table", inside="shed"), Thing("apple", on="table"))

    def act(self, skill, place):
        self.room = place

Flat().serve()
"""


def test_people_substances_heat_and_the_route_are_shown(page, load_home):
    load_home(FAMILY)
    expect(thing(page, "Anna")).to_contain_text("speaking")
    expect(thing(page, "mug")).to_contain_text("tea")
    expect(thing(page, "floor")).to_contain_text("dust on it")
    choose(page, "Speaking", "Tom")
    expect(thing(page, "Tom")).to_contain_text("speaking")
    turn = say(page, "bring me the apple", "done")
    expect(turn).to_contain_text("asked by Tom")
    expect(thing(page, "Tom")).to_contain_text("apple")
    expect(page.locator("#route li").first).to_have_text("kitchen")
    expect(page.locator("#route li").last).to_have_text("study")
    pick(page, "Tom")
    expect(page.locator("#card")).to_contain_text("allergic to egg")
    press(page, "Close")
    say(page, "heat up the tea", "done")
    expect(thing(page, "mug")).to_contain_text("hot")
    say(page, "go to the hall in 3 hours", "answered")
    expect(page.locator("#agenda")).to_contain_text("Go to the hall")
    say(page, "cancel all timers", "answered")


def test_a_robots_home_is_what_it_believes_and_how_surely(new_agent, browser):
    agent = new_agent(console_port=0)
    agent.spawn(sys.executable, "-c", ROBOT)
    wait_until(lambda: agent.pids("console") and agent.pids("interpreter"))
    with browser.new_page() as page:
        page.goto(address_of(agent))
        expect(page.locator(".room h3")).to_have_text(["shed", "hall"])
        say(page, "go to the hall", "done")
        expect(thing(page, "apple")).to_have_class(re.compile("believed"))
        pick(page, "apple")
        expect(page.locator("#card")).to_contain_text(re.compile(r"\d\d% sure that it is there"))
        expect(page.locator("#card")).to_contain_text("Hearth last saw it")
