"""A noun phrase in; out come the things that it refers to, or a role if they are out of sight."""

from collections.abc import Sequence

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE, Home
from hearth.services.interpreter.meaning import (
    AbsentError,
    CannotError,
    Description,
    MisfitError,
    Place,
    Question,
    UnclearError,
    descriptions,
)
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.choice import ANY_USE, Choice, Use
from hearth.services.interpreter.resolving.matching import Match, Matcher
from hearth.services.interpreter.resolving.mentions import RECENT, Mentions
from hearth.services.interpreter.resolving.noun_senses import narrowed
from hearth.services.interpreter.resolving.referents import Group, Referent, things_of
from hearth.services.interpreter.resolving.unseen import Unseen
from hearth.services.interpreter.wording import counted_list, described
from hearth.shared.home import embeddings

MOST_OPTIONS = 6
ALIKE = 0.55  # the least cosine at which a thing is offered for an unknown word


class Finder(Mentions):
    """Resolves the noun phrases of one meaning."""

    def __init__(
        self, home: Home, earlier: Sequence[Group], looked: Sequence[str], is_last_try: bool
    ) -> None:
        """`is_last_try` says that no other reading is left, so a looser fit is accepted."""
        super().__init__(home, earlier)
        self.is_last_try, self.unseen = is_last_try, Unseen(home, looked)
        self.matcher = Matcher(home, lambda pronoun: things_of(self.find(pronoun)))
        self.settled: dict[Description, tuple[int, ...]] = {}  # by the replies to questions
        self.named: list[Description] = []  # anywhere in these words
        self.notes: list[str] = []
        self.packs: list[int] = []  # from each of which one is wanted, as in "a plaster"
        self.vacant: set[str] = set()  # the nouns of "all the dirty cups", where there are none

    def at_site(self, wanted: Description, only_if_there: bool = True) -> Description:
        """Adds where the agent was sent to a phrase: "go to the desk and get the pen"."""
        if wanted.places or wanted.points_back or wanted in self.settled:
            return wanted
        spoken_of = [each.description for group in self.said[:1] for each in group]
        if wanted.extreme and spoken_of and spoken_of[0].places:  # it is one of those things
            return replace(wanted, places=spoken_of[0].places)
        if not self.site:
            return wanted
        there = replace(wanted, places=(Place("from", self.site),))
        if only_if_there and not wanted.extreme:
            return there if self.home.fully_seen and self.matcher.match(there).things else wanted
        return there

    def find(self, said: Description, use: Use = ANY_USE, in_sight: bool = False) -> Group:
        """The things or the role that a phrase means. Raises `UnclearError` if it can't tell."""
        if said in self.settled:
            return (Referent(said, self.settled[said]),)
        if said.pronoun == "me":
            if self.home.speaker is None:
                raise MisfitError("can't tell who or where you are")
            return (Referent(said, (self.home.speaker,)),)
        if said.points_back or (self.is_lid(said.noun) and not said.places):
            return self._antecedent(said, use)
        if use.is_place and not said.places and (opened := self.with_inner_part(said.noun)):
            return opened
        if said.noun and said.quantity != "a" and not said.places:  # "the bottle", of wine
            for group in (g for g in self.said if g and g[0].description.portion == said.noun):
                return group
        if said == Description(said.noun, said.kinds, quantity="the") and not use.but:
            for group in (g for g in self.said if len(g) == 1 and g[0].role):
                if self.home.are(group[0].description.kinds, *said.kinds):
                    return group  # "the machine" is the dishwasher that has yet to be found
        wanted = narrowed(self.spelt_out(said), self.home, use)
        parts = (x.part for x in descriptions(wanted) if " " in x.part or self.is_spot(x))
        self.notes += (f"can't tell which part is the {part}" for part in parts)
        is_many = self.matcher.is_many(wanted)
        if not in_sight and (role := self.unseen.role(wanted, use, is_many)):
            return (Referent(wanted, role=role),)
        try:
            return (Referent(wanted, self._chosen(wanted, use)),)
        except UnclearError as error:
            if error.question.about == wanted:  # the reply must settle the words as they were said
                error.question = replace(error.question, about=said)
            raise

    def phrase_for(self, things: Sequence[int]) -> Description:
        """A phrase that means just these things."""
        kinds = tuple(dict.fromkeys(self.home.classes_of(things).values()))
        noun = "things" if kinds[1:] else self.home.noun(things[0])
        phrase = Description(noun, kinds, quantity="the", plural=bool(things[1:]))
        self.settled[phrase] = tuple(things)
        return phrase

    def is_spot(self, wanted: Description) -> bool:
        """Whether a phrase names a part that the whole can't stand for, such as "the left side"."""
        return wanted.part.rpartition(" ")[-1] in self.home.words.grammar["spot"]

    def generic(self, wanted: Description) -> Group:
        """What a pronoun refers to. Any other phrase stands for all that fits it, now or later."""
        if wanted.noun and not wanted.kinds:
            raise self.absence(wanted)
        return (
            self.find(wanted, Use(prefers=["machine"])) if wanted.pronoun else (Referent(wanted),)
        )

    def called(self, group: Group) -> str:
        wanted = group[0].description
        as_said = described(wanted, bare=wanted.plural and not wanted.quantity)
        return counted_list(map(self.home.name, things_of(group))) or as_said

    def choice(self, wanted: Description, use: Use = ANY_USE) -> Choice:
        recent = [things_of(group) for group in self.focus[:RECENT]]
        just_named = [x for group in self.said[:2] for x in things_of(group)]
        nearby = self.home.room_of(just_named[-1]) if just_named else None
        return Choice(self.matcher, wanted, use, recent, self.room, nearby, self.settled)

    def relation(self, said: str, place: Group) -> str:
        """Whether things go `on` a place or `inside` it. People often say the one for the other."""
        suits, things = self.suits, things_of(place)
        if suits(place, "surface") and not suits(place, "container"):
            is_deep = said == "in" and any(self.home.is_a(x, "containers") for x in things)
            return "inside" if is_deep else "on"
        if said == "on":
            has_top = suits(place, "storage") or any(self.home.is_a(x, "surfaces") for x in things)
            return "inside" if suits(place, "container", "room") and not has_top else "on"
        has_top = any(self.home.is_a(x, "surfaces") for x in things)
        if said == "to" and has_top and self.home.has_people and suits(place, "heater"):
            return "on"  # "take the fork to the microwave"
        is_hollow = any(self.home.is_a(x, "containers", "recipient") for x in things)
        return "inside" if is_hollow or said == "in" or suits(place, "container", "room") else "on"

    def absence(self, wanted: Description) -> AbsentError:
        """The error that says what is missing, and offers the nearest things that are here."""
        home = self.home
        for place in wanted.places:
            if not place.thing.pronoun and not self.matcher.match(place.thing).things:
                return AbsentError(str(self.absence(place.thing)))
        # Clean clothes are no stand-in for the dirty ones.
        near = [] if wanted.states and self.matcher.is_many(wanted) else home.of_kinds(wanted.kinds)
        reason = f"there is no {described(wanted, bare=True)} here"
        if wanted.named:
            reason = f"nobody here is called {wanted.noun.title()}"
            if wanted.noun in home.words.grammar["relative"]:
                adults = [x for x in near if x != home.speaker and not home.is_a(x, "child")]
                asking = f"Who is {wanted.noun.title()}: {{}}?"
                return AbsentError(reason, self.offer(wanted, adults, asking))
        elif wanted.noun and not wanted.kinds:
            reason = f"{wanted.noun!r} is not a thing that is known here"
            nouns = {home.noun(xs[0]): xs for xs in home.classes.values()}
            likest = embeddings.nearest(wanted.noun, sorted(nouns))[:2]
            near = [x for noun, cosine in likest if cosine >= ALIKE for x in nouns[noun]]
        return AbsentError(reason, self.offer(wanted, near))

    def offer(
        self, wanted: Description, things: list[int], asking: str = "Do you mean {}?"
    ) -> Question:
        choices = {x: self.home.name(x, placed=True) for x in things[:MOST_OPTIONS]}
        options = tuple(dict.fromkeys(choices.values()))
        text = asking.format(" or ".join(options)) if options else ""
        return Question(text, options, wanted, choices)

    def _chosen(self, wanted: Description, use: Use) -> tuple[int, ...]:
        found = self.matcher.match(wanted)
        if f"{wanted.owner}'s" in found.untested and self._is_nobody(wanted.owner):
            reason = f"can't tell what is meant by {wanted.owner!r}"
            raise AbsentError(reason, self.offer(wanted, found.things))
        is_bearer = any(place.relation == "bearing" for place in wanted.places)
        if is_bearer and not (found.things or self.suits((Referent(wanted),), "holder", "being")):
            raise MisfitError(f"that can't be done to {described(wanted)}")
        if self.is_last_try and not (found.things or use.final or use.is_place):
            found = self._elsewhere(wanted, use)
        if found.things and all(map(self.home.is_out, found.things)):
            raise CannotError(f"{self.home.name(found.things[0])} is out")
        if not (wanted.named or wanted.id):
            found.keep(lambda x: x != self.home.speaker)
        if wanted.other:
            named = next((xs for xs in map(things_of, self.focus) if {*xs} & {*found.things}), [])
            found.keep(lambda x: x not in named)
        is_a_chore = wanted.states == ("dirty",) and wanted.plural and self.home.speaker is not None
        is_every = wanted.quantity == "all" or is_a_chore
        if not found.things and is_every and wanted.states and not use.is_place:
            self.notes.append(f"there are no {described(wanted, bare=True)}")
            self.vacant.add(wanted.noun)
            return ()
        if not found.things or any(map(lexicon().is_noun, self._sorts(wanted, found))):
            raise self.absence(wanted)  # a dog bowl is not just any bowl
        if sorts := self._sorts(wanted, found):  # "a vegan snack" is not just any snack either
            reason = f"can't tell what is {min(sorts)!r}"
            raise AbsentError(reason, self.offer(wanted, found.things))
        self.notes += (f"can't tell what is {word!r}" for word in found.untested)
        if self.is_last_try and use.needs == PORTABLE and use.company and wanted.kinds:
            use = use._replace(needs="")  # the planner will say whether it can be moved
        chosen = self.choice(wanted, use).among(found)
        is_doubtful = f"{wanted.owner}'s" in found.untested and self.home.speaker is not None
        if is_doubtful and not any(self._is_called(x, wanted.noun) for x in chosen):
            reason = f"can't tell whether that is {wanted.owner.title()}'s {wanted.noun}"
            raise AbsentError(reason, self.offer(wanted, [*chosen]))
        if wanted.quantity == "a" and (wanted.count or not wanted.plural) and use.needs == PORTABLE:
            self.packs += [x for x in chosen if self._is_a_pack_of(x, wanted)] * (wanted.count or 1)
        return chosen

    def names_another_sort(self, wanted: Description, found: Match) -> bool:
        """Whether the things are of another sort than was said, as wellies are no school shoes."""
        is_named = any(singular(wanted.noun) in self.home.noun(x) for x in found.things)
        return bool(self._sorts(wanted, found)) and not is_named

    def _sorts(self, wanted: Description, found: Match) -> set[str]:
        """The modifiers that couldn't be tested, other than plain ones such as colours."""
        words = {word for each in descriptions(wanted) for word in each.qualities}
        return words.intersection(found.untested).difference(self.home.words.grammar["quality"])

    def _is_a_pack_of(self, x: int, wanted: Description) -> bool:
        home = self.home
        is_named = singular(home.noun(x)).endswith(singular(wanted.noun)) and wanted.noun
        is_a_pair = home.is_a(x, "clothing") and not home.is_a(x, "nappy")
        return (
            bool(is_named)
            and home.is_pack(x)
            and not (is_a_pair or home.is_a(x, "pet_food", "tea_bag"))
        )

    def _is_called(self, x: int, noun: str) -> bool:
        """Whether the noun is the thing's own or its kind's, and not just another word for it."""
        head = singular(noun.rpartition(" ")[2])
        return head in singular(self.home.noun(x)) or self.home.is_a(x, head)

    def _is_nobody(self, owner: str) -> bool:
        """Whether a supposed owner is no person or pet, as "felt" is in "my felt pens"."""
        home, name = self.home, singular(owner)
        is_named = any(home.is_named(x, owner) for x in home.of_kinds(["being"]))
        is_someone = is_named or home.kinds_called(name) or name in home.words.grammar["relative"]
        return home.speaker is not None and not is_someone

    def _elsewhere(self, wanted: Description, use: Use) -> Match:
        """The home's only such thing, although it is not where it was said to be."""
        found = self.matcher.match(replace(wanted, places=()))
        is_hint = wanted.kinds and all(
            use.is_source(place, self.home)
            and any(self.home.is_a(y, "site") for y in self.matcher.anchors(place.thing))
            for place in wanted.places
        )
        if not is_hint or len(found.things) != 1 or found.untested:
            return Match([])
        self.notes.append(f"it is {self.home.whereabouts(found.things[0])}")
        return found

    def _antecedent(self, pronoun: Description, use: Use) -> Group:
        found: list[Referent] = []
        for old in self._likeliest(pronoun, use):
            self.topics.discard(old)
            found += [old] if old.things or old.role else self.find(old.description, use)
        if not pronoun.count and set(use.but).isdisjoint(things_of(found)):
            return tuple(found)
        some = replace(found[0].description, count=pronoun.count)
        some = replace(some, quantity="a" if pronoun.count else "all")
        return (Referent(some, self.choice(some, use).among(Match(things_of(found)))),)
