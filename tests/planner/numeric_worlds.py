"""Small random worlds in the corners of numeric PDDL, with VAL as the judge.

Their numbers may be undefined, an action may update one twice, and costs range from tiny to huge.
VAL checks each plan that the planner gives, and every sequence of up to two steps. The planner
and `Replay` must agree with it about each. `python -m tests.planner.numeric_worlds 2000` tries
that many.
"""

import itertools
import random
import sys
import time
from collections import Counter

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.models import Text
from hearth.shared.planning.pddl.problems import read_model
from hearth.shared.planning.search.candidates import candidates
from tests.planner import val
from tests.planner.oracle import judged

THINGS = ("second", "first")  # declared against their alphabetical order
COSTS = (0.001, 0.004, 1, 1.002, 3, 5e9, 5e9 + 1)
STEPS = [(f"act{at}", thing) for at in range(3) for thing in THINGS]


def draw_number(rng, terms):
    return rng.choice(["(f)", "(k)", f"(w {rng.choice(terms)})"])


def draw_amount(rng, terms):
    number = draw_number(rng, terms)
    return rng.choice(
        ["1", "2", "0.5", number, f"(+ {number} 1)", f"(/ 2 (+ (* {number} {number}) 1))"]
    )


def draw_condition(rng, terms, depth=2):
    chance = rng.random()
    if not depth or chance < 0.4:
        # VAL takes `<` to hold between equal numbers, against the standard, so ties are avoided.
        operator, offset = rng.choice([("<", 0.137), (">=", 0), ("=", 0)])
        comparison = f"({operator} {draw_number(rng, terms)} {rng.randint(0, 2) + offset})"
        return rng.choice(["(p)", f"(r {rng.choice(terms)})", "(low)", comparison, comparison])
    if chance < 0.55:
        return f"(not {draw_condition(rng, terms, depth - 1)})"
    if chance < 0.85:
        parts = " ".join(draw_condition(rng, terms, depth - 1) for _ in range(2))
        return f"({rng.choice(['and', 'or', 'imply'])} {parts})"
    body = draw_condition(rng, [f"?q{depth}"], depth - 1)
    return f"({rng.choice(['exists', 'forall'])} (?q{depth} - thing) {body})"


def draw_effect(rng):
    terms = ["?x", "first"]
    operator = rng.choice(["assign", "increase", "decrease"])
    update = f"({operator} {draw_number(rng, terms)} {draw_amount(rng, terms)})"
    effect = rng.choice(["(p)", "(not (p))", "(r ?x)", update, update, update])
    return f"(when {draw_condition(rng, terms, 1)} {effect})" if rng.random() < 0.3 else effect


def draw_world(rng):
    def action(at):
        precondition = draw_condition(rng, ["?x"]) if rng.random() < 0.7 else "(and)"
        effects = " ".join(draw_effect(rng) for _ in range(rng.randint(1, 3)))
        cost = f"(increase (total-cost) {rng.choice(COSTS):.3f})"
        return f"""(:action act{at} :parameters (?x - thing) :precondition {precondition}
            :effect (and (acted) {effects} {cost}))"""

    domain = f"""(define (domain d) (:requirements :adl :fluents :derived-predicates)
        (:types thing - object) (:constants {" ".join(THINGS)} - thing)
        (:predicates (p) (r ?x - thing) (low) (acted))
        (:functions (f) (k) (w ?x - thing) (total-cost))
        (:derived (low) (or (p) (< (f) 1.137))) {" ".join(map(action, range(3)))})"""
    # An error inside a derived predicate spoils VAL's later verdicts, so `f` always has a value.
    numbers = [x for x in ("(k)", "(w first)", "(w second)") if rng.random() < 0.6]
    init = [f"(= {x} {rng.randint(0, 2)})" for x in ("(f)", *numbers)]
    init += rng.sample(["(p)", "(r first)", "(r second)"], rng.randint(0, 2))
    problem = f"""(define (problem p) (:domain d) (:init (= (total-cost) 0) {" ".join(init)})
        (:goal (and (acted) {draw_condition(rng, THINGS)})) (:metric minimize (total-cost)))"""
    return domain, problem


def replayed(model, plan):
    """A plan's cost, or None if it is invalid."""
    replay = Replay(model)
    for step in plan:
        if replay.unmet(step):
            return None
        replay.do(step)
    return sum(step.cost for step, _ in replay.trail) if replay.holds(model.condition(0)) else None


def lines(plan):
    return [f"({' '.join(step)})" for step in plan]


def outcome(seed):
    """What the planner said of one world. It fails an assertion if VAL disagrees."""
    domain, problem = draw_world(random.Random(seed))
    model = read_model(Text("domain", domain), Text("problem", problem))
    short = [plan for length in (1, 2) for plan in itertools.product(STEPS, repeat=length)]
    costs = [replayed(model, plan) for plan in short]
    verdicts = val.verdicts(domain, problem, map(lines, short))
    for plan, cost, is_valid in zip(short, costs, verdicts, strict=True):
        assert (cost is not None) == is_valid, f"seed {seed}: VAL says {is_valid} of {plan}"
    effort = Effort(deadline=time.time() + (60 if any(verdicts) else 0.2))
    found = judged(candidates, model, effort, any(verdicts), seed)
    if isinstance(found, str):
        return found
    plan = [model.atom(step.action) for step in found.steps]
    assert val.accepts(domain, problem, lines(plan)), f"seed {seed}: VAL refuses {plan}"
    cheaper = [cost for cost in costs if cost and cost < replayed(model, plan) - 1e-4]
    assert not cheaper, f"seed {seed}: {plan} costs more than {cheaper}"
    return "done"


if __name__ == "__main__":
    print(dict(Counter(map(outcome, range(int(sys.argv[1]))))))
