"""A household in the world `home`: beliefs in, and the types and facts of its model out."""

import tomllib
from collections.abc import Collection, Iterator
from functools import cache, lru_cache

import msgspec
from inflection import singularize
from msgspec import Struct

from hearth.shared.home import static_facts, vocabulary
from hearth.shared.home.beliefs import HANDS, PEOPLE, SPEAKER, Beliefs, Thing, in_lower_case
from hearth.shared.home.files import BUILT_IN
from hearth.shared.home.identification import UNIDENTIFIED, Identity
from hearth.shared.home.kinds import Graph, graph
from hearth.shared.home.recipes import Batch, batch_facts, of_kind, supply_facts, vessels
from hearth.shared.home.static_facts import Item, Items
from hearth.shared.home.supports import supports
from hearth.shared.home.vocabulary import Recipe, plain_name, sense
from hearth.shared.planning.model.formulas import AGENT, Atom, Term
from hearth.shared.planning.model.models import by_predicate

DUST = "dust"  # what `dirty` is taken to mean, where no substance is named
TAP = "tap"
BASINS = frozenset({"sink", "bathtub"})  # what a tap fills
MOST_SURFACES = 2


class Household(Struct, frozen=True, forbid_unknown_fields=True):
    """kb/worlds/home/household.toml, which says what each part is for."""

    cleaners: list[str]
    served_in_portions: list[str]
    named_for_portions: list[str]
    drunk_whole: list[str]
    poured: list[str]
    abilities: dict[str, str]
    packets: dict[str, str]
    recipes: list[Recipe]


@cache
def household() -> Household:
    path = BUILT_IN / "worlds" / "home" / "household.toml"
    return msgspec.convert(tomllib.loads(path.read_text("utf-8")), Household)


def substance(word: str) -> str:
    """The world's name for a substance, whichever of its words is used."""
    synset = sense(word)
    return plain_name(synset) if vocabulary.is_substance(synset) else word


def is_substance(name: str, kinds: Graph) -> bool:
    """Whether a thing may contain it or be covered with it. Any food may."""
    is_stuff = vocabulary.is_substance(sense(name)) or "groceries" in kinds.lineage(name)
    return is_stuff or bool(usual_contents(name, kinds))


def usual_contents(name: str, kinds: Graph) -> tuple[str, ...]:
    """A thing such as `juice` is a carton that contains its substance."""
    packets = household().packets
    if packed := next((packets[kind] for kind in kinds.lineage(name) if kind in packets), None):
        return (packed,)
    own = kinds.sense(name)
    if vocabulary.is_substance(own):
        return (name if (kinds.identity(name) or Identity()).is_blend else plain_name(own),)
    return () if {*kinds.lineage(name)}.isdisjoint(household().poured) else (name,)


@lru_cache(maxsize=4096)
def comes_in_portions(name: str, kinds: Graph) -> bool:
    """Whether some of it is left when it has been served, as of a loaf, a cheese or `eggs`."""
    rules, above, words = household(), kinds.lineage(name), name.split("_")
    if "food" not in above or usual_contents(name, kinds):
        return False
    is_named = singularize(name) != name or not {*words}.isdisjoint(rules.named_for_portions)
    return is_named or not {*above}.isdisjoint(rules.served_in_portions)


def kinds_of(thing: Thing) -> tuple[str, ...]:
    """Of a thing in a scene, as are the next two."""
    return graph().lineage(thing.type.lower())


def packed_in(thing: Thing, kind: str = "") -> tuple[str, ...]:
    """`kind` is what its home's description says that it is, which no file of kinds knows yet."""
    if "GRABBABLE" not in thing.attributes:
        return ()
    own, packed = (usual_contents(x, graph()) if x else () for x in (thing.type.lower(), kind))
    if own or not packed:
        return own if packed or not kind else ()  # a muesli bar that is a snack is not poured
    return packed if packed[0] in household().packets.values() else (thing.type.lower(),)


def abilities(thing: Thing) -> vocabulary.Abilities:
    return item(thing.type.lower(), in_lower_case(thing).attributes, graph()).abilities


@lru_cache(maxsize=4096)
def item(name: str, attributes: tuple[str, ...], kinds: Graph) -> Item:
    above, rules = kinds.lineage(name), household()
    synset = next(filter(None, map(sense, (kinds.sense(name), *above[1:]))), "")
    affords = (f"affords_{verb}" for verb in kinds.inherited(name, "affords"))
    abilities = {} if vocabulary.is_substance(synset) else dict(vocabulary.abilities(synset))
    if abilities.get("fillable"):  # only some things of so broad a kind are
        del abilities["fillable"]
    for each in (*above, *attributes, *affords):
        abilities = {**vocabulary.read_abilities(rules.abilities.get(each, "")), **abilities}
    if not set(above).intersection(rules.cleaners):
        abilities.pop("particleRemover", None)
    if "liquid" in vocabulary.abilities(synset):
        abilities.pop("cookable", None)  # milk gets hot, and is not cooked
    if "cookable" in abilities:
        abilities["cookable"] = ()  # any cooker will do, given time
    names = frozenset({*above, *vocabulary.lineage(synset)})
    return Item(names, synset, abilities, "grabbable" in attributes)


def types(thing: Thing, kinds: Graph) -> set[str]:
    """Those that the vocabulary adds to what the scene and the files of kinds say."""
    abilities = item(thing.type, thing.attributes, kinds).abilities
    found = {f"can {x}" for x in static_facts.attributes(abilities)}
    if thing.category == UNIDENTIFIED and thing.type not in kinds.kinds:
        found.update(kinds.lineage(UNIDENTIFIED))
    if thing.category == PEOPLE:
        found |= {"person", "creature", *{SPEAKER}.intersection(thing.attributes)}
    return found - {"room", "thing"}


def facts(beliefs: Beliefs, kinds: Graph, sociable: Collection[Term]) -> dict[str, list[Atom]]:
    """Of all that is close to what, only the neighbours of `sociable` things are kept."""
    found = by_predicate([*_places(beliefs, sociable), *_conditions(beliefs)])
    found["furnishes"] = list(_surfaces(beliefs, kinds))
    things = tuple(
        (x, each.type, each.attributes, each.contains, each.covered)
        for x, each in beliefs.things.items()
    )
    taps = tuple(_taps(beliefs, kinds))
    return found | {name: rows.copy() for name, rows in _laws(things, taps, kinds).items()}


def _places(beliefs: Beliefs, sociable: Collection[Term]) -> Iterator[Atom]:
    agent, things, links = beliefs.agent, beliefs.things, beliefs.links
    symbol: dict[int, Term] = {x: x for x in things} | {agent: AGENT}
    for x, (relation, y) in supports(beliefs).items():
        yield (relation, symbol[y], x) if relation == "holds" else (relation, symbol[x], symbol[y])
    for hand in HANDS:
        yield from (
            (hand, symbol[x], y) for x in beliefs.members() for y in beliefs.targets(hand, x)
        )
    for x, ys in links.get("close", {}).items():
        near = (y for y in ys if y != agent and (x in sociable or y in sociable))
        yield from (("close", symbol[x], y) for y in near if x in things and y in things)
    yield from (("facing", AGENT, y) for y in beliefs.targets("facing", agent))
    yield from (
        ("between", x, y) for x, ys in links.get("between", {}).items() if ys[1:] for y in ys
    )
    yield from (("searched", x) for x in beliefs.searched)
    yield from [("near-sighted",)] * beliefs.near_sighted


def _conditions(beliefs: Beliefs) -> Iterator[Atom]:
    for x, thing in beliefs.things.items():
        for state in thing.states:
            yield "state", AGENT if x == beliefs.agent else x, state


def _surfaces(beliefs: Beliefs, kinds: Graph) -> Iterator[Atom]:
    """In each room, the first few places to put a thing down: tables, or failing them any."""
    rooms: dict[int | None, list[tuple[bool, int]]] = {}
    for x, thing in beliefs.things.items():
        if "surfaces" in thing.attributes and "grabbable" not in thing.attributes:
            is_table = "shelving" in kinds.lineage(thing.type)
            rooms.setdefault(beliefs.room_of(x), []).append((not is_table, x))
    for room, surfaces in rooms.items():
        if room is not None:
            yield from (("furnishes", x, room) for _, x in sorted(surfaces)[:MOST_SURFACES])


def _taps(beliefs: Beliefs, kinds: Graph) -> Iterator[tuple[int, int]]:
    """Each sink or bath, with the tap that fills it."""
    for tap, thing in beliefs.things.items():
        if TAP in kinds.lineage(thing.type):
            beside = {*beliefs.targets("close", tap), *beliefs.sources("close", tap)}
            for x in sorted(beside.union(beliefs.holders(tap)).intersection(beliefs.things)):
                if not BASINS.isdisjoint(kinds.lineage(beliefs.things[x].type)):
                    yield x, tap


Described = tuple[int, str, tuple[str, ...], tuple[str, ...], tuple[str, ...]]


@lru_cache(maxsize=32)
def _laws(
    things: tuple[Described, ...], taps: tuple[tuple[int, int], ...], kinds: Graph
) -> dict[str, list[Atom]]:
    """Substances and processes. Most steps change none of this, so it is kept."""
    items: Items = {x: item(name, attributes, kinds) for x, name, attributes, _, _ in things}
    found: list[Atom] = [("source", x, static_facts.WATER, tap) for x, tap in taps]
    for x, _, attributes, contents, coverings in things:
        found += (("contains", x, each) for each in contents)
        found += (("covered", x, each) for each in coverings)
        if "has_switch" in attributes:
            found += (("source", x, each, x) for each in static_facts.dispensed(items[x].abilities))
    substances = dict.fromkeys([static_facts.WATER, DUST, *(str(fact[2]) for fact in found)])
    batches = _batches(items, substances)
    cleaning = list(static_facts.cleaning_facts(items, substances))
    soaks = {fact[1:] for fact in cleaning if fact[0] == "soaks"}
    found += [
        ("saturated", *fact[1:]) for fact in found if fact[0] == "covered" and fact[1:] in soaks
    ]
    found += _substance_kinds(substances, batches, items, kinds)
    tables = by_predicate(
        [*found, *cleaning, *static_facts.cooking_facts(items), *batch_facts(batches, items)]
    )
    return tables | by_predicate(supply_facts(tables, items))


def _batches(items: Items, substances: dict[str, None]) -> list[Batch]:
    """The recipes that can be made. Their products are added to the substances."""
    recipes = dict(enumerate([*household().recipes, *vocabulary.processes().recipes]))
    stock = frozenset().union(*(each.kinds for each in items.values()))
    batches: list[Batch] = []

    def is_at_hand(name: str) -> bool:
        return plain_name(name) in substances or (name in stock and not _is_poured(name))

    while ready := [n for n, each in recipes.items() if all(map(is_at_hand, each.takes))]:
        for number in ready:
            recipe = recipes.pop(number)
            slots = [
                (kind, of_kind(kind, items)[at::count])
                for kind, count in recipe.takes.items()
                if plain_name(kind) not in substances
                for at in range(count)
            ]
            if vessels(recipe, items) and all(candidates for _, candidates in slots):
                batches.append(Batch(f"recipe {number}", recipe, slots))
                substances[plain_name(recipe.makes)] = None
    return batches


def _substance_kinds(
    substances: Collection[str], batches: list[Batch], items: Items, kinds: Graph
) -> Iterator[Atom]:
    """A substance has its own kinds, those of its packet, and those of all that it is made of."""
    packets = {packed: kind for kind, packed in household().packets.items()}
    found = {
        name: {kind for each in _names(packets.get(name, name)) for kind in kinds.lineage(each)}
        for name in substances
    }
    for batch in batches:
        things = (x for _, candidates in batch.slots for x in candidates)
        inputs = [found.get(plain_name(name), set()) for name in batch.recipe.takes]
        inputs += (kinds.kinds.keys() & items[x].kinds for x in things)
        found[plain_name(batch.recipe.makes)].update(*inputs)
    yield from (("made-of", name, kind) for name, each in found.items() for kind in sorted(each))


def _names(substance: str) -> tuple[str, ...]:
    return substance, *vocabulary.kinds_of(sense(substance))


def _is_poured(name: str) -> bool:
    """An empty carton of milk is not an ingredient."""
    return vocabulary.is_substance(sense(name)) or name in household().packets.values()
