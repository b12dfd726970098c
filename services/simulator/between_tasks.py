"""Advances the lasting home between tasks: its scene in, and the later scene out.

Appliances do their work, things cool and dry, and people finish with what they were handed. When a
loaf or a cheese is served, the rest of it stays where it was.
"""

from inflection import singularize
from msgspec.structs import replace

from hearth.services.simulator import visibility
from hearth.services.simulator.disturbances import moved
from hearth.services.simulator.home_engine import HomeEngine, into_home
from hearth.services.simulator.stable_ids import highest_in
from hearth.shared.home import household
from hearth.shared.home.beliefs import Thing
from hearth.shared.home.kinds import graph
from hearth.shared.home.scene import HANDS, SPEAKER, Scene
from hearth.shared.home.scene_effects import with_effects
from hearth.shared.home.times import times
from hearth.shared.home.worlds import HOME, world
from hearth.shared.planning.model.plans import Action

PORTION, BEGUN = "PORTION", "BEGUN"  # attributes: of a helping, and of a dish being eaten from
DANGEROUS = "kept_from_children"


def after_a_task(before: Scene, scene: Scene) -> Scene:
    """Restores the usual speaker, and has people with too much in hand put older things down."""
    usual = {x for x, thing in before.things.items() if SPEAKER in thing.attributes}
    now = {x for x, thing in scene.things.items() if SPEAKER in thing.attributes}
    things = dict(scene.things)
    for x in (usual ^ now) & things.keys():
        attributes = {*things[x].attributes} ^ {SPEAKER}
        things[x] = replace(things[x], attributes=tuple(sorted(attributes)))
    scene = _with_the_rest(before, replace(scene, things=things))
    scene = _without_spare_portions(before, scene)
    is_idle = scene.links == before.links
    for person, held in _holdings(scene).items():
        earlier = [x for x in held if x in before.targets(person, *HANDS)]
        if len(held) - len(_of_kind("cutlery", held, scene)) > len(HANDS):
            scene = _finished(scene, person, earlier)
        elif not is_idle:
            meals = [x for x in earlier if _is_as_served(x, before, scene)]
            scene = _eaten_on(scene, person, meals)
    return scene


def _of_kind(kind: str, things: list[int], scene: Scene) -> list[int]:
    return [x for x in things if kind in household.kinds_of(scene.things[x])]


def _is_as_served(x: int, before: Scene, scene: Scene) -> bool:
    """Whether it is a dish with food or drink in it, to which this task did nothing."""
    dish = scene.things[x]
    is_served = "dish" in household.kinds_of(dish) or _is_a_can(dish)
    return is_served and dish == before.things[x] and _is_full(x, scene)


def _is_a_can(thing: Thing) -> bool:
    is_one = singularize(thing.type) == thing.type
    return is_one and not {*household.kinds_of(thing)}.isdisjoint(household.household().drunk_whole)


def _is_full(dish: int, scene: Scene) -> bool:
    load = (y for y in scene.things if dish in scene.targets(y, "ON", "INSIDE"))
    return bool(scene.things[dish].contains) or any(load)


def _eaten_on(scene: Scene, person: int, dishes: list[int]) -> Scene:
    """A meal is begun during one later task, and is finished during the next."""
    things, begun = dict(scene.things), [x for x in dishes if BEGUN in scene.things[x].attributes]
    for x in dishes:
        things[x] = replace(things[x], attributes=tuple(sorted({*things[x].attributes} ^ {BEGUN})))
    scene = replace(scene, things=things)
    held = [*scene.targets(person, *HANDS)]
    meals = {*_of_kind("dish", held, scene)}.difference(_of_kind("drinkware", held, scene))
    cutlery = _of_kind("cutlery", held, scene) if meals and meals <= {*begun} else []
    return _finished(scene, person, [*begun, *cutlery]) if begun else scene


def _with_the_rest(before: Scene, scene: Scene) -> Scene:
    """Puts back the rest of each loaf or cheese that was served, since a serving is a slice."""
    for x, whole in before.things.items():
        is_stock = household.comes_in_portions(whole.type.lower(), graph())
        if is_stock and _is_served(scene, x) and not _is_served(before, x):
            for place in _bearers(before, x)[:1]:
                scene = _with_another(scene, whole, place)
    return scene


def divided(scene: Scene, x: int, name: str = "") -> Scene:
    """The scene with a portion beside a thing. The portion is removed later unless it is served.

    One that has its own `name`, as a plaster from the plasters has, is a thing like any other.
    """
    whole = scene.things[x]
    portion = replace(whole, attributes=(*whole.attributes, PORTION))
    portion = replace(whole, type=name) if name else portion
    return _with_another(scene, portion, (_bearers(scene, x) or scene.targets(x, "INSIDE"))[0])


def _with_another(scene: Scene, thing: Thing, place: int) -> Scene:
    x = highest_in(scene) + 1
    return moved(replace(scene, things=scene.things | {x: thing}), x, place)


def _without_spare_portions(before: Scene, scene: Scene) -> Scene:
    new = (x for x, y in scene.things.items() if PORTION in y.attributes and x not in before.things)
    if not (spare := {x for x in new if not _is_served(scene, x)}):
        return scene
    return replace(visibility.narrowed(scene, scene.things.keys() - spare), world=scene.world)


def _is_served(scene: Scene, x: int) -> bool:
    """Whether it is on a dish that a person has, is in a lunch box, or is part of a meal."""
    below = _bearers(scene, x) if x in scene.things else []
    if any("lunch_box" in household.kinds_of(scene.things[y]) for y in below):
        return True
    dishes = {y for y in below if "dish" in household.kinds_of(scene.things[y])}
    if not dishes:
        return False
    stacked = [*below[:1], *(y for y in scene.things if x in scene.targets(y, "ON"))]
    is_had = any(dishes.intersection(held) for held in _holdings(scene).values())
    is_had |= "COOKED" in scene.things[x].states
    return is_had or any("groceries" in household.kinds_of(scene.things[y]) for y in stacked)


def _bearers(scene: Scene, x: int) -> list[int]:
    """What a thing is on or in, other than rooms, the nearest first."""
    found, rooms = [x], scene.rooms()
    for each in found:
        found += (y for y in scene.targets(each, "ON", "INSIDE") if y not in (*found, *rooms))
    return found[1:]


def later(scene: Scene, seconds: float, speed: float) -> Scene:
    """The scene after so many real seconds. At speed 0, running appliances finish at once."""
    if scene.world != HOME:
        return scene
    running = (times().cycle(each.type) for each in scene.things.values() if "ON" in each.states)
    runs = [cycle.seconds for cycle in running if cycle and not cycle.gentle]
    is_long = seconds * (speed or 1) >= times().people["keep"]
    scene = _worn_off(scene, seconds * (speed or 1))
    if (not speed or seconds * speed >= max(runs)) if runs else is_long:
        engine = HomeEngine(scene)
        engine.step(Action(world(HOME).waits, ()))
        scene = engine.scene()
    for person, held in _holdings(scene).items() if is_long else ():
        scene = _finished(scene, person, held)
    return scene


def _worn_off(scene: Scene, seconds: float) -> Scene:
    """What is hot cools, and what is wet dries unless it is shut away.

    An appliance that is still on then heats or chills its load again.
    """
    over = {state.upper() for state, lasts in times().lasting.items() if seconds >= lasts}
    things = dict(scene.things)
    for x, thing in scene.things.items():
        if gone := over.intersection(thing.states):
            if any("CLOSED" in things[y].states for y in _bearers(scene, x)):
                gone &= {"HOT"}
            things[x] = replace(thing, states=tuple(y for y in thing.states if y not in gone))
    return replace(scene, things=things)


def _holdings(scene: Scene) -> dict[int, list[int]]:
    holders = {x for hand in HANDS for x in scene.links.get(hand, {})} - {*scene.characters()}
    return {x: [*scene.targets(x, *HANDS)] for x in sorted(holders) if scene.world == HOME}


def eaten_from(scene: Scene, dish: int) -> Scene:
    """The scene with a dish's food gone, and the dish dirty. A fork is only dirty."""
    things = dict(scene.things)
    load = (y for y in things if dish in _bearers(scene, y))
    meal = {y for y in load if "groceries" in household.kinds_of(things[y])}
    states = tuple(sorted({*things[dish].states, "DIRTY"} - {"CLEAN", "WASHED", "HOT", "COLD"}))
    attributes = tuple(x for x in things[dish].attributes if x != BEGUN)
    things[dish] = replace(things[dish], contains=(), states=states, attributes=attributes)
    rest = visibility.narrowed(replace(scene, things=things), things.keys() - meal)
    return replace(rest, world=scene.world)


def _finished(scene: Scene, person: int, held: list[int]) -> Scene:
    """The scene after a person has eaten from their dishes, and put what they held down nearby."""
    dishes = [x for x in _of_kind("dish", held, scene) if _is_full(x, scene)]
    for x in (*dishes, *_of_kind("cutlery", held, scene)) if dishes else ():
        scene = eaten_from(scene, x)
    if drunk := {x for x in held if _is_a_can(scene.things[x])}:
        held = [x for x in held if x not in drunk]
        scene = replace(visibility.narrowed(scene, scene.things.keys() - drunk), world=scene.world)
    if any("child" in household.kinds_of(each) for each in scene.things.values()):
        dangers = [x for x in held if _is_dangerous(scene.things[x])]
        held = [x for x in held if x not in dangers]
        for x in dangers:
            scene = _shut_away(scene, x)
    place = _nearest_surface(scene, person)
    placed = [("on", x, place) for x in held if place is not None]
    return into_home(with_effects(scene, placed, [("holds", person, x) for x in held]))


def _is_dangerous(thing: Thing) -> bool:
    return DANGEROUS in household.kinds_of(thing)


def _shut_away(scene: Scene, x: int) -> Scene:
    """Puts a dangerous thing in a cupboard with others of its sort. With none, it is kept."""
    kinds = set(household.kinds_of(scene.things[x]))
    sorts = {kind for kind in kinds - {DANGEROUS} if DANGEROUS in graph().lineage(kind)}
    cupboards = [
        (len(kinds.intersection(household.kinds_of(other))), place)
        for y, other in scene.things.items()
        if sorts.intersection(household.kinds_of(other))
        for place in _bearers(scene, y)[:1]
        if "CLOSED" in scene.things[place].states
        and "storage" in household.kinds_of(scene.things[place])
    ]
    return moved(scene, x, max(cupboards)[1]) if cupboards else scene


def _nearest_surface(scene: Scene, person: int) -> int | None:
    """A table in their room, or else any fixed surface there. The one beside them comes first."""
    rooms = scene.rooms().intersection(scene.targets(person, "INSIDE"))
    surfaces = [
        ("table" not in kinds, "shelving" not in kinds, x not in scene.targets(person, "CLOSE"), x)
        for x, thing in scene.things.items()
        if "SURFACES" in thing.attributes
        and "GRABBABLE" not in thing.attributes
        and not rooms.isdisjoint(scene.targets(x, "INSIDE"))
        and "hot_place" not in (kinds := household.kinds_of(thing))
    ]
    return min(surfaces)[-1] if surfaces else None
