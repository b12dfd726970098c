"""The unchanging facts of the world `home`: things and substances in, types and facts out.

kb/worlds/home says how heat, cleaning and cutting work. This looks up in the vocabulary what those
rules need to know of the things at hand: what cooks what, what removes what, and so on.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from hearth.shared.home import vocabulary
from hearth.shared.home.vocabulary import Abilities, plain_name, processes, sense
from hearth.shared.planning.model.formulas import Atom, Term

HOT, COLD, FROZEN = 40.0, 10.0, 0.0  # degrees Celsius
MELTING, COOKING = 100.0, 70.0  # the second is for what has no temperature of its own
WATER = "water"
NOTHING, POWER = "nothing", "power"  # what a tool may need, besides a solvent

# The vocabulary's abilities, by the names that the world's rules use.
ATTRIBUTES = {
    "attachable": ("attachable",),
    "cloth": ("cloth", "drapeable"),
    "container": ("containers",),
    "cuttable": ("cuttable",),
    "drapeable": ("drapeable",),
    "dryer": ("dryer",),
    "fillable": ("fillable", "containers"),
    "flammable": ("flammable",),
    "lighter": ("lighter",),
    "mixingTool": ("stirrer",),
    "particleApplier": ("source",),
    "particleRemover": ("remover",),
    "particleSink": ("drain",),
    "particleSource": ("source",),
    "scoop": ("scoop",),
    "slicer": ("slicer",),
    "tray": ("tray",),
    "washer": ("washer",),
}


class Item(NamedTuple):
    """A thing, with what heating, cleaning and cutting need to know of it."""

    kinds: frozenset[str]  # the names by which a recipe may call for it
    sense: str
    abilities: Abilities
    portable: bool


Items = Mapping[Term, Item]


def attributes(abilities: Abilities) -> set[str]:
    """What the world's rules test with `(can ?x ...)`."""
    found = {name for ability in abilities for name in ATTRIBUTES.get(ability, ())}
    if "closed" in abilities.get("toggleable", ()):
        found.add("starts_shut")
    if (degrees := temperature(abilities)) is not None:
        needs = abilities.get("heatSource") or abilities["coldSource"]
        traits = {
            "warms": degrees >= HOT,
            "chills": degrees <= COLD,
            "freezes": degrees <= FROZEN,
            "always_on": "on" not in needs,
            "works_shut": "closed" in needs,
            "encloses": "inside" in needs,
            "containers": "inside" in needs,
        }
        found.update(name for name, true in traits.items() if true)
    return found


def temperature(abilities: Abilities) -> float | None:
    """That of a source of heat or cold."""
    parameters = abilities.get("heatSource") or abilities.get("coldSource")
    return float(parameters[0]) if parameters else None


def dispensed(abilities: Abilities) -> list[str]:
    """The substances that come out of a thing while it is on."""
    sources = (*abilities.get("particleSource", ()), *abilities.get("particleApplier", ()))
    return [*map(plain_name, sources)]


def heaters(items: Items) -> dict[Term, float]:
    degrees = {x: temperature(item.abilities) or 0 for x, item in items.items()}
    return {x: each for x, each in degrees.items() if each >= HOT}


def cooking_facts(items: Items) -> Iterator[Atom]:
    for heater, degrees in heaters(items).items():
        for x, item in items.items():
            if _cooks(item.abilities, degrees):
                yield "cooks", heater, x


def heated(substance: str, degrees: float) -> str:
    """What a substance turns into at a temperature, which may be itself."""
    synset = sense(substance)
    if degrees >= MELTING:
        synset = processes().melting.get(synset, synset)
    if synset not in processes().boiling and _cooks(vocabulary.abilities(synset), degrees):
        synset = processes().cooking.get(synset, synset)
    return substance if synset == sense(substance) else plain_name(synset)


def change_facts(items: Items, substances: Collection[str]) -> Iterator[Atom]:
    """How heat and knives turn one substance, or a thing, into another substance."""
    tables = processes()
    for heater, degrees in heaters(items).items():
        for substance in substances:
            if (product := heated(substance, degrees)) != substance:
                yield "turns", heater, substance, product
            if degrees >= MELTING and (boiled := tables.boiling.get(sense(substance))):
                yield "boils", heater, substance, plain_name(boiled)
        for x, item in items.items():
            if degrees >= MELTING and (melted := tables.melting.get(item.sense)):
                yield "melts", heater, x, heated(plain_name(melted), degrees)
    for name, table in ("dices", tables.dicing), ("dices-cooked", tables.dicing_cooked):
        yield from (
            (name, x, plain_name(table[y.sense])) for x, y in items.items() if y.sense in table
        )


def cleaning_facts(items: Items, substances: Collection[str]) -> Iterator[Atom]:
    """What each substance is like, and what takes it away."""
    for substance in substances:
        sort = _sort(substance)
        if sort != "fluid":
            yield "visual" if sort == "visual" else "loose", substance
        solvents = processes().washing.get(sense(substance), [])
        if solvents == []:
            yield "washes-out", substance
        yield from (("dissolves", x, substance) for x in _among(solvents or (), substances))
    for x, item in items.items():
        if numbers := item.abilities.get("particleRemover"):
            yield from _removals(x, processes().removers[int(numbers[0])], substances)


def _removals(
    x: Term, remover: dict[str, list[str]], substances: Collection[str]
) -> Iterator[Atom]:
    needs = {each: remover.get(sense(each), remover[_sort(each)]) for each in substances}
    soaked = [each for each in substances if NOTHING in needs[each] and _sort(each) != "visual"]
    yield from (("soaks", x, each) for each in soaked)
    for substance, ways in needs.items():
        plain = (need for need in ways if need in (NOTHING, POWER))
        yield from (("removes", x, substance, need) for need in (*plain, *_among(ways, soaked)))


def _among(synsets: Iterable[str], substances: Collection[str]) -> list[str]:
    return [name for name in map(plain_name, synsets) if name in substances]


def is_visual(substance: str) -> bool:
    """Whether it is a film or a mark, such as dust or a stain."""
    return _sort(substance) == "visual"


def _sort(substance: str) -> str:
    abilities = vocabulary.abilities(sense(substance))
    if "visualSubstance" in abilities:
        return "visual"
    return "fluid" if "liquid" in abilities else "non_fluid"


def _cooks(abilities: Abilities, degrees: float) -> bool:
    return "cookable" in abilities and degrees >= float(next(iter(abilities["cookable"]), COOKING))
