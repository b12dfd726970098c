"""Finds what a noun phrase refers to, by its description or by what was said before."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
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
from hearth.services.interpreter.resolving.choice import Choice, Use
from hearth.services.interpreter.resolving.matching import Match, Matcher
from hearth.services.interpreter.resolving.unseen import Unseen
from hearth.services.interpreter.wording import counted_list, described
from hearth.shared.home import embeddings
from hearth.shared.home.goals import Role, Term

ANY_USE = Use()
RECENT = 4  # a thing in one of this many latest groups is preferred to others like it
MOST_OPTIONS = 6
ALIKE = 0.55  # the least cosine at which a thing is offered for an unknown word


class Referent(Struct, frozen=True, omit_defaults=True):
    """What one phrase stands for: known things, a role for unseen ones, or just its description."""

    description: Description
    things: tuple[int, ...] = ()
    role: str = ""


Group = tuple[Referent, ...]  # what one pronoun may stand for


def things_of(group: Iterable[Referent]) -> list[int]:
    return [x for referent in group for x in referent.things]


def terms_of(group: Iterable[Referent]) -> list[Term]:
    terms: list[Term] = []
    for referent in group:
        terms += [(referent.role,)] if referent.role else [(x,) for x in referent.things]
    return terms


def being(x: int, home: Home) -> Group:
    """A person or a pet, as what a pronoun may stand for."""
    kind = "person" if home.is_a(x, "person") else home.things[x].type
    return (Referent(Description(home.graph.called(kind), (kind,)), (x,)),)


def _is_done(group: Group, use: Use) -> bool:
    return bool(things_of(group)) and all(map(use.done, things_of(group)))


class Finder:
    """Resolves the noun phrases of one meaning, and keeps track of what pronouns may refer to."""

    def __init__(
        self, home: Home, earlier: Sequence[Group], looked: Sequence[str], is_last_try: bool
    ) -> None:
        """On a last try, no other reading is left, so the words needn't fit the home so well."""
        self.is_last_try = is_last_try
        self.home, self.unseen = home, Unseen(home, looked)
        self.matcher = Matcher(home, lambda pronoun: things_of(self.find(pronoun)))
        self.said: list[Group] = []  # mentioned in these words, the latest first
        self.overheard: list[Group] = []  # mentioned in their remarks
        self.earlier = list(earlier)  # mentioned in earlier turns
        self.settled: dict[Description, tuple[int, ...]] = {}  # by the replies to questions
        self.room: int | None = None  # the room that the words have named
        self.named: list[Description] = []  # anywhere in these words
        self.site: Description | None = None  # where they have sent the agent
        self.notes: list[str] = []

    @property
    def focus(self) -> list[Group]:
        return [*self.said, *self.overheard, *self.earlier]

    def latest(self) -> list[int]:
        return things_of(self.said[0]) if self.said else []

    def mention(self, group: Group) -> None:
        """Makes a group the likeliest antecedent of a pronoun, and its places the next."""
        places = (place.thing for each in group for place in each.description.places)
        self.said[:0] = [group, *((Referent(place),) for place in places if place.kinds)]

    def arrive(self, place: Group) -> None:
        """Notes where the agent has been sent, which is where later things are looked for."""
        self.room = next(map(self.home.room_of, things_of(place)), None)
        is_site = self.suits(place, "site") and len(terms_of(place)) == 1
        there = place[0].description
        self.site = replace(there, id=sum(things_of(place))) if is_site and there.kinds else None

    def at_site(self, wanted: Description, only_if_there: bool = True) -> Description:
        """In "go to the desk and get the pen", the pen on the desk."""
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

    def are_people(self, said: Sequence[Description]) -> bool:
        """Whether phrases mean people, in a world that has them."""

        def is_person(wanted: Description) -> bool:
            if wanted.pronoun == "them":
                return bool(self.focus) and self.suits(self.focus[0], "person")
            if wanted.pronoun == "him":
                return any(self.suits(group, "person") for group in self.focus)
            return wanted.pronoun == "me" or self.home.are(wanted.kinds, "person")

        return self.home.has_people and bool(said) and all(map(is_person, said))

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
        if use.is_place and not said.places and (opened := self._with_inner_part(said.noun)):
            return opened
        if said.noun and said.quantity != "a" and not said.places:  # "the bottle", of wine
            for group in (g for g in self.said if g and g[0].description.portion == said.noun):
                return group
        if said == Description(said.noun, said.kinds, quantity="the") and not use.but:
            for group in (g for g in self.said if len(g) == 1 and g[0].role):
                if self.home.are(group[0].description.kinds, *said.kinds):
                    return group  # "the machine" is the dishwasher that has yet to be found
        wanted = self.narrowed(self.spelt_out(said), use)
        is_many = self.matcher.is_many(wanted)
        if not in_sight and (role := self.unseen.role(wanted, use.needs, is_many, use.but)):
            return (Referent(wanted, role=role),)
        try:
            return (Referent(wanted, self._chosen(wanted, use)),)
        except UnclearError as error:
            if error.question.about == wanted:  # the reply must settle the words as they were said
                error.question = replace(error.question, about=said)
            raise

    def generic(self, wanted: Description) -> Group:
        """What a pronoun refers to. Any other phrase is left to mean whatever fits it, now or
        later.
        """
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

    def kinds(self, group: Group) -> list[str]:
        known = [self.home.things[x].type for x in things_of(group)]
        return known or [kind for referent in group for kind in referent.description.kinds]

    def suits(self, group: Group, *kinds: str) -> bool:
        """Whether a group's things are of any of these kinds, or have any of these attributes."""
        home, own = self.home, self.kinds(group)
        things = things_of(group) or home.of_kinds(own)
        if things or home.are(own, *kinds) or not kinds:
            return home.are(own, *kinds) or any(home.is_a(x, *kinds) for x in things)
        if home.are(own, f"never_{kinds[0]}"):
            return False
        if PORTABLE in kinds:
            return not home.are(own, "freestanding", "room")
        return kinds[0] not in home.graph.kinds and kinds[0] not in home.words.traits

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

    def is_lid(self, noun: str) -> bool:
        """Whether "the door" means the door of something that these words have named."""
        large = (group for group in self.said if self.suits(group, "storage", "bulky_item"))
        has_one = any(self.suits(group, "can_open") for group in large)
        return has_one and noun in self.home.words.grammar["lid"]

    def _with_inner_part(self, noun: str) -> Group:
        """In "open the fridge and put it on a shelf", the fridge."""
        is_part = noun in self.home.words.grammar["inner_part"]
        return next((g for g in self.said if is_part and self.suits(g, "shelved")), ())

    def spelt_out(self, wanted: Description, like: Description | None = None) -> Description:
        """Replaces "one" by the noun that it stands for."""
        if wanted.pronoun != "one":
            return wanted
        is_of_things = self.focus and self.suits(self.focus[0], PORTABLE)
        if wanted.extreme and not is_of_things:  # "the largest one on the desk"
            return replace(wanted, pronoun="")
        model = (Referent(like),) if like else next(iter(self.focus), ())
        if not model:
            raise MisfitError("nothing was spoken of that 'one' could be")
        like = model[0].description
        kinds = like.kinds or tuple(self.kinds(model))
        states = wanted.states or (like.states if wanted.other else ())
        return replace(wanted, pronoun="", noun=singular(like.noun), kinds=kinds, states=states)

    def narrowed(self, wanted: Description, use: Use = ANY_USE) -> Description:
        """Picks the sense of an ambiguous noun that fits the home, the use and the other nouns."""
        home, loads = self.home, self.home.words.loads
        around = Use(company=wanted.kinds, is_place=True)
        places = (replace(p, thing=self.narrowed(p.thing, around)) for p in wanted.places)
        wanted = replace(wanted, places=tuple(places))
        if len(wanted.kinds) < 2 or not home.graph.kinds.keys() >= set(wanted.kinds):
            return wanted
        families = home.words.traits["family"]
        family = {k: next((f for f in families if home.are([k], f)), "") for k in wanted.kinds}
        carried = [load for each in use.company for load in loads.get(each, ())]

        def is_here(kind: str) -> bool:
            return not home.fully_seen or any(
                home.is_a(x, use.needs or kind) for x in home.of_kinds([kind])
            )

        def is_at_home(kind: str) -> bool:
            friends = loads.get(kind, [] if use.is_place else [family[kind]])
            return home.are(use.company, *friends) or home.are([kind], *carried)

        def is_so(kind: str) -> bool:
            return not wanted.states or bool(home.fitting(Role((kind,), states=wanted.states)))

        best = max(wanted.kinds, key=lambda kind: (is_here(kind), is_so(kind), is_at_home(kind)))
        kin = (kind for kind in wanted.kinds if family[kind] == family[best])
        return replace(wanted, kinds=tuple(k for k in kin if is_at_home(k) == is_at_home(best)))

    def absence(self, wanted: Description) -> AbsentError:
        """The error that says what is missing, and offers the nearest things that are here."""
        home = self.home
        for place in wanted.places:
            if not place.thing.pronoun and not self.matcher.match(place.thing).things:
                return AbsentError(str(self.absence(place.thing)))
        near = home.of_kinds(wanted.kinds)
        reason = f"there is no {described(wanted, bare=True)} here"
        if wanted.named:
            reason = f"nobody here is called {wanted.noun.title()}"
        elif wanted.noun and not wanted.kinds:
            reason = f"{wanted.noun!r} is not a thing that is known here"
            nouns = {home.noun(xs[0]): xs for xs in home.classes.values()}
            likest = embeddings.nearest(wanted.noun, sorted(nouns))[:2]
            near = [x for noun, cosine in likest if cosine >= ALIKE for x in nouns[noun]]
        return AbsentError(reason, self._offer(wanted, near))

    def _offer(self, wanted: Description, things: list[int]) -> Question:
        choices = {x: self.home.name(x, placed=True) for x in things[:MOST_OPTIONS]}
        options = tuple(dict.fromkeys(choices.values()))
        text = f"Do you mean {' or '.join(options)}?" if options else ""
        return Question(text, options, wanted, choices)

    def _chosen(self, wanted: Description, use: Use) -> tuple[int, ...]:
        found = self.matcher.match(wanted)
        if self.is_last_try and not (found.things or use.final or use.is_place):
            found = self._elsewhere(wanted)
        if found.things and all(map(self.home.is_out, found.things)):
            raise CannotError(f"{self.home.name(found.things[0])} is out")
        if not (wanted.named or wanted.id):
            found.keep(lambda x: x != self.home.speaker)
        if wanted.other:
            named = next((xs for xs in map(things_of, self.focus) if {*xs} & {*found.things}), [])
            found.keep(lambda x: x not in named)
        if not found.things and wanted.quantity == "all" and wanted.states and not use.is_place:
            self.notes.append(f"there are no {described(wanted, bare=True)}")
            return ()
        # A noun as a modifier makes another kind of thing: a dog bowl is not just any bowl.
        sorts = {word for each in descriptions(wanted) for word in each.qualities}
        sorts = sorts.intersection(found.untested).difference(self.home.words.grammar["quality"])
        if not found.things or any(map(lexicon().is_noun, sorts)):
            raise self.absence(wanted)
        if sorts:  # "a vegan snack" is not just any snack either
            reason = f"can't tell what is {min(sorts)!r}"
            raise AbsentError(reason, self._offer(wanted, found.things))
        self.notes += (f"can't tell what is {word!r}" for word in found.untested)
        if self.is_last_try and use.needs == PORTABLE and use.company and wanted.kinds:
            use = use._replace(needs="")  # the planner will say whether it can be moved
        return self.choice(wanted, use).among(found)

    def _elsewhere(self, wanted: Description) -> Match:
        """Where a thing is said to come from is only a hint, if the home has just one of them."""
        found = self.matcher.match(replace(wanted, places=()))
        is_hint = wanted.kinds and all(
            place.relation == "from" and self.matcher.anchors(place.thing)
            for place in wanted.places
        )
        if not is_hint or len(found.things) != 1 or found.untested:
            return Match([])
        self.notes.append(f"it is {self.home.whereabouts(found.things[0])}")
        return found

    def _antecedent(self, pronoun: Description, use: Use) -> Group:
        found: list[Referent] = []
        for old in self._likeliest(pronoun, use):
            found += [old] if old.things or old.role else self.find(old.description, use)
        if not pronoun.count and set(use.but).isdisjoint(things_of(found)):
            return tuple(found)
        some = replace(found[0].description, count=pronoun.count)
        some = replace(some, quantity="a" if pronoun.count else "all")
        return (Referent(some, self.choice(some, use).among(Match(things_of(found)))),)

    def _owners(self, groups: Sequence[Group]) -> list[Group]:
        """After "Raj's keys", "him" is Raj."""
        home, names = self.home, [each.description.owner for group in groups for each in group]
        people = (x for x in home.of_kinds(["person"]) for n in names if n and home.is_named(x, n))
        return [being(x, home) for x in people]

    def _him(self, groups: list[Group]) -> list[Group]:
        """In a home whose people are known, "him" is never the speaker, or a bath."""
        home = self.home
        beings = [g for g in groups if self.suits(g, "being") and things_of(g) != [home.speaker]]
        if found := self._owners(groups[:1]) or [g for g in beings if not things_of(g)[1:]]:
            return found
        if not (home.has_people and home.fully_seen):
            return groups
        others = [being(x, home) for x in home.of_kinds(["person"]) if x != home.speaker]
        toys = [group for group in groups[:1] if self.suits(group, "toy")]
        return toys or (others if len(others) == 1 else [])

    def _as_load(self, group: Group) -> Group:
        """After "is the washing done?", the "it" that is moved is what the machine holds."""
        machines = [x for x in things_of(group) if self.home.is_a(x, "washingmachine", "dryer")]
        load = tuple(y for x in machines for y in self.home.beliefs.sources("inside", x))
        return (Referent(Description("laundry", ("clothing",)), load),) if load else group

    def _likeliest(self, pronoun: Description, use: Use) -> Group:
        """The likeliest antecedent of a pronoun."""
        nearest = self.said[:2] or self.overheard or self.earlier[:2]
        apter = (g for kind in use.prefers for g in nearest if self.suits(g, kind))
        groups = list(dict.fromkeys([*apter, *self.focus]))
        if pronoun.pronoun == "him":
            groups = self._him(groups)
        elif pronoun.pronoun == "it" and self.home.has_people:
            things = [group for group in groups if not self.suits(group, "person")]
            groups = things or [group for group in groups if group in self.said]
        elif pronoun.pronoun not in ("it", "them"):
            groups = [group for group in groups if self.suits(group, "holder", "room")]
        if pronoun.pronoun == "there" and self.site and self.home.are(self.site.kinds, "shelved"):
            # At the open fridge, "there" is neither what was fetched nor where that came from.
            groups = [g for g in groups if terms_of(g) and not self.suits(g, PORTABLE)] or groups
        if use.company and use.is_place:  # a thing is not its own place
            groups = [group for group in groups if self.kinds(group) != use.company]
        if use.needs == PORTABLE and self.home.has_people:
            groups = [*map(self._as_load, groups)]
        if use.needs:
            groups = [group for group in groups if self.suits(group, use.needs, "being")]
        if self.home.has_people and use.needs != PORTABLE and not self.said:
            # "Turn it off" is not about the remote, which is off, but the television before it.
            groups[:RECENT] = sorted(groups[:RECENT], key=lambda g: _is_done(g, use))
        groups = [g for g in groups if terms_of(g) or not any(x.description.points_back for x in g)]
        if not groups:
            raise MisfitError(f"can't tell what is meant by {pronoun.pronoun or pronoun.noun!r}")
        if pronoun.pronoun != "them":
            if groups[0][1:] and use.needs == PORTABLE and groups[1:2] == self.said[1:2] != []:
                return groups[1]  # "put the pen and the keys in the bag, and bring it"
            is_packed = groups[0][0].description.plural and self.home.has_people and groups[1:]
            if (
                is_packed
                and use.needs == PORTABLE
                and self.suits(groups[1], "bag", "box", "basket")
            ):
                return groups[1]  # "put the crayons in the bag", "take it to the hall"
            apt = (each for each in groups[0] if use.needs and self.suits((each,), use.needs))
            return tuple(apt) or groups[0]
        is_portable = self.suits(groups[0], PORTABLE)
        peers = [g for g in groups if use.needs or self.suits(g, PORTABLE) == is_portable][:2]
        for group in peers:
            is_plural = group[1:] or len(terms_of(group)) > 1 or group[0].description.plural
            if is_plural or self.suits(group, "person"):
                return group
        last_two = tuple(each for group in peers for each in group if each.things)
        return groups[0] if self.said or not last_two else last_two
