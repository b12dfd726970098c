"""The simulator of the world `home`: a scene and actions in, and the resulting scenes out.

It has no rules of its own. Each step applies the effects in kb/worlds/home.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from msgspec.structs import replace

from hearth.shared.home import household, static_facts
from hearth.shared.home.beliefs import Beliefs, Links, Thing, in_lower_case
from hearth.shared.home.bodily_goals import POSTURES
from hearth.shared.home.kinds import graph
from hearth.shared.home.scene import CHARACTER, HANDS, Scene
from hearth.shared.home.situations import situation
from hearth.shared.home.supports import STANDS
from hearth.shared.home.worlds import HOME, Names, built_in_domain
from hearth.shared.planning.explanation.phrases import phrase
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.formulas import AGENT, Atom, Term
from hearth.shared.planning.model.plans import Action

# A thing with one of these attributes is in the first state, unless its scene gives either.
POSITIONS = {"CAN_OPEN": ("CLOSED", "OPEN"), "HAS_SWITCH": ("OFF", "ON")}


class HomeEngine:
    name = HOME
    live = False

    def __init__(self, scene: Scene) -> None:
        self.load(scene)

    def load(self, scene: Scene) -> None:
        self._beliefs = _as_beliefs(scene)
        model = situation(self._beliefs, named=scene.things, with_rules=False)
        # The world refuses nothing for a rule or a robot's limits: those are the agent's job.
        model.domain, model.numbers = built_in_domain(HOME), {}
        model.facts = {name: rows for name, rows in model.facts.items() if name != "lacks"}
        model.facts["going"] = [("going", *pair) for pair in scene.going.items()]
        self._replay = Replay(model)
        self._scene = _shown(scene, self._replay.state.facts())

    def step(self, action: Action, character: int | None = None) -> str:
        if character not in (None, self._scene.agent):
            return "only one character can act in this world"
        schema = self._replay.grounding.schemas.get(action.verb)
        if schema is None:
            return f"this world has no action {action.verb!r}"
        if len(action.things) != len(schema.parameters):
            return f"{action.verb} takes {len(schema.parameters)} things, not {len(action.things)}"
        if lacking := [x for x in action.things if x not in self._scene.things]:
            return f"the scene has no thing {lacking[0]}"
        atom = (action.verb, *(AGENT if x == self._scene.agent else x for x in action.things))
        if unmet := self._replay.unmet(atom):
            return phrase(unmet[0], Names(self._beliefs), true=False)
        self._replay.do(atom)
        self._scene = _shown(self._scene, self._replay.state.facts())
        return ""

    def scene(self) -> Scene:
        return self._scene

    def final_scene(self) -> Scene:
        return self._scene


def into_home(scene: Scene) -> Scene:
    """A scene as this world shows it. If it is from another, a carton of juice gets its juice."""
    kinds = graph()

    def stocked(thing: Thing) -> Thing:
        if scene.world == HOME:
            return thing
        if thing.type == CHARACTER:  # here the agent neither sits nor lies
            return replace(
                thing, states=tuple(x for x in thing.states if x.lower() not in POSTURES)
            )
        if thing.category == "People" and not {"pet", "body"}.isdisjoint(household.kinds_of(thing)):
            return replace(thing, category="Creatures")  # VirtualHome files a cat under people
        return replace(thing, contains=thing.contains or household.packed_in(thing))

    scene = replace(scene, things={x: stocked(y) for x, y in scene.things.items()}, world=HOME)
    facts = household.facts(_as_beliefs(scene), kinds, scene.things)
    return _shown(scene, chain(*facts.values()))


def _as_beliefs(scene: Scene) -> Beliefs:
    things = {x: in_lower_case(_positioned(thing)) for x, thing in scene.things.items()}
    links = {relation.lower(): sources for relation, sources in scene.links.items()}
    return Beliefs(HOME, scene.agent, things, links)


def _positioned(thing: Thing) -> Thing:
    pairs = (pair for attribute, pair in POSITIONS.items() if attribute in thing.attributes)
    defaults = [pair[0] for pair in pairs if set(pair).isdisjoint(thing.states)]
    is_fixed = "GRABBABLE" not in thing.attributes  # so that even crumbs or juice soil it
    if any(
        static_facts.is_visual(x) or (is_fixed and x != static_facts.WATER) for x in thing.covered
    ):
        thing = replace(thing, states=(*{*thing.states} - {"CLEAN"} | {"DIRTY"},))
    contains, covered = (
        tuple(map(household.substance, x)) for x in (thing.contains, thing.covered)
    )
    return replace(thing, states=(*thing.states, *defaults), contains=contains, covered=covered)


def _shown(scene: Scene, facts: Iterable[Atom]) -> Scene:
    """The scene in which some facts are true. A thing is INSIDE all that it is within."""
    pairs: defaultdict[Term, defaultdict[int, list[Term]]] = defaultdict(lambda: defaultdict(list))
    gone = set()
    for name, *terms in facts:
        terms = [scene.agent if term == AGENT else term for term in terms]
        if name == "absent":
            gone.add(terms[0])
        elif len(terms) == 2 and isinstance(terms[0], int):
            pairs[name][terms[0]].append(terms[1])

    def words(name: str, x: int) -> tuple[str, ...]:
        return tuple(sorted(map(str, pairs[name].get(x, ()))))

    things = {
        x: replace(
            thing,
            states=tuple(state.upper() for state in words("state", x)),
            contains=words("contains", x),
            covered=words("covered", x),
        )
        for x, thing in scene.things.items()
        if x not in gone
    }
    links: Links = {
        name.upper(): {x: sorted(map(int, set(ys) - gone)) for x, ys in pairs[name].items()}
        for name in ("on", "inside", STANDS, "holds", "holds_rh", "holds_lh", "close", "facing")
    }
    held = links.pop("HOLDS")
    links[HANDS[0]] |= {x: ys for x, ys in held.items() if x != scene.agent}
    links["INSIDE"] = _surroundings(scene, things, links, held)
    links["BETWEEN"] = scene.links.get("BETWEEN", {})
    kept = {
        name: {x: ys for x, ys in sources.items() if ys and x in things}
        for name, sources in links.items()
        if name != STANDS.upper()
    }
    return replace(scene, things=things, links={name: of for name, of in kept.items() if of})


def _surroundings(
    scene: Scene, things: Iterable[int], links: Links, held: dict[int, list[int]]
) -> dict[int, list[int]]:
    """The containers of each thing, and its room."""
    below = {x: (y, False) for y, xs in held.items() for x in xs}
    for name in "ON", "INSIDE", STANDS.upper():
        below |= {x: (ys[0], name != "ON") for x, ys in links[name].items() if ys}
    rooms, found = scene.rooms(), {}
    for x in things:
        around, top = [], x
        while top in below:
            top, is_within = below[top]
            around += [top] * is_within
        # What lay on a thing that has been used up stays where that was.
        found[x] = sorted(around if top in rooms else {*around, *scene.targets(top, "INSIDE")})
    return found
