"""Has the solver follow given actions, and reads from its answer what supports what."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from clingo import Control, Number, ast
from msgspec.structs import replace

from hearth.tools.format1.laps import Action, Fact, Leg, Nested, Rule
from hearth.tools.format1.programs import nested, program, term

CITED = ("needs", "requires", "gives", "takes", "means", "habit", "never", "can", "assumed")
READ = {"h": 2, "needs": 2, "requires": 3, "gives": 3, "means": 2, "quota": 2, "due": 1, "never": 2}
READ |= {"habit": 1, "lasting": 1, "cited": 2}


class Support(NamedTuple):
    """A plain fact that a condition rests on, and the step of the script that made it so."""

    fact: Nested
    true: bool
    since: int  # 0 if it was so from the start


class Replay:
    def __init__(
        self,
        rules: list[Rule],
        leg: Leg,
        state: Iterable[Fact],
        actions: Sequence[Action],
        supposed: int | None = None,
    ) -> None:
        self.actions: list[Nested] = [("do", action.verb, *action.things) for action in actions]
        script = [term(("script", at, action)) for at, action in enumerate(self.actions, 1)]
        extras = [":- wary", *([] if supposed is None else [f":- not suppose({supposed})"])]
        citations = [_citation(at, rules[at]) for at in leg.rules if _is_cited(rules[at])]
        leg = replace(leg, facts=[*leg.facts, *script, *extras, *citations])
        solver = Control(["--warn=none"])
        solver.add("base", [], program("replay", rules, leg, state))
        first, last = [Number(0)], [Number(1)]
        solver.ground([("base", []), ("check", first), ("step", last), ("check", last)])
        self._atoms: defaultdict[str, list[tuple[Nested, ...]]] = defaultdict(list)
        with solver.solve(yield_=True) as models:
            for symbol in sorted(next(iter(models)).symbols(atoms=True)):
                if (name := symbol.name) in READ and READ[name] == len(terms := symbol.arguments):
                    self._atoms[name].append(tuple(map(nested, terms)))
        self._true = set(self._atoms["h"])
        self._rules = {head: rules[int(str(number))] for number, head in self._atoms["cited"][::-1]}

    def __getitem__(self, predicate: str) -> list[tuple[Nested, ...]]:
        return self._atoms[predicate]

    def rule(self, *head: Nested) -> Rule | None:
        return self._rules.get(head)

    def holds(self, condition: Nested, at: int) -> bool:
        return (condition, at) in self._true

    def needs(self, step: int) -> list[Nested]:
        return [need for action, need in self["needs"] if action == self.actions[step - 1]]

    def supports(self, condition: Nested, at: int, fewest: bool = False) -> list[Support]:
        """The plain facts that make a condition as it is; or the fewest that could undo that."""
        return list(dict.fromkeys(self._supports(condition, at, fewest, frozenset())))

    def _supports(
        self, condition: Nested, at: int, fewest: bool, path: frozenset[Nested]
    ) -> list[Support]:
        true = self.holds(condition, at)
        ways = [way for name, way in self["means"] if name == condition]
        jointly = not true  # with every way false, each is a part of the reason
        if isinstance(condition, tuple) and condition[0] == "no":
            return self._supports(condition[1], at, fewest, path)
        if isinstance(condition, tuple) and condition[0] == "both":
            ways, jointly = list(condition[1:]), true
        elif (condition,) in self["lasting"] or not ways:
            since = next((t for t in range(at, 0, -1) if self.holds(condition, t - 1) != true), 0)
            return [Support(condition, true, since)]
        deeper = path | {condition}
        alike = (way for way in ways if self.holds(way, at) == true and way not in deeper)
        groups = [self._supports(way, at, fewest, deeper) for way in alike]
        if fewest and jointly:
            return min(groups, key=len, default=[])
        return [support for group in groups for support in group]


def _is_cited(rule: Rule) -> bool:
    return rule.text.partition("(")[0] in CITED


@lru_cache(maxsize=4096)
def _citation(number: int, rule: Rule) -> str:
    """A twin of a rule, which records that it was this rule that gave an atom."""
    statements: list[ast.AST] = []
    ast.parse_string(rule.text, statements.append)
    return f"cited({number},{statements[1].head}) :- {'; '.join(map(str, statements[1].body))}"
