"""A rule about a kind of thing in, and out come its forms for substances and for dishes.

"No milk on the sofa" binds a glass of milk and a spill as well as the carton. "Never give the cat
milk" also binds whatever is made with milk.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property, lru_cache

from msgspec.structs import replace

from hearth.shared.home import household, vocabulary
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.goals import GETS, MAY_GET, PREPARED
from hearth.shared.home.house_rules import INSTANCE, Substances, poured
from hearth.shared.home.kinds import Graph, graph
from hearth.shared.home.vocabulary import plain_name, sense
from hearth.shared.planning.model.domains import Constraint
from hearth.shared.planning.model.formulas import (
    IS,
    Atom,
    Formula,
    Or,
    Term,
    all_of,
    conjuncts,
    free_variables,
)

FOOD, SUBSTANCE = "?x", "? substance"  # variables; no file can write the second
GIVING = (GETS, MAY_GET, PREPARED)


class Ingredients:
    """The forms of rules in one home. `facts` list the things and substances that they bind."""

    def __init__(self, beliefs: Beliefs, has_substances: bool) -> None:
        self.facts: dict[str, list[Atom]] = {}
        self._things, self._has_substances, self._kinds = beliefs.things, has_substances, graph()

    def forms(self, rule: Constraint) -> Iterator[Constraint]:
        yield rule
        yield from self.as_substances(rule)
        for kinds, variable, rest in _typings(rule) if _is_about_giving(rule) else ():
            dishes = [
                x
                for x, thing in self._things.items()
                if is_made_with(thing.type, kinds, self._kinds)
                and set(kinds).isdisjoint(self._kinds.lineage(thing.type))
            ]
            if dishes:
                yield _with_condition(rule, (self._listed(dishes), variable), *rest)

    def as_substances(self, rule: Constraint) -> Iterator[Constraint]:
        test = is_made_with if _is_about_giving(rule) else is_of_kind
        for kinds, variable, rest in _typings(rule) if self._has_substances else ():
            if not (found := [x for x in self._substances if test(x, kinds, self._kinds)]):
                continue
            is_one = self._listed(found), SUBSTANCE
            for relation in ("contains", "covered") if test is is_made_with else ("contains",):
                yield _with_condition(rule, is_one, (relation, variable, SUBSTANCE), *rest)
            spilt = [poured(part, variable, SUBSTANCE) for part in rest]
            if variable not in free_variables(all_of(spilt)):
                yield _with_condition(rule, is_one, *spilt)

    def substances_of(self, words: Collection[str]) -> Substances:
        """The substances that are of a kind among these words, each with those kinds."""
        kinds = sorted(words) if self._has_substances else []
        found = (
            (x, tuple(kind for kind in kinds if is_of_kind(x, (kind,), self._kinds)))
            for x in (self._substances if kinds else ())
        )
        return tuple(each for each in found if each[1])

    @cached_property
    def _substances(self) -> list[str]:
        """Those that the home has, and all that a recipe could make."""
        present = (x for thing in self._things.values() for x in (*thing.contains, *thing.covered))
        return list(dict.fromkeys(["water", *present, *_recipes()]))

    def _listed(self, terms: Sequence[Term]) -> str:
        name = f"{INSTANCE} about {len(self.facts)}"
        self.facts[name] = [(name, term) for term in terms]
        return name


@lru_cache(maxsize=16384)
def is_of_kind(name: str, kinds: tuple[str, ...], known: Graph) -> bool:
    """Whether a class or a substance is of any of the kinds, as an almond is a nut."""
    packets = (kind for kind, packed in household.household().packets.items() if packed == name)
    names = (name, *packets, *vocabulary.kinds_of(sense(name)))
    if any(kind in kinds for each in names for kind in known.lineage(each)):
        return True
    above = vocabulary.lineage(sense(name)) if sense(name) else ()
    return any(each in above for kind in kinds for each in vocabulary.senses(kind))


@lru_cache(maxsize=16384)
def is_made_with(name: str, kinds: tuple[str, ...], known: Graph) -> bool:
    """Whether it is of those kinds, or its recipe or its name (`walnut cake`) says it has some."""
    parts = [name]
    for part in parts:
        parts += (
            each for each in _recipes().get(household.substance(part), ()) if each not in parts
        )
    words = name.partition(".n.")[0].split("_")
    if words[1:] and is_of_kind(words[-1], ("groceries",), known):
        parts += words
    if is_namesake(name, words[-1], known):
        parts = [each for each in parts if each not in (name, words[-1])] + [
            *known.lineage(name)[1:]
        ]
    return any(is_of_kind(part, kinds, known) for part in parts)


def is_namesake(name: str, kind: str, known: Graph) -> bool:
    """Whether it is a drink that is only named after the kind, as oat milk is after milk."""
    above = known.lineage(name)
    return name.endswith(f"_{kind}") and "drink" in above and kind not in above


@cache
def _recipes() -> dict[str, list[str]]:
    """The inputs of each product."""
    found: dict[str, list[str]] = {}
    for recipe in (*household.household().recipes, *vocabulary.processes().recipes):
        found.setdefault(plain_name(recipe.makes), []).extend(map(plain_name, recipe.takes))
    return found


def _typings(rule: Constraint) -> Iterator[tuple[tuple[str, ...], Term, list[Formula]]]:
    """For each part that gives a variable's kinds: those, the variable, and the other parts."""
    parts = conjuncts(rule.condition)
    for part in parts:
        options = part.parts if isinstance(part, Or) and part.count == 1 else (part,)
        tests = [each for each in options if isinstance(each, tuple) and each[0] == IS]
        if len(tests) == len(options) and len({each[1] for each in tests}) == 1:
            kinds = tuple(str(each[2]) for each in tests)
            yield kinds, tests[0][1], [each for each in parts if each != part]


def _is_about_giving(rule: Constraint) -> bool:
    return any(isinstance(x, tuple) and x[0] in GIVING for x in conjuncts(rule.condition))


def _with_condition(rule: Constraint, *parts: Formula) -> Constraint:
    condition = all_of(parts)
    return replace(rule, variables=tuple(map(str, free_variables(condition))), condition=condition)
