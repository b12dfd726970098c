"""A way to feed a pet goes in, and out it comes with that pet's own bowls."""

from msgspec.structs import replace

from hearth.services.interpreter.home import Home
from hearth.shared.home.goals import Goal, Role


def with_its_own_bowls(way: Goal, pet: int, home: Home) -> Goal:
    """A bowl is a pet's if it is named for it or its species, or else for no other pet."""
    names = {pet: {*home.graph.lineage(home.things[pet].type)} for pet in home.of_kinds(["pet"])}
    others = {name for x in names if x != pet for name in names[x]} - names[pet]
    owners = home.owners()

    def words_of(bowl: int) -> set[str]:
        owner = owners.get(bowl, "")
        return {owner, f"{owner}s", *home.noun(bowl).split(), *home.things[bowl].states}

    def narrowed(role: Role) -> Role:
        fitting = [x for x in home.of_kinds(role.kinds) if home.is_a(x, "pet_bowl")]
        free = [x for x in fitting if others.isdisjoint(words_of(x))]
        own = [x for x in free if names[pet] & words_of(x)] or free
        return replace(role, kinds=(*own,)) if own else role

    return replace(way, roles={name: narrowed(role) for name, role in way.roles.items()})
