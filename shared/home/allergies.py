"""Someone and their foods in, and out comes the rule by which they never get those.

An allergy in a home's description and one that is told in words both become this rule.
"""

from collections.abc import Iterable, Iterator

from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.goals import GETS, MAY_GET, never
from hearth.shared.home.ingredients import FOOD
from hearth.shared.home.kinds import graph
from hearth.shared.home.recipients import Who
from hearth.shared.home.words import words
from hearth.shared.planning.model.domains import Constraint
from hearth.shared.planning.model.formulas import IS, any_of

DESCRIBED = "the home's description"  # where such a rule comes from, in place of a file


def foods_with(allergens: Iterable[str]) -> tuple[str, ...]:
    """The allergens, and the kinds of food that are usually made with them."""
    table = words().allergens
    said = list(allergens)
    names = [*said, *(x for each in said if (x := each.removesuffix("s")) in table)]
    return tuple(dict.fromkeys(x for each in names for x in (each, *table.get(each, ()))))


def rule(name: str, source: str, who: Who, foods: Iterable[str]) -> Constraint:
    """A pet has no share in a meal that is cooked for everyone, so it only mustn't get them."""
    gets = GETS if "pet" in graph().lineage(str(who)) else MAY_GET
    return never(name, source, any_of((IS, FOOD, kind) for kind in foods), (gets, who, FOOD))


def described(beliefs: Beliefs) -> Iterator[Constraint]:
    for x, person in beliefs.things.items():
        for allergen in person.allergic:
            who = person.name or f"the {graph().called(person.type)}"
            name = f"{who} is allergic to {graph().called(allergen)}"
            yield rule(name, DESCRIBED, x, foods_with([allergen]))
