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
HABIT_KEPT = 0.75  # of a thing's earlier haunts, each time that it turns up somewhere
PACE_KEPT = 0.98  # of what is known of a kind's pace, at each new sighting
FELLOWS = 0.3  # what the haunts of all the others of its kind count, beside a thing's own
LAST = 0.1  # and the last place, to which it may have come back
ELSEWHERE = 0.2  # and all places where it was never seen
SLOWEST = 1 / (30 * 86_400)  # moves a second, of a kind that was never seen to move


class Track(Struct, array_like=True):
    """One thing, as it was last seen."""

    thing: Thing
    links: dict[str, list[int]]
    seen_at: float
    place: int | None  # what it lay on or in, or its room; None if it has since been missed there
    haunts: dict[int, float] = {}  # where it has turned up, other than by the agent's doing


class Pace(Struct, array_like=True):
    """How often things of a kind had moved when they were next looked for."""

    moves: float = 0.0
    looks: float = 0.0
    seconds: float = 0.0

    def note(self, moved: bool, seconds: float) -> None:
        self.moves = PACE_KEPT * self.moves + moved
        self.looks = PACE_KEPT * self.looks + 1
        self.seconds = PACE_KEPT * self.seconds + max(seconds, 0)

    def chance_unmoved(self, seconds: float) -> float:
        """A look shows whether a thing has moved, and not how often: hence the logarithm."""
        rate = SLOWEST
        if self.seconds:
            rate -= math.log(1 - self.moves / (self.looks + 1)) * self.looks / self.seconds
        return math.exp(-rate * max(seconds, 0))


class Whereabouts(Struct, dict=True):
    tracks: dict[int, Track] = {}
    paces: dict[str, Pace] = {}
    task: str = ""  # the last that was learned from
    numbering: str = ""  # of the ids

    def is_of(self, beliefs: Beliefs) -> bool:
        """Whether this is the home in sight: it has these rooms, and no id means another thing."""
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
            moved -= self.paces.get(track.thing.type, Pace()).chance_unmoved(now - track.seen_at)
        return {
            place: chance(moved=moved, last_seen=place == track.place, turns_up=part)
            for place, part in self.habit(x).items()
        }

    def room_of(self, place: int) -> int | None:
        around = [place, *self.tracks[place].links.get("inside", [])]
        rooms = (y for y in around if y in self.tracks and self.tracks[y].thing.category == ROOM)
        return next(rooms, None)

    def habit(self, x: int) -> dict[int, float]:
        """P(place), given that a thing has moved."""
        track = self.tracks[x]
        weights = dict(track.haunts)
        for place, part in self.haunts(track.thing.type).items():
            weights[place] = weights.get(place, 0) + FELLOWS * part
        if track.place is not None:
            weights[track.place] = weights.get(track.place, 0) + LAST
        total = sum(weights.values()) + ELSEWHERE
        return {place: weight / total for place, weight in weights.items()}

    def haunts(self, kind: str) -> dict[int, float]:
        """Where things of a kind turn up, as parts of 1, the likeliest first."""
        weights = self._haunts_by_kind.get(kind, Counter())
        return {place: weight / weights.total() for place, weight in weights.most_common()}

    def learn(self, task: str, survey: Survey, at: float) -> None:
        if task == self.task:
            return
        beliefs = survey.beliefs
        beliefs.drop(beliefs.remembered)
        if not self.is_of(beliefs):
            self.tracks, self.paces = {}, {}
        self.task, self.numbering = task, beliefs.numbering
        for x, track in self.tracks.items():
            missed = x not in beliefs.things and has_looked(track.links.get("inside", []), beliefs)
            if missed and track.place is not None:
                self._note_pace(track, True, at)
                track.place = None
        for x in beliefs.things.keys() - {beliefs.agent}:
            self._sight(x, survey, at)

    def _sight(self, x: int, survey: Survey, at: float) -> None:
        beliefs, earlier = survey.beliefs, self.tracks.get(x)
        place = next(beliefs.holders(x), beliefs.room_of(x))
        links = {
            relation: [y for y in targets[x] if y != beliefs.agent]
            for relation, targets in beliefs.links.items()
            if targets.get(x)
        }
        track = self.tracks[x] = Track(beliefs.things[x], links, at, place)
        if "grabbable" not in track.thing.attributes:
            return
        found = survey.fetched.get(x, place)
        if earlier:
            track.haunts = earlier.haunts
            if earlier.place is not None:
                self._note_pace(earlier, found != earlier.place, at)
        if found is not None and not (earlier and found == earlier.place):
            track.haunts = {y: HABIT_KEPT * weight for y, weight in track.haunts.items()}
            track.haunts[found] = track.haunts.get(found, 0) + 1

    def _note_pace(self, track: Track, moved: bool, at: float) -> None:
        self.paces.setdefault(track.thing.type, Pace()).note(moved, at - track.seen_at)

    @cached_property
    def _haunts_by_kind(self) -> dict[str, Counter[int]]:
        found: dict[str, Counter[int]] = {}
        for track in self.tracks.values():
            if track.haunts:
                found.setdefault(track.thing.type, Counter()).update(track.haunts)
        return found


def has_looked(around: list[int], beliefs: Beliefs) -> bool:
    """Whether a thing inside these rooms and containers would have been seen in this task."""
    if beliefs.visible is None:
        return True
    for y in set(around).difference(beliefs.searched):
        if y not in beliefs.things or beliefs.is_room(y) or "closed" in beliefs.things[y].states:
            return False
    return bool(around)


def load() -> Whereabouts:
    with closing(connect("whereabouts", 1, SCHEMA)) as db:
        return _read(db)


@contextmanager
def changing() -> Iterator[Whereabouts]:
    """One transaction, for the command line may be changing it too."""
    with closing(connect("whereabouts", 1, SCHEMA)) as db, db:
        db.execute("BEGIN IMMEDIATE")
        yield (whereabouts := _read(db))
        db.execute("REPLACE INTO home VALUES (1, ?)", [msgspec.msgpack.encode(whereabouts)])


def forget(kind: str | None = None) -> bool:
    """All that is remembered of one kind of thing, or of the home. False if there was nothing."""
    with changing() as home:
        gone = [x for x, track in home.tracks.items() if kind in (None, track.thing.type)]
        for x in gone:
            home.paces.pop(home.tracks.pop(x).thing.type, None)
    return bool(gone)


def _read(db: Connection) -> Whereabouts:
    row = db.execute("SELECT body FROM home").fetchone()
    return msgspec.msgpack.decode(row[0], type=Whereabouts) if row else Whereabouts()
