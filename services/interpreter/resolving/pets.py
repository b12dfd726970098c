"""Sees that each pet that is meant is fed and watered, and from its own bowls."""

from collections.abc import Sequence

from msgspec.structs import replace

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import THEM, Clause, Description, Place
from hearth.services.interpreter.resolving.finder import Finder
from hearth.shared.home.goals import Goal, Role

CARE = ("feed", "water")


def for_each_pet(clause: Clause, finder: Finder) -> list[Clause]:
    """Splits "feed the cats" and "give the cats a treat" into a request for each cat.

    To fill the dog's bowls is to feed it and to give it water.
    """
    home, place = finder.home, clause.place.thing if clause.place else Description()

    def each_of(kinds: Sequence[str]) -> list[Description]:
        pets = (x for x in home.of_kinds(kinds) if home.is_a(x, "pet"))
        return [finder.phrase_for([x]) for x in pets if home.speaker is not None]

    requests = []
    if place.noun == "bowls" and "load" in clause.verbs and clause.things == (THEM,):
        pets = each_of(home.kinds_called(place.owner))
        requests = [Clause(verbs=(verb,), things=(pet,)) for pet in pets for verb in CARE]
    elif place.plural:
        requests = [replace(clause, place=Place("to", pet)) for pet in each_of(place.kinds)]
    elif [x.plural for x in clause.things] == [True] and not {*CARE}.isdisjoint(clause.verbs):
        requests = [replace(clause, things=(pet,)) for pet in each_of(clause.things[0].kinds)]
    return requests or [clause]


def with_its_own_bowls(way: Goal, pet: int, home: Home) -> Goal:
    def narrowed(role: Role) -> Role:
        bowls = [x for x in home.of_kinds(role.kinds) if home.is_a(x, "pet_bowl")]
        own = its_own(bowls, pet, home)
        return replace(role, kinds=(*own,)) if own else role

    return replace(way, roles={name: narrowed(role) for name, role in way.roles.items()})


def its_own(things: Sequence[int], pet: int, home: Home) -> list[int]:
    """A thing is a pet's if it is named for it or its species, or else for no other pet."""
    names = {x: {*home.graph.lineage(home.things[x].type)} for x in home.of_kinds(["pet"])}
    others = {name for x in names if x != pet for name in names[x]} - names[pet]
    owners = home.owners()

    def words_of(thing: int) -> set[str]:
        owner = owners.get(thing, "")
        return {owner, f"{owner}s", *home.noun(thing).split(), *home.things[thing].states}

    free = [x for x in things if others.isdisjoint(words_of(x))]
    return [x for x in free if names[pet] & words_of(x)] or free
