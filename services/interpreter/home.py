"""What the interpreter may ask of the scene at hand."""

from functools import cached_property

from msgspec.structs import replace

from hearth.shared.beliefs import Beliefs
from hearth.shared.goals import Goal, Role, is_role
from hearth.shared.kinds import Graph


class Home:
    def __init__(self, beliefs: Beliefs, graph: Graph) -> None:
        self.beliefs = beliefs
        self.graph = graph
        self.whole = beliefs.visible is None  # what is not seen is not there
        self._by_class: dict[str, list[int]] = {}
        for x, thing in beliefs.things.items():
            self._by_class.setdefault(thing.type, []).append(x)
        self.classes = self._by_class.keys()

    def is_a(self, kinds: tuple[str | int, ...], *others: str | int) -> bool:
        """Whether one of some kinds is one of the others."""
        return any(other in self.graph.lineage(str(kind)) for kind in kinds for other in others)

    def things(self, kinds: tuple[str | int, ...]) -> list[int]:
        things = self.beliefs.things
        return [
            x
            for name, xs in self._by_class.items()
            if self.is_a((name,), *kinds) or any(kind in things[xs[0]].attributes for kind in kinds)
            for x in xs
        ]

    def can(self, kinds: tuple[str | int, ...], attribute: str) -> bool:
        return any(attribute in self.beliefs.things[x].attributes for x in self.things(kinds))

    def has(self, role: Role) -> bool:
        """Whether something seen fits a role whose place, if it has one, is given by kinds."""
        places = set(self.things(role.place))
        return any(
            set(role.states) <= set(self.beliefs.things[x].states)
            and (not role.place or not places.isdisjoint(self._around(x)))
            for x in self.things(role.kinds)
        )

    @cached_property
    def states(self) -> set[str]:
        """Those that this world is seen to report."""
        return {state for thing in self.beliefs.things.values() for state in thing.states}

    def lacks(self, goal: Goal) -> list[str]:
        """The kinds that a goal needs and that are not to be seen."""
        needed = (role for role in goal.roles.values() if role.quantity != "every")
        placed = (
            replace(role, place=())
            if role.relation != "in" or any(map(is_role, role.place))
            else role
            for role in needed
        )
        return [
            " ".join([*r.states, self.graph.called(str(r.kinds[0]))])
            for r in placed
            if not self.has(r)
        ]

    def first_choices(self, goal: Goal) -> Goal:
        """Of an activity's alternatives for one thing, keep the first that the home is seen to have."""
        roles = dict(goal.roles)
        for name, role in roles.items():
            if role.quantity == "one" and len(role.kinds) > 1:
                for kind in role.kinds if self.whole else role.kinds[:1]:
                    if self.has(Role((kind,), states=role.states)):
                        roles[name] = replace(role, kinds=(kind,))
                        break
        return replace(goal, roles=roles)

    def _around(self, x: int) -> list[int | None]:
        beliefs = self.beliefs
        return [beliefs.room_of(x), *beliefs.holders(x), *beliefs.targets("close", x)]
