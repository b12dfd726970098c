"""What is remembered of the lasting home: sightings go in, and each thing's likely places come out.

The chances are those of the whereabouts network, which shared/home/networks/models.py declares.
"""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from sqlite3 import Connection

import msgspec
from msgspec import Struct

from hearth.shared.home.beliefs import ROOM, Beliefs, Survey, Thing
from hearth.shared.home.networks.derived import network
from hearth.shared.runtime.store import connect

SCHEMA = "CREATE TABLE home (one INTEGER PRIMARY KEY CHECK (one = 1), body BLOB)"
HABIT_KEPT = 0.75  # the weight that a thing's earlier places keep when it turns up again
RATE_KEPT = 0.98  # the weight that a kind's earlier sightings keep at each new one
# Weights of places where a thing may turn up, beside 1 for its own latest one.
SAME_KIND = 0.3  # all the places where things of its kind turn up
LAST = 0.1  # its last place, to which it may have come back
ELSEWHERE = 0.2  # all the places where it was never seen
SLOWEST = 1 / (30 * 86_400)  # moves a second, of a kind that was never seen to move


class Sighting(Struct, array_like=True):
    """One thing, as it was last seen."""

    thing: Thing
    links: dict[str, list[int]]
    seen_at: float
    place: int | None  # what it lay on or in, or its room; None if it has since been missed there
    usual_places: dict[int, float] = {}  # where it has turned up, other than by the agent's doing


class MoveRate(Struct, array_like=True):
    """How often things of a kind had moved when they were next looked for."""

    moves: float = 0.0
    looks: float = 0.0
    seconds: float = 0.0

    def note(self, moved: bool, seconds: float) -> None:
        self.moves = RATE_KEPT * self.moves + moved
        self.looks = RATE_KEPT * self.looks + 1
        self.seconds = RATE_KEPT * self.seconds + max(seconds, 0)

    def chance_unmoved(self, seconds: float) -> float:
        """Moves are a Poisson process, of which a look shows only whether there has been any."""
        rate = SLOWEST
        if self.seconds:
            rate -= math.log(1 - self.moves / (self.looks + 1)) * self.looks / self.seconds
        return math.exp(-rate * max(seconds, 0))


class Whereabouts(Struct, dict=True):
    tracks: dict[int, Sighting] = {}
    paces: dict[str, MoveRate] = {}
    task: str = ""  # the last one that was learned from, so that a repeat is ignored
    numbering: str = ""  # of the ids

    def is_of(self, beliefs: Beliefs) -> bool:
        """Whether this is the home that the beliefs are of: same rooms, and the same ids."""
        rooms = set(filter(beliefs.is_room, beliefs.things))
        if self.numbering not in ("", beliefs.numbering):
            return False
        return rooms <= self.tracks.keys() and all(
            self.tracks[x].thing.type == thing.type
            for x, thing in beliefs.things.items()
            if x in self.tracks
        )

    def chances(self, x: int, now: float) -> dict[int, float]:
        """P(place) for each place where a thing has been. What is left over is for all others."""
        track = self.tracks[x]
        moved, chance = 1.0, network("whereabouts").chance
        if track.place is not None:
            moved -= self.paces.get(track.thing.type, MoveRate()).chance_unmoved(
                now - track.seen_at
            )
        return {
            place: chance(moved=moved, last_seen=place == track.place, turns_up=part)
            for place, part in self.habit(x).items()
        }

    def last_places(self) -> dict[str, str]:
        """For each class of thing, the class of the place where one was last seen."""
        places: dict[str, str] = {}
        for track in self.tracks.values():
            if track.place is not None and track.place in self.tracks:
                places.setdefault(track.thing.type, self.tracks[track.place].thing.type)
        return places

    def room_of(self, place: int) -> int | None:
        around = [place, *self.tracks[place].links.get("inside", [])]
        rooms = (y for y in around if y in self.tracks and self.tracks[y].thing.category == ROOM)
        return next(rooms, None)

    def habit(self, x: int) -> dict[int, float]:
        """P(place), given that a thing has moved."""
        track = self.tracks[x]
        weights = dict(track.usual_places)
        for place, part in self.usual_places(track.thing.type).items():
            weights[place] = weights.get(place, 0) + SAME_KIND * part
        if track.place is not None:
            weights[track.place] = weights.get(track.place, 0) + LAST
        total = sum(weights.values()) + ELSEWHERE
        return {place: weight / total for place, weight in weights.items()}

    def usual_places(self, kind: str) -> dict[int, float]:
        """Where things of a kind turn up, as probabilities, the likeliest first."""
        weights = self._usual_places_by_kind.get(kind, Counter())
        return {place: weight / weights.total() for place, weight in weights.most_common()}

    def learn(self, task: str, survey: Survey, at: float) -> None:
        if task == self.task:
            return
        beliefs = survey.beliefs
        beliefs.drop({*beliefs.remembered, *beliefs.chances})  # only what is sure is learned
        if not self.is_of(beliefs):
            self.tracks, self.paces = {}, {}
        self.task, self.numbering = task, beliefs.numbering
        for x, track in self.tracks.items():
            if x in beliefs.things or track.place is None:
                continue
            if has_looked(track.links.get("inside", []), beliefs, track.place):
                self._note_look(track, True, at)
                track.place = None
        for x in beliefs.things.keys() - {beliefs.agent}:
            self._note_sighting(x, survey, at)

    def _note_sighting(self, x: int, survey: Survey, at: float) -> None:
        beliefs, earlier = survey.beliefs, self.tracks.get(x)
        place = next(beliefs.holders(x), beliefs.room_of(x))
        links = {
            relation: [y for y in targets[x] if y != beliefs.agent]
            for relation, targets in beliefs.links.items()
            if targets.get(x)
        }
        track = self.tracks[x] = Sighting(beliefs.things[x], links, at, place)
        if "grabbable" not in track.thing.attributes:
            return
        found = survey.fetched.get(x, place)
        if earlier:
            track.usual_places = earlier.usual_places
            if earlier.place is not None:
                self._note_look(earlier, found != earlier.place, at)
        if found is not None and not (earlier and found == earlier.place):
            track.usual_places = {
                y: HABIT_KEPT * weight for y, weight in track.usual_places.items()
            }
            track.usual_places[found] = track.usual_places.get(found, 0) + 1

    def _note_look(self, track: Sighting, moved: bool, at: float) -> None:
        self.paces.setdefault(track.thing.type, MoveRate()).note(moved, at - track.seen_at)

    @cached_property
    def _usual_places_by_kind(self) -> dict[str, Counter[int]]:
        found: dict[str, Counter[int]] = {}
        for track in self.tracks.values():
            if track.usual_places:
                found.setdefault(track.thing.type, Counter()).update(track.usual_places)
        return found


def has_looked(around: list[int], beliefs: Beliefs, place: int | None = None) -> bool:
    """Whether a thing at a place in these rooms and containers would have been seen by now."""
    if beliefs.visible is None:
        return True
    if beliefs.near_sighted and place in beliefs.things:
        return beliefs.fixture_of(place) in beliefs.searched
    for y in set(around).difference(beliefs.searched):
        if y not in beliefs.things or beliefs.is_room(y) or "closed" in beliefs.things[y].states:
            return False
    return bool(around)


def load() -> Whereabouts:
    with closing(connect("whereabouts", 1, SCHEMA)) as db:
        return _read(db)


@contextmanager
def changing() -> Iterator[Whereabouts]:
    """Read, change and write it in one transaction, since a command may be changing it too."""
    with closing(connect("whereabouts", 1, SCHEMA)) as db, db:
        db.execute("BEGIN IMMEDIATE")
        yield (whereabouts := _read(db))
        db.execute("REPLACE INTO home VALUES (1, ?)", [msgspec.msgpack.encode(whereabouts)])


def forget(kind: str | None = None) -> bool:
    """Forget one kind of thing, or the whole home. False if nothing was remembered."""
    with changing() as home:
        gone = [x for x, track in home.tracks.items() if kind in (None, track.thing.type)]
        for x in gone:
            home.paces.pop(home.tracks.pop(x).thing.type, None)
    return bool(gone)


def _read(db: Connection) -> Whereabouts:
    row = db.execute("SELECT body FROM home").fetchone()
    return msgspec.msgpack.decode(row[0], type=Whereabouts) if row else Whereabouts()
