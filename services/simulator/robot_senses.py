"""Looks through a robot's `observe` and `map`, and gives the scene that Hearth then believes in.

One *look* is several frames from one spot, taken until nothing in view is in doubt. Names become
ids here, and keep them when the robot is restarted.
"""

import sqlite3
import time
from collections.abc import Callable, Collection, Iterable
from itertools import count

from msgspec.structs import replace

from hearth.services.simulator import robot_interface as api
from hearth.services.simulator.catalogue import Catalogue
from hearth.services.simulator.detections import (
    HELD,
    IN_THE_GRIPPER,
    INSIDE,
    ON,
    PEOPLE,
    Detection,
    Frame,
    Place,
    read_frame,
)
from hearth.services.simulator.tracking import FEWEST_MISSES, Track, Tracker
from hearth.services.simulator.world import WorldError
from hearth.shared.home import battery, household
from hearth.shared.home.beliefs import Links, Passage, Thing
from hearth.shared.home.kinds import class_name
from hearth.shared.home.scene import CHARACTER, HANDS, Scene
from hearth.shared.home.worlds import HOME
from hearth.shared.runtime import store

AGENT = 1
# How many frames a look takes: if frames have always agreed; and otherwise, the least and most.
STEADY_FRAMES, FEWEST_FRAMES, MOST_FRAMES = 2, 3, 8
# The first guess at the share of new things that are real. A robot that sees all is believed.
REAL_IF_PARTIAL, REAL_IF_WHOLE = 0.9, 0.98
SCHEMA = f"""
CREATE TABLE names (id INTEGER PRIMARY KEY, name TEXT UNIQUE);
INSERT INTO names VALUES ({AGENT}, '')
"""


class Senses:
    def __init__(self, robot: api.RobotWorld) -> None:
        self._robot = robot
        self._db: sqlite3.Connection = store.connect("world", 1, SCHEMA)
        self._ids: dict[str, int] = dict(self._db.execute("SELECT name, id FROM names"))
        self._numbers = count(len(self._ids))
        self._catalogue = Catalogue()
        self._doors: dict[str, dict[str, float]] = {}
        self._hands: dict[str, str] = {}
        self._battery: float | None = None
        self.tracker = Tracker(REAL_IF_PARTIAL if robot.partial else REAL_IF_WHOLE, self._new_name)
        self.at: Collection[str] = ()  # what the robot has walked up to
        self.miss = 0.0  # the chance that the last look overlooked a thing in view

    def name_of(self, x: int) -> str | None:
        return next((name for name, known in self._ids.items() if known == x), None)

    def id_of(self, name: str) -> int:
        if name not in self._ids:
            with self._db:
                added = self._db.execute("INSERT INTO names VALUES (NULL, ?)", (name,))
            self._ids[name] = added.lastrowid or 0
        return self._ids[name]

    # --- Looking

    def read_map(self) -> None:
        self._catalogue = Catalogue()  # the user's kinds may have changed
        frame = self._frame(self._robot.map, "map")
        self._note_rooms(frame)
        try:
            self.tracker.add_map(frame)
        except WorldError as error:
            raise WorldError(f"map(): {error}") from None

    def look(self) -> None:
        """Takes frames until nothing in view is in doubt. Identical frames count only once."""
        least = FEWEST_FRAMES if self.tracker.flickers else STEADY_FRAMES
        frames = [self._frame(self._robot.observe, "observe") for _ in range(least)]
        if all(frame == frames[0] for frame in frames):
            self._weigh(frames[:1], is_first=True)
            self.miss = self.tracker.miss_rate
            return
        self.tracker.flickers = True
        self._weigh(frames, is_first=True)
        while len(frames) < MOST_FRAMES and any(map(self.in_view, self.tracker.doubts())):
            frames.append(self._frame(self._robot.observe, "observe"))
            self._weigh(frames[-1:], is_first=False)
        # What hides a thing from one spot hides it in every frame.
        self.miss = max(self.tracker.miss_rate ** len(frames), FEWEST_MISSES)

    def in_view(self, track: Track) -> bool:
        """Whether the robot should now be detecting it."""
        tracker, places = self.tracker, self.tracker.supports(track)
        if track.place == IN_THE_GRIPPER or not self._robot.partial:
            return track.place != IN_THE_GRIPPER
        if tracker.room not in (tracker.room_of(track), *track.latest.between):
            return False
        is_near = not places[1:] or any(x.support in ("", *self.at) for x in places)
        if "PERSON" in track.thing.attributes and track.latest.beside:
            is_near = not {track.name, *track.latest.beside}.isdisjoint(self.at)
        return (is_near or self._robot.sight == "room") and not tracker.is_shut_away(track)

    def _frame(self, sense: Callable[[], Iterable[object]], called: str) -> Frame:
        try:
            reports = iter(sense())
            return read_frame(reports, self._catalogue, self.tracker.rooms)
        except WorldError as error:
            raise WorldError(f"{called}(): {error}") from None
        except Exception as error:
            raise WorldError(f"{called}() raised {type(error).__name__}: {error}") from error

    def _weigh(self, frames: list[Frame], is_first: bool) -> None:
        """Check all the frames, and only then give them to the tracker."""
        tracker, robot = self.tracker, frames[-1].robot
        for frame in frames:
            self._note_rooms(frame)
        if robot is None:
            raise WorldError("observe() gave no Robot")
        if not isinstance(robot.room, str) or robot.room not in tracker.rooms:
            raise WorldError(f"observe() puts the robot in {robot.room!r}, which is no known room")
        tracker.room, self._battery = robot.room, _checked_level(robot.battery)
        known = {each.name: each for frame in frames for each in frame.detections if each.name}
        holds = self._held(robot.holds)
        placed = [self._placed(frame, known, holds) for frame in frames]
        if is_first:
            tracker.begin_look(self.in_view)
        for detections in placed:
            tracker.update(detections, self.in_view)
        tracker.hold([name for name in holds if name in tracker.believed])

    def _note_rooms(self, frame: Frame) -> None:
        rooms = self.tracker.rooms | frame.rooms
        sides = [(room, other) for room, doors in frame.doors.items() for other in doors]
        sides += ((x.name or x.thing.type, room) for x in frame.detections for room in x.between)
        for name, room in sides:
            if room not in rooms or room == name:
                raise WorldError(f"{name!r} leads to {room!r}, which is no other known room")
        self.tracker.rooms = rooms
        self._doors |= {room: doors for room, doors in frame.doors.items() if doors}

    def _held(self, holds: list[str] | None) -> list[str]:
        """The names of what the robot holds. It may report an unnamed thing by its kind."""
        believed = self.tracker.believed
        reckoned = [name for name, each in believed.items() if each.place == IN_THE_GRIPPER]
        if holds is None:
            return reckoned
        if len(holds) > len(HANDS):
            raise WorldError(f"observe(): the robot can hold two things at most, not {holds}")
        found: list[str] = []
        for word in holds:
            others = [x for x in reckoned if x not in found and not believed[x].is_named]
            found.append(next((x for x in others if self._is_kind(word, believed[x].thing)), word))
        return found

    def _mentioned(self, word: str, place: Place) -> Detection:
        """A thing that a report names as held or as a support, but doesn't itself list."""
        believed = self.tracker.believed
        if track := believed.get(word):
            return replace(track.latest, place=place)
        alike = (x for x in believed.values() if not x.is_named and self._is_kind(word, x.thing))
        if track := next(alike, None):
            return replace(track.latest, place=place)
        report = (
            api.Thing(word, inside=place.support) if place.relation == INSIDE else api.Thing(word)
        )
        [seen] = self._frame(lambda: [report], "observe").detections
        return replace(seen, place=place)

    def _placed(
        self, frame: Frame, named: dict[str, Detection], holds: list[str]
    ) -> list[Detection]:
        """A frame's detections, each after its support. `named` are those of the whole look."""
        tracker, placed = self.tracker, list[Detection]()
        own = {each.name for each in frame.detections} - {""}
        waiting = [each for each in frame.detections if each.name not in holds]
        waiting += (self._mentioned(word, place) for word, place in frame.held if word not in own)
        for word in holds:
            if word in own or word not in tracker.believed:
                seen = named.get(word) or self._mentioned(word, IN_THE_GRIPPER)
                waiting.append(replace(seen, name=word, place=IN_THE_GRIPPER))
        grounded = {"", *tracker.rooms}

        def add(seen: Detection, above: tuple[str, ...] = ()) -> None:
            called, earlier = seen.name or seen.thing.type, tracker.believed.get(seen.name)
            if seen.place:
                support = support_of(seen.place.support, (*above, called))
                placed.append(replace(seen, place=Place(seen.place.relation, support)))
                grounded.add(seen.name)
            elif not (earlier and earlier.place.relation == HELD):  # its holder was missed
                raise WorldError(f"observe() puts {called!r} in no known room")

        def support_of(word: str, above: tuple[str, ...]) -> str:
            if word in grounded:
                return word
            if word in above:
                raise WorldError(f"observe() has a loop of supports: {' on '.join([*above, word])}")
            if word in named or word in tracker.believed:
                if at := [n for n, each in enumerate(waiting) if each.name == word]:
                    add(waiting.pop(at[0]), above)
                elif word not in tracker.believed:
                    add(named[word], above)
                return word
            if at := [n for n, each in enumerate(waiting) if is_nameless(word, each)]:
                add(waiting.pop(at[0]), above)
            here = (x for x in tracker.believed.values() if tracker.room_of(x) == tracker.room)
            alike = [each.thing.type for each in placed if is_nameless(word, each)]
            if alike := alike or [each.name for each in here if is_nameless(word, each.latest)]:
                return alike[0]
            if not (self._robot.partial and self._catalogue.known(word.rstrip("0123456789 _"))):
                raise WorldError(f"observe() puts {above[-1]!r} at {word!r}, in no known room")
            add(self._mentioned(word, Place(INSIDE, tracker.room)), above)  # it was missed
            return word

        def is_nameless(word: str, seen: Detection) -> bool:
            return not seen.name and self._is_kind(word, seen.thing)

        waiting.reverse()
        while waiting:
            add(waiting.pop())
        return placed

    def _is_kind(self, word: str, thing: Thing) -> bool:
        return thing.type in (self._catalogue.known(word), class_name(word))

    def _new_name(self, kind: str) -> str:
        names = (f"{kind} #{number}" for number in self._numbers)
        return next(name for name in names if name not in self._ids)

    # --- What is believed

    def scene(self) -> Scene:
        """All that is believed, in sight or not. A thing is INSIDE all that it is within."""
        tracker, ids = self.tracker, self.id_of
        things = {ids(name): room for name, room in tracker.rooms.items()}
        reading = () if self._battery is None else (battery.as_a_state(self._battery),)
        things[AGENT] = Thing(CHARACTER, "Characters", (), reading)
        links: Links = {name: {} for name in (ON, INSIDE, "BETWEEN", "CLOSE", *HANDS)}
        links[INSIDE][AGENT] = [ids(tracker.room)]
        for name, track in tracker.believed.items():
            things[ids(name)] = _with_usual_contents(track.latest)
        for name, track in tracker.believed.items():
            x, (relation, support) = ids(name), track.place
            around = {y for how, y in tracker.supports(track) if how == INSIDE}
            links[INSIDE][x] = sorted(map(ids, {*around, tracker.room_of(track)}))
            if relation == ON and support not in tracker.rooms:
                links[ON][x] = [ids(support)]
            elif relation == HELD and support:
                links[HELD].setdefault(ids(support), []).append(x)
            if sides := track.latest.between:
                links["BETWEEN"][x] = sorted(map(ids, sides))
            if beside := [ids(y) for y in track.latest.beside if y in tracker.believed]:
                links["CLOSE"][x] = beside
        for hand, name in self._in_hands().items():
            links[hand][AGENT] = [ids(name)]
        return Scene(AGENT, things, links, HOME)

    def passages(self) -> list[Passage]:
        ids = self.id_of
        doors = (x.latest.between for x in self.tracker.believed.values() if x.latest.between)
        costs = {(min(map(ids, sides)), max(map(ids, sides))): 1.0 for sides in doors}
        costs |= {
            (min(ids(room), ids(other)), max(ids(room), ids(other))): cost
            for room, doors in self._doors.items()
            for other, cost in doors.items()
        }
        return sorted(Passage(*rooms, cost) for rooms, cost in costs.items())

    def belief(self, name: str) -> api.Belief | None:
        if room := self.tracker.rooms.get(name):
            return api.Belief(room.type, name, None, None, 1.0, time.time())
        if (track := self.tracker.believed.get(name)) is None:
            return None
        *stack, room_name = name, *(place.support for place in self.tracker.supports(track))
        furniture = stack[-1] if room_name else None
        if furniture and (bearer := self.tracker.believed[furniture]).thing.category == PEOPLE:
            furniture = next(iter(bearer.latest.beside), furniture)
        support = stack[1] if stack[1:] else None
        where = self.tracker.room_of(track), furniture, support
        return api.Belief(track.thing.type, *where, track.chance, track.seen_at)

    def _in_hands(self) -> dict[str, str]:
        """A thing stays in the hand that took it, and the right one fills first."""
        held = self._held(None)
        self._hands = {hand: name for hand, name in self._hands.items() if name in held}
        free = (hand for hand in HANDS if hand not in self._hands)
        self._hands |= zip(
            [*free], [x for x in held if x not in self._hands.values()], strict=False
        )
        return self._hands


def _with_usual_contents(seen: Detection) -> Thing:
    """A carton of juice has juice in it, unless the robot can tell."""
    if "contains" not in seen.unsensed or "EMPTY" in seen.thing.states:
        return seen.thing
    return replace(seen.thing, contains=household.packed_in(seen.thing))


def _checked_level(level: object) -> float | None:
    if level is not None and not (isinstance(level, int | float) and 0 <= level < float("inf")):
        raise WorldError(f"observe() gives the battery as {level!r}, which is no level")
    return level
