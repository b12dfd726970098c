"""The built-in apartment: as a home with people and substances, and as a VirtualHome graph."""

from functools import cache

from hearth.services.simulator import stable_ids
from hearth.services.simulator.catalogue import BUILT_IN_HOME
from hearth.services.simulator.home_description import read_description
from hearth.shared.home.files import BUILT_IN
from hearth.shared.home.scene import VIRTUALHOME, Scene, read_scene


def apartment() -> Scene:
    """The graph, in which the papers' tasks run. It was the built-in home of release 0.1."""
    return read_scene((BUILT_IN / "worlds" / "virtualhome" / "apartment.json").read_bytes())


@cache
def built_in_home() -> Scene:
    """A thing that the graph has too keeps its id from there, since stored rules name ids."""
    described, _ = read_description(BUILT_IN_HOME.read_bytes())
    return stable_ids.with_ids_of(apartment(), described)


def built_in(world: str) -> Scene:
    return apartment() if world == VIRTUALHOME else built_in_home()
