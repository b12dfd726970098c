"""The dependency pass: keep the rules that can apply and that the goal depends on.

It works on shapes, in which ids are all alike, so its answer holds for every goal of that form.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from hearth.services.compiler.rules import Atom, Clause, Shape, built_in
from hearth.shared.model.terms import Nested

ID = "#"
# Where a predicate's arguments name the fluent or condition that it is about,
ABOUT = {"gives": 2, "takes": 2, "means": 1, "quota": 1, "lasting": 1}
# and where they name a condition that it relies on.
RELIES_ON = {
    "needs": 2, "gives": 3, "takes": 3, "means": 2, "never": 2, "invariant": 2, "frown": 2,
    "habit": 1, "due": 1, "goal": 2, "option": 2, "counts": 3,
}  # fmt: skip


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


@dataclass(eq=False, slots=True)
class Node:
    """A rule's edges in the graph."""

    clause: Clause
    premises: frozenset[Atom]
    reads: frozenset[Atom]
    feeds: frozenset[Atom]
    leaves: frozenset[Atom]  # and what it feeds in the legs that follow
    wants: frozenset[Shape]
    conditions: frozenset[Shape]
    subject: frozenset[Shape]  # if it has one, it matters only when that is wanted
    rooted: bool  # the planner itself reads it


class Dependencies:
    """The graph of which rules feed which."""

    def __init__(self, clauses: Sequence[Clause], engine: str) -> None:
        self.clauses = clauses
        core = (*built_in("planner/change.lp"), *built_in(f"planner/{engine}.lp"))
        self._roots = {atom[0] for clause in core for atom in clause.reads} - {"can", "init"}
        provided = {atom[0] for clause in core for atom in clause.heads[:1]} - {"action", "fluent"}
        self._read: dict[Shape, set[Atom]] = {}
        for clause in clauses:
            for atom in _reads(clause):
                self._read.setdefault(atom[0], set()).add(atom)
        self._subjects = {c.heads[0][ABOUT[n]] for c in clauses if (n := _name(c)) in ABOUT}
        self._feeds = lru_cache(maxsize=8192)(self._atoms_fed_by)
        self._wants = lru_cache(maxsize=8192)(self._subjects_wanted_by)
        self._prune = lru_cache(maxsize=512)(self._prune_anew)
        self._nodes = [self._node(clause, provided) for clause in clauses]

    def select(self, legs: list[set[Atom]]) -> tuple[list[list[Clause]], set[Atom]]:
        """The rules for each leg, given facts of these shapes, and the shapes that are read.

        Every leg keeps track of whatever any leg turns on, for each starts where the last ended.
        """
        shapes = set().union(*legs)
        asked = frozenset().union(*map(self._wants, shapes))
        whole = self._prune(self._fed(shapes), asked, chained=len(legs) > 1)
        selections = [whole] if len(legs) == 1 else []
        for facts in legs[len(selections) :]:
            given = self._fed(facts).union(*(earlier.leaves for earlier in selections))
            selections.append(self._prune(given, whole.wanted))
        conditions = whole.conditions.union(*map(_conditions, shapes))
        read = {
            fact
            for fact in shapes
            if fact[0] in self._roots
            or not self._feeds(fact).isdisjoint(whole.read)
            or (fact[0] == "init" and any(alike(fact[1], each) for each in conditions))
        }
        return [selection.clauses for selection in selections], read

    def _fed(self, facts: Iterable[Atom]) -> frozenset[Atom]:
        return frozenset().union(*map(self._feeds, facts))

    def _node(self, clause: Clause, provided: set[Shape]) -> Node:
        name, heads = _name(clause), clause.heads
        premises = _reads(clause) if name == "slot" else clause.premises
        lasts = [head[ABOUT[name]] for head in heads if name in ("gives", "lasting")]
        return Node(
            clause,
            premises=frozenset(atom for atom in premises if atom[0] not in provided),
            reads=frozenset(_reads(clause)),
            feeds=self._fed(heads[:1]),
            leaves=self._fed(("init", fluent) for fluent in lasts),
            wants=frozenset().union(*map(self._wants, heads)),
            conditions=frozenset().union(*map(_conditions, heads)),
            subject=frozenset([heads[0][ABOUT[name]]] if name in ABOUT else []),
            rooted=name not in ABOUT and (len(heads) != 1 or name in self._roots),
        )

    def _prune_anew(
        self, given: frozenset[Atom], asked: frozenset[Shape], chained: bool = False
    ) -> Selection:
        waiting = live = self._applicable(given, chained)
        read: set[Atom] = set()
        wanted = set(asked)
        kept: set[Node] = set()
        while new := [
            node
            for node in waiting
            if node.rooted or (node.subject <= wanted if node.subject else node.feeds & read)
        ]:
            kept.update(new)
            waiting = [node for node in waiting if node not in kept]
            read.update(*(node.reads for node in new))
            wanted.update(*(node.wants for node in new))
        return Selection(
            [node.clause for node in live if node in kept],
            # Rules that only go through the fluents, as "a walk ends all closeness", want none.
            {atom for atom in read if atom[0] != "fluent"},
            frozenset(wanted),
            set().union(*(node.conditions for node in kept)),
            frozenset().union(*(node.leaves for node in kept)),
        )

    def _applicable(self, given: frozenset[Atom], chained: bool) -> list[Node]:
        true, waiting = set(given), self._nodes
        while new := [node for node in waiting if node.premises <= true]:
            waiting = [node for node in waiting if not node.premises <= true]
            true.update(*(node.feeds | node.leaves if chained else node.feeds for node in new))
        return [node for node in self._nodes if node.premises <= true]

    def _atoms_fed_by(self, head: Atom) -> frozenset[Atom]:
        heads = [head]
        if head[0] in ("gives", "lasting", "init"):
            heads.append(("fluent", head[2 if head[0] == "gives" else 1]))
        elif head[0] == "action":
            heads.append(("verb", head[1][1] if isinstance(head[1], tuple) else None))
        return frozenset(a for h in heads for a in self._read.get(h[0], ()) if alike(h, a))

    def _subjects_wanted_by(self, head: Atom) -> frozenset[Shape]:
        return frozenset(s for c in _conditions(head) for s in self._subjects if alike(c, s))


def _reads(clause: Clause) -> tuple[Atom, ...]:
    """The planner itself looks up the attribute that an action requires, and its verb's slot."""
    head = clause.heads[0] if clause.heads else ("",)
    if head[0] == "slot":
        return (("verb", head[1]),)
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
