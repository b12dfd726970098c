"""Reads the lasting home, and gives the page its things and what can be done with each."""

import time
import tomllib
import zlib
from collections.abc import Collection

import msgspec
from msgspec import Struct

from hearth.services.memory import whereabouts
from hearth.shared.errors import BadInputError
from hearth.shared.home.beliefs import Thing
from hearth.shared.home.files import BUILT_IN
from hearth.shared.home.worlds import world
from hearth.tools import timers
from hearth.tools.console.picture import Shown, depict
from hearth.tools.home_beliefs import beliefs


class Home(Struct):
    world: str  # its numbering: an id means one thing for as long as this stays the same
    agent: int
    things: dict[int, Shown]
    running: dict[int, float]  # appliances, each with the time at which it will have finished
    due: list[str]  # timers and routines in words, the next first
    version: int = 0  # changes whenever the rest does


class Offer(Struct, forbid_unknown_fields=True):
    """An entry of kb/console/offers.toml."""

    goal: str
    action: str = ""
    needs: str = ""
    when: str = ""
    unless: str = ""

    def applies(self, thing: Thing, verbs: Collection[str]) -> bool:
        return (
            self.action in ("", *verbs)
            and self.needs in ("", *thing.attributes)
            and self.when in ("", *thing.states)
            and self.unless not in thing.states
        )


class Card(Struct):
    """What the map doesn't show of a thing."""

    world: str
    thing: int
    offers: dict[str, str]  # goals, by their words
    seen_at: float | None  # when Hearth last saw it


def home() -> Home:
    now = beliefs()
    running = {
        each.appliance: each.due
        for each in timers.running()
        if each.due > time.time()
        and now.still_has(each.appliance, each.kind, each.numbering)
        and not each.broken_need(now)
    }
    due = [f"{each.words}: {each.when}" for each in timers.standing() if each.kind != "rule"]
    shown = Home(now.numbering, now.agent, depict(now), running, due)
    shown.version = zlib.crc32(msgspec.msgpack.encode(shown))
    return shown


def check_is_loaded(numbering: str) -> None:
    """Refuses ids from a page that still shows an earlier home, since they would differ."""
    if numbering != beliefs().numbering:
        raise BadInputError("another home has been loaded, so nothing was done")


def card(x: int, numbering: str) -> Card | None:
    now = beliefs()
    if numbering != now.numbering or x not in now.things:
        return None
    thing, remembered = now.things[x], whereabouts.load()
    table = tomllib.loads((BUILT_IN / "console/offers.toml").read_text("utf-8"))
    offers = {
        words: offer.goal.format(x)
        for words, offer in msgspec.convert(table, dict[str, Offer]).items()
        if offer.applies(thing, world(now.world).verbs)
    }
    track = remembered.tracks.get(x) if remembered.is_of(now) else None
    return Card(numbering, x, offers, now.seen_at(x) or (track.seen_at if track else None))
