"""What the parser makes of a request."""

from dataclasses import dataclass, field

FIXED = ("furniture", "fixture", "appliance", "room", "garbagecan", "tv")  # places, not loads


class UnclearError(Exception):
    """The words can't be made a goal. The text says why, for the user."""


@dataclass
class Phrase:
    """A noun phrase: "two clean mugs", "it"."""

    text: str
    kinds: tuple[str, ...] = ()
    pronoun: str = ""  # it, them, things, there or me
    article: str = ""  # a, another, the or all
    count: int | None = None
    plural: bool = False
    states: list[str] = field(default_factory=list)
    where: "tuple[str, Phrase] | None" = None
    without: "list[Phrase]" = field(default_factory=list)
    otherwise: "Phrase | None" = None  # with no kitchen table here, a table in the kitchen
    portion: tuple[str, ...] = ()  # the kinds of what it comes in: "a glass of wine"
    vessel: tuple[str, ...] = ()  # what the same words may name instead: a wine glass
    part: str = ""  # `lid` or `part`, if it may be a part of something named elsewhere
    interior: bool = False  # a part of it was named that is inside it
    heading: bool = False  # it announces a list: "the following items"


@dataclass(eq=False)
class Link:
    """A preposition and what it governs."""

    preposition: str
    word: str
    phrases: list[Phrase]


@dataclass
class Clause:
    verb: str = ""
    text: str = ""  # the verb as written
    activity: str = ""
    objects: list[Phrase] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    particles: list[str] = field(default_factory=list)  # "turn it on"
    leading: str = ""  # the preposition straight after the verb: "turn on the lamp"
    states: list[str] = field(default_factory=list)  # "leave it open"
    negated: bool = False
    later: bool = False  # it must come after the clause before
    mood: str = ""  # `fact` where it says where a thing is, `wish` where it should be
    for_me: bool = False
    ahead: bool = False  # it comes before the clause that was said before it
    shares: bool = False  # its object may be the next clause's: "rinse and heat an apple"
    continued: bool = False  # its verb is the earlier clause's: "and the milk in the fridge"

    def phrases(self) -> list[Phrase]:
        return [*self.objects, *(phrase for link in self.links for phrase in link.phrases)]

    def __bool__(self) -> bool:
        return bool(self.verb or self.activity or self.objects or self.links)


@dataclass
class Request:
    clauses: list[Clause] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was passed over or taken for a slip
    asides: list[Phrase] = field(default_factory=list)  # things named in remarks, for pronouns
    speaker: Phrase | None = None  # where the user says they are
