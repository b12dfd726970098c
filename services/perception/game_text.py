"""Reads ALFWorld's text: what a player sees in, and `Report`s and updated beliefs out."""

import re
import tomllib
import typing
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from hearth.shared.home.beliefs import Beliefs, Thing
from hearth.shared.home.files import BUILT_IN
from hearth.shared.planning.model.plans import Action

AGENT = 0
RECEPTACLE = "receptacle"
# Older games say "loc 3" in place of a place's name, and word `put` differently. Until one put has
# worked, each refusal of a put switches to the other wording.
OLD_GRAMMAR, DOUBTED, UNDERSTOOD = "old_grammar", "doubted", "understood"
_NAME = r"[a-z]+ \d+"
_OPPOSITES = {
    "hot": "cold",
    "cold": "hot",
    "on": "off",
    "off": "on",
    "open": "closed",
    "closed": "open",
}


class Report(Struct):
    """One thing that the text says."""

    event: typing.Literal[
        "room", "task", "arrive_at_spot", "arrive", "contents", "open", "closed", "take", "put",
        "hot", "cold", "clean", "on", "off", "nothing",
    ]  # fmt: skip
    thing: str = ""
    place: str = ""
    things: list[str] = []
    words: str = ""


class Reading(Struct):
    reports: list[Report]


INSTRUCTIONS = (
    "Report what this text from a household game says has happened or can be seen. "
    "Name each thing and place exactly as the text does, with its number, such as 'mug 1'."
)


def grounded(reading: Reading, text: str) -> list[Report]:
    """The reports that have every part their event calls for, and name only what the text does."""
    names = {"", *re.findall(_NAME, text)}

    def complete(report: Report) -> bool:
        parts = _sentences()[report.event].groupindex.keys() & {"thing", "place"}
        given = [bool(getattr(report, part)) for part in parts]
        return any(given) if report.event == "closed" else all(given)

    return [r for r in reading.reports if complete(r) and names >= {r.thing, r.place, *r.things}]


def read(text: str) -> list[Report]:
    found = []
    for event, pattern in _sentences().items():
        if match := pattern.search(text):
            parts = {name: value for name, value in match.groupdict().items() if value}
            things = re.findall(_NAME, parts.pop("things", ""))
            found.append(Report(typing.cast(typing.Any, event), things=things, **parts))
    return found


def perceive(
    earlier: Beliefs | None, world: str, reports: list[Report], last: Action | None
) -> Beliefs:
    beliefs = earlier or Beliefs(world, AGENT, {AGENT: Thing("character")}, {}, visible=[])
    scene = _Scene(beliefs)
    for report in reports:
        scene.apply(report, last)
    scene.update_what_is_near()
    return beliefs


def refusal(reports: list[Report], last: Action | None) -> str:
    """The game's refusal, if any. A `go` that does nothing means the agent is already there."""
    refused = any(report.event == "nothing" for report in reports) and last and last.verb != "go"
    return "nothing happens" if refused else ""


@cache
def _sentences() -> dict[str, re.Pattern[str]]:
    table = tomllib.loads((BUILT_IN / "worlds/alfworld/sentences.toml").read_text("utf-8"))
    slots = {"thing": _NAME, "place": _NAME, "things": "[^.]*"}
    groups = {slot: f"(?P<{slot}>{pattern})" for slot, pattern in slots.items()}
    return {event: re.compile(sentence.format(**groups)) for event, sentence in table.items()}


class _Scene:
    def __init__(self, beliefs: Beliefs) -> None:
        self.beliefs = beliefs
        self.ids = {thing.label: x for x, thing in beliefs.things.items()}
        self.inside = beliefs.links.setdefault("inside", {})
        self.close = beliefs.links.setdefault("close", {})
        self.hand = beliefs.links.setdefault("holds_rh", {}).setdefault(AGENT, [])
        self.here = [x for x in self.close.get(AGENT, []) if self._is_receptacle(x)]

    def apply(self, report: Report, last: Action | None) -> None:
        match report.event:
            case "room":
                for name in sorted(report.things, key=lambda name: int(name.split()[-1])):
                    self._id(name, RECEPTACLE)
            case "arrive" | "arrive_at_spot" if last and last.things:
                self.here = [last.things[0], *self.close.get(last.things[0], [])]
                if report.event == "arrive_at_spot" and not self.beliefs.quirks:
                    self.beliefs.quirks = [OLD_GRAMMAR]
            case "contents" | "open":
                self._see_into(self._id(report.place, RECEPTACLE), report)
            case "closed":
                self._set(self._id(report.place or report.thing, RECEPTACLE), "closed")
            case "take":
                self.hand[:] = [self._id(report.thing)]
                self.inside.pop(self.hand[0], None)
            case "put":
                self.hand.clear()
                self.beliefs.quirks = sorted({*self.beliefs.quirks, UNDERSTOOD})
                self.inside[self._id(report.thing)] = [self._id(report.place, RECEPTACLE)]
            case "hot" | "cold" | "clean" | "on" | "off":
                self._set(self._id(report.thing), report.event)
            case "nothing" if last and last.verb == "put" and UNDERSTOOD not in self.beliefs.quirks:
                self.beliefs.quirks = sorted({*self.beliefs.quirks, DOUBTED} ^ {OLD_GRAMMAR})
            case "nothing" if last and last.verb == "open":
                self._set(last.things[0], "open")  # it has no door
            case "nothing" if last and last.verb == "go":
                self.here = list(dict.fromkeys([*self.here, last.things[0]]))
                self.close |= {x: [y for y in self.here if y != x] for x in self.here}

    def update_what_is_near(self) -> None:
        within = [x for x, places in self.inside.items() if set(places) & set(self.here)]
        self.close[AGENT] = [*self.here, *within, *self.hand]
        self.beliefs.visible = sorted({AGENT, *self.close[AGENT]})

    def _see_into(self, place: int, report: Report) -> None:
        if report.event == "open":
            self._set(place, "open")
        for x in map(self._id, report.things):
            # A thing may be listed in two receptacles, and stays listed when taken from the other.
            if x not in self.hand and place not in self.inside.setdefault(x, []):
                self.inside[x].append(place)
        self.beliefs.searched = sorted({*self.beliefs.searched, place})

    def _set(self, x: int, state: str) -> None:
        thing = self.beliefs.things[x]
        states = {*thing.states, state} - {_OPPOSITES.get(state, "")}
        self.beliefs.things[x] = replace(thing, states=tuple(sorted(states)))

    def _id(self, label: str, category: str = "") -> int:
        if label not in self.ids:
            self.ids[label] = x = len(self.beliefs.things)
            self.beliefs.things[x] = Thing(label.partition(" ")[0], category, label=label)
        return self.ids[label]

    def _is_receptacle(self, x: int) -> bool:
        return self.beliefs.things[x].category == RECEPTACLE
