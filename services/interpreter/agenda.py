"""What a request asks for, deed by deed, and how that becomes a goal's stages."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from hearth.services.interpreter.referents import Referent, Referents
from hearth.services.interpreter.syntax import UnclearError
from hearth.services.interpreter.wording import Wording
from hearth.shared.config import limits
from hearth.shared.model.goals import AGENT, COUNTED, Goal, Literal, Role, is_role

_PLACINGS = ("on", "inside", "close")
# States that stay as they are left, each under the name of its pair.
_LASTING = {"on": "on", "off": "on", "open": "open", "closed": "open", "clean": "clean"}
_LASTING |= {"plugged_in": "plugged_in", "plugged_out": "plugged_in"}


@dataclass
class _Deed:
    literals: list[Literal]
    later: bool = False
    means: bool = False  # a step on the way, such as "get the milk", if more is said of it
    activity: Goal | None = None


@dataclass
class _Stage:
    literals: list[Literal] = field(default_factory=list)
    activity: Goal | None = None


class Agenda:
    def __init__(self, known: Referents) -> None:
        self._known = known
        self._deeds: list[_Deed] = []
        self._later = False
        self._roles: dict[str, Role] = {}  # of activities
        self._bans: list[Literal] = []

    def begin(self, later: bool) -> None:
        self._later |= later

    def add(self, literals: list[Literal], means: bool = False) -> None:
        literals = list(dict.fromkeys(literals))
        subjects = {literal.subject for literal in literals}
        for deed in list(self._deeds) if literals else ():
            if deed.means and (_concern(deed.literals[0]) in subjects or self._is_visit(deed)):
                self._drop(deed)
        for group in ([each] for each in literals) if means else filter(None, [literals]):
            self._deeds.append(_Deed(group, self._later, means))
            self._later = False

    def visit(self, place: Referent) -> None:
        relation = "inside" if self._known.home.is_a(place.kinds, "room") else "close"
        self._deeds.append(_Deed([Literal(relation, (AGENT,), (place.name,))], self._later, True))

    def place(self, thing: Referent, relation: str, place: Referent) -> None:
        """The planner opens what it must, so an opening that serves this is no goal."""
        served = [
            place,
            *(r for r in self._known.all if r is thing.place or r.kinds == thing.place),
        ]
        literal = Literal(relation, (thing.name,), (place.name,))
        openings = [[Literal("state", (each.name,), words=("open",))] for each in served]
        for deed in [deed for deed in self._deeds if deed.literals in openings]:
            self._drop(deed)
        if not self._deeds or literal not in self._lasting():
            self.add([literal], means=self._known.home.is_a(place.kinds, "room"))

    def opened(self) -> Referent | None:
        names = [each.subject[0] for each in self._lasting() if each.words == ("open",)]
        return next((each for each in self._known.all if each.name in names), None)

    def forbid(self, actions: list[str], thing: Referent | None) -> None:
        subject = (thing.name,) if thing else ()
        self._bans.append(Literal("did", subject, words=tuple(actions), negated=True))

    def include(self, activity: Goal, rooms: list[Referent]) -> None:
        """An activity's roles are kept apart from all others."""
        number = sum(deed.activity is not None for deed in self._deeds) + 1
        names = {name: f"{name}_{number}" for name in activity.roles}
        for name, role in activity.roles.items():
            place = tuple(names.get(str(x), x) for x in role.place)
            self._roles[names[name]] = replace(role, place=place)
        stages = [[renamed(each, names) for each in stage] for stage in activity.stages]
        if rooms:
            last = [stage for stage in stages if stage][-1]
            last.append(Literal("inside", (AGENT,), (rooms[0].name,)))
            room = self._known.home.graph.called(str(rooms[0].kinds[0]))
            activity = replace(activity, words=f"{activity.words}, in the {room}")
        self._deeds.append(_Deed([], activity=replace(activity, stages=stages)))

    def goal(self, notes: list[str]) -> Goal:
        if not (self._deeds or self._bans):
            raise UnclearError("nothing is asked for")
        roles = {each.name: each.role() for each in self._known.all} | self._roles
        parts = self._stages()
        parts[-1].literals += self._bans
        ending = self._lasting()
        for referent in self._known.all:
            if referent.count > 1:
                _multiply(referent, roles, [ending, *(part.literals for part in parts)])
        stages: list[list[Literal]] = []
        for part in parts:
            stages += part.activity.stages if part.activity else [part.literals]
        if parts[-1].activity:
            stages[-1] = stages[-1] + parts[-1].literals
        stages[-1] = list(dict.fromkeys([*ending, *stages[-1]]))
        stages = [*filter(None, stages[:-1]), stages[-1]]
        if sum(map(len, stages)) > limits.GOAL_LITERALS:
            raise UnclearError(f"a goal may have at most {limits.GOAL_LITERALS} literals")
        roles = _in_use(stages, roles)
        wording = Wording(roles, self._known.home.graph)
        told = (
            "; ".join(
                filter(
                    None,
                    (part.activity.words if part.activity else "", wording.stage(part.literals)),
                )
            )
            for part in parts
        )
        words = "; then ".join(told) + (f" ({'; '.join(dict.fromkeys(notes))})" if notes else "")
        activities = [part.activity for part in parts if part.activity]
        caveat = " ".join(dict.fromkeys(each.caveat for each in activities if each.caveat))
        name = activities[0].activity if activities and len(parts) == 1 else ""
        return Goal(stages, roles, name, words, caveat)

    def _drop(self, deed: _Deed) -> None:
        self._deeds = [each for each in self._deeds if each is not deed]

    def _is_visit(self, deed: _Deed) -> bool:
        return deed.literals[0].subject == (AGENT,) and deed.literals[0].name != "holds"

    def _stages(self) -> list[_Stage]:
        """Deeds share a stage unless their order was given, or matters as they touch one thing."""
        stages = [_Stage()]
        for deed in self._deeds:
            current = stages[-1]
            clash = _touched(deed.literals) & _touched(current.literals)
            if current.activity or (current.literals and (deed.later or clash or deed.activity)):
                stages.append(_Stage())
            stages[-1].literals += deed.literals
            stages[-1].activity = deed.activity
        return stages

    def _lasting(self) -> list[Literal]:
        """What was asked for on the way and not undone by a later deed."""
        last: dict[tuple[object, str], Literal] = {}
        for literal in (literal for deed in self._deeds for literal in deed.literals):
            if literal.name == "holds" or (
                literal.name in _PLACINGS and literal.subject != (AGENT,)
            ):
                last[_concern(literal), "place"] = literal
            elif literal.name == "state" and literal.words[0] in _LASTING:
                last[literal.subject, _LASTING[literal.words[0]]] = literal
            elif literal.name == "did":
                last.pop((literal.subject, "place"), None)
        return list(last.values())


def renamed(literal: Literal, names: dict[str, str]) -> Literal:
    subject, place = (
        tuple(names.get(str(x), x) for x in t) for t in (literal.subject, literal.object)
    )
    return replace(literal, subject=subject, object=place)


def _concern(literal: Literal) -> object:
    """The thing that a literal is about."""
    return literal.object if literal.subject == (AGENT,) and literal.object else literal.subject


def _touched(literals: list[Literal]) -> set[object]:
    return {
        _concern(each) if each.name == "holds" else each.subject
        for each in literals
        if each.words != ("clean",)
    }


def _multiply(referent: Referent, roles: dict[str, Role], stages: list[list[Literal]]) -> None:
    """Several things that only go somewhere are a count; otherwise each is a role of its own."""
    name, count = referent.name, referent.count
    uses = {each for stage in stages for each in stage if name in each.subject + each.object}
    role = roles[name]
    counted = len(uses) == 1 and all(u.name in COUNTED and name in u.subject for u in uses)
    rivals = [other for key, other in roles.items() if key != name and other.kinds == role.kinds]
    if counted and not rivals:
        roles[name] = replace(role, quantity="any")
        for stage in stages:
            stage[:] = [replace(each, count=count) if each in uses else each for each in stage]
        return
    if count > limits.GOAL_LITERALS:
        raise UnclearError(f"a goal may have at most {limits.GOAL_LITERALS} literals")
    copies = [name, *(f"{name}x{number}" for number in range(2, count + 1))]
    roles.update(dict.fromkeys(copies, role))
    for stage in stages:
        stage[:] = [
            renamed(each, {name: copy})
            for each in stage
            for copy in (copies if each in uses else [name])
        ]


def _in_use(stages: list[list[Literal]], roles: dict[str, Role]) -> dict[str, Role]:
    """The roles that the stages name, each after the role that is its place."""
    used: dict[str, Role] = {}

    def add(name: str) -> None:
        for place in filter(is_role, roles[name].place):
            add(place)
        used[name] = roles[name]

    for literal in (literal for stage in stages for literal in stage):
        for name in filter(is_role, literal.subject + literal.object):
            add(name)
    return used
