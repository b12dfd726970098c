"""Going ahead does what was shown, and a dropped preview is gone everywhere."""

from playwright.sync_api import expect

from tests.console.user import button, disturb, press, remove, reply, run, say, sent_by, thing


def test_going_ahead_moves_the_thing_that_was_shown_and_only_once(agent, page):
    run(agent, text="go to the nightstand")
    preview = say(page, "put a book on the sofa", "preview", "Preview")
    expect(preview).to_contain_text("not done in the home")
    expect(preview.locator(".step").last).to_contain_text("Put the book on the sofa")
    run(agent, text="go to the bookshelf")  # whose book is now the nearer
    done = sent_by(page, button(page, "Go ahead").dblclick)
    expect(done.locator(".status")).to_have_text("done")
    expect(done.locator(".request")).to_have_text("put a book on the sofa")
    expect(preview).to_have_count(0)
    expect(thing(page, "sofa")).to_contain_text("book")
    expect(thing(page, "nightstand")).not_to_contain_text("book")
    expect(page.locator("#notice")).to_be_hidden()


def test_going_ahead_keeps_the_time_that_was_given(agent, page):
    preview = run(agent, text="turn on the radio", at="3 hours", dry_run=True)
    expect(reply(page, preview.task).locator(".status")).to_have_text("preview")
    done = sent_by(page, lambda: press(page, "Go ahead"))
    expect(done).to_contain_text("I will do that")
    expect(thing(page, "radio").locator(".state")).to_have_count(0)
    press(page, "What it knows")
    remove(page, page.locator("#sheet li", has_text="turn on the radio"))


def test_a_dropped_preview_leaves_every_browser_and_is_not_what_that_means(agent, browser, page):
    say(page, "put the apple on the bed", "done")
    preview = say(page, "put the banana on the desk", "preview", "Preview")
    key = preview.locator(".request").get_attribute("value")
    with browser.new_page() as other:
        other.goto(agent.url)
        expect(reply(other, key)).to_be_visible()
        press(page, "Drop it")
        expect(preview).to_have_count(0)
        expect(reply(other, key)).to_have_count(0)
    disturb(agent, change="move", thing="apple", place="sofa")
    say(page, "do it again", "done")
    expect(thing(page, "bed")).to_contain_text("apple")
    expect(thing(page, "desk")).not_to_contain_text("banana")
