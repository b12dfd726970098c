"""Reads the vocabulary in kb/words and the user's `words` folder."""

import typing
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct

from hearth.shared.errors import BadInputError
from hearth.shared.home.files import BUILT_IN, Source, commas, raise_mistakes, watched
from hearth.shared.home.goals import Literal, Role, parse_literal, parse_role

PHRASES = ("things", "purposes", "states", "numbers", "grammar", "spellings", "deeds")
OF_PEOPLE = ("looks", "features", "asking_about", "superlatives")
COMMON_SENSE = ("opposites", "groups", "put_away_in", "kept_in", "not_put_away_in", "allergens")
PAIRINGS = ("takes", "goes", "beside", "mixes", "tools", "led_to", "left", "marks", "because")
CHOICES = ("loads", "traits", "usual_for", "left_out", "beside_on", "headings")
HOUSEWORK = ("rid_of_first", "rid_of_there", "laundry_verbs", "stored_with")
LISTS = (*PHRASES, *OF_PEOPLE, *COMMON_SENSE, *PAIRINGS, *CHOICES, *HOUSEWORK)
SECTIONS = (*LISTS, "usual", "verbs", "needs", "cautions", "topics")
OBJECT, TOOL = "It", "Tool"
Frame = typing.Literal["", "put", "stow", "return", "take", "bring", "find", "load", "clear", "go"]


class Sense(Struct, forbid_unknown_fields=True, frozen=True):
    """One meaning of some verbs. Each list is a string with commas."""

    say: str
    goal: tuple[str, ...] = ()  # literals about It, the verb's object, a Tool, and other roles
    stages: tuple[tuple[str, ...], ...] = ()  # literals that must hold before the goal, in order
    cannot: str = ""  # in place of a goal: why it can't be done
    frame: typing.Literal[Frame, "note", "follow", "guide", "tell"] = ""
    takes: str = ""  # the kinds of object for which the verb has this sense
    needs: str = ""  # the attribute that makes a thing a good object
    prefers: str = ""  # the kinds that "it" most likely means
    likelier: str = ""  # a state, such as `dirty`, that makes a thing the likelier object
    using: str = ""  # the kinds of Tool
    relations: str = ""  # the only prepositions by which the Tool is named
    default: str = ""  # the role meant where no object is named, or for `put` no place
    forbids: str = ""  # the actions that "don't" rules out
    forbids_state: str = ""  # or else a predicate of It that "don't" rules out, such as `heated`
    delivers: bool = False  # what is taken is for the speaker, unless it is sent elsewhere
    visits: bool = False  # things that are named next are looked for at its object
    final: bool = False  # it can't be undone, so its object is never guessed
    thorough: bool = False  # a plural takes in all of its kind, and not just the usual ones

    def literals(self) -> list[list[Literal]]:
        return [list(map(parse_literal, stage)) for stage in (*self.stages, self.goal)]

    def names(self, role: str) -> bool:
        return any(role in x.subject + x.object for stage in self.literals() for x in stage)


class Need(Struct, forbid_unknown_fields=True, frozen=True):
    """Something that people express without asking for anything, such as being cold."""

    say: str
    remedies: tuple[str, ...]  # requests in words; the first that the home allows is made
    about: str = ""  # kinds; a thing of one of them that is mentioned is the remedy's object
    offer: bool = False  # Hearth asks before it does the remedy
    means: str = ""  # the kind that "it" then stands for, as after "someone is at the door"
    excludes: bool = False  # its words only sound like another need's, as "a cold" does


class Topic(Struct, forbid_unknown_fields=True, frozen=True):
    """Something that Hearth can say when it is asked, such as the time."""

    say: str
    reply: str


class Caution(Struct, forbid_unknown_fields=True, frozen=True):
    """What is refused for its verb, or else when the grammar finds the alarm of this name."""

    refusal: str  # with `{}` for the thing
    about: str = ""  # the kinds that it protects; if empty, every request is refused
    left: str = ""  # the state that they may not be put in, or `held`, or `out`
    verbs: str = ""  # the senses that set it off
    doubt: str = ""  # with `{}`: what an adult who is to be handed the thing is asked instead
    at: str = ""  # the only kinds of destination that it covers; `nowhere` is that none is named
    unless: str = ""  # and those that it doesn't cover


@dataclass(eq=False)
class Words:
    """Most tables map a name to the phrases for it. kb/words says what each table is for."""

    things: dict[str, list[str]] = field(default_factory=dict)
    purposes: dict[str, list[str]] = field(default_factory=dict)
    states: dict[str, list[str]] = field(default_factory=dict)
    numbers: dict[str, list[str]] = field(default_factory=dict)
    grammar: dict[str, list[str]] = field(default_factory=dict)
    spellings: dict[str, list[str]] = field(default_factory=dict)
    deeds: dict[str, list[str]] = field(default_factory=dict)
    looks: dict[str, list[str]] = field(default_factory=dict)
    features: dict[str, list[str]] = field(default_factory=dict)
    asking_about: dict[str, list[str]] = field(default_factory=dict)
    superlatives: dict[str, list[str]] = field(default_factory=dict)
    loads: dict[str, list[str]] = field(default_factory=dict)
    traits: dict[str, list[str]] = field(default_factory=dict)
    usual_for: dict[str, list[str]] = field(default_factory=dict)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    beside_on: dict[str, list[str]] = field(default_factory=dict)
    headings: dict[str, list[str]] = field(default_factory=dict)
    opposites: dict[str, list[str]] = field(default_factory=dict)
    groups: dict[str, list[str]] = field(default_factory=dict)
    put_away_in: dict[str, list[str]] = field(default_factory=dict)
    kept_in: dict[str, list[str]] = field(default_factory=dict)
    not_put_away_in: dict[str, list[str]] = field(default_factory=dict)
    rid_of_first: dict[str, list[str]] = field(default_factory=dict)
    rid_of_there: dict[str, list[str]] = field(default_factory=dict)
    laundry_verbs: dict[str, list[str]] = field(default_factory=dict)
    stored_with: dict[str, list[str]] = field(default_factory=dict)
    allergens: dict[str, list[str]] = field(default_factory=dict)
    takes: dict[str, list[str]] = field(default_factory=dict)
    goes: dict[str, list[str]] = field(default_factory=dict)
    beside: dict[str, list[str]] = field(default_factory=dict)
    mixes: dict[str, list[str]] = field(default_factory=dict)
    tools: dict[str, list[str]] = field(default_factory=dict)
    led_to: dict[str, list[str]] = field(default_factory=dict)
    left: dict[str, list[str]] = field(default_factory=dict)
    marks: dict[str, list[str]] = field(default_factory=dict)
    because: dict[str, list[str]] = field(default_factory=dict)
    usual: dict[str, Role] = field(default_factory=dict)
    verbs: dict[str, Sense] = field(default_factory=dict)
    own_verbs: set[str] = field(default_factory=set)  # the user's own senses
    needs: dict[str, Need] = field(default_factory=dict)
    cautions: dict[str, Caution] = field(default_factory=dict)
    topics: dict[str, Topic] = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)

    def opposite(self, state: str) -> str:
        """The state that undoes this one, or "" if there is none."""
        pairs = ((one, others[0]) for one, others in self.opposites.items() if others)
        return next((b if a == state else a for a, b in pairs if state in (a, b)), "")


def _read(paths: list[Path]) -> Words:
    found = Words(sources=[Source(path) for path in paths])
    for source in found.sources:
        for section in source.table.keys() - SECTIONS:
            source.blame(f"{section} is not one of {', '.join(SECTIONS)}", section)
        for section in LISTS:
            for name, phrases in source.entries(str, section):
                getattr(found, section).setdefault(name, []).extend(commas(phrases))
                if section == "numbers" and not (name.isdecimal() and len(name) < 4):
                    source.blame(f"{name} is not a number below 1,000", name)
        for kind, role in source.entries(str, "usual"):
            try:
                found.usual[kind] = parse_role(role)
            except BadInputError as error:
                source.blame(str(error), kind, role)
        senses = {}
        for name, sense in source.entries(Sense, "verbs"):
            try:
                _check(sense)
            except BadInputError as error:
                source.blame(f"{name}: {error}", name)
            senses[f"{name} ({source.path.name})" if name in found.verbs else name] = sense
        found.verbs = senses | found.verbs  # the user's senses come first
        if not source.path.is_relative_to(BUILT_IN):
            found.own_verbs.update(senses)
        found.needs |= dict(source.entries(Need, "needs"))
        found.cautions |= dict(source.entries(Caution, "cautions"))
        found.topics |= dict(source.entries(Topic, "topics"))
    raise_mistakes(found.sources)
    return found


def _check(sense: Sense) -> None:
    if bool(sense.goal or sense.cannot) == bool(sense.frame):
        raise BadInputError("a verb has either a goal or a frame")
    if sense.default:
        parse_role(sense.default)
    if sense.names(TOOL) and not sense.using:
        raise BadInputError(f"`using` should say what kind of thing the {TOOL} is")


words = watched("words/*.toml", _read)
