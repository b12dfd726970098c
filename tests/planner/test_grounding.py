import random
from itertools import product

import pytest

from hearth.shared.planning.grounding.replay import Replay
from tests.planner.test_pddl import read

WIRING = """(define (domain wiring) (:types live earthed)
  (:predicates (wire ?x ?y) (joined ?x ?y) (shorts ?x ?y))
  (:derived (joined ?x ?y) (or (wire ?x ?y) (exists (?z) (and (wire ?x ?z) (joined ?z ?y)))))
  (:derived (shorts ?x ?y) (exists (?z - earthed) (and (joined ?x ?z) (= ?y ?y))))
  (:action tie :parameters (?x ?y) :effect (wire ?x ?y))
  (:action cut :parameters (?x ?y) :effect (not (wire ?x ?y)))
  (:never "no short circuit" %s))"""
RULES = {
    "(?x - live ?y - earthed) (joined ?x ?y)": lambda pairs: pairs,
    "(?x - live) (shorts ?x ?x)": lambda pairs: {x for x, _ in pairs},
}


def short_circuits(wires):
    joined = set(wires)
    for z, x, y in product("abcdef", repeat=3):
        if (x, z) in joined and (z, y) in joined:
            joined.add((x, y))
    return joined.intersection(product("ab", "ef"))


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("seed", range(20))
def test_a_rule_about_a_recursive_relation_is_found_whichever_link_comes_last(rule, seed):
    chance, pairs, breaches = random.Random(seed), list(product("abcdef", repeat=2)), RULES[rule]
    wires = set(chance.sample(pairs, 4))
    facts = " ".join(f"(wire {x} {y})" for x, y in sorted(wires))
    objects = "(:objects a b - live e f - earthed c d)"
    replay = Replay(
        read(WIRING % rule, f"(define (problem p) {objects} (:init {facts}) (:goal ()))")
    )
    for _ in range(25):
        pair = chance.choice(sorted(wires) if wires and chance.random() < 0.4 else pairs)
        action, after = ("cut" if pair in wires else "tie", *pair), wires ^ {pair}
        new = breaches(short_circuits(after)) - breaches(short_circuits(wires))
        assert bool(replay.broken(action)) == bool(new)
        replay.do(action)
        wires = after
