import codecs
import contextlib
import gzip
import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.services.simulator.evolving_graph import EvolvingGraph, engine
from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.home.scene import read_scene, write_scene
from hearth.shared.planning.model.plans import Action
from tests.worlds.flat import AGENT, EDGES, FLAT, FRIDGE, KITCHEN, graph


def dumps(value):
    return json.dumps(value).encode()


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress(FLAT),
        codecs.BOM_UTF8 + FLAT,
        gzip.compress(codecs.BOM_UTF8 + FLAT),
        json.dumps(graph(), indent=2).replace("\n", "\r\n").encode() + b"\r\n\r\n",
        dumps({"nodes": graph()["nodes"][::-1] * 2, "edges": graph()["edges"] * 2, "more": 1}),
        FLAT.replace(b"INSIDE", b"inside").replace(b"CLOSED", b"closed"),
        FLAT.replace(b"[]", b"null"),
        FLAT.replace(b'"id": 1,', b'"id": "1",').replace(b'"id": 2,', b'"id": 2.0,'),
        write_scene(read_scene(FLAT)),
    ],
    ids=range(9),
)
def test_a_scene_reads_the_same_however_it_is_saved(saved):
    scene = read_scene(saved)
    assert scene == read_scene(FLAT)
    assert (scene.agent, scene.things[FRIDGE].states) == (AGENT, ("CLOSED",))


def test_a_scene_with_no_character_gets_one_in_its_first_room():
    empty = graph([edge for edge in EDGES if edge[0] != AGENT])
    del empty["nodes"][0]
    scene = read_scene(dumps(empty))
    assert scene.things[scene.agent].type == "character"
    assert scene.targets(scene.agent, "INSIDE") == [KITCHEN]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not JSON"),
        (FLAT[:-9], "not JSON"),
        (b'{"nodes": [{"id": 1, "class_name": "\xff"}]}', "must be UTF-8"),
        (gzip.compress(FLAT)[:-9], "damaged gzip"),
        (b"[]", "not a VirtualHome graph"),
        (b'{"nodes": [{"id": 1}]}', "class_name"),
        (b'{"nodes": [{"id": 4294967296, "class_name": "a"}]}', "2147483647"),
        (b'{"nodes": []}', "no room"),
        (dumps(graph([(AGENT, "ON", 99)])), "node 99"),
        (dumps(graph([(AGENT, "UNDER", FRIDGE)])), "'UNDER' is not one of"),
        (dumps({"nodes": [{"id": x, "class_name": "a"} for x in range(50_001)]}), "50,000"),
    ],
    ids=range(11),
)
def test_a_bad_scene_is_refused_with_its_cause(content, cause):
    with pytest.raises(BadInputError, match=cause):
        read_scene(content)


def test_unzipping_stops_at_the_limit():
    with pytest.raises(BadInputError, match="unzipped, is past the limit of 128 MiB"):
        read_scene(gzip.compress(b" " * 2**20) * (40 * limits.UNZIPPED_BYTES >> 20))


json_values = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: (
        st.lists(inner)
        | st.dictionaries(st.sampled_from(["nodes", "edges", "id", "class_name"]), inner)
    ),
    max_leaves=12,
)


@given(st.binary() | st.binary().map(b"\x1f\x8b".__add__) | json_values.map(dumps))
def test_any_bytes_without_a_room_are_refused(content):
    with pytest.raises(BadInputError):
        read_scene(content)


@given(st.integers(0, len(FLAT)), st.integers(0, 3), st.binary(max_size=3))
def test_a_damaged_scene_is_refused_or_can_be_walked_in(at, cut, put):
    with contextlib.suppress(BadInputError):
        scene = read_scene(FLAT[:at] + put + FLAT[at + cut :])
        assert EvolvingGraph(scene).step(Action("walk", (min(scene.rooms()),))) == ""


ids = st.integers(1, 12)
relations = st.sampled_from(["INSIDE", "ON", "CLOSE", "HOLDS_RH", "FACING", "BETWEEN"])


@given(st.lists(st.tuples(ids, relations, ids), max_size=30), st.integers())
def test_no_tangle_of_edges_crashes_or_hangs_an_action(edges, seed):
    choices = random.Random(seed).choices
    world = EvolvingGraph(read_scene(dumps(graph(edges))))
    for verb in engine().Action:
        things = tuple(choices(range(1, 13), k=verb.value[1]))
        for action in Action("walk", things[-1:]), Action(verb.name.lower(), things):
            before = world.scene()
            if world.step(action):
                assert world.scene() == before
