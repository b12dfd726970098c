"""Small random worlds, and an exhaustive search of them that shares no code with the planner.

A formula is nested lists, as PDDL would write it. `python -m tests.planner.drawn_worlds 10000`
holds the planner against that many.
"""

import itertools
import random
import sys
import time
from collections import Counter
from dataclasses import dataclass, replace

from hearth.shared.planning.effort import Effort, LimitError
from hearth.shared.planning.model.models import Text
from hearth.shared.planning.pddl.problems import read_model
from hearth.shared.planning.proofs.cores import ImpossibleError
from hearth.shared.planning.search.planner import Planner

FLUENTS = {"up": [], "red": ["a"], "hot": ["b"], "at": ["a", "b"]}
STATIC = {"link": ["b", "b"], "fits": ["a", "b"]}
DERIVED = {"warm": ["b"]}
# Warmth spreads along links, so this predicate is recursive.
WARM = [
    "or",
    ["hot", "?x"],
    ["exists", ["?w", "-", "b"], ["and", ["link", "?w", "?x"], ["warm", "?w"]]],
]


@dataclass
class World:
    things: dict  # by name, with their types
    facts: frozenset
    actions: dict  # by name: variables, precondition, and effects as (variables, when, atom, adds)
    rules: list  # variables, and what no step may make true
    goal: list

    def bindings(self, variables, outer):
        ranges = [
            [x for x, its in self.things.items() if its == kind] for kind in variables.values()
        ]
        return [outer | dict(zip(variables, xs, strict=True)) for xs in itertools.product(*ranges)]

    def holds(self, formula, state, binding):
        head, *parts = formula
        if head in ("and", "or"):
            return {"and": all, "or": any}[head](self.holds(x, state, binding) for x in parts)
        if head == "not":
            return not self.holds(parts[0], state, binding)
        if head in ("exists", "forall"):
            cases = self.bindings({parts[0][0]: parts[0][2]}, binding)
            return {"exists": any, "forall": all}[head](
                self.holds(parts[1], state, x) for x in cases
            )
        things = [binding.get(part, part) for part in parts]
        if head == "warm":
            warm = {fact[1] for fact in state if fact[0] == "hot"}
            for _ in self.things:
                warm |= {fact[2] for fact in state if fact[0] == "link" and fact[1] in warm}
            return things[0] in warm
        return things[0] == things[1] if head == "=" else (head, *things) in state

    def after(self, state, name, binding):
        """None if the action can't be done, or breaks a rule."""
        _, precondition, effects = self.actions[name]
        if not self.holds(precondition, state, binding):
            return None
        changes = {True: set(), False: set()}
        for variables, when, atom, adds in effects:
            for case in self.bindings(variables, binding):
                if self.holds(when, state, case):
                    changes[adds].add(tuple(case.get(part, part) for part in atom))
        new = state - changes[False] | changes[True]
        for variables, bad in self.rules:
            for case in self.bindings(variables, {}):
                if self.holds(bad, new, case) and not self.holds(bad, state, case):
                    return None
        return new

    def has_a_plan(self):
        steps = [(n, x) for n, (xs, *_) in self.actions.items() for x in self.bindings(xs, {})]
        found, seen = [self.facts], {self.facts, None}
        for state in found:
            if self.holds(self.goal, state, {}):
                return True
            new = {self.after(state, *step) for step in steps} - seen
            found += new
            seen |= new
        return False

    def accepts(self, plan):
        state = self.facts
        for name, *things in plan:
            state = self.after(state, name, dict(zip(self.actions[name][0], things, strict=True)))
            if state is None:
                return False
        return self.holds(self.goal, state, {})

    def without(self, hidden):
        things = {x: kind for x, kind in self.things.items() if x != hidden}
        return replace(
            self, things=things, facts=frozenset(f for f in self.facts if hidden not in f)
        )

    def model(self):
        declared = [
            [name, *typed(dict(zip(["?x", "?y"], kinds, strict=False)))]
            for name, kinds in (FLUENTS | STATIC | DERIVED).items()
        ]
        domain = ["define", ["domain", "d"], [":types", "a", "b"], [":predicates", *declared]]
        domain.append([":derived", ["warm", "?x", "-", "b"], WARM])
        for name, (variables, precondition, effects) in self.actions.items():
            written = [
                ["forall", typed(xs), ["when", when, atom if adds else ["not", atom]]]
                for xs, when, atom, adds in effects
            ]
            parts = [":parameters", typed(variables), ":precondition", precondition]
            domain.append([":action", name, *parts, ":effect", ["and", *written]])
        domain += ([":never", '"no"', typed(variables), bad] for variables, bad in self.rules)
        problem = ["define", ["problem", "p"], [":objects", *typed(self.things)]]
        problem += [[":init", *map(list, sorted(self.facts))], [":goal", self.goal]]
        return read_model(Text("domain", text(domain)), Text("problem", text(problem)))


def typed(names):
    return [word for name, kind in names.items() for word in (name, "-", kind)]


def text(formula):
    return formula if isinstance(formula, str) else f"({' '.join(map(text, formula))})"


def draw_atom(rng, terms, predicates):
    able = [name for name, kinds in predicates.items() if set(kinds) <= set(terms.values())]
    name = rng.choice(able)
    return [
        name,
        *(rng.choice([x for x in terms if terms[x] == kind]) for kind in predicates[name]),
    ]


def draw_formula(rng, terms, depth):
    chance = rng.random()
    if not depth or chance < 0.55:
        atom = draw_atom(rng, terms, FLUENTS if rng.random() < 0.7 else FLUENTS | STATIC | DERIVED)
        return atom if rng.random() < 0.6 else ["not", atom]
    if chance < 0.8:
        return [rng.choice(["and", "or"]), *(draw_formula(rng, terms, depth - 1) for _ in range(2))]
    inner = {f"?q{depth}": rng.choice("ab")}
    body = draw_formula(rng, terms | inner, depth - 1)
    return [rng.choice(["exists", "forall"]), typed(inner), body]


def draw_action(rng):
    variables = {f"?p{at}": rng.choice("ab") for at in range(rng.randint(1, 3))}
    needs = [draw_formula(rng, variables, 2) for _ in range(rng.randint(0, 2))]
    if variables["?p0"] == variables.get("?p1"):
        needs.append(["not", ["=", "?p0", "?p1"]])
    effects = []
    for _ in range(rng.randint(1, 3)):
        spread = {"?e": rng.choice("ab")} if rng.random() < 0.2 else {}
        when = draw_formula(rng, variables | spread, 1) if rng.random() < 0.25 else ["and"]
        effects.append(
            (spread, when, draw_atom(rng, variables | spread, FLUENTS), rng.random() < 0.6)
        )
    effects += (({}, ["and"], need, False) for need in needs[:1] if need[0] in FLUENTS)
    return variables, ["and", *needs], effects


def draw_world(rng):
    things = {"a1": "a", "a2": "a", "b1": "b", "b2": "b", rng.choice(["b2", "b3"]): "b"}
    facts = frozenset(tuple(draw_atom(rng, things, FLUENTS | STATIC)) for _ in range(7))
    actions = {f"act{at}": draw_action(rng) for at in range(rng.randint(2, 5))}
    variables = {"?x": "a", "?y": "b"}
    rules = [(variables, ["and", *(draw_formula(rng, variables, 1) for _ in range(2))])]
    world = World(things, facts, actions, rules if rng.random() < 0.5 else [], [])
    named = {x: kind for x, kind in things.items() if x != "a2"}  # which may go unseen
    wishes = [draw_formula(rng, named, 1) for _ in range(12)]
    # Most goals are of what two random walks brought about, so they are possible or nearly so.
    ends = [wander(rng, world) for _ in range(2)]
    news = [
        wish if world.holds(wish, end, {}) else ["not", wish]
        for at, wish in enumerate(wishes)
        for end in [ends[at % 4 == 0]]
        if world.holds(wish, end, {}) != world.holds(wish, facts, {}) or rng.random() < 0.2
    ]
    world.goal = ["and", *news, *wishes[: rng.random() < 0.2 or not news]]
    return world


def wander(rng, world):
    state = world.facts
    for _ in range(40):
        name = rng.choice(list(world.actions))
        new = world.after(state, name, rng.choice(world.bindings(world.actions[name][0], {})))
        state = state if new is None else new
    return state


def outcome(seed):
    """What the planner said of one world. It fails an assertion if the search disagrees."""
    world = draw_world(random.Random(seed))
    if seed % 5 in (1, 2):  # a rule of one part is likelier to bar the way to the goal
        world.rules = [(variables, bad[1]) for variables, bad in world.rules]
    in_part = seed % 3 == 0
    seen = world.without("a2") if in_part else world
    model = seen.model()
    model.open_world = in_part
    solvable = seen.has_a_plan()
    # With no plan to find, the planner gets only long enough to claim something false.
    effort = Effort(deadline=time.time() + (60 if solvable else 0.5))
    try:
        plan = Planner(model, effort).plan()
    except ImpossibleError:
        assert not solvable and not world.has_a_plan(), f"seed {seed}: a false proof"
        return "impossible"
    except LimitError as limit:
        assert not solvable, f"seed {seed}: a plan was missed: {limit}"
        return "failed"
    assert seen.accepts([action.atom for action in plan]), f"seed {seed}: an invalid plan"
    return "done" if plan else "already so"


if __name__ == "__main__":
    print(dict(Counter(map(outcome, range(int(sys.argv[1]))))))
