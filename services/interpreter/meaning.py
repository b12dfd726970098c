"""What was said, as a small typed tree that names no scene. Both readers give it."""

import typing
from collections.abc import Iterator

from msgspec import Struct

Asking = typing.Literal["where", "what", "count", "whether", "whose", "able", "how"]
Telling = typing.Literal["tell", "name", "avoid", "allergy", "never", "always", "forget"]
AboutItself = typing.Literal["history", "why", "help", "recall", "stop", "greet", "damage"]
OfTimers = typing.Literal["timers", "cancel"]
# These lean on another clause, or on the turn before.
Leaning = typing.Literal["spare", "mention", "likewise", "bare", "yes", "no", "undo", "again"]
Act = typing.Literal["do", "forbid", "remark", Asking, Telling, AboutItself, OfTimers, Leaning]
QUESTIONS, TELLINGS = typing.get_args(Asking), typing.get_args(Telling)


class Place(Struct, frozen=True):
    """`at` is any of in, on and near. `bearing` is on or in from the other side."""

    relation: typing.Literal["in", "on", "at", "to", "from", "near", "under", "with", "bearing"]
    thing: "Description"


class Description(Struct, frozen=True, omit_defaults=True):
    """A noun phrase."""

    noun: str = ""  # as it was said
    kinds: tuple[str, ...] = ()  # what the noun may mean
    pronoun: typing.Literal["", "it", "them", "one", "there", "me", "you"] = ""
    quantity: typing.Literal["", "the", "a", "all"] = ""
    count: int = 0
    ordinal: int = 0
    plural: bool = False
    other: bool = False
    states: tuple[str, ...] = ()
    qualities: tuple[str, ...] = ()  # that no world reports: "red", "rotten"
    owner: str = ""
    portion: str = ""  # what it comes in: "bottle"
    places: tuple[Place, ...] = ()
    alternatives: tuple["Description", ...] = ()

    @property
    def points_back(self) -> bool:
        return self.pronoun in ("it", "them", "there")

    @property
    def is_anything(self) -> bool:
        return not (self.noun or self.kinds or self.pronoun)


class Time(Struct, frozen=True, omit_defaults=True):
    """A `day` and a `part` of it qualify another. What is to `keep` so has no end but `until`."""

    relation: typing.Literal["at", "by", "until", "every", "after", "day", "part", "keep", "vague"]
    value: tuple[str, ...] = ()  # the pieces of a span or a time of day
    machine: Description | None = None  # that must finish


class Clause(Struct, frozen=True, omit_defaults=True):
    act: Act = "do"
    verbs: tuple[str, ...] = ()  # senses of kb/words, of which the first that fits is meant
    activity: str = ""
    things: tuple[Description, ...] = ()
    but: tuple[Description, ...] = ()  # things and places that are left out
    within: tuple[Place, ...] = ()  # where all of the things are now
    place: Place | None = None  # where they are to go, or are claimed to be
    tool: Place | None = None
    states: tuple[str, ...] = ()  # that are claimed of them
    negated: bool = False
    either: bool = False  # its conditions are alternatives; or as in "is it on or off?"
    comparison: typing.Literal["", "more", "fewer", "least", "empty", "out"] = ""
    than: Description | None = None  # also what a thing is named
    count: int = 0  # to compare with, or of people to cater for
    condition: tuple["Clause", ...] = ()  # each a `whether`
    branch: typing.Literal["", "same", "otherwise"] = ""  # of the last condition
    order: typing.Literal["", "then", "earlier", "later", "first"] = ""  # beside its neighbours
    keeping: bool = False  # "leave the lamp on": other clauses spare its things
    correcting: bool = False
    for_now: bool = False  # a ban that is not meant to last: "don't open it yet"
    scope: tuple[typing.Literal["all", "rules", "unsure"], ...] = ()  # of what is to be forgotten
    times: tuple[Time, ...] = ()
    needs: tuple[str, ...] = ()  # of kb/words, that a remark may voice
    words: str = ""  # of a remark, or a verb that is known only by its place

    @property
    def subjects(self) -> list[Description]:
        """The thing that a remark opens with, if there is one."""
        opening = " ".join(self.words.split()[:4])
        if opening.startswith(("i ", "we ")):
            return []
        return [each for each in self.things[:1] if each.noun and each.noun in opening]


def descriptions(part: Clause | Description) -> Iterator[Description]:
    """All that are in a part of the tree, however deep."""
    if isinstance(part, Description):
        yield part
        inner: list[Clause | Description] = [*part.alternatives, *(p.thing for p in part.places)]
    else:
        places = filter(None, (*part.within, part.place, part.tool))
        inner = [*part.things, *part.but, *part.condition, *(place.thing for place in places)]
    for each in inner:
        yield from descriptions(each)


class Meaning(Struct, frozen=True, omit_defaults=True):
    clauses: tuple[Clause, ...]
    notes: tuple[str, ...] = ()  # liberties that the reader took
    alarms: tuple[str, ...] = ()  # cautions of kb/words, that the words call for


class Question(Struct, frozen=True, omit_defaults=True):
    """What Hearth asks back, and what it needs to go on once it has the reply."""

    text: str = ""
    options: tuple[str, ...] = ()
    about: Description | None = None
    choices: dict[int, str] = {}  # the things that `about` may be, and the option for each
    clauses: tuple[Clause, ...] = ()  # that wait
    alarms: tuple[str, ...] = ()  # that their words raised
    settled: tuple[tuple[Description, tuple[int, ...]], ...] = ()  # by earlier replies


class UnclearError(Exception):
    """The words can't be acted on. The text says why."""

    def __init__(self, reason: str, question: Question | None = None) -> None:
        super().__init__(reason)
        self.question = question or Question()


class MisfitError(UnclearError):
    """This reading makes no sense here, though another may."""


class AbsentError(UnclearError):
    """Nothing fits a description, so another reading may be the one that was meant."""


IT, THEM = Description(pronoun="it"), Description(pronoun="them")
