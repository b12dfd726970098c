"""Which operators are ground and used: cheap ones first, and never a person as a means."""

import pytest

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.search.planner import Planner
from tests.home.homes import flat
from tests.planner.test_pddl import read

SHED = """(define (domain shed) (:requirements :adl :action-costs :derived-predicates)
  (:predicates (key) (open) (wet) (holds ?x ?s) (pipes ?x ?s) (gives ?x ?s) (giving ?x))
  (:functions (total-cost))
  (:derived (gives ?x ?s) (or (holds ?x ?s) (pipes ?x ?s)))
  (:derived (giving ?x) (and (not (open)) (exists (?s) (gives ?x ?s))))
  (:action smash :effect (and (open) (increase (total-cost) 5)))
  (:action unlock :precondition (key) :effect (and (open) (increase (total-cost) 1)))
  (:action spill :parameters (?x ?s) :precondition (holds ?x ?s) :effect (not (holds ?x ?s)))
  (:action pipe :parameters (?x ?s) :precondition (key) :effect (pipes ?x ?s))
  (:action draw :parameters (?x) :precondition (giving ?x) :effect (wet)))"""


def ground_for(goal, facts):
    things = " ".join(f"box{number}" for number in range(300))
    problem = f"""(define (problem p) (:objects {things} butt water) (:init {facts})
      (:goal {goal}) (:metric minimize (total-cost)))"""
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
