"""The dependency pass: keep the rules that can apply and that the goal depends on.

It works on shapes, in which ids are all alike, so its answer holds for every goal of that form.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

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


class Dependencies:
    """The graph of which rules feed which."""

    def __init__(self, clauses: Sequence[Clause], engine: str) -> None:
        self.clauses = clauses
        core = (*built_in("planner/change.lp"), *built_in(f"planner/{engine}.lp"))
        self._roots = {atom[0] for clause in core for atom in clause.reads}
        provided = {atom[0] for clause in core for atom in clause.heads[:1]} - {"action", *STATE}
        self._premises = {c: {a for a in c.premises if a[0] not in provided} for c in clauses}
        self._read: dict[Shape, set[Atom]] = {}
        for clause in clauses:
            for atom in clause.reads:
                self._read.setdefault(atom[0], set()).add(atom)
        self._about = {c: c.heads[0][ABOUT[n]] for c in clauses if (n := _name(c)) in ABOUT}
        self._subjects = set(self._about.values())
        self._feeds = cache(self._atoms_fed_by)
        self._wants = cache(self._subjects_wanted_by)
        self._prune = lru_cache(maxsize=1024)(self._prune_anew)

    def select(self, facts: Iterable[Atom]) -> tuple[list[Clause], set[Atom]]:
        """The rules to keep, given facts of these shapes, and the shapes that those rules read."""
        shapes = set(facts)
        given = frozenset().union(*map(self._feeds, shapes))
        kept, read, wanted = self._prune(given, frozenset().union(*map(self._wants, shapes)))
        conditions = {c for fact in shapes for c in _conditions(fact)} | wanted
        needed = {f for f in shapes if self._feeds(f) & read or f[0] in self._roots - {"init"}}
        state = (fact for fact in shapes - needed if fact[0] == "init")
        return kept, needed | {f for f in state if any(alike(f[1], c) for c in conditions)}

    def _prune_anew(
        self, given: frozenset[Atom], asked: frozenset[Shape]
    ) -> tuple[list[Clause], set[Atom], set[Shape]]:
        live = self._applicable(given)
        kept: set[Clause] = set()
        read: set[Atom] = set()
        wanted = set(asked)
        while new := [c for c in live if c not in kept and self._matters(c, read, wanted)]:
            kept.update(new)
            read.update(atom for clause in new for atom in clause.reads)
            wanted.update(*(self._wants(head) for clause in new for head in clause.heads))
        conditions = {c for clause in kept for head in clause.heads for c in _conditions(head)}
        # Rules that only go through the fluents, such as "a walk ends all closeness", want none.
        read = {atom for atom in read if atom[0] != "fluent"}
        return [clause for clause in self.clauses if clause in kept], read, conditions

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
