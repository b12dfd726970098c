"""The rules that a program may draw on: a world's, the user's, and the knowledge graph's."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from hearth.services.compiler.dependencies import ID, Dependencies, shape
from hearth.services.compiler.facts import Statement
from hearth.services.compiler.rules import Atom, Clause, built_in, house_rules
from hearth.shared.kb import watched
from hearth.shared.kinds import Graph
from hearth.shared.plans import Rule
from hearth.shared.terms import term

KINDS = "kb/kinds"


class Library:
    def __init__(self, paths: list[Path]) -> None:
        self.house: list[Clause] = []
        self.mistakes: list[str] = []
        for path in paths:
            clauses, mistakes = house_rules(path)
            self.house += clauses
            self.mistakes += (f"{path}:{line}: {mistake}" for line, mistake in mistakes)
        self.house_kinds = [
            {str(a[2]) for a in clause.reads if a[0] in ("is", "type") and a[2:] and a[2]}
            for clause in self.house
        ]
        self.dependencies = cache(self._dependencies)

    def _dependencies(self, world: str, engine: str) -> Dependencies:
        clauses = [
            *built_in("planner/goals.lp"),
            *built_in("planner/search.lp"),
            *built_in(f"worlds/{world}/*.lp"),
            *self.house,
        ]
        return Dependencies(clauses, engine)

    def link(
        self, world: str, engine: str, facts: Iterable[Statement], graph: Graph, prune: bool
    ) -> tuple[list[Rule], set[Statement]]:
        """The rules of a program with these facts, and the facts that they read."""
        shapes = {fact: shape(fact) for fact in set(facts)}
        types = sorted({str(fact[2]) for fact in shapes if fact[0] == "type"})
        known = [(kind, *each) for kind in types for each in _graph_rules(kind, graph)]
        dependencies = self.dependencies(world, engine)
        if not prune:
            rules = [clause.rule for clause in dependencies.clauses]
            return rules + [rule for *_, rule in known], set(shapes)
        clauses, read = dependencies.select([*shapes.values(), *(head for _, head, _ in known)])
        used = [(kind, rule) for kind, head, rule in known if head in read]
        read |= {("type", ID, kind) for kind, _ in used}
        rules = [clause.rule for clause in clauses] + [rule for _, rule in used]
        return rules, {fact for fact, form in shapes.items() if form in read}


def _graph_rules(kind: str, graph: Graph) -> Iterator[tuple[Atom, Rule]]:
    """What the knowledge graph says of one type of thing, as rules with their heads' shapes."""

    def rule(name: str, value: str, exception: str = "") -> tuple[Atom, Rule]:
        text = f"{name}(X,{term(value)}) :- type(X,{term(kind)}){exception}."
        return (name, ID, value), Rule(text, KINDS, 0)

    yield from (rule("is", ancestor) for ancestor in graph.lineage(kind))
    yield from (rule("affords", verb) for verb in graph.inherited(kind, "affords"))
    for attribute in graph.inherited(kind, "can"):
        yield rule("can", attribute, f", not -can(X,{term(attribute)})")
        if attribute in graph.inherited(kind, "cannot"):
            yield ("can", ID, attribute), rule("-can", attribute)[1]


library = watched("rules/*.lp", Library)
