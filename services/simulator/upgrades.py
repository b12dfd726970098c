"""Upgrades the simulator's store from format 3, whose home ran in VirtualHome and had no people."""

from sqlite3 import Connection

from msgspec.structs import replace

from hearth.services.simulator.apartment import apartment, built_in_home
from hearth.services.simulator.implied_things import with_a_resident, with_fixtures
from hearth.shared.home.scene import Scene, read_scene, write_scene


def add_people(db: Connection) -> None:
    """Give the stored home its people. An unfinished task still ends in VirtualHome."""
    db.execute("ALTER TABLE home ADD world TEXT DEFAULT 'home'")
    db.execute("ALTER TABLE home ADD changed REAL DEFAULT 0")
    query = "SELECT scene, loaded, tenant, highest FROM home"
    kept, loaded, tenant, highest = db.execute(query).fetchone()
    if not (kept or tenant):
        return
    old = read_scene(loaded) if loaded else apartment()
    now = read_scene(kept) if kept else old
    highest = max(highest, *old.things, *now.things)
    new = with_fixtures(old, highest)
    new = with_a_resident(new, max(highest, *new.things) + 1) if loaded else built_in_home()
    row = write_scene(_with_additions(now, old, new)), loaded and write_scene(new)
    db.execute("UPDATE home SET scene = ?, loaded = ?", row)


def _with_additions(scene: Scene, old: Scene, new: Scene) -> Scene:
    """The scene with the things that `new` has and `old` lacks, and with their links."""
    added = {x: thing for x, thing in new.things.items() if x not in old.things}
    things = scene.things | added
    links = {relation: dict(sources) for relation, sources in scene.links.items()}
    for relation, sources in new.links.items():
        for x in sources.keys() & things.keys():
            if more := [y for y in sources[x] if y in things and (x in added or y in added)]:
                links.setdefault(relation, {})[x] = [*scene.targets(x, relation), *more]
    return replace(scene, things=things, links=links)
