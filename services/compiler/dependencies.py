"""The dependency pass: keep the rules that can apply and that the goal depends on.

It works on shapes, in which ids are all alike, so its answer holds for every goal of that form.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from hearth.services.compiler.rules import Atom, Clause, Shape, built_in
from hearth.shared.terms import Nested

ID = "#"
# Where a predicate's arguments name the fluent or condition that it is about,
ABOUT = {"gives": 2, "takes": 2, "means": 1, "quota": 1, "lasting": 1}
# and where they name a condition that it relies on.
RELIES_ON = {
    "needs": 2, "gives": 3, "takes": 3, "means": 2, "never": 2, "invariant": 2, "frown": 2,
    "habit": 1, "due": 1, "goal": 2, "option": 2, "counts": 3,
}  # fmt: skip
STATE = ("init", "fluent")  # true of whatever an action gives, too: a later leg starts from it


@lru_cache(maxsize=20_000)
def shape(fact: tuple[Nested, ...]) -> Atom:
    return tuple(
        shape(part) if isinstance(part, tuple) else ID if isinstance(part, int) else part
        for part in fact
    )


@lru_cache(maxsize=200_000)
def alike(one: Shape, other: Shape) -> bool:
    if one is None or other is None or one == other:
        return True
    if isinstance(one, str) or isinstance(other, str):
        return False
    return len(one) == len(other) and all(map(alike, one, other))


class Selection(NamedTuple):
    clauses: list[Clause]
    read: set[Atom]
    wanted: frozenset[Shape]  # the fluents and conditions, of those that rules are about
    conditions: set[Shape]
    leaves: frozenset[Atom]  # the atoms about the state that its actions can make true


class Dependencies:
    """The graph of which rules feed which."""

    def __init__(self, clauses: Sequence[Clause], engine: str) -> None:
        self.clauses = clauses
        core = (*built_in("planner/change.lp"), *built_in(f"planner/{engine}.lp"))
        self._roots = {atom[0] for clause in core for atom in clause.reads} - {"can", "init"}
        provided = {atom[0] for clause in core for atom in clause.heads[:1]} - {"action", *STATE}
        self._premises = {c: {a for a in c.premises if a[0] not in provided} for c in clauses}
        self._read: dict[Shape, set[Atom]] = {}
        for clause in clauses:
            for atom in _reads(clause):
                self._read.setdefault(atom[0], set()).add(atom)
        self._about = {c: c.heads[0][ABOUT[n]] for c in clauses if (n := _name(c)) in ABOUT}
        self._subjects = set(self._about.values())
        self._feeds = lru_cache(maxsize=8192)(self._atoms_fed_by)
        self._wants = lru_cache(maxsize=8192)(self._subjects_wanted_by)
        self._prune = lru_cache(maxsize=512)(self._prune_anew)

    def select(
        self, state: set[Atom], legs: list[set[Atom]]
    ) -> tuple[list[list[Clause]], set[Atom]]:
        """The rules for each leg, given facts of these shapes, and the shapes that are read.

        Every leg keeps track of whatever any leg turns on, for each starts where the last ended.
        """
        shapes = state.union(*legs)
        asked = frozenset().union(*map(self._wants, shapes))
        whole = self._prune(self._fed(shapes), asked)
        selections, left = [whole], self._fed(state)
        if len(legs) > 1:
            selections = []
            for facts in legs:
                selections.append(self._prune(left | self._fed(facts), whole.wanted))
                left |= selections[-1].leaves
        conditions = whole.conditions.union(*map(_conditions, shapes))
        read = {
            fact
            for fact in shapes
            if fact[0] in self._roots
            or not self._feeds(fact).isdisjoint(whole.read)
            or (fact[0] == "init" and any(alike(fact[1], each) for each in conditions))
        }
        return [selection.clauses for selection in selections], read

    def _fed(self, facts: set[Atom]) -> frozenset[Atom]:
        return frozenset().union(*map(self._feeds, facts))

    def _prune_anew(self, given: frozenset[Atom], asked: frozenset[Shape]) -> Selection:
        applicable = set(self._applicable(given))
        live = [clause for clause in self.clauses if clause in applicable]
        actions = [atom for clause in live for atom in clause.heads if atom[0] == "action"]
        actions += (atom for atom in given if atom[0] == "action" and atom[1])
        verbs = {do[1] if isinstance(do, tuple) else None for _, do in actions}
        waiting = [c for c in live if _name(c) != "slot" or {c.heads[0][1], None} & verbs]
        kept: set[Clause] = set()
        read: set[Atom] = set()
        wanted = set(asked)
        while new := [c for c in waiting if self._matters(c, read, wanted)]:
            kept.update(new)
            waiting = [clause for clause in waiting if clause not in kept]
            read.update(atom for clause in new for atom in _reads(clause))
            wanted.update(*(self._wants(head) for clause in new for head in clause.heads))
        heads = [head for clause in kept for head in clause.heads]
        return Selection(
            [clause for clause in live if clause in kept],
            # Rules that only go through the fluents, as "a walk ends all closeness", want none.
            {atom for atom in read if atom[0] != "fluent"},
            frozenset(wanted),
            {condition for head in heads for condition in _conditions(head)},
            frozenset(atom for head in heads for atom in self._feeds(head) if atom[0] in STATE),
        )

    def _applicable(self, given: frozenset[Atom]) -> list[Clause]:
        true, live, waiting = set(given), [], list(self.clauses)
        while new := [clause for clause in waiting if self._premises[clause] <= true]:
            live += new
            waiting = [clause for clause in waiting if not self._premises[clause] <= true]
            true.update(*(self._feeds(head) for clause in new for head in clause.heads[:1]))
        return live

    def _matters(self, clause: Clause, read: set[Atom], wanted: set[Shape]) -> bool:
        if clause in self._about:
            return self._about[clause] in wanted
        if len(clause.heads) != 1 or _name(clause) in self._roots:
            return True
        return bool(self._feeds(clause.heads[0]) & read)

    def _atoms_fed_by(self, head: Atom) -> frozenset[Atom]:
        heads = [head]
        if head[0] in ("gives", "lasting", "init"):
            heads += [(name, head[2 if head[0] == "gives" else 1]) for name in STATE]
        return frozenset(a for h in heads for a in self._read.get(h[0], ()) if alike(h, a))

    def _subjects_wanted_by(self, head: Atom) -> frozenset[Shape]:
        return frozenset(s for c in _conditions(head) for s in self._subjects if alike(c, s))


def _reads(clause: Clause) -> tuple[Atom, ...]:
    """The planner itself looks up the attribute that an action requires, and gives it a slot."""
    head = clause.heads[0] if clause.heads else ("",)
    if head[0] == "slot":
        return tuple(("action", ("do", head[1], *[None] * things)) for things in range(3))
    return (*clause.reads, ("can", None, head[3])) if head[0] == "requires" else clause.reads


def _name(clause: Clause) -> str:
    return str(clause.heads[0][0]) if clause.heads else ""


@lru_cache(maxsize=8192)
def _conditions(atom: Atom) -> tuple[Shape, ...]:
    position = RELIES_ON.get(str(atom[0]), len(atom))
    found, open_ = [], list(atom[position : position + 1])
    for condition in open_:
        if isinstance(condition, tuple) and condition[0] in ("no", "both"):
            open_ += condition[1:]
        elif condition is not None:
            found.append(condition)
    return tuple(found)
