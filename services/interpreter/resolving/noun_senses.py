"""A phrase whose noun has several senses in; out comes the phrase with the one that is meant."""

from msgspec.structs import replace

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import (
    Description,
)
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.choice import ANY_USE, Use
from hearth.shared.home.goals import Role


def narrowed(wanted: Description, home: Home, use: Use = ANY_USE) -> Description:
    """Picks the sense of an ambiguous noun that fits the home, the use and the other nouns."""
    loads = home.words.loads
    around = Use(company=wanted.kinds, is_place=True)
    places = (replace(p, thing=narrowed(p.thing, home, around)) for p in wanted.places)
    wanted = replace(wanted, places=tuple(places))
    if home.speaker is not None and not use.is_place:
        if wanted.noun in home.words.groups["in_the_wash"] and "clothing" in wanted.kinds:
            return replace(wanted, kinds=("clothing", "linen"))
        if wanted.noun in home.words.groups["washing_up"] and {"dirty", "clean"} & {*wanted.states}:
            return replace(wanted, kinds=("kitchenware",))
    if len(wanted.kinds) < 2 or not home.graph.kinds.keys() >= set(wanted.kinds):
        return wanted
    families = home.words.traits["family"]
    family = {k: next((f for f in families if home.are([k], f)), "") for k in wanted.kinds}
    carried = [load for each in use.company for load in loads.get(each, ())]

    def is_here(kind: str) -> bool:
        return not home.fully_seen or any(
            home.is_a(x, use.needs or kind) for x in home.of_kinds([kind])
        )

    def is_at_home(kind: str) -> bool:
        friends = loads.get(kind, [] if use.is_place else [family[kind]])
        return home.are(use.company, *friends) or home.are([kind], *carried)

    def is_so(kind: str) -> bool:
        return not wanted.states or bool(home.fitting(Role((kind,), states=wanted.states)))

    def agrees(kind: str) -> bool:
        """Medicine comes by the pack, so "the tablets" may be pills, but "the tablet" is not."""
        return home.are([kind], "medicine") == (wanted.plural or wanted.quantity == "a")

    def is_its_name(kind: str) -> bool:
        """A baby's bottle is called a bottle, and the wine only comes in one."""
        is_called = singular(home.graph.called(kind)).endswith(singular(wanted.noun))
        return is_called and home.speaker is not None

    tests = is_here, is_so, is_at_home, agrees, is_its_name
    best = max(wanted.kinds, key=lambda kind: [test(kind) for test in tests])
    kin = (kind for kind in wanted.kinds if family[kind] == family[best])
    return replace(wanted, kinds=tuple(k for k in kin if is_at_home(k) == is_at_home(best)))
