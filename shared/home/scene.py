"""Scenes: a VirtualHome graph, from the bytes of its file to checked things and links."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Annotated, Protocol

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.home.beliefs import PEOPLE, Links, Thing
from hearth.shared.planning.model.plans import Action
from hearth.shared.text import decode, listed, unzip

ROOMS = "Rooms"
CHARACTER = "character"
STOPPED = "STOPPED"  # the state of a character that has broken down
SPEAKER = "SPEAKER"  # the property of the person who speaks
VIRTUALHOME = "virtualhome"  # the world that a graph runs in, unless it or its task says otherwise
HANDS = ("HOLDS_RH", "HOLDS_LH")
RELATIONS = ("ON", "INSIDE", "BETWEEN", "CLOSE", "FACING", "SITTING", *HANDS)

Id = Annotated[int, Meta(ge=0, le=limits.LARGEST_ID)]
Name = Annotated[str, Meta(min_length=1, max_length=200)]
CALLED = "called "  # begins a look that is another name for a person, as in "called mum"


class Scene(Struct, frozen=True):
    """A home at one moment, in VirtualHome's spelling. A change makes a new one."""

    agent: int
    things: dict[int, Thing]
    links: Links
    world: str = VIRTUALHOME
    going: dict[int, int] = {}  # where each person will lead. No observation shows this

    def targets(self, source: int, *relations: str) -> Sequence[int]:
        return [y for relation in relations for y in self.links.get(relation, {}).get(source, ())]

    def characters(self) -> list[int]:
        """In the order of a script's `<char0>`, `<char1>` and so on."""
        return sorted(x for x, thing in self.things.items() if thing.type == CHARACTER)

    def rooms(self) -> set[int]:
        return {x for x, thing in self.things.items() if thing.category == ROOMS}


class Engine(Protocol):
    """Carries out actions in a scene: a simulator, or the link to a real home."""

    name: str  # of its description in kb/worlds
    live: bool  # it runs outside this process, on real time

    def load(self, scene: Scene) -> None:
        """Start afresh from a scene. A live engine raises `BadInputError`."""

    def step(self, action: Action, character: int | None = None) -> str:
        """Have the agent, or another character, act. Gives the reason if that is refused."""

    def scene(self) -> Scene:
        """The scene as it is now: the very same object for as long as nothing changes."""

    def final_scene(self) -> Scene:
        """The scene that the home's next task starts from."""


class _Node(Struct, gc=False, omit_defaults=True):
    id: Id
    class_name: Name
    category: str | None = None
    properties: tuple[str, ...] | None = None
    states: tuple[str, ...] | None = None
    contains: tuple[Name, ...] = ()
    covered: tuple[Name, ...] = ()
    name: Annotated[str, Meta(max_length=200)] | None = None
    looks: tuple[Name, ...] = ()
    size: float | list[float] | None = None  # some graphs give a box, which is passed over
    weight: float | None = None
    going: Id | None = None
    allergic: tuple[Name, ...] = ()


class _Edge(Struct, gc=False):
    from_id: Id
    relation_type: Name
    to_id: Id


class _Graph(Struct, omit_defaults=True):
    nodes: list[_Node]
    edges: list[_Edge] | None = None
    world: Name = VIRTUALHOME


class _Episode(Struct):
    """A file of VirtualHome's dataset, or of Watch-And-Help."""

    init_graph: _Graph


def read_scene(content: bytes) -> Scene:
    """Read a graph's JSON, gzipped or not. A scene with no character is given one."""
    try:
        graph = _decoded(decode(unzip(content, "the scene"), "the scene"))
    except msgspec.ValidationError as error:
        raise BadInputError(f"the scene is not a VirtualHome graph: {error}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInputError(f"the scene is not JSON: {error}") from None
    if len(graph.nodes) > limits.SCENE_NODES:
        raise BadInputError(
            f"the scene has {len(graph.nodes):,} nodes, and the limit is {limits.SCENE_NODES:,}"
        )
    things = dict(sorted({node.id: _thing(node) for node in graph.nodes}.items()))
    going = {node.id: node.going for node in graph.nodes if node.going is not None}
    if lacking := set(going.values()) - things.keys():
        raise BadInputError(
            f"a person is going to node {min(lacking)}, which the scene doesn't have"
        )
    scene = _with_agent(things, _links(graph.edges or [], things))
    return replace(scene, world=graph.world, going=going)


def with_speaker(scene: Scene, speaker: str) -> Scene:
    """The scene in which the person with this name or id speaks. One with no name goes by class."""
    people = {x: each for x, each in scene.things.items() if each.category.lower() == PEOPLE}
    names = {x: each.name or each.type for x, each in people.items()}
    found = [x for x, name in names.items() if speaker.lower() in (str(x), name.lower())]
    if len(found) != 1:
        known = listed([f"{name} ({x})" for x, name in names.items()][:20])
        fault = "several people are" if found else "nobody is"
        raise BadInputError(
            f"{fault} called {speaker!r} to be the speaker; there is {known or 'nobody'}"
        )
    for x, each in people.items():
        attributes = {*each.attributes} - {SPEAKER} | ({SPEAKER} if x in found else set())
        people[x] = replace(each, attributes=tuple(sorted(attributes)))
    return replace(scene, things=scene.things | people)


def write_scene(scene: Scene) -> bytes:
    """The JSON that `read_scene` and VirtualHome read."""
    nodes = [_node(x, thing, scene.going.get(x)) for x, thing in scene.things.items()]
    edges = [
        _Edge(x, relation, y)
        for relation, sources in scene.links.items()
        for x, targets in sources.items()
        for y in targets
    ]
    return msgspec.json.encode(_Graph(nodes, edges, scene.world))


def _node(x: int, thing: Thing, going: int | None) -> _Node:
    kind = thing.type, thing.category, thing.attributes, thing.states
    traits = thing.name or None, thing.looks, thing.size, thing.weight
    return _Node(x, *kind, thing.contains, thing.covered, *traits, going, thing.allergic)


def _decoded(content: str) -> _Graph:
    try:
        return msgspec.json.decode(content, type=_Graph, strict=False)
    except msgspec.ValidationError:
        if '"init_graph"' not in content:
            raise
        return msgspec.json.decode(content, type=_Episode, strict=False).init_graph


def _thing(node: _Node) -> Thing:
    category = node.category or ""
    return Thing(
        node.class_name,
        ROOMS if category.lower() == ROOMS.lower() else category,
        _in_one_case(node.properties or (), str.upper),
        _in_one_case(node.states or (), str.upper),
        contains=_in_one_case(node.contains, str.lower),
        covered=_in_one_case(node.covered, str.lower),
        name=node.name or "",
        looks=node.looks,
        size=None if isinstance(node.size, list) else node.size,
        weight=node.weight,
        allergic=tuple(map(str.lower, node.allergic)),
    )


@lru_cache(maxsize=4096)
def _in_one_case(names: tuple[str, ...], case: Callable[[str], str]) -> tuple[str, ...]:
    return tuple(sorted(set(map(case, names))))


def _links(edges: list[_Edge], things: dict[int, Thing]) -> Links:
    """Targets keep the file's order, on which some of the simulator's choices depend."""
    found: dict[str, defaultdict[int, list[int]]] = {}
    by_spelling = {
        written: found.setdefault(written.strip().upper(), defaultdict(list))
        for written in dict.fromkeys([edge.relation_type for edge in edges])
    }
    for edge in edges:
        by_spelling[edge.relation_type][edge.from_id].append(edge.to_id)
    named: set[int] = set()
    for sources in found.values():
        named.update(sources, *sources.values())
    if missing := named - things.keys():
        raise BadInputError(
            f"an edge of the scene names node {min(missing)}, which it doesn't have"
        )
    if unknown := found.keys() - RELATIONS:
        known = ", ".join(RELATIONS)
        raise BadInputError(f"the scene's relation {min(unknown)!r} is not one of {known}")
    return {
        relation: {x: _without_repeats(targets) for x, targets in sources.items()}
        for relation, sources in found.items()
    }


def _without_repeats(targets: list[int]) -> list[int]:
    """The list without duplicates. It checks first, since few have any and a copy costs more."""
    return targets if len(set(targets)) == len(targets) else list(dict.fromkeys(targets))


def _with_agent(things: dict[int, Thing], links: Links) -> Scene:
    """The first character is the agent, and stands in the first room unless it is in one."""
    rooms = [x for x, thing in things.items() if thing.category == ROOMS]
    if not rooms:
        raise BadInputError(f"the scene has no room: no node's category is {ROOMS!r}")
    agent = next((x for x, thing in things.items() if thing.type == CHARACTER), None)
    if agent is None:
        agent = next(x for x in range(1, len(things) + 2) if x not in things)
        things[agent] = Thing(CHARACTER, "Characters")
    around = links.setdefault("INSIDE", {}).setdefault(agent, [])
    if set(rooms).isdisjoint(around):
        around.append(rooms[0])
    return Scene(agent, things, links)
