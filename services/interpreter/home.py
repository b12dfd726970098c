"""What the interpreter may ask of the scene at hand."""

from functools import cached_property

from msgspec.structs import replace

from hearth.shared.knowledge.kinds import Graph
from hearth.shared.model.beliefs import Beliefs
from hearth.shared.model.goals import Goal, Role, is_role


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
        things, wanted = self.beliefs.things, set(kinds)
        return [
            x
            for name, xs in (self._by_class.items() if kinds else ())
            if not wanted.isdisjoint(self.graph.lineage(name) + things[xs[0]].attributes)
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
        """What a goal needs that is not to be seen, in words."""
        missing = []
        for role in goal.roles.values():
            placed = role.relation in ("in", "on")
            place = [k for p in role.place for k in (goal.roles[p].kinds if is_role(p) else [p])]
            if role.quantity != "every" and not self.has(replace(role, place=(*place,) * placed)):
                where = [role.relation, "the", self.graph.called(str(place[0]))] if placed else []
                missing.append(
                    " ".join([*role.states, self.graph.called(str(role.kinds[0])), *where])
                )
        return list(dict.fromkeys(missing))

    def first_choices(self, goal: Goal) -> Goal:
        """Of an activity's alternatives for one thing, keep the first that is seen to be here."""
        roles = dict(goal.roles)
        for name, role in goal.roles.items():
            # A later choice is taken only when the earlier ones are known to be absent.
            choices = role.kinds if self.whole else role.kinds[:1]
            present = (kind for kind in choices if self.has(Role((kind,), states=role.states)))
            if role.quantity == "one" and (first := next(present, None)):
                roles[name] = replace(role, kinds=(first,))
        return replace(goal, roles=roles)

    def _around(self, x: int) -> list[int | None]:
        beliefs = self.beliefs
        return [beliefs.room_of(x), *beliefs.holders(x), *beliefs.targets("close", x)]
