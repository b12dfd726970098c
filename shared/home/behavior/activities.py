"""Reads a BEHAVIOR activity: the text of a `.bddl` file in, and a model of the world `home` out."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from hearth.shared.home import static_facts, vocabulary
from hearth.shared.home.behavior.goals import PERSON, STATES, SUBSTANCES, GoalReader
from hearth.shared.home.behavior.products import Products, item
from hearth.shared.home.behavior.wording import goal_in_words, names_of, noun
from hearth.shared.home.recipes import supply_facts
from hearth.shared.home.static_facts import Item
from hearth.shared.home.vocabulary import is_substance, plain_name
from hearth.shared.home.worlds import built_in_domain
from hearth.shared.planning.model.formulas import AGENT, Atom, Term
from hearth.shared.planning.model.models import Model, Stage, Subgoal, Text, by_predicate
from hearth.shared.planning.pddl.conditions import unknown
from hearth.shared.planning.pddl.expressions import Expression, PddlError, sections, written

WORLD = "home"
SECTIONS = (":domain", ":requirements", ":objects", ":init", ":goal")
# The facts that each of BDDL's relations gives, where it is stated at the start.
SUPPORTS = {
    "ontop": ("on",),
    "inside": ("inside",),
    "attached": ("on", "attached"),
    "draped": ("on", "draped"),
    "overlaid": ("on", "overlaid"),
}
BESIDE = {"nextto": "close", "touching": "close", "under": "under"}
PREDICATES = {*STATES, *SUBSTANCES, *SUPPORTS, *BESIDE, "inroom", "insource", "future", "real"}


def read_activity(text: Text) -> Model:
    parts = _parts(text)
    kinds = _objects(parts[":objects"])
    substances = {name for name, kind in kinds.items() if is_substance(kind)}
    start = _Start(parts[":init"], kinds, substances)
    goal = parts[":goal"].bracket(parts[":goal"][1] if parts[":goal"][1:] else "")
    asked = {kind for kind in kinds.values() if kind in written(goal)}
    products = Products(start.items, start.substances(), asked)
    future = {x: item(kinds[x]) for x in start.future if x not in substances}
    items = future | products.items
    facts = by_predicate([*start.facts(), *products.facts()])
    facts["absent"] = [("absent", x) for x in items if x not in start.items]
    wanted = {plain_name(kind) for kind in products.wanted}
    cut = {x for _, _, x in facts.get("half-of", ())}
    cut |= {
        x for name in ("dices", "dices-cooked") for _, x, y in facts.get(name, ()) if y in wanted
    }
    used = {x for _, x, _ in facts.get("fills", ())} | {x for _, _, x, _ in facts.get("melts", ())}
    reader = GoalReader(kinds, substances, {*map(str, (*future, *cut, *used))})
    names = names_of(kinds | {str(x): each.sense for x, each in items.items()}, substances)
    names |= {x: noun(x) for x in (*products.substances, *wanted, *start.rooms.values())}
    subgoals = tuple(
        Subgoal(reader.read(each, {}), written(each), goal_in_words(each, names))
        for each in map(goal.bracket, goal[1:] if goal.head == "and" else [goal])
    )
    facts |= by_predicate(
        [
            *static_facts.cooking_facts(items),
            *static_facts.cleaning_facts(items, products.substances),
            *supply_facts(facts, items),
            *reader.asked,
        ]
    )
    types: dict[Term, tuple[str, ...]] = {AGENT: ()}
    for x in sorted(items, key=lambda x: (items[x].portable, "ground" in items[x].abilities)):
        types[x] = _types(items[x], x in cut)
    types |= dict.fromkeys(start.rooms.values(), ("room",))
    numbers = {each: place for place, each in enumerate(dict.fromkeys(types.values()))}
    things = {x: numbers[each] for x, each in types.items()}
    domain = built_in_domain(WORLD)
    return Model(domain, [*numbers], things, facts, [Stage(subgoals)], costed=True, names=names)


def _parts(text: Text) -> dict[str, Expression]:
    parts: dict[str, Expression] = {}
    for section in sections(text, "problem"):
        if section.head not in SECTIONS:
            unknown(section, section.head, "part of an activity", SECTIONS)
        if parts.setdefault(section.head, section) is not section:
            section.fail(f"'{section.head}' stands twice")
    for name in SECTIONS[2:]:
        if name not in parts:
            raise PddlError(text.name, 1, f"the activity has no '{name}'")
    return parts


def _objects(declared: Expression) -> dict[str, str]:
    """Each object's kind. A name with `*` stands for others in a scene, and is dropped."""
    kinds = {name: kind for name, [kind, *_] in declared.typed(1) if "*" not in name}
    for kind in kinds.values():
        if not vocabulary.is_sense(kind):
            hint = f"; is '{meant}' meant?" if (meant := vocabulary.sense(kind)) else ""
            declared.fail(f"'{kind}' is no known kind{hint}", kind)
    return kinds


def _types(thing: Item, is_cut: bool) -> tuple[str, ...]:
    abilities = thing.abilities
    can = static_facts.attributes(abilities)
    others = {
        "grabbable": thing.portable,
        "movable": thing.portable,
        "can_open": "openable" in abilities,
        "has_switch": "toggleable" in abilities,
        "scoop": "fillable" in abilities,
        "cuttable": is_cut,
    }
    can.update(name for name, true in others.items() if true)
    is_shelving = not thing.portable and can.isdisjoint({"warms", "drain"})
    kinds = ["thing", *["ground"] * ("ground" in abilities), *["shelving"] * is_shelving]
    return *kinds, *sorted(f"can {name}" for name in can)


class _Start:
    """What an activity's `:init` says."""

    def __init__(self, init: Expression, kinds: dict[str, str], substances: set[str]) -> None:
        self._kinds, self._substances = kinds, substances
        self._init, self._stated = init, [*self._read(init)]
        self.rooms = {x: f"the {y}" for name, x, y in self._stated if name == "inroom"}
        self.future = [x for name, x, _ in self._stated if name == "future"]
        self.items: dict[Term, Item] = {
            x: item(kind, x not in self.rooms or "loose" in vocabulary.abilities(kind))
            for x, kind in kinds.items()
            if kind != PERSON and x not in substances and x not in self.future
        }

    def substances(self) -> list[str]:
        stated = (self._kinds[y] for name, _, y in self._stated if name in SUBSTANCES)
        sourced = (
            x for each in self.items.values() for x in static_facts.dispensed(each.abilities)
        )
        is_washed = any("washer" in each.abilities for each in self.items.values())
        return [*map(plain_name, stated), *sourced, *[static_facts.WATER] * is_washed]

    def facts(self) -> list[Atom]:
        return list(dict.fromkeys([*self._places(), *self._conditions()]))

    def _read(self, init: Expression) -> Iterator[tuple[str, str, str]]:
        """Each positive fact. One about a single object has it twice."""
        for fact in map(init.bracket, init[1:]):
            if fact.head == "not":  # whatever is not stated is false anyway
                continue
            if fact.head not in PREDICATES:
                unknown(fact, fact.head, "predicate", PREDICATES)
            count = 1 if fact.head in {*STATES, "future", "real"} else 2
            names = [*map(fact.word, fact.arguments(count))]
            if any("*" in name for name in names):
                continue
            for name in names[: 1 if fact.head == "inroom" else 2]:
                if name not in self._kinds:
                    unknown(fact, name, "object", self._kinds)
            if fact.head in {*STATES, *SUBSTANCES, "inroom"} and names[0] in self._substances:
                fact.fail(f"'{names[0]}' is a substance, and a thing should stand here", names[0])
            yield fact.head, names[0], names[-1]

    def _places(self) -> Iterator[Atom]:
        grounds: dict[str, str] = {}
        for x in self._kinds:
            if x in self.rooms and "ground" in vocabulary.abilities(self._kinds[x]):
                grounds.setdefault(self.rooms[x], x)
        supports: dict[str, str] = {}
        for name, x, y in self._stated:
            if name in BESIDE:
                yield BESIDE[name], x, y
            elif name in SUPPORTS and self._kinds[x] == PERSON:
                yield from (("close", AGENT, y), ("stands", AGENT, self.rooms.get(y, "")))
            elif name in SUPPORTS and supports.setdefault(x, y) == y:
                yield from ((predicate, x, y) for predicate in SUPPORTS[name])
                if name == "draped" and "cloth" in vocabulary.abilities(self._kinds[x]):
                    yield "overlaid", x, y
        try:
            TopologicalSorter({x: [y] for x, y in supports.items()}).prepare()
        except CycleError as error:
            self._init.fail(f"'{error.args[1][0]}' rests on itself", error.args[1][0])
        for x, room in self.rooms.items():
            if x not in supports:
                is_free = room not in grounds or "ground" in vocabulary.abilities(self._kinds[x])
                yield ("stands", x, room) if is_free else ("on", x, grounds[room])

    def _conditions(self) -> Iterator[Atom]:
        states = {(x, STATES[name]): None for name, x, _ in self._stated if name in STATES}
        yield from (("state", x, state) for x, state in states)
        for x, each in self.items.items():
            if "openable" in each.abilities and (x, "open") not in states:
                yield "state", x, "closed"
            if "toggleable" in each.abilities and (x, "on") not in states:
                yield "state", x, "off"
            yield from (("source", x, y, x) for y in static_facts.dispensed(each.abilities))
        for name, x, y in self._stated:
            if name in SUBSTANCES:
                yield SUBSTANCES[name], x, plain_name(self._kinds[y])
