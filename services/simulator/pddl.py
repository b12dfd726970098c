"""The world of a PDDL domain and problem: actions in, and the facts that change out.

A thing's id is its position among the problem's objects.
"""

from hearth.services.simulator.world import World
from hearth.shared.errors import BadInputError
from hearth.shared.home.beliefs import Thing
from hearth.shared.home.pddl_problems import read_problem
from hearth.shared.planning.grounding.happenings import after, read_happening, timing_error
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.formulas import Atom
from hearth.shared.planning.pddl.expressions import as_text
from hearth.shared.runtime.bus.messages import Act, Disturb, Observation, Open

NO_AGENT = -1


class PddlWorld(World):
    def __init__(self, opening: Open) -> None:
        domain, problem = opening.file_names
        files = (domain, opening.domain), (problem, opening.problem)
        self._texts = tuple(
            as_text(name, content) for name, content in files if content is not None
        )
        self._model = read_problem(*self._texts)
        self._names = [str(name) for name in self._model.things]
        self._replay = Replay(self._model)
        self._shown = self._facts = self._replay.state.facts()

    def act(self, act: Act) -> str:
        if act.action is None:
            return "a PDDL world takes an action, not a line alone"
        verb, things = act.action.verb, act.action.things
        schema = self._replay.grounding.schemas.get(verb)
        if schema is None or schema.event:
            return f"the domain has no action {verb!r}"
        if len(things) != len(schema.parameters):
            return f"{verb} takes {len(schema.parameters)} things, not {len(things)}"
        if absent := [x for x in things if not 0 <= x < len(self._names)]:
            return f"the problem has no thing {absent[0]}"
        action = (verb, *(self._names[x] for x in things))
        ground = self._replay.ground(action)
        if self._replay.unmet(action) or ground is None:
            return "its precondition does not hold"
        happening = read_happening(self._replay.state, ground, act.line)
        if fault := timing_error(self._replay.state, happening):
            return fault
        if happening.at is None:
            self._replay.do(action)
        elif broken := self._replay.broken(action):
            return f"it breaks the rule that {broken[0].text}"
        else:
            self._replay.state = after(self._replay.state, happening)
        self._facts = self._replay.state.facts()
        return ""

    def observe(self, whole: bool) -> Observation:
        before, self._shown = set() if whole else self._shown, self._facts
        seen = Observation(task="", at=0.0, world="pddl", agent=NO_AGENT, whole=whole)
        seen.gains, seen.losses = sorted(self._facts - before), sorted(before - self._facts)
        if whole:
            seen.things = {x: Thing(name, label=name) for x, name in enumerate(self._names)}
            seen.pddl = tuple((text.name, text.content) for text in self._texts)
        return seen

    def changed(self) -> bool:
        return self._facts != self._shown

    def disturb(self, disturb: Disturb, *, trial: bool = False) -> None:
        if disturb.change == "fail":
            if disturb.thing is not None:
                self._named(disturb.thing)
            return
        if disturb.change != "move" or disturb.thing is None or disturb.place is None:
            raise BadInputError("in a PDDL world a thing can be moved to a place, or a step fail")
        thing, place = self._named(disturb.thing), self._named(disturb.place)
        if trial:  # the thing may be anywhere by the time that it is moved
            return
        old = self._location_fact(thing, like=place)
        self._facts = self._facts - {old} | {(old[0], thing, place)}
        self._replay = Replay(self._model.with_facts(sorted(self._facts)))

    def involves(self, act: Act, thing: int | str) -> bool:
        named = act.action.things if act.action else ()
        return self._names.index(self._named(thing)) in named

    def _named(self, thing: int | str) -> str:
        if (name := str(thing).lower()) not in self._model.things:
            raise BadInputError(f"the problem has no {thing}")
        return name

    def _location_fact(self, thing: str, like: str) -> Atom:
        """The fact that says where a thing is: it relates it to an object of a type like `like`."""
        model, fluents = self._model, self._replay.grounding.domain.fluents
        wanted = set(model.types[model.things[like]])

        def likeness(fact: Atom) -> int:
            return len(wanted.intersection(model.types[model.things[fact[2]]]))

        ties = sorted(f for f in self._facts if f[1:-1] == (thing,) and f[0] in fluents)
        best = max(ties, key=likeness, default=None)
        if best is None or likeness(best) < min(len(wanted), 2):
            raise BadInputError(f"no fact that can change says that {thing} is at such a place")
        return best
