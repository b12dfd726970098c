"""Handles descriptions of things that may be out of sight.

A plain one becomes a role, which the compiler binds once the thing is found. For any other, the
agent first looks round, and the words are then read again.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE, Home
from hearth.services.interpreter.meaning import Description, MisfitError
from hearth.services.interpreter.resolving.choice import Use
from hearth.services.interpreter.wording import described
from hearth.shared.home.goals import AGENT, AVAILABLE, Goal, Literal, Role
from hearth.shared.planning.explanation.phrases import is_plural

RELATIONS = {"in": "in", "on": "on", "from": "in", "at": "near", "near": "near", "under": "under"}


class LookFirstError(Exception):
    """The words can be resolved only after a look. The argument is the goal of that look."""


class Unseen:
    """The roles that one meaning has made for unseen things."""

    def __init__(self, home: Home, looked: Sequence[str]) -> None:
        self._home, self._looked = home, looked
        self.roles: dict[str, Role] = {}
        self.fallbacks: dict[str, Role] = {}  # looser roles, in case a thing isn't as it was said

    def role(self, wanted: Description, use: Use, many: bool) -> str:
        """The name of a role for a description, or "" if the things in sight settle it."""
        home, needs = self._home, use.needs
        is_described = wanted.kinds or (wanted.places and not wanted.noun)
        if home.fully_seen or home.are(wanted.kinds[:1], "room") or not is_described:
            return ""
        if wanted.kinds and all(home.are([kind], f"never_{needs}") for kind in wanted.kinds):
            raise MisfitError(f"that can't be done to {described(wanted)}")
        holders = [p.thing for p in wanted.places if p.relation in ("in", "on")]
        if home.are(wanted.kinds, "freestanding") and any(
            home.are(t.kinds, "holder") for t in holders
        ):
            raise MisfitError(f"there is no {described(wanted, bare=True)}")
        is_told = any(t.sort == "fact" and home.are(t.kinds, *wanted.kinds) for t in home.told)
        is_plain = all(p.relation in RELATIONS and p.thing.kinds for p in wanted.places)
        is_fine = any([use.but, wanted.other, wanted.places[1:], wanted.qualities])
        is_fine |= any([wanted.extreme, wanted.id, wanted.looks])
        if home.has_people and home.are(wanted.kinds, "person"):
            if wanted.named and any(home.is_named(x, wanted.noun) for x in home.things):
                return ""
            is_fine = True
        if is_fine or is_told or not is_plain or described(wanted) in self._looked:
            self.look_for(wanted, every=True)
            return ""
        many = many and not self._is_one_thing(wanted)
        quantity = "every" if many else "any" if wanted.count > 1 else "one"
        role = replace(self._described(wanted, needs or PORTABLE), quantity=quantity)
        for name, old in reversed(self.roles.items()):  # "the apple" again is the same role
            is_same = role in (old, replace(old, states=(), relation="", place=()))
            if is_same and wanted.quantity != "a":
                return name
        name = self.add(role)
        # Any apple does for "the apple on the desk", but no other book does for the book there.
        is_alike = home.are(wanted.kinds, "alike")
        is_hint = all(
            p.relation == "from" or (is_alike and use.is_source(p, home)) for p in wanted.places
        )
        if (role.place or role.states) and is_hint and needs == PORTABLE and not many:
            self.fallbacks[name] = Role(role.kinds, role.quantity)
        return name

    def _is_one_thing(self, wanted: Description) -> bool:
        """Whether a plural is only how one thing is named: "the keys", but not "all the keys"."""
        names = [f"the {self._home.graph.called(kind)}" for kind in wanted.kinds]
        return wanted.quantity != "all" and bool(names) and all(map(is_plural, names))

    def add(self, role: Role, stem: str = "") -> str:
        stem = stem or "".join(filter(str.isalpha, str(role.kinds[0]).title())) or "Thing"
        numbered = (f"{stem}{n}" for n in range(2, len(self.roles) + 2))
        name = next(name for name in (stem, *numbered) if name not in self.roles)
        self.roles[name] = role
        return name

    def look_for(self, wanted: Description, every: bool) -> None:
        """Raises `LookFirstError`, unless everything is in sight or that look has been taken."""
        what, role = described(wanted), self._described(wanted, PORTABLE)
        beliefs, known = self._home.beliefs, self._home.of_kinds(role.kinds)
        is_settled = self._home.fully_seen and beliefs.chances.keys().isdisjoint(known)
        if is_settled or what in self._looked or (wanted.noun and not wanted.kinds):
            return
        seen = Literal("close", (AGENT,), ("Sought",))
        if every:
            seen = Literal("did", ("Sought",), words=("lookat",))
        if beliefs.real_time:  # a robot has seen a thing once its senses report it
            seen = Literal("state", ("Sought",), words=(AVAILABLE,))
        if wanted.named and (people := [x for x in known if self._home.is_named(x, wanted.noun)]):
            role, every = Role(tuple(people)), False
        role = replace(role, quantity="every" if every else "one", states=())
        looks = [*self._looked, what]
        raise LookFirstError(
            Goal([[seen]], {"Sought": role}, words=f"look for {what}", looks=looks)
        )

    def _described(self, wanted: Description, anything: str) -> Role:
        home = self._home
        kinds = (*wanted.kinds, *(kind for other in wanted.alternatives for kind in other.kinds))
        role = Role(kinds or (anything,), states=wanted.states)
        for place in wanted.places:
            if place.thing.kinds and place.relation in RELATIONS:
                is_room = home.are(place.thing.kinds, "room")
                relation = "in" if is_room else RELATIONS[place.relation]
                return replace(role, relation=relation, place=place.thing.kinds)
        for told in reversed(home.told):
            if told.sort == "belief" and home.are(told.kinds, *kinds) and anything == PORTABLE:
                return replace(role, relation="in", place=tuple(told.place.values()))
        usual = home.words.usual.get(str(role.kinds[0]))
        is_apt = usual and (not usual.place or home.of_kinds(usual.place)) and not role.states
        if not (usual and is_apt):
            return role
        if usual.place and home.beliefs.real_time:  # a real home's TV may be in any room
            return replace(usual, kinds=role.kinds, relation="near")
        return replace(usual, kinds=role.kinds) if usual.place else usual
