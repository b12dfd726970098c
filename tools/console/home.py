"""Reads the lasting home, and gives the page its things and what can be done with each."""

import tomllib
import zlib

import msgspec
from msgspec import Struct

from hearth.services.memory import whereabouts
from hearth.services.perception.graphs import perceive
from hearth.services.simulator import lasting_home
from hearth.services.simulator.scene_world import view_of
from hearth.services.simulator.unity import unity_home
from hearth.shared.errors import BadInputError
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.files import BUILT_IN
from hearth.tools.console.picture import Shown, depict


class Home(Struct):
    world: str  # its numbering: an id means one thing for as long as this stays the same
    agent: int
    things: dict[int, Shown]
    version: int = 0  # changes whenever the rest does


class Offer(Struct, forbid_unknown_fields=True):
    """An entry of kb/console/offers.toml."""

    goal: str
    needs: str = ""
    unless: str = ""


class Card(Struct):
    """What the map doesn't show of a thing."""

    world: str
    thing: int
    offers: dict[str, str]  # goals, by their words
    seen_at: float | None  # when Hearth last saw it


def beliefs() -> Beliefs:
    """What one would believe who saw the whole home now."""
    now, unity = perceive(None, view_of(lasting_home.current())), unity_home()
    now.numbering = unity.numbering if unity else lasting_home.numbering()
    return now


def home() -> Home:
    now = beliefs()
    shown = Home(now.numbering, now.agent, depict(now))
    shown.version = zlib.crc32(msgspec.msgpack.encode(shown))
    return shown


def check_is_loaded(world: str) -> None:
    """The page may not have heard yet that another home was loaded, whose ids differ."""
    if world != beliefs().numbering:
        raise BadInputError("another home has been loaded, so nothing was done")


def card(x: int, world: str) -> Card | None:
    now = beliefs()
    if world != now.numbering or x not in now.things:
        return None
    thing, remembered = now.things[x], whereabouts.load()
    table = tomllib.loads((BUILT_IN / "console/offers.toml").read_text("utf-8"))
    offers = {
        words: offer.goal.format(x)
        for words, offer in msgspec.convert(table, dict[str, Offer]).items()
        if offer.needs in ("", *thing.attributes) and offer.unless not in thing.states
    }
    track = remembered.tracks.get(x) if remembered.is_of(now) else None
    return Card(world, x, offers, track.seen_at if track else None)
