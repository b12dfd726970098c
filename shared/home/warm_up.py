"""Fills the caches that depend on knowledge alone, so that the first task doesn't wait for them."""

from contextlib import suppress

from hearth.shared.errors import BadInputError
from hearth.shared.home.beliefs import ROOM, Beliefs, Thing
from hearth.shared.home.kinds import graph
from hearth.shared.home.situations import situation
from hearth.shared.home.worlds import HOME, read_worlds
from hearth.shared.planning.grounding.replay import Replay


def read_knowledge() -> None:
    graph()
    read_worlds()


def index_rules() -> None:
    """Checks one step in an empty room, which compiles and indexes every rule of `home`."""
    room, agent = 0, 1
    things = {room: Thing("room", ROOM), agent: Thing("character")}
    empty = Beliefs(HOME, agent, things, {"inside": {agent: [room]}})
    with suppress(BadInputError):  # each task will report a mistake in the user's files
        Replay(situation(empty)).broken(("walk", room))
