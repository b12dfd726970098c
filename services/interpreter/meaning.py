"""What was said, as a small typed tree that refers to no scene. Both readers produce it."""

import typing
from collections.abc import Iterator

from msgspec import Struct

Asking = typing.Literal["where", "what", "count", "whether", "whose", "able", "how", "who", "chat"]
Stating = typing.Literal["tell", "name", "avoid", "allergy", "never", "always", "forget"]
AboutItself = typing.Literal["history", "why", "help", "recall", "stop", "greet", "damage"]
OfTimers = typing.Literal["timers", "cancel"]
# These are incomplete without another clause, or the previous turn.
Elliptical = typing.Literal["spare", "mention", "likewise", "bare", "yes", "no", "undo", "again"]
Requesting = typing.Literal["do", "forbid", "shop"]
Act = typing.Literal[Requesting, "remark", Asking, Stating, AboutItself, OfTimers, Elliptical]
QUESTIONS, STATEMENTS = typing.get_args(Asking), typing.get_args(Stating)
ORDER = "order"  # among the verbs of a clause that asks for food or drink to be served


class Place(Struct, frozen=True):
    """A prepositional phrase.

    `at` stands for any of in, on and near. `bearing` is the converse: "the table with the vase on
    it".
    """

    relation: typing.Literal["in", "on", "at", "to", "from", "near", "under", "with", "bearing"]
    thing: "Description"


class Description(Struct, frozen=True, omit_defaults=True):
    """A noun phrase."""

    noun: str = ""  # as it was said
    kinds: tuple[str, ...] = ()  # what the noun may mean
    pronoun: typing.Literal["", "it", "them", "one", "him", "there", "here", "me", "you"] = ""
    named: bool = False  # the noun is a person's name
    id: int = 0  # as in "mug 98"
    quantity: typing.Literal["", "the", "a", "all"] = ""
    count: int = 0
    ordinal: int = 0
    plural: bool = False
    other: bool = False
    states: tuple[str, ...] = ()
    qualities: tuple[str, ...] = ()  # adjectives that a world may not report, such as "red"
    looks: tuple[str, ...] = ()  # of a person: "sitting", "raising left arm"
    extreme: typing.Literal["", "largest", "smallest", "heaviest", "lightest"] = ""
    owner: str = ""
    his: bool = False  # "his" or "her": it may belong to whoever was last spoken of
    portion: str = ""  # what it comes in, such as "bottle"
    part: str = ""  # the part of it that is meant, such as "top shelf"
    places: tuple[Place, ...] = ()
    alternatives: tuple["Description", ...] = ()

    @property
    def points_back(self) -> bool:
        return self.pronoun in ("it", "them", "him", "there")

    @property
    def is_anything(self) -> bool:
        return not (self.noun or self.kinds or self.pronoun)


class Time(Struct, frozen=True, omit_defaults=True):
    """A phrase of time. `day` and `part` (of the day) qualify another phrase."""

    relation: typing.Literal["at", "by", "until", "every", "after", "day", "part", "keep", "vague"]
    value: tuple[str, ...] = ()  # the words of a span, or of a time of day
    machine: Description | None = None  # the appliance that must finish first


class Clause(Struct, frozen=True, omit_defaults=True):
    """One request, question or statement, or a fragment of one."""

    act: Act = "do"
    verbs: tuple[str, ...] = ()  # senses in kb/words; the first that fits is meant
    activity: str = ""
    things: tuple[Description, ...] = ()
    but: tuple[Description, ...] = ()  # things and places that are left out
    within: tuple[Place, ...] = ()  # where all of the things are now
    place: Place | None = None  # where they are to go, or are claimed to be
    tool: Place | None = None
    beneficiary: Description | None = None  # whom it is for, if `place` is taken by another phrase
    states: tuple[str, ...] = ()  # the states that are claimed or asked about
    looks: tuple[str, ...] = ()  # those that a `who` question offers: "a man or a woman?"
    topic: str = ""  # in kb/words: the feature that `who` asks about, or the topic of a `chat`
    message: tuple["Clause", ...] = ()  # to pass on: the answer to a question, or a remark's words
    negated: bool = False
    either: bool = False  # any one condition will do; also marks "is it on or off?"
    comparison: typing.Literal["", "more", "fewer", "least", "empty", "out"] = ""
    than: Description | None = None  # the other side of a comparison, or a name that is given
    count: int = 0  # a number to compare with, or of people to cater for
    condition: tuple["Clause", ...] = ()  # `whether` clauses that must be true
    branch: typing.Literal["", "same", "otherwise"] = ""  # of the previous condition
    order: typing.Literal["", "then", "earlier", "later", "first"] = ""  # among the other clauses
    keeping: bool = False  # as in "leave the lamp on": other clauses leave its things out
    correcting: bool = False  # it follows "no," or "I mean"
    for_now: bool = False  # a ban that is not meant to last: "don't open it yet"
    scope: tuple[typing.Literal["all", "rules", "unsure"], ...] = ()  # of what is to be forgotten
    times: tuple[Time, ...] = ()
    needs: tuple[str, ...] = ()  # needs in kb/words that a remark expresses, such as thirst
    words: str = ""  # a remark, an activity's name, an unknown verb, or what is to be cancelled

    @property
    def subjects(self) -> list[Description]:
        """The thing that a remark begins with, as a list of one; or an empty list."""
        opening = " ".join(self.words.split()[:4])
        if opening.startswith(("i ", "we ")):
            return []
        return [each for each in self.things[:1] if each.noun and each.noun in opening]


def descriptions(part: Clause | Description) -> Iterator[Description]:
    """Every noun phrase in a part of the tree, however deep."""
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
    notes: tuple[str, ...] = ()  # what the reader assumed, such as a corrected spelling
    alarms: tuple[str, ...] = ()  # the cautions in kb/words that the words set off


class Question(Struct, frozen=True, omit_defaults=True):
    """A question that Hearth asks, with what it needs to carry on once it has the reply."""

    text: str = ""
    options: tuple[str, ...] = ()
    about: Description | None = None  # the phrase that was ambiguous
    choices: dict[int, str] = {}  # the things that `about` may be, and the option for each
    clauses: tuple[Clause, ...] = ()  # that are resolved again after the reply
    alarms: tuple[str, ...] = ()  # that those clauses set off
    settled: tuple[tuple[Description, tuple[int, ...]], ...] = ()  # phrases already answered
    is_doubt: bool = False  # it asks whether an unusual request is meant


class UnclearError(Exception):
    """The words can't be acted on. The text says why."""

    def __init__(self, reason: str, question: Question | None = None) -> None:
        super().__init__(reason)
        self.question = question or Question()


class UnreadError(UnclearError):
    """No reading has a use for every word."""


class MisfitError(UnclearError):
    """This reading makes no sense in this home, though another reading may."""


class NoOrderError(MisfitError):
    """The words are no order for a helping of food, so why they fail as one is of no interest."""


class NothingAskedError(MisfitError):
    """The words are only remarks."""


class CannotError(UnclearError):
    """The words are understood, and ask for what Hearth doesn't do."""


class RefusedError(UnclearError):
    """The words ask for harm, so no other reading of them is tried."""


class AbsentError(UnclearError):
    """Nothing fits a description, so another reading may be the one that was meant."""


IT, THEM, ME = Description(pronoun="it"), Description(pronoun="them"), Description(pronoun="me")
