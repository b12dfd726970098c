"""Which operators the search grounds and uses, and when it gives up."""

import pytest

from hearth.shared.planning.effort import Effort, LimitError, Passes
from hearth.shared.planning.search import serial
from hearth.shared.planning.search.planner import Planner
from tests.home.homes import flat
from tests.planner.test_pddl import read

SHED = """(define (domain shed) (:requirements :adl :derived-predicates)
  (:predicates (key) (open) (wet) (holds ?x ?s) (pipes ?x ?s) (gives ?x ?s) (giving ?x))
  (:derived (gives ?x ?s) (or (holds ?x ?s) (pipes ?x ?s)))
  (:derived (giving ?x) (and (not (open)) (exists (?s) (gives ?x ?s))))
  (:action smash :cost 5 :effect (open))
  (:action unlock :precondition (key) :cost 1 :effect (open))
  (:action spill :parameters (?x ?s) :precondition (holds ?x ?s) :effect (not (holds ?x ?s)))
  (:action pipe :parameters (?x ?s) :precondition (key) :effect (pipes ?x ?s))
  (:action draw :parameters (?x) :precondition (giving ?x) :effect (wet)))"""


def ground_for(goal, facts):
    things = " ".join(f"box{number}" for number in range(300))
    problem = f"""(define (problem p) (:objects {things} butt water) (:init {facts})
      (:goal {goal}))"""
    planner = Planner(read(SHED, problem), Effort())
    planner.plan()
    return set(planner.grounding.named)


def test_a_dearer_action_is_ground_only_if_a_cheaper_one_will_not_do():
    assert ground_for("(open)", "(key)") == {("unlock",)}
    assert ("smash",) in ground_for("(open)", "")


def test_a_relation_within_a_derived_precondition_chooses_the_thing():
    assert ground_for("(wet)", "(holds butt water)") - {("spill", "butt", "water")} == {
        ("draw", "butt")
    }


@pytest.mark.parametrize(
    ("forbidden", "goal"),
    [
        ("walk", "close(agent, desk)"),
        ("putback|putin|putnext|putunder|attach|drape", "not holds(agent, book)"),
    ],
)
def test_nobody_is_led_or_handed_a_thing_as_a_means(ring, forbidden, goal):
    home = flat()
    home.person("Zoe", "livingroom")
    home.link("character", "CLOSE", "zoe")
    home.node("book", properties=["GRABBABLE"])
    home.link("character", "HOLDS_RH", "book")
    goals = [goal, f"not did({forbidden})"]
    result = ring.run(goal=goals, scene=home.encoded(), world="home", deadline=1)
    assert not [step for step in result.words if step.startswith(("guide", "give"))]


def test_in_a_large_world_the_search_ends_with_the_rule_that_is_in_the_way():
    domain = SHED[:-1] + '(:never "the shed stays shut" () (and (open) (not (wet)))))'
    things = " ".join(f"box{number}" for number in range(60))
    problem = f"(define (problem p) (:objects {things}) (:init) (:goal (open)))"
    planner = Planner(read(domain, problem), Effort(Passes(prove=False)))
    with pytest.raises(LimitError, match="breaks the rule that the shed stays shut"):
        planner.plan()


def test_two_parts_that_take_the_same_step_are_merged(monkeypatch):
    monkeypatch.setattr(serial, "MOST_RELEVANT", 0)  # as in a large problem, guests are fed singly
    domain = """(define (domain cafe) (:types bun ham egg guest)
      (:predicates (fresh ?b) (on-tray ?b) (out) (fed ?g))
      (:action load :parameters (?b - bun ?h - ham ?e - egg)
        :precondition (and (fresh ?b) (fresh ?h) (fresh ?e) (not (out)))
        :effect (and (on-tray ?b) (not (fresh ?b)) (not (fresh ?h)) (not (fresh ?e))))
      (:action leave :precondition (not (out)) :effect (out))
      (:action return :effect (not (out)))
      (:action serve :parameters (?b - bun ?g - guest) :precondition (and (on-tray ?b) (out))
        :effect (and (fed ?g) (not (on-tray ?b)))))"""
    food = {f"{kind}{number}": kind for kind in ("bun", "ham", "egg") for number in range(4)}
    things = " ".join(f"{x} - {kind}" for x, kind in food.items())
    problem = f"""(define (problem p) (:objects {things} a b c d - guest)
      (:init {" ".join(f"(fresh {x})" for x in food)})
      (:goal (and (fed a) (fed b) (fed c) (fed d))))"""
    plan = Planner(read(domain, problem), Effort()).plan()
    assert sum(step.atom == ("leave",) for step in plan) <= 2


def test_a_backslash_at_the_end_of_a_line_only_joins_it_to_the_next():
    assert ground_for("(open)", "(key)\\\n") == {("unlock",)}
