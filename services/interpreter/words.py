"""The vocabulary, as kb/words gives it."""

import typing
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct

from hearth.shared.errors import BadInputError
from hearth.shared.knowledge.files import Source, commas, raise_mistakes, watched
from hearth.shared.model.goals import AGENT, Role, parse_literal, parse_role

SECTIONS = ("things", "usual", "states", "numbers", "grammar", "deeds", "loads", "verbs")
IT, TOOL = "It", "Tool"


class Sense(Struct, forbid_unknown_fields=True, frozen=True):
    """One meaning of some verbs. Lists are strings with commas."""

    say: str
    goal: tuple[str, ...] = ()  # literals about It, the verb's object, and perhaps a Tool
    frame: typing.Literal[
        "", "put", "stow", "take", "bring", "find", "load", "clear", "go", "note"
    ] = ""
    takes: str = ""  # the kinds of object for which the verb has this sense
    prefers: str = ""  # the kinds that "it" most likely means
    using: str = ""  # the kinds of Tool
    default: str = ""  # the role meant where no object is named, or for `put` no place
    forbids: str = ""  # the actions that "don't" rules out

    def names(self, role: str) -> bool:
        return any(role in each.subject + each.object for each in map(parse_literal, self.goal))


@dataclass(eq=False)
class Words:
    """Each table goes from a name to the phrases for it."""

    things: dict[str, list[str]] = field(default_factory=dict)
    states: dict[str, list[str]] = field(default_factory=dict)
    numbers: dict[str, list[str]] = field(default_factory=dict)
    grammar: dict[str, list[str]] = field(default_factory=dict)
    deeds: dict[str, list[str]] = field(default_factory=dict)
    loads: dict[str, list[str]] = field(default_factory=dict)
    usual: dict[str, Role] = field(default_factory=dict)
    verbs: list[Sense] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)


def _read(paths: list[Path]) -> Words:
    found = Words(sources=[Source(path) for path in paths])
    for source in found.sources:
        for section in source.table.keys() - SECTIONS:
            source.blame(f"{section} is not one of {', '.join(SECTIONS)}", section)
        for section in ("things", "states", "numbers", "grammar", "deeds", "loads"):
            for name, phrases in source.entries(str, section):
                getattr(found, section).setdefault(name, []).extend(commas(phrases))
                if section == "numbers" and not (name.isdecimal() and len(name) < 4):
                    source.blame(f"{name} is not a number below 1,000", name)
        for kind, role in source.entries(str, "usual"):
            try:
                found.usual[kind] = parse_role(role)
            except BadInputError as error:
                source.blame(str(error), kind, role)
        senses = dict(source.entries(Sense, "verbs"))
        for name, sense in senses.items():
            try:
                _check(sense)
            except BadInputError as error:
                source.blame(f"{name}: {error}", name)
        found.verbs[:0] = senses.values()  # the user's senses come first
    raise_mistakes(found.sources)
    return found


def _check(sense: Sense) -> None:
    if bool(sense.goal) == bool(sense.frame):
        raise BadInputError("a verb has either a goal or a frame")
    if sense.default:
        parse_role(sense.default)
    for literal in map(parse_literal, sense.goal):
        for name in literal.subject + literal.object:
            if str(name)[0].isupper() and name not in (IT, TOOL):
                raise BadInputError(f"{name} is not {IT}, {TOOL}, {AGENT} or a class")
    if sense.names(TOOL) and not sense.using:
        raise BadInputError(f"`using` should say what kind of thing the {TOOL} is")


words = watched("words/*.toml", _read)
