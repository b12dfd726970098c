"""Weighs a robot's detections: frames go in, and what is believed to be where comes out.

A *track* is the hypothesis that one thing is at one place. Each frame raises the chance of the
tracks that it shows, and lowers that of those it should have shown, by the detection networks in
shared/home/networks/models.py. How often the senses miss a thing, or imagine one, is learned.
"""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from hearth.services.simulator.detections import (
    HELD,
    IN_THE_GRIPPER,
    INSIDE,
    Detection,
    Frame,
    Place,
)
from hearth.services.simulator.world import WorldError
from hearth.shared.home.beliefs import SURE, Thing
from hearth.shared.home.networks.derived import Count, network

BELIEVED = 0.25  # the least chance of a thing that plans use; one miss leaves it above this
MAPPED = 0.5  # the chance of a thing that is known only from the map, if it can move
FORGOTTEN = 0.02  # below this a track is dropped
STAYS = 0.98  # the chance that nobody has moved a thing between two looks
AS_EXPECTED = 0.9  # the chance that an action had its effect, if the robot says it is done
CONFIDENCE = 0.9  # assumed for a detection that states no confidence
# The share of things in view that a frame misses: at first, and the least and most ever assumed.
MISSES, FEWEST_MISSES, MOST_MISSES = 0.09, 0.05, 0.5
FLICKERING_MISSES = 0.25  # the first guess, for senses whose frames differ
LEAST_REAL = 0.6  # the first guess at the share of their new detections that are real
FURNITURE_MISSES = 6  # misses in a row, before a piece of furniture is thought to have gone
STRENGTH = 10  # a first guess has the weight of this many detections


@dataclass(eq=False)
class Track:
    name: str
    latest: Detection  # with the kind that it has most often been given
    place: Place
    chance: float
    seen_at: float | None = None
    is_named: bool = True  # by the robot, and not by Hearth
    is_mapped: bool = False  # it is furniture on the robot's map, so it is never thought gone
    is_confirmed: bool = False  # it has been detected twice, or the robot has handled it
    misses: int = 0  # since it was last detected
    kinds: Counter[str] = field(default_factory=Counter)

    @property
    def thing(self) -> Thing:
        return self.latest.thing

    @property
    def is_furniture(self) -> bool:
        return self.is_confirmed and {"GRABBABLE", "PERSON"}.isdisjoint(self.thing.attributes)


class Tracker:
    def __init__(self, real: float, new_name: Callable[[str], str]) -> None:
        """`real` is the first guess at the share of newly detected things that are real."""
        self._real, self._new_name = real, new_name
        self._tracks: list[Track] = []  # the most recently detected is last
        self._missed, self._confirmed = Count(), Count()
        self.rooms: dict[str, Thing] = {}
        self.flickers = False  # two frames from one spot have differed
        self.room = ""  # the robot's
        self.believed: dict[str, Track] = {}  # each name's best track, if it leads to a room
        self.people: dict[str, Track] = {}  # all with a name who have ever been believed in
        self.detected: set[Track] = set()  # in this look

    @property
    def miss_rate(self) -> float:
        rate = self._missed.posterior(FLICKERING_MISSES if self.flickers else MISSES, STRENGTH)
        return min(max(rate, FEWEST_MISSES), MOST_MISSES)

    def supports(self, track: Track) -> list[Place]:
        """The chain of places that a track is on or in, down to a room or the robot."""
        places = [track.place]
        while below := self.believed.get(places[-1].support):
            places.append(below.place)
        return places

    def room_of(self, track: Track) -> str:
        return self.supports(track)[-1].support or self.room

    def doubts(self) -> set[Track]:
        """The tracks that are neither sure nor refuted."""
        return {each for each in self._tracks if each.chance < SURE}

    # --- Evidence

    def add_map(self, frame: Frame) -> None:
        for each in frame.detections:
            if not (each.name and each.place):
                raise WorldError(f"{_called(each)} needs a name and a place")
            if not (tracks := [x for x in self._tracks if x.name == each.name]):
                tracks = [Track(each.name, each, each.place, MAPPED, is_confirmed=True)]
                self._tracks += tracks
            if tracks[-1].is_furniture:
                tracks[-1].is_mapped = True
                tracks[-1].chance = max(tracks[-1].chance, AS_EXPECTED)
        self._settle()
        # A mapped thing that has since been missed is no longer believed, but the map is sound.
        doubted = {each.name for each in self._tracks if each.misses}
        grounded = doubted | self.believed.keys()
        if lost := [each for each in frame.detections if each.name not in grounded]:
            raise WorldError(f"{_called(lost[0])} is in no known room")

    def begin_look(self, in_view: Callable[[Track], bool]) -> None:
        self.detected = set()
        for track in filter(in_view, self._tracks):
            track.chance = min(track.chance, STAYS)

    def update(self, detections: list[Detection], in_view: Callable[[Track], bool]) -> None:
        """Take in one frame, each of whose detections has a place and comes after its support."""
        shown: set[Track] = set()
        names: dict[str, str] = {}  # of things with none of their own, by their kinds
        by_place: dict[Place, list[Track]] = {}
        for track in self._tracks:
            by_place.setdefault(track.place, []).append(track)
        for each in detections:
            assert each.place
            place = each.place._replace(support=names.get(each.place.support, each.place.support))
            there = (x for x in by_place.get(place, ()) if x not in shown and _fits(each, x))
            best = max(there, key=lambda x: (x.thing == each.thing, x.chance), default=None)
            shown.add(track := self._detect(best, each) if best else self._begin(each, place))
            if not each.name:
                names[each.thing.type] = track.name
        self._tracks.sort(key=shown.__contains__)
        self._settle()
        for track in [*shown]:  # what bears a thing is there, even if it was not detected itself
            shown.update(self._vouched_for(track, shown))
        for track in self._tracks:
            holder = (
                self.believed.get(track.place.support) if track.place.relation == HELD else None
            )
            if track not in shown and in_view(track) and (holder is None or holder in shown):
                self._miss(track)
        self.detected |= shown
        self._settle()

    def expect(self, name: str, thing: Thing, place: Place) -> None:
        """The robot has done something to a thing, which should now be like this."""
        track = self.believed[name]
        self._tracks = [each for each in self._tracks if each.name != name] + [track]
        track.latest, track.place = replace(track.latest, thing=thing), place
        track.chance, track.misses, track.is_confirmed = AS_EXPECTED, 0, True
        self._settle()

    def hold(self, names: Collection[str]) -> None:
        """Believe the gripper: it holds these things, and no others."""
        for name in names:
            self.expect(name, self.believed[name].thing, IN_THE_GRIPPER)
            self.believed[name].chance = 1.0
        self._tracks = [x for x in self._tracks if x.place != IN_THE_GRIPPER or x.name in names]
        self._settle()

    def _begin(self, seen: Detection, place: Place) -> Track:
        real = max(self._confirmed.posterior(self._real, STRENGTH), LEAST_REAL)
        chance = real if seen.confidence is None else min(real, seen.confidence)
        name = seen.name or self._new_name(seen.thing.type)
        track = Track(name, seen, place, chance, time.time(), is_named=bool(seen.name))
        if moved := self.believed.get(name):
            track.kinds = moved.kinds.copy()
        track.kinds[seen.thing.type] += 1
        self._tracks.append(track)
        return track

    def _detect(self, track: Track, seen: Detection) -> Track:
        track.kinds[kind := seen.thing.type] += 1
        agrees = kind == track.thing.type
        if track.kinds[kind] >= track.kinds[track.thing.type]:
            track.latest = seen
        if agrees:
            self._support(track, CONFIDENCE if seen.confidence is None else seen.confidence)
        return track

    def _support(self, track: Track, confidence: float) -> None:
        noticed = min(max(confidence, FORGOTTEN), STAYS)
        # A detector that has imagined a thing may well do so again.
        odds = {"noticed": noticed, "imagined": (1 - noticed) / 2}
        track.chance = network("detection").chance(there=track.chance, **odds)
        if track.is_confirmed:
            self._missed = _counted(self._missed, track.misses, track.misses + 1)
        else:
            self._confirmed = _counted(self._confirmed, 1, 1)
        track.seen_at, track.misses, track.is_confirmed = time.time(), 0, True

    def _miss(self, track: Track) -> None:
        chance = network("miss").chance(there=track.chance, noticed=1 - self.miss_rate, imagined=0)
        stays = track.is_mapped or (track.is_furniture and track.misses < FURNITURE_MISSES)
        track.chance, track.misses = max(chance, BELIEVED * stays), track.misses + 1
        if track.chance < FORGOTTEN and not track.is_confirmed:
            self._confirmed = _counted(self._confirmed, 0, 1)

    def _vouched_for(self, track: Track, shown: set[Track]) -> Iterator[Track]:
        """Raises the chance of the undetected tracks that a detection implies, and yields them.

        Those are its supports, and what a person was given if their hands can't be seen.
        """
        others = [self.believed.get(place.support) for place in self.supports(track)]
        if "holds" in track.latest.unsensed:
            others += (x for x in self._tracks if x.place == Place(HELD, track.name))
        for other in others:
            if other and other not in shown:
                other.chance = max(other.chance, min(track.chance, AS_EXPECTED))
                if other.place.relation == HELD:
                    other.chance = max(other.chance, track.chance)
                yield other

    def _settle(self) -> None:
        """Choose each name's track: the latest that is believed, and whose supports are too."""
        sure = {each.name: at for at, each in enumerate(self._tracks) if each.chance >= SURE}
        self._tracks = [
            each
            for at, each in enumerate(self._tracks)
            if each.chance >= FORGOTTEN and at >= sure.get(each.name, 0)
        ]
        best = {each.name: each for each in self._tracks if each.chance >= BELIEVED}
        self.believed, grounded = {}, {"", *self.rooms}
        while ready := [x for x in best.values() if x.place.support in grounded]:
            self.believed |= {each.name: best.pop(each.name) for each in ready}
            grounded.update(self.believed)
        self.people |= {
            name: each
            for name, each in self.believed.items()
            if each.thing.name and each.is_confirmed
        }

    def is_shut_away(self, track: Track) -> bool:
        boxes = (self.believed.get(x.support) for x in self.supports(track) if x.relation == INSIDE)
        return any(box and "CLOSED" in box.thing.states for box in boxes)


def _fits(seen: Detection, track: Track) -> bool:
    if seen.name:
        return seen.name == track.name
    return not track.is_named and seen.thing.type == track.thing.type


def _counted(count: Count, successes: int, trials: int) -> Count:
    return Count(count.successes + successes, count.trials + trials)


def _called(seen: Detection) -> str:
    return repr(seen.name) if seen.name else f"a {seen.thing.type}"
