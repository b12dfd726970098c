"""The lasting home as it is now, and what can be done in it."""

import tomllib
import zlib

import msgspec
from msgspec import Struct

from hearth.services.perception.graphs import perceive
from hearth.services.simulator.lasting_home import current
from hearth.shared.errors import BadInputError
from hearth.shared.home import whereabouts
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.files import BUILT_IN
from hearth.shared.runtime.bus.messages import Observation
from hearth.tools.console.picture import Shown, depict


class Home(Struct):
    agent: int
    things: dict[int, Shown]
    version: int


class Offer(Struct, forbid_unknown_fields=True):
    goal: str
    needs: str = ""
    unless: str = ""


class Card(Struct):
    """What the map doesn't show of a thing."""

    offers: dict[str, str]  # goals, by their words
    seen_at: float | None  # by the agent


def home() -> Home:
    beliefs = _beliefs()
    things = depict(beliefs)
    return Home(beliefs.agent, things, zlib.crc32(msgspec.msgpack.encode(things)))


def card(x: int) -> Card:
    beliefs = _beliefs()
    if x not in beliefs.things:
        raise BadInputError("that thing is no longer in the home")
    thing, remembered = beliefs.things[x], whereabouts.load()
    table = tomllib.loads((BUILT_IN / "console/offers.toml").read_text("utf-8"))
    offers = {
        words: offer.goal.format(x)
        for words, offer in msgspec.convert(table, dict[str, Offer]).items()
        if offer.needs in ("", *thing.attributes) and offer.unless not in thing.states
    }
    track = remembered.tracks.get(x) if remembered.is_of(beliefs) else None
    return Card({} if x == beliefs.agent else offers, track.seen_at if track else None)


def _beliefs() -> Beliefs:
    scene = current()
    seen = Observation(task="", world="", at=0, things=scene.things, links=scene.links)
    seen.agent = scene.agent
    return perceive(None, seen)
