"""An engine on VirtualHome's Evolving Graph simulator, with that simulator's bugs patched."""

import importlib
import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain
from types import ModuleType
from typing import Any

from msgspec.structs import replace

from hearth.services.simulator import visibility
from hearth.shared.home.beliefs import Links
from hearth.shared.home.scene import HANDS, ROOMS, STOPPED, Scene
from hearth.shared.planning.model.plans import Action
from hearth.shared.runtime import lazy_install

PACKAGE = "mended_evolving_graph"
LETTING_GO = ("RELEASE", "DROP")


@cache
def engine() -> Any:
    """The wheel's `execution` module, patched. The comment on each patch names the bug.

    It is imported without the wheel's two `__init__` files: one is broken, and one loads numpy.
    """
    package = sys.modules[PACKAGE] = ModuleType(PACKAGE)
    package.__path__ = [
        str(lazy_install.locate(lazy_install.VIRTUALHOME) / "simulation" / "evolving_graph")
    ]
    vh: Any = importlib.import_module(f"{PACKAGE}.execution")

    def character_now(state: Any, index: int, *_: Any) -> Any:
        return state.get_node(next(state.get_char_node(index)).id)

    def each_in_turn(joined: Any, *arguments: Any) -> Iterator[Any]:
        for part in joined.executors:
            yield from part.execute(*arguments)

    check_putoff = vh.PutOffExecutor.check_putoff
    vh._get_character_node = character_now  # it read the first graph, so nobody ever sat
    vh._get_room_node = _room_of  # it never left a cycle of INSIDE edges
    vh.JoinedExecutor.execute = each_in_turn  # FIND of something far away raised TypeError
    vh.PutOffExecutor.check_putoff = lambda *given: check_putoff(
        *given, 0
    )  # PUTOFF raised TypeError
    vh.TimeMeasurement.start = lambda name: None  # it kept a record of every change for ever
    vh.Relation.__hash__ = object.__hash__  # an enum's own hash is slow, and used for each edge
    vh.DeleteEdges.apply_changes = _delete_edges  # it tried every pair, whether linked or not
    return vh


class _EdgeMap:
    """Replaces the simulator's map of edges with a view of the scene's, to avoid copying them."""

    def __init__(self, links: Links, nodes: dict[int, Any]) -> None:
        self.links, self._nodes = links, nodes

    def get(self, key: tuple[int, Any], _default: object) -> dict[int, Any]:
        source, relation = key
        return {y: self._nodes[y] for y in self.links.get(relation.name, {}).get(source, ())}


def _delete_edges(change: Any, state: Any, **_: Any) -> None:
    for node in change.from_node.enumerate(state):
        others = {other.id: other for other in change.to_node.enumerate(state)}
        for relation in change.relations:
            for x in others.keys() & state.get_node_ids_from(node.id, relation):
                state.delete_edge(node, relation, others[x])
        for relation in change.relations if change.delete_reverse else ():
            first = state._graph._edge_map.links.get(relation.name, {}).items()
            new = ((x, ys) for (x, each), ys in state._new_edges_from.items() if each is relation)
            for x in [x for x, ys in chain(first, new) if node.id in ys and x in others]:
                state.delete_edge(others[x], relation, node)


def _room_of(state: Any, node: Any) -> Any:
    inside = engine().Relation.INSIDE
    outer = state.get_nodes_from(node, inside)
    if node.category != ROOMS and len(outer) > 1:
        return next((each for each in outer if each.category == ROOMS), None)
    passed = set()
    while node.category != ROOMS:
        if node.id in passed or not outer:
            return None
        passed.add(node.id)
        node = outer[0]
        outer = state.get_nodes_from(node, inside)
    return node


@lru_cache(maxsize=4096)
def _known(names: tuple[str, ...], enum: Any) -> frozenset[Any]:
    members = enum.__members__
    return frozenset(members[name] for name in names if name in members)


class EvolvingGraph:
    """One scene in the simulator. States and properties that it doesn't know are left alone."""

    name = "virtualhome"
    live = False

    def __init__(self, scene: Scene) -> None:
        self._eaten: set[int] = set()
        self.load(scene)

    def load(self, scene: Scene) -> None:
        """Start afresh from a scene."""
        vh = engine()
        graph, nodes = vh.EnvironmentGraph(), {}
        for x, thing in scene.things.items():
            traits = {*_known(thing.attributes, vh.Property)}, {*_known(thing.states, vh.State)}
            nodes[x] = vh.GraphNode(x, thing.type, *traits, thing.category, None, None)
            graph.add_node(nodes[x])
        graph._edge_map = _EdgeMap(scene.links, nodes)
        self._scene = scene
        characters = enumerate(scene.characters())
        self._executors = {x: vh.ScriptExecutor(graph, {}, at) for at, x in characters}
        self._state = vh.EnvironmentState(graph, {}, instance_selection=True)

    def scene(self) -> Scene:
        return self._scene

    def final_scene(self) -> Scene:
        """Without what was eaten, which VirtualHome leaves as it was, even in the hand."""
        scene = self._scene
        return (
            visibility.narrowed(scene, scene.things.keys() - self._eaten) if self._eaten else scene
        )

    def step(self, action: Action, character: int | None = None) -> str:
        """Have the agent or another carry out an action, or say why it is refused."""
        vh, things = engine(), self._scene.things
        agent = self._scene.agent if character is None else character
        executor = self._executors[agent]
        verb = vh.Action.__members__.get(action.verb.upper())
        if verb not in executor._action_executors:
            return f"VirtualHome has no action {action.verb!r}"
        if len(action.things) != verb.value[1]:
            return f"{action.verb} takes {verb.value[1]} things, not {len(action.things)}"
        if absent := [x for x in action.things if x not in things]:
            return f"the scene has no thing {absent[0]}"
        if STOPPED in things[agent].states and verb.name not in LETTING_GO:
            return "it has stopped, and can only let go"
        named = [vh.ScriptObject(things[x].type, x) for x in action.things]
        script = vh.Script([vh.ScriptLine(verb, named, 1)])
        errors = executor.info.messages
        errors.clear()
        try:
            done, self._state = executor.execute_one_step(script, self._state, in_place=True)
        except (AttributeError, AssertionError):  # it raises these when it finds no room
            self.load(self._scene)
            return "the thing or the agent is in no room"
        if not done:
            return errors[0].partition(" when executing")[0] if errors else "there is no way to it"
        self._complete(verb.name, action.things, agent)
        self._scene = self._read_changes()
        return ""

    def _complete(self, verb: str, named: tuple[int, ...], agent: int) -> None:
        """Add the effects that the simulator leaves out."""
        vh, state, rooms = engine(), self._state, self._scene.rooms()
        node = state.get_node
        if verb == "STANDUP":
            for seat in self._targets(agent, "ON"):
                state.delete_edge(node(agent), vh.Relation.ON, node(seat))
        if verb == "EAT":
            self._eaten |= self._meal(named[0])
        held, here = self._targets(agent, *HANDS), self._targets(agent, "INSIDE") & rooms
        for x in held:
            for room in (self._targets(x, "INSIDE") & rooms) - here:
                state.delete_edge(node(x), vh.Relation.INSIDE, node(room))
            for room in here:
                state.add_edge(node(x), vh.Relation.INSIDE, node(room))
        for x in set(named) - held:  # what was worn or poured stayed "already grabbed"
            state.executor_data.pop((vh.Action.GRAB, x), None)

    def _meal(self, x: int) -> set[int]:
        """A thing itself, or the food on it if it is a dish."""
        scene = self._scene
        food = {y for y, thing in scene.things.items() if "EATABLE" in thing.attributes}
        return {x} if x in food else {y for y in food if x in scene.targets(y, "ON")}

    def _targets(self, source: int, *relations: str) -> set[int]:
        kinds = engine().Relation
        return {y for name in relations for y in self._state.get_node_ids_from(source, kinds[name])}

    def _read_changes(self) -> Scene:
        """The state is an overlay on the first graph, so only the overlay needs reading."""
        state, known = self._state, engine().State.__members__
        things = dict(self._scene.things)
        for x, node in state._new_nodes.items():
            foreign = [name for name in things[x].states if name not in known]
            states = sorted(foreign + [each.name for each in node.states])
            things[x] = replace(things[x], states=tuple(states))
        links = {relation: dict(sources) for relation, sources in self._scene.links.items()}
        for x, relation in state._new_edges_from.keys() | state._removed_edges_from.keys():
            sources = links.setdefault(relation.name, {})
            if targets := state.get_node_ids_from(x, relation):
                sources[x] = sorted(targets)
            else:
                sources.pop(x, None)
        return Scene(self._scene.agent, things, links)
