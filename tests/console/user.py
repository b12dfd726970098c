"""What a user does. Text is typed key by key, because `fill()` skips the page's key handlers."""

import re

from playwright.sync_api import expect

from hearth.client import Disturb, Task, new_key


def address_of(agent):
    return agent.run("console").stdout.strip()


def disturb(agent, **fields):
    with agent.client() as client:
        client.disturb(Disturb(task="", **fields))


def run(agent, **fields):
    """A task from another client than the page."""
    with agent.client() as client:
        return client.run(Task(task=new_key(), **fields))


def thing(page, name):
    """A thing's box on the map, with what it bears."""
    label = page.locator("> button", has_text=re.compile(f"^{name}( |$)"))
    return page.locator("#map .thing").filter(has=label).first


def pick(page, name):
    thing(page, name).get_by_role("button").first.click()


def reply(page, key):
    return page.locator(f'.turn:has([value="{key}"])')


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).last


def press(page, name):
    button(page, name).click()


def type_in(page, label, words):
    """Replace what is in a box."""
    page.get_by_label(label, exact=True).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(words)


def choose(page, label, option):
    """Choose from a list by typing the start of an option."""
    page.get_by_label(label).focus()
    page.keyboard.type(option)


def sent_by(page, action):
    """The turn that an action adds to the conversation."""
    with page.expect_response("**/api/submit") as sent:
        action()
    return reply(page, sent.value.json())


def say(page, words, status, button="Do it"):
    """The turn, once it has that status."""
    type_in(page, "Request", words)
    turn = sent_by(page, lambda: press(page, button))
    expect(turn.locator(".status")).to_have_text(status)
    return turn


def remove(page, row):
    """Remove a row of "What it knows"."""
    with page.expect_response("**/api/forget"):
        row.get_by_role("button").click()
    expect(row).to_contain_text("Removed")
