"""Several turns, and what Hearth is told. The sentences here are model-written."""

import json
import subprocess
from contextlib import closing

import msgspec
import pytest

from hearth.services.interpreter import told
from hearth.services.interpreter.resolving import conversation
from hearth.shared.runtime import store
from hearth.shared.runtime.bus.messages import Task
from hearth.shared.runtime.settings import settings
from tests.language.homes import scene
from tests.ring import Ring


@pytest.fixture(scope="module")
def ring():
    return Ring()


@pytest.fixture
def talk(ring):
    """`talk(a, b)` says each in turn, in a new copy of the apartment, and gives the last result."""

    def talk(*texts, **fields):
        result = ring.run(text=texts[0], scene=scene(), frozen=True, **fields)
        for text in texts[1:]:
            result = ring.run(text=text, after=result.task, frozen=True, **fields)
        return result

    return talk


@pytest.mark.parametrize(
    ("texts", "understood"),
    [
        (["bring me the book", "the one on the nightstand"], "hold the book from the nightstand"),
        (["bring me the book", "2"], "hold the book from the nightstand"),
        (["put the pen", "the bed"], "put the pen on the bed"),
        (["I'm bored", "yes please"], "turn on the TV"),
        (["where is the pen?", "bring it"], "hold the pen"),
        (["put the pen on the bed", "put the stamp there too"], "put the stamp on the bed"),
        (["put the pen on the bed", "the same for the keys"], "put the keys on the bed"),
        (["put the pen on the bed", "no, the sofa"], "put the pen on the sofa"),
        (["put the pen on the bed", "where is it?", "undo that"], "put the pen on the desk"),
        (["get the pen", "put it on the bed", "put it back"], "put the pen on the desk"),
        (["turn on the TV", "you can stop it now"], "turn off the TV"),
        (["turn on the TV", "do that again"], "turn on the TV"),
        (["turn off the kitchen light", "living room too"], "turn off the light switch in the liv"),
        (
            ["put the doll on the bench in the box", "no, the other one"],
            "put the doll from the box on the bench and put the doll from the dresser in the box",
        ),
        (["the mug in the cabinet is Ann's", "bring Ann's mug"], "hold the mug from the kitchen"),
        (
            ["the doll on the dresser is called Rosie", "get Rosie"],
            "hold the doll from the dresser",
        ),
        (["the pen should always be on the bed", "put the pen away"], "put the pen on the bed"),
        (["put a plate on the bed", "make that two"], "put the plate from the kitchen cab"),
        (["put two plates on the bed", "actually just one"], "put the plate from the bed in the"),
        (["is the TV on?", "and the radio?", "turn them on"], "turn on the radio and the TV"),
        (["put the radio on the bed", "turn it on", "put it back"], "put the radio on the books"),
        (["my best mug is the one in the cabinet", "get my best mug"], "hold the mug from the kit"),
        (["I can't eat apples", "bring me some fruit"], "hold the banana"),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_a_turn_leans_on_those_before(talk, texts, understood):
    result = talk(*texts)
    assert (result.status, result.understood[: len(understood)]) == ("done", understood)


@pytest.mark.parametrize(
    ("texts", "answer"),
    [
        (["open the fridge", "is the milk in it?"], "Yes, the milk is in the fridge"),
        (["put the vase on the bed", "is it there now?"], "Yes, the vase is on the bed"),
        (["open the freezer", "what's in there?"], "The ice."),
        (["is the iron on?", "and the kettle?"], "No, the kettle is off."),
        (["turn on the TV", "what did you do?"], "My steps were: turn on the TV."),
        (["telly on", "why?"], 'You said "telly on", which I took to mean: turn on the TV.'),
        (["bring me the book", "stop"], "All right. Nothing is under way."),
        (["the keys are in the dresser"], "Noted, though I see the keys on the side table"),
        (["never open the fridge", "what are the rules?"], "You told me: never open the fridge."),
    ],
)
def test_it_answers_about_the_conversation(talk, texts, answer):
    result = talk(*texts)
    assert (result.status, result.steps, result.answer[: len(answer)]) == ("done", [], answer)


@pytest.mark.parametrize(
    ("rule", "request_"),
    [
        ("never put knives in the dishwasher", "put the knife in the dishwasher"),
        ("don't put knives in the dishwasher", "put the knife in the dishwasher"),
        ("from now on stay out of the bedroom", "turn on the table lamp"),
        ("never open the window in the bedroom", "open the bedroom window"),
        ("never give the child any juice", "give the juice to the child"),
    ],
)
def test_a_rule_binds_its_conversation_until_it_is_forgotten(talk, rule, request_):
    refused = talk(rule, request_)
    assert (refused.status, refused.steps, "never" in refused.reason) == ("impossible", [], True)
    assert talk(rule, "forget that rule", request_).status == "done"
    assert talk(request_).status == "done"
    assert told.remembered() == []


def test_a_rule_binds_a_goal_in_logic_too(ring, talk):
    rule = talk("never put knives in the dishwasher")
    result = ring.run(goal=["inside(cutleryknife, dishwasher)"], after=rule.task, frozen=True)
    assert result.status == "impossible"


def test_a_condition_on_what_is_out_of_sight_is_looked_into(talk):
    chilled = talk("if the milk is out, put it in the fridge", observe="partial")
    assert chilled.steps and not any("GRAB" in step for step in chilled.steps)
    assert (chilled.status, "the milk is in the fridge" in chilled.answer) == ("done", True)
    lit = talk("if the iron is off, turn on the radio", observe="partial")
    assert (lit.status, lit.words[-1]) == ("done", "turn on the radio")


def test_what_it_is_told_stands_in_for_what_it_cannot_see(talk):
    result = talk("the iron is in the closet", "where is the iron?", observe="partial")
    assert result.answer.startswith("You told me that the iron is in the closet.")


def test_a_chat_goes_on_across_a_restart(new_agent):
    agent = new_agent()

    def chat(*lines):
        """Each starts an agent of its own, and stops it."""
        command = ["hearth", "chat", "--json"]
        done = subprocess.run(
            command, env=agent.env, input="\n".join(lines), text=True, capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return list(map(json.loads, done.stdout.splitlines()))

    asked, fetched, corrected, placed, rule, again = chat(
        "bring me the book",
        "the one on the bookshelf",
        "no, the other one",
        "where is the knife?",
        "never put knives in the dishwasher",
        "put the doll on the bed",
    )
    assert not agent.pids("interpreter")
    replied, refused, forgotten, loaded = chat(
        "the one on the bench",
        "put the knife in the dishwasher",
        "forget the rule about knives",
        "put the knife in the dishwasher",
    )
    assert asked["options"] == ["the book on the bookshelf", "the book on the nightstand"]
    assert fetched["understood"] == "give you the book from the bookshelf"
    assert corrected["understood"].endswith("and give you the book from the nightstand")
    assert placed["answer"].startswith("The knife is on the kitchen counter in the kitchen")
    assert rule["answer"] == "From now on: never put knives in the dishwasher."
    assert again["question"] == "Which doll do you mean?"
    assert replied["understood"] == "put the doll from the bench on the bed"
    assert (refused["status"], "never put knives" in refused["reason"]) == ("impossible", True)
    assert forgotten["answer"] == "Forgotten: never put knives in the dishwasher."
    assert [each["status"] for each in (fetched, corrected, replied, loaded)] == ["done"] * 4


def test_what_format_2_was_told_in_a_scene_still_binds(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))
    settings.cache_clear()
    texts = [
        'never("never open the fridge", did(open,X)) :- is(X,fridge).',
        'never("never give the cat fruit", both(holds(agent,X),facing(agent,Y)))'
        " :- is(X,fruit), is(Y,cat).",
    ]
    old = [{"sort": "rule", "words": text.split('"')[1], "rules": [text]} for text in texts]
    old.append({"sort": "fact", "words": "no cereal", "kinds": ["cereal"], "avoided": True})
    with closing(store.connect("conversations", 1, conversation.STORE[2])) as db, db:
        row = "old", msgspec.msgpack.encode({"told": old})
        db.execute("INSERT INTO turns (task, body) VALUES (?, ?)", row)
    ring = Ring()
    ring.send([Task(task="old", goal=["state(tv, on)"], scene=scene())])
    orders = "open the fridge", "give the cat the apple", "bring me the cereal"
    for order, rule in zip(orders, old, strict=True):
        result = ring.run(text=order, after="old", frozen=True)
        assert (result.status, result.steps) == ("impossible", []) and rule[
            "words"
        ] in result.reason
