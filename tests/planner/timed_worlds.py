"""Small random worlds with two actors, durations, a number and timed literals.

VAL judges each plan. A search of every schedule with one happening at each half of a time unit
judges each answer that has none. `python -m tests.planner.timed_worlds 2000` tries that many.
"""

import random
import sys
import time
from collections import Counter
from dataclasses import dataclass

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.grounding.happenings import plan_line
from hearth.shared.planning.model.models import Text
from hearth.shared.planning.pddl.problems import read_model
from hearth.shared.planning.search.candidates import candidates
from tests.planner import val
from tests.planner.oracle import judged

ACTORS = ("one", "two")
SHARED, OWN = ("p", "q", "r"), ("up ?a", "on ?a")
FACTS = (*SHARED, *(fact.replace("?a", actor) for fact in OWN for actor in ACTORS))
BOUNDS = (
    *["(= ?duration {0})"] * 3,
    "(<= ?duration {0})",
    "(and (>= ?duration 0.5) (>= ?duration (/ {0} 3)) (<= ?duration 9) (<= ?duration {0}))",
)
FULL = 3  # the most that the number may be


@dataclass
class Action:
    duration: int
    needs: dict  # by `at start`, `over all` or `at end`: facts, and whether each must be true
    makes: dict
    uses: int  # of the number, at the start; or if negative, gives at the end
    bounds: str = "(= ?duration {0})"  # they allow the duration, and perhaps others

    def pddl(self, name):
        def timed(parts):
            return [f"({at} {literal(*x)})" for at, xs in parts.items() for x in xs.items()]

        needs, makes = timed(self.needs), timed(self.makes)
        if self.uses > 0:
            needs.append(f"(at start (>= (n) {self.uses}))")
            makes.append(f"(at start (decrease (n) {self.uses}))")
        elif self.uses:
            needs.append(f"(at end (<= (n) {FULL + self.uses}))")
            makes.append(f"(at end (increase (n) {-self.uses}))")
        bounds = self.bounds.format(self.duration)
        return f"""(:durative-action {name} :parameters (?a) :duration {bounds}
            :condition (and {" ".join(needs)}) :effect (and {" ".join(makes)}))"""


@dataclass
class World:
    actions: list
    facts: frozenset
    number: int
    timed: dict  # by their times: a fact, and whether it becomes true
    goal: dict

    def texts(self):
        domain = f"""(define (domain d) (:requirements :durative-actions :fluents
            :duration-inequalities :negative-preconditions :timed-initial-literals)
            (:predicates {" ".join(f"({x})" for x in SHARED + OWN)}) (:functions (n))
            {" ".join(each.pddl(f"act{at}") for at, each in enumerate(self.actions))})"""
        init = [f"({x})" for x in sorted(self.facts)]
        init += (f"(at {at} {literal(*change)})" for at, change in self.timed.items())
        problem = f"""(define (problem p) (:domain d) (:objects {" ".join(ACTORS)})
            (:init (= (n) {self.number}) {" ".join(init)})
            (:goal (and {" ".join(literal(*x) for x in self.goal.items())})))"""
        return domain, problem

    def has_a_plan(self):
        """It may miss a plan that needs happenings at one time, which only VAL then judges."""
        last = 2 * max(self.timed, default=0) + 1
        start = self.facts, self.number, frozenset(), 0
        found, seen = [start], {start}
        for facts, number, running, tick in found:
            if not running and tick == last and holds(self.goal, facts, ""):
                return True
            for now, left, busy in self.happenings(facts, number, running, tick):
                if all(holds(self.actions[n].needs["over all"], now, who) for n, who, _ in busy):
                    later = frozenset((n, who, ticks - 1) for n, who, ticks in busy)
                    if (state := (now, left, later, min(tick + 1, last))) not in seen:
                        seen.add(state)
                        found.append(state)
        return False

    def happenings(self, facts, number, running, tick):
        """What one tick can bring. At most two actions run at once."""
        ending = [each for each in running if not each[2]]
        change = self.timed.get(tick / 2)
        if len(ending) + bool(change) > 1:
            return
        if change:
            yield changed(dict([change]), facts, ""), number, running
        elif ending:
            action, who = self.actions[ending[0][0]], ending[0][1]
            number -= min(action.uses, 0)
            if holds(action.needs["at end"], facts, who) and number <= FULL:
                yield changed(action.makes["at end"], facts, who), number, running - {*ending}
        else:
            yield facts, number, running
            for n, action in enumerate(self.actions if len(running) < 2 else ()):
                for who in ACTORS:
                    is_idle = not any(each[:2] == (n, who) for each in running)
                    if is_idle and holds(action.needs["at start"], facts, who):
                        now, left = (
                            changed(action.makes["at start"], facts, who),
                            number - max(action.uses, 0),
                        )
                        if left >= 0:
                            yield now, left, running | {(n, who, 2 * action.duration)}


def literal(fact, true):
    return f"({fact})" if true else f"(not ({fact}))"


def holds(needs, facts, actor):
    return all((fact.replace("?a", actor) in facts) == true for fact, true in needs.items())


def changed(makes, facts, actor):
    made = {fact.replace("?a", actor): true for fact, true in makes.items()}
    return frozenset(fact for fact in FACTS if made.get(fact, fact in facts))


def draw_world(rng):
    def literals(facts, *counts):
        return {fact: rng.random() < 0.7 for fact in rng.sample(facts, rng.choice(counts))}

    def action():
        own = SHARED + OWN
        needs = {at: literals(own, 0, 0, 1) for at in ("at start", "over all", "at end")}
        makes = {"at start": literals(own, 0, 1), "at end": literals(own, 1, 2)}
        if rng.random() < 0.4:  # what it gives at its start, it takes back
            makes["at end"] |= {fact: not true for fact, true in makes["at start"].items()}
        uses = rng.choice([0, 0, 1, 2, -1, -2])
        return Action(rng.randint(1, 4), needs, makes, uses, rng.choice(BOUNDS))

    facts = frozenset(rng.sample(FACTS, rng.randint(0, 2)))
    times = rng.sample(range(1, 7), rng.choice([0, 0, 1, 2]))
    timed = {at: (rng.choice(SHARED), rng.random() < 0.5) for at in times}
    goal = {fact: fact not in facts for fact in rng.sample(FACTS, rng.randint(1, 3))}
    actions = [action() for _ in range(rng.randint(3, 4))]
    if rng.random() < 0.3:  # two that must start together, or end together
        at_start, (x, y) = rng.random() < 0.5, rng.sample(SHARED, 2)
        for each, needed, made in ((actions[0], x, y), (actions[1], y, x)):
            each.needs["over all"] = {needed: True}
            each.makes["at start" if at_start else "at end"][made] = at_start
    return World(actions, facts, rng.randint(0, FULL), timed, goal)


def outcome(seed):
    """What the planner said of one world. It fails an assertion if an oracle disagrees."""
    world = draw_world(random.Random(seed))
    domain, problem = world.texts()
    model, solvable = (
        read_model(Text("domain", domain), Text("problem", problem)),
        world.has_a_plan(),
    )
    effort = Effort(deadline=time.time() + (60 if solvable else 0.3))
    plan = judged(candidates, model, effort, solvable, seed)
    if isinstance(plan, str):
        return plan
    steps = [
        plan_line(f"({' '.join(model.atom(step.action))})", step.at, step.lasts)
        for step in plan.steps
        if not step.awaited
    ]
    assert not steps or val.accepts(domain, problem, steps), f"seed {seed}: VAL refuses {steps}"
    assert steps or solvable, f"seed {seed}: the goal doesn't hold of itself"
    return "done"


if __name__ == "__main__":
    print(dict(Counter(map(outcome, range(int(sys.argv[1]))))))
