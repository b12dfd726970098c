"""Recipes as facts of the world `home`: a recipe and the things at hand in, its facts out."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from hearth.shared.home.static_facts import Items
from hearth.shared.home.vocabulary import Recipe, plain_name
from hearth.shared.planning.model.formulas import Atom, Term

MOST_SUPPLIERS = 3  # empty vessels that are suggested for making or carrying a substance


class Batch(NamedTuple):
    """One run of a recipe. Each thing that it takes has a slot, which any of some things fills."""

    name: str
    recipe: Recipe
    slots: Sequence[tuple[str, Sequence[Term]]]  # the kind that each takes, and those things
    products: Sequence[Term] = ()  # without any, the product is a substance
    after: str = ""  # the batch that must be made first


def of_kind(kinds: str, items: Items) -> list[Term]:
    """The things of any of some kinds, which are written between `|`."""
    return [x for x, item in items.items() if not item.kinds.isdisjoint(kinds.split("|"))]


def vessels(recipe: Recipe, items: Items) -> list[Term]:
    """Those that a recipe can be made in. There are none if its source of heat is lacking."""
    if recipe.source and not of_kind(recipe.source, items):
        return []
    if recipe.vessel:
        return of_kind(recipe.vessel, items)
    return [x for x, item in items.items() if "fillable" in item.abilities]


def batch_facts(batches: Sequence[Batch], items: Items) -> Iterator[Atom]:
    for place, batch in enumerate(batches):
        name, recipe = batch.name, batch.recipe
        yield from _method_facts(name, recipe, items)
        yield from _input_facts(batch)
        yield from (("bakes", name, x) for x in batch.products)
        yield from (("comes-out", name, state) for state in recipe.states)
        if not batch.products:
            yield "makes", name, plain_name(recipe.makes)
        if batch.after:
            yield "batch-after", name, batch.after
        for at, other in enumerate(batches):
            is_longer = (len(other.recipe.takes), place) > (len(recipe.takes), at)
            is_rival = other.recipe != recipe and other.recipe.method == recipe.method
            if is_longer and is_rival and other.recipe.takes.keys() & recipe.takes:
                yield "outranks", other.name, name


def supply_facts(facts: Mapping[str, Sequence[Atom]], items: Items) -> Iterator[Atom]:
    """Where each substance is worth looking for, from what holds it and what can make it.

    The planner works back from a goal, and without these it would try every vessel in turn.
    """
    full = {x for _, x, _ in facts.get("contains", ())}
    spare = [x for x, y in items.items() if y.portable and "fillable" in y.abilities]
    spare = [x for x in spare if x not in full and "heatSource" not in items[x].abilities]
    places: dict[Term, list[Term]] = {}
    for _, x, substance, *_ in (*facts.get("contains", ()), *facts.get("source", ())):
        places.setdefault(substance, []).append(x)
    for _, recipe, substance in facts.get("makes", ()):
        made_in = [x for _, name, x in facts.get("recipe", ()) if name == recipe]
        places.setdefault(substance, []).extend(_best(made_in, spare))
    for name in "dices", "dices-cooked", "turns", "melts", "boils":
        for *_, substance in facts.get(name, ()):
            places.setdefault(substance, []).extend(_best([*spare, *full], spare))
    for substance, holders in places.items():
        carriers = [] if any(items[x].portable for x in holders) else spare[:MOST_SUPPLIERS]
        yield from (("supplies", x, substance) for x in dict.fromkeys([*holders, *carriers]))


def _best(candidates: list[Term], spare: Collection[Term]) -> list[Term]:
    return sorted(candidates, key=lambda x: (x not in spare, str(x)))[:MOST_SUPPLIERS]


def _method_facts(name: str, recipe: Recipe, items: Items) -> Iterator[Atom]:
    for vessel in vessels(recipe, items):
        yield "recipe", name, vessel
        if recipe.method == "machine":
            yield "run-by", name, vessel
    if recipe.method == "heat":
        yield from (("heated-by", name, x) for x in of_kind(recipe.source, items))
    elif recipe.method != "machine":
        yield "stirred" if recipe.method == "stir" else "steeped", name


def _input_facts(batch: Batch) -> Iterator[Atom]:
    name, recipe, things = batch.name, batch.recipe, dict(batch.slots)
    toppings = {substance for _, substance in recipe.covered}
    substances = (x for x in recipe.takes if x not in things and x not in toppings)
    yield from (("takes", name, plain_name(x)) for x in substances)
    for number, (kind, candidates) in enumerate(batch.slots, 1):
        slot = f"input {number} of {name}"
        yield "slot", name, slot
        yield from (("fills", x, slot) for x in candidates)
        if kind in recipe.raw or kind in recipe.cooked:
            yield "raw" if kind in recipe.raw else "precooked", slot
        yield from (("topped", slot, plain_name(y)) for x, y in recipe.covered if x == kind)
        yield from (("laid-on", slot, things[y][0]) for x, y in recipe.ontop if x == kind)
