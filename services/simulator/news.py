"""Applies what a person has reported of the home: a scene and a change in, the new scene out."""

from msgspec.structs import replace

from hearth.services.simulator import between_tasks, visibility
from hearth.services.simulator.catalogue import Catalogue
from hearth.services.simulator.disturbances import moved
from hearth.services.simulator.stable_ids import highest_in
from hearth.shared.home import household
from hearth.shared.home.beliefs import Thing
from hearth.shared.home.news import OUTSIDE, Change
from hearth.shared.home.scene import ROOMS, Scene


def changed(scene: Scene, change: Change) -> Scene:
    """The scene after a change. A change to a thing that has since gone is ignored."""
    things = scene.things
    if {change.thing, change.place} - {0, *things}:
        return scene
    match change.verb:
        case "leave":
            outside = (x for x in scene.rooms() if things[x].type == OUTSIDE)
            x = next(outside, highest_in(scene) + 1)
            scene = replace(scene, things=things | {x: Thing(OUTSIDE, ROOMS)})
            return moved(scene, change.thing, x)
        case "move":
            return moved(scene, change.thing, change.place)
        case "add":
            x, thing = highest_in(scene) + 1, Catalogue().thing(change.name, small=True)
            is_chilled = "fridge" in household.kinds_of(things[change.place])
            states = (*thing.states, *["COLD"] * is_chilled)
            thing = replace(thing, states=states, contains=household.packed_in(thing))
            return moved(replace(scene, things=things | {x: thing}), x, change.place)
        case "divide":
            return between_tasks.divided(scene, change.thing, change.name)
        case "spill":
            place = things[change.place]
            states = tuple(sorted({*place.states, "DIRTY"} - {"CLEAN"}))
            place = replace(place, states=states, covered=(*place.covered, change.name))
            return replace(scene, things=things | {change.place: place})
    if "tableware" in household.kinds_of(things[change.thing]):
        return between_tasks.eaten_from(scene, change.thing)
    return replace(visibility.narrowed(scene, things.keys() - {change.thing}), world=scene.world)
