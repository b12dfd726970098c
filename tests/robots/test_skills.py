"""People, substances and skills, through a robot's `World`."""

import math

import pytest

from hearth.services.simulator import robot
from hearth.world import Person, Thing
from tests.robots.flat import Flat, ring_in

HAND_OVER = """
[own.hand_over]
words = "hand ?x to ?p"
things = "?x - thing ?p - person"
needs = "(and (holds agent ?x) (near ?p))"
gives = "(holds ?p ?x)"
"""


def bar(**carton):
    flat = Flat(Thing("juice", on="desk", **carton), Thing("mug", on="desk"))
    flat.partial = False
    return flat


@pytest.mark.parametrize("words", ["give Anna the apple", "bring me the apple"])
@pytest.mark.parametrize("holds", [list, lambda: None])
def test_a_person_who_has_never_been_seen_is_found_and_given_a_thing(words, holds):
    flat = Flat(Person("Anna", "bedroom", holds(), speaks=True))
    assert ring_in(flat).run(text=words).status == "done"
    assert flat.done[-1] == "give apple Anna"


def test_each_person_is_told_their_own_message():
    flat = Flat(Person("Anna", "office", speaks=True), Person("Ben", "bedroom"))
    ring = ring_in(flat)
    words = "tell Ben that dinner is ready, then tell Anna that the taxi is here"
    assert ring.run(text=words).status == "done"
    assert ring.run(text="greet Anna").status == "done"
    assert flat.said == [
        ("Ben", 'I was asked to tell you: "dinner is ready".'),
        ("Anna", 'I was asked to tell you: "the taxi is here".'),
        ("Anna", ""),
    ]


def test_a_robot_does_not_search_the_home_for_a_skill_that_it_lacks():
    flat = Flat(Person("Anna", "office"))
    flat.skills = ["walk", "grab"]
    result = ring_in(flat).run(text="greet Anna")
    assert (result.status, result.reason) == ("impossible", "the agent has no action greet here")
    assert flat.done == []


def test_the_task_may_name_the_speaker():
    flat = Flat(Person("Anna", "office", speaks=True), Person("Ben", "bedroom"))
    assert ring_in(flat).run(text="bring me the apple", speaker="Ben").status == "done"
    assert flat.things["Ben"].holds == ["apple"]


@pytest.mark.parametrize(
    ("person", "thing"), [({"child": True}, "knife"), ({"allergic": ["fruit"]}, "apple")]
)
def test_a_person_is_not_given_what_would_harm_them(person, thing):
    flat = Flat(Person("Kim", "office", **person), Thing("knife", on="desk"))
    flat.partial = False
    assert ring_in(flat).run(goal=[f"holds(kim, {thing})"]).status == "impossible"
    assert flat.things["Kim"].holds == []


@pytest.mark.parametrize("skills", ["", 'skills = ["walk", "grab", "putback"]'])
def test_a_skill_of_its_own_is_used_for_its_effect(kb, skills):
    (kb / "robot.toml").write_text(f"grippers = 1\n{skills}{HAND_OVER}")
    flat = Flat(Person("Anna", "office"), Thing("coke", on="desk"))
    assert ring_in(flat).run(text="give Anna the coke and the apple").status == "done"
    handed = sorted(each for each in flat.done if each.endswith(" Anna") and "walk" not in each)
    assert handed == ["hand_over apple Anna", "hand_over coke Anna"]


def test_a_pour_is_seen_or_else_reckoned_only_for_a_robot_that_has_the_skill():
    goal = ["contains(mug, juice)"]
    old, pourer, seeing = bar(), bar(), bar()
    assert ring_in(old).run(goal=goal).status == "failed"  # its `act` ignores what it doesn't know
    pourer.skills = seeing.skills = ["walk", "grab", "putback", "pour"]
    assert ring_in(pourer).run(goal=goal).status == "done" and "pour juice mug" in pourer.done
    seeing.things["mug"].contains = []
    assert ring_in(seeing).run(goal=goal).status == "failed"
    seeing.things["mug"].contains = ["juice"]
    assert ring_in(seeing).run(goal=goal).steps == []


def test_a_skill_that_is_not_listed_is_never_sent_and_one_that_is_declined_only_once():
    class Declining(Flat):
        def act(self, skill, name, place=None):
            super().act(skill if skill == "walk" else f"asked to {skill}", name, place)
            if skill != "walk":
                raise NotImplementedError

    listed, declining = Flat(), Declining(Thing("book", on="desk"))
    listed.skills, listed.partial, declining.partial = ["walk"], False, False
    result = ring_in(listed).run(goal=["holds(agent, apple)"])
    assert result.status == "impossible" and "no action grab" in result.reason and not listed.done
    ring = ring_in(declining)
    assert ring.run(goal=["holds(agent, apple)"]).status == "impossible"
    assert ring.run(goal=["holds(agent, book)"]).status == "impossible"
    assert declining.done == ["walk apple", "asked to grab apple"]


def test_an_act_with_no_room_for_two_things_is_not_called_with_two():
    class Simple(Flat):
        def act(self, skill, name):
            super().act(skill, name)

    result = ring_in(Simple()).run(text="put the apple on the desk")
    assert result.status == "impossible" and "no action putback" in result.reason


@pytest.mark.parametrize("fresh", [0, math.inf], ids=["slow", "quick"])
def test_a_speaker_who_has_left_is_searched_for_and_never_forgotten(monkeypatch, fresh):
    monkeypatch.setattr(robot, "FRESH", fresh)  # a slow robot gets more frames between its steps
    flat = Flat(Person("Anna", "office", speaks=True), Thing("book", on="desk"))
    ring = ring_in(flat)
    assert ring.run(text="bring me the book").status == "done"
    flat.things["Anna"].room = "bedroom"
    assert ring.run(text="bring me the apple").status == "done"
    assert flat.things["Anna"].holds == ["book", "apple"]
    del flat.things["Anna"]
    flat.things["mug"] = Thing("mug", on="bed")
    for _ in range(2):
        result = ring.run(text="bring me the mug")
        assert result.status == "impossible", result.reason


def test_a_robot_that_cannot_give_or_knows_nobody_says_that_it_only_holds_the_thing(kb):
    alone = Flat()
    result = ring_in(alone).run(text="bring me the apple")
    assert result.status == "done" and "only holding" in result.caveat
    (kb / "robot.toml").write_text('skills = ["walk", "grab", "putback"]')
    flat = Flat(Person("Anna", "office", speaks=True))
    result = ring_in(flat).run(text="bring me the apple")
    assert result.status == "done" and "holding it out" in result.caveat
    assert (flat.robot.room, flat.robot.holds) == ("office", ["apple"])
