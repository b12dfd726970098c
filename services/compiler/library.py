"""The rules that a program may draw on: a world's, the user's, and the knowledge graph's."""

from functools import cache, lru_cache
from pathlib import Path

from hearth.services.compiler.dependencies import ID, Dependencies, shape
from hearth.services.compiler.facts import Statement
from hearth.services.compiler.home import Home
from hearth.services.compiler.rules import Atom, Clause, built_in, house_rules
from hearth.shared.knowledge.files import watched
from hearth.shared.knowledge.kinds import Graph
from hearth.shared.model.plans import Rule
from hearth.shared.model.terms import term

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
        self,
        home: Home,
        engine: str,
        legs: list[list[Statement]],
        prune: bool,
    ) -> tuple[list[list[Rule]], set[Statement]]:
        """The rules for legs with these facts, and the facts that are read."""
        shapes = {fact: shape(fact) for facts in legs for fact in facts}
        kinds = home.graph
        types = [sorted({str(fact[2]) for fact in leg if fact[0] == "type"}) for leg in legs]
        known = [[each for name in names for each in _graph_rules(name, kinds)] for names in types]
        dependencies = self.dependencies(home.world.rules, engine)
        if prune:
            forms = [
                {*map(shapes.__getitem__, facts), *(head for head, *_ in rules)}
                for facts, rules in zip(legs, known, strict=True)
            ]
            clauses, read = dependencies.select(forms)
            known = [[each for each in rules if each[0] in read] for rules in known]
            read |= {premise for rules in known for _, premise, _ in rules}
        else:
            clauses, read = [list(dependencies.clauses)] * len(legs), set(shapes.values())
        rules = [
            [*(clause.rule for clause in own), *(rule for *_, rule in graphed)]
            for own, graphed in zip(clauses, known, strict=True)
        ]
        return rules, {fact for fact, form in shapes.items() if form in read}


@lru_cache(maxsize=2048)
def _graph_rules(kind: str, kinds: Graph) -> list[tuple[Atom, Atom, Rule]]:
    """What the knowledge graph says of one type of thing: rules, with their head and premise."""

    def rule(name: str, value: str, body: str = "", sign: str = "") -> tuple[Atom, Atom, Rule]:
        text = f"{sign}{name}(X,{term(value)}) :- type(X,{term(kind)}){body}."
        return (name, ID, value), ("type", ID, kind), Rule(text, KINDS, 0)

    defaults = kinds.inherited(kind, "can")
    return [
        *(rule("is", ancestor) for ancestor in kinds.lineage(kind)),
        *(rule("affords", verb) for verb in kinds.inherited(kind, "affords")),
        *(rule("can", each, f", not -can(X,{term(each)})") for each in defaults),
        *(
            rule("can", each, sign="-")
            for each in kinds.inherited(kind, "cannot")
            if each in defaults
        ),
    ]


library = watched("rules/*.lp", Library)
