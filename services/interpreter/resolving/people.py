"""Turns requests to find, follow, guide or tell someone into literals."""

from itertools import pairwise

from msgspec.structs import replace

from hearth.services.interpreter.meaning import (
    ME,
    Clause,
    Description,
    MisfitError,
    Place,
    Question,
    UnclearError,
)
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.services.interpreter.reading.spelling import quoted
from hearth.services.interpreter.resolving.answers import Answers
from hearth.services.interpreter.resolving.choice import Use
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.fitting_places import Placement
from hearth.services.interpreter.resolving.moving import MoveResolver
from hearth.services.interpreter.resolving.referents import Group, terms_of, things_of
from hearth.services.interpreter.wording import described, sentence
from hearth.shared.home.goals import AGENT, Literal, Term
from hearth.shared.home.words import Sense

THEIRS = ("his", "her", "their")


class PeopleResolver(MoveResolver):
    """Handles the verbs that are about people. It inherits those that move things."""

    def __init__(self, finder: Finder, origins: dict[int, Placement]) -> None:
        super().__init__(finder, origins)
        self.words: list[str] = []  # what is said to people, for the result's answer
        self.passed_on: list[tuple[str, int]] = []  # the speaker's own words, and who is to hear
        self.found: Group = ()  # what the last request went to find
        self.has_fetched_someone = False

    def move(self, sense: Sense, clause: Clause) -> None:
        self.found = ()
        is_led = sense.frame in ("take", "bring", "put") and self._is_led(sense, clause)
        if sense.frame in ("follow", "guide") and not self.home.has_people:
            raise UnclearError(f"in this world I have no way to {sense.frame} anyone")
        if sense.frame == "tell":
            self._tell(clause)
        elif sense.frame == "follow":
            self._follow(clause)
        elif sense.frame == "guide" or is_led:
            self.has_fetched_someone |= is_led and not clause.place
            self._guide(clause if clause.place or not is_led else _to_speaker(clause))
        elif sense.frame == "find" and self.home.has_people and not clause.place:
            self._find(clause)
        else:
            super().move(sense, clause)

    def finish(self) -> None:
        """Also says where things are, if the last request was only to find them."""
        super().finish()
        if things := things_of(self.found):
            self.words.append(sentence(Answers(self.finder).whereabouts(things)))

    def _is_led(self, sense: Sense, clause: Clause) -> bool:
        """Whether a verb for carrying things means to lead someone, as in "take Anna to bed"."""
        if not self.finder.are_people(clause.things):
            return False
        if not clause.place:
            return sense.delivers
        return clause.place.relation == "to" or self.finder.matcher.is_room(clause.place.thing)

    def _find(self, clause: Clause) -> None:
        self.found = self.objects(clause, Use())
        is_room = self.finder.suits(self.found, "room")
        for term in terms_of(self.found):
            self.agenda.add([Literal("inside" if is_room else "close", (AGENT,), term)], then=True)
        if self.finder.suits(self.found, "furniture", "bulky_item", "room"):
            self.finder.arrive(self.found)

    def _follow(self, clause: Clause) -> None:
        """Where they are said to be going is no goal, since it is they who lead."""
        people = terms_of(self.objects(replace(clause, place=None), Use()))
        if len(people) > 1:
            raise UnclearError("only one person can be followed at a time")
        if clause.place:
            self.finder.notes.append(f"said to be going to {described(clause.place.thing)}")
        self.agenda.add([Literal("did", people[0], words=("follow",))], then=True)

    def _guide(self, clause: Clause) -> None:
        finder = self.finder
        people = self.objects(clause, Use("being"))
        for person in things_of(people):
            if clause.place:
                use = Use(is_place=True, company=finder.kinds(people))
                place = finder.find(replace(clause.place.thing, plural=False), use)
                finder.said.insert(1, place)
                relation = "inside" if finder.suits(place, "room") else "close"
                to, *others = terms_of(place)
                if others:
                    raise MisfitError("a person can be taken to only one place")
            else:
                relation, to = self._starting_place(person)
            guiding = Literal("did", (person,), words=("guide",))
            self.agenda.add([guiding, Literal(relation, (person,), to)], then=True)

    def _starting_place(self, person: int) -> tuple[str, tuple[int]]:
        """Where "back" is, for someone whom an earlier request takes elsewhere."""
        home, room = self.home, self.home.room_of(person)
        if room is None or all(each.subject != (person,) for each in self.agenda.literals()):
            raise MisfitError("nothing says where to", Question("Where shall I take them?"))
        beside = (y for y in home.things if home.is_a(y, "site") and home.is_beside(person, y))
        return next((("close", (y,)) for y in beside), ("inside", (room,)))

    def _tell(self, clause: Clause) -> None:
        """With nobody named, it is said to whoever these words have named, or else the speaker."""
        finder, [message] = self.finder, clause.message
        if not clause.things and any(finder.suits(group, "person") for group in finder.said):
            clause = replace(clause, things=(Description(pronoun="him"),))
        is_for_speaker = all(each.pronoun == "me" for each in clause.things)
        if not (is_for_speaker or self.home.has_people):
            raise UnclearError("in this world I have no way to tell anyone but you")
        is_reminder = is_for_speaker and clause.times and self.home.speaker is not None
        if is_for_speaker and message.act == "remark" and not is_reminder:
            example = 'a reminder needs a time, as in "at 5" or "in an hour"'
            raise MisfitError(f"can't tell what {quoted(message.words)} asks for; {example}")
        listeners = () if is_for_speaker else self.objects(clause, Use())
        if message.act != "remark":
            site, finder.site = finder.site, finder.site if is_for_speaker else None
            words, finder.site = Answers(finder).answer(message), site
        elif is_reminder:
            words = f"You asked me to remind you {quoted(message.words)[1:-1]}."
        else:
            self.passed_on += ((message.words, x) for x in things_of(listeners))
            verb = "ask" if message.topic == "question" else "tell"
            words = f"I was asked to {verb} you: {quoted(self._as_told_to_them(message.words))}."
        if listeners or is_reminder:
            self._pass_on(words, terms_of(listeners or finder.find(ME)))
        if listeners:
            finder.mention(listeners)
        if listeners or not is_reminder or message.act == "remark":
            self.words.append(f"To {finder.called(listeners)}: {words}" if listeners else words)

    def _as_told_to_them(self, message: str) -> str:
        """ "To brush his teeth" is about the listener's, unless it names somebody else."""
        words, home = message.split(), self.home
        is_of_others = any(
            home.are(home.kinds_called(x), "being") or home.people_called(x) for x in words
        )
        if is_of_others or "to" not in words:
            return message
        pairs = pairwise([*words, ""])
        return " ".join("your" if x in THEIRS and lexicon().is_noun(y) else x for x, y in pairs)

    def _pass_on(self, message: str, listeners: list[Term]) -> None:
        told = [Literal("did", each, words=("tell",), message=message) for each in listeners]
        self.agenda.add(told, then=True)


def _to_speaker(clause: Clause) -> Clause:
    return replace(clause, place=Place("to", ME))
