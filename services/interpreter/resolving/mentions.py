"""Keeps track of what has been mentioned. A pronoun in; out comes its likeliest antecedent."""

from collections.abc import Sequence

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE, Home
from hearth.services.interpreter.meaning import (
    Description,
    MisfitError,
    descriptions,
)
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.choice import Use
from hearth.services.interpreter.resolving.referents import (
    Group,
    Referent,
    being,
    terms_of,
    things_of,
)

RECENT = 4  # a thing in one of this many latest groups is preferred to others like it


class Mentions:
    """The things that these words and earlier turns have named, and where the agent was sent."""

    def __init__(self, home: Home, earlier: Sequence[Group]) -> None:
        self.home = home
        self.said: list[Group] = []  # mentioned in these words, the latest first
        self.overheard: list[Group] = []  # mentioned in their remarks
        self.earlier = list(earlier)  # mentioned in earlier turns
        self.topics: set[Referent] = set()  # only named so far, and waiting for a pronoun
        self.packed: dict[Group, Group] = {}  # what these words have put in something portable
        self.room = home.room_in_news  # the room that the words have named
        self.site: Description | None = None  # where they have sent the agent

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

    def are_people(self, said: Sequence[Description]) -> bool:
        """Whether phrases mean people, in a world that has them."""

        def is_person(wanted: Description) -> bool:
            if wanted.pronoun == "them":
                return bool(self.focus) and self.suits(self.focus[0], "person")
            if wanted.pronoun == "him":
                return any(self.suits(group, "person") for group in self.focus)
            return wanted.pronoun == "me" or self.home.are(wanted.kinds, "person")

        return self.home.has_people and bool(said) and all(map(is_person, said))

    def is_lid(self, noun: str) -> bool:
        """Whether "the door" means the door of something that these words have named."""
        large = (group for group in self.said if self.suits(group, "storage", "bulky_item"))
        has_one = any(self.suits(group, "can_open") for group in large)
        return has_one and noun in self.home.words.grammar["lid"]

    def with_inner_part(self, noun: str) -> Group:
        """What a part belongs to: the fridge, in "open the fridge and put it on a shelf"."""
        is_part = noun in self.home.words.grammar["inner_part"]
        return next((g for g in self.said if is_part and self.suits(g, "shelved")), ())

    def spelt_out(self, wanted: Description, like: Description | None = None) -> Description:
        """Replaces "one" by the noun that it stands for."""
        if wanted.pronoun != "one":
            return wanted
        if wanted.owner and not like:  # "an apple in Sam's box, and a pear in Mia's"
            owned = (x.description for g in self.focus[:RECENT] for x in g if x.description.owner)
            like = next(owned, None)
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

    def _likeliest(self, pronoun: Description, use: Use) -> Group:
        """The likeliest antecedent of a pronoun."""
        nearest = self.said[:2] or self.overheard or self.earlier[:2]
        apter = (g for kind in use.prefers for g in nearest if self._are_all(g, kind))
        groups = list(dict.fromkeys([*apter, *self.focus]))
        if pronoun.pronoun == "him":
            groups = self._him(groups)
        elif pronoun.pronoun == "it" and self.home.has_people:
            things = [group for group in groups if not self.suits(group, "person")]
            groups = things or [group for group in groups if group in self.said]
        elif pronoun.pronoun not in ("it", "them"):
            groups = [g for g in groups if self.suits(g, "holder", "room") and not _leans_on(g)]
        if pronoun.pronoun == "there" and self.site and self.home.are(self.site.kinds, "shelved"):
            # At the open fridge, "there" is neither what was fetched nor where that came from.
            groups = [g for g in groups if terms_of(g) and not self.suits(g, PORTABLE)] or groups
        if pronoun.pronoun == "there":  # the table that a plate was put on, and not the plate
            groups.sort(key=lambda g: self.suits(g, PORTABLE) and self.suits(g, "surface"))
        if use.company and use.is_place:  # a thing is not its own place
            groups = [group for group in groups if self.kinds(group) != use.company]
        if use.needs == PORTABLE and self.home.has_people:
            groups = [*map(self._as_load, groups)]
        own = (x for g in (*self.said, *self.overheard)[:1] for x in g if not terms_of([x]))
        if strange := [x for x in own if x.description.owner and not x.description.kinds]:
            return tuple(strange)  # "my readers are upstairs, get them" is about nothing older
        if use.needs:
            groups = [group for group in groups if self.suits(group, use.needs, "being")]
        if self.home.has_people and use.needs != PORTABLE and not self.said:
            # "Turn it off" is not about the remote, which is off, but the television before it.
            groups[:RECENT] = sorted(groups[:RECENT], key=lambda g: _is_done(g, use))
        groups = [g for g in groups if terms_of(g) or not any(x.description.points_back for x in g)]
        if not groups:
            raise MisfitError(f"can't tell what is meant by {pronoun.pronoun or pronoun.noun!r}")
        if pronoun.pronoun != "them":
            if (use.company or use.by_hand) and use.needs == PORTABLE and groups[0] in self.packed:
                return self.packed[groups[0]]  # "put the pen in the bag, and bring it"
            is_packed = groups[0][0].description.plural and self.home.has_people and groups[1:]
            if (
                is_packed
                and use.needs == PORTABLE
                and self.suits(groups[1], "bag", "box", "basket")
            ):
                return groups[1]  # "put the crayons in the bag", "take it to the hall"
            apt = (each for each in groups[0] if use.needs and self.suits((each,), use.needs))
            return tuple(apt) or groups[0]
        if use.needs == PORTABLE and self.home.speaker is not None:  # nobody from before is carried
            groups = [g for g in groups if g in self.said or not self.suits(g, "person")]
        if not groups:
            raise MisfitError("can't tell what is meant by 'them'")
        is_portable = self.suits(groups[0], PORTABLE)
        peers = [g for g in groups if use.needs or self.suits(g, PORTABLE) == is_portable][:2]
        plural = filter(self._is_plural, peers)
        for group in (*plural, *(g for g in peers if self.suits(g, "person"))):
            is_poured = group in self.packed and self.suits(self.packed[group], "dish")
            return self.packed[group] if is_poured and use.by_hand else group
        last_two = tuple(each for group in peers for each in group if each.things)
        return groups[0] if self.said or not last_two else last_two

    def _are_all(self, group: Group, kind: str) -> bool:
        """The dirty pots are no machine, though the home has a pot with a switch."""
        is_a_role = any(each.role for each in group)
        return self.home.are(self.kinds(group), kind) if is_a_role else self.suits(group, kind)

    def _is_plural(self, group: Group) -> bool:
        """The sheets are "them", though they are one thing and were found as "anything"."""
        is_pack = self.home.has_people and any(map(self.home.is_pack, things_of(group)))
        return bool(group[1:] or terms_of(group)[1:] or group[0].description.plural or is_pack)

    def _him(self, groups: list[Group]) -> list[Group]:
        """The groups that "him" may mean. Where the people are known, those are people or pets."""
        home = self.home
        beings = [g for g in groups if self.suits(g, "being") and things_of(g) != [home.speaker]]
        toys = [group for group in groups[:1] if self.suits(group, "doll", "teddybear")]
        if found := self._owners(groups[:1]) or [g for g in beings if not things_of(g)[1:]]:
            return toys if toys and home.is_a(home.speaker, "child") else found
        if not (home.has_people and home.fully_seen):
            return groups
        others = [being(x, home) for x in home.of_kinds(["person"]) if x != home.speaker]
        toys = [group for group in groups[:1] if self.suits(group, "toy")]
        return toys or (others if len(others) == 1 else [])

    def _owners(self, groups: Sequence[Group]) -> list[Group]:
        """The people who own these things, since after "Raj's keys", "him" is Raj."""
        home, names = self.home, [each.description.owner for group in groups for each in group]
        people = (x for x in home.of_kinds(["person"]) for n in names if n and home.is_named(x, n))
        return [being(x, home) for x in people]

    def _as_load(self, group: Group) -> Group:
        """What a machine holds, which is the "it" that is moved after "is the washing done?"."""
        machines = [x for x in things_of(group) if self.home.is_a(x, "washingmachine", "dryer")]
        load = tuple(y for x in machines for y in self.home.beliefs.sources("inside", x))
        return (Referent(Description("laundry", ("clothing",)), load),) if load else group


def _leans_on(group: Group) -> bool:
    """Whether it is still unresolved and has "there" in it, as "the floor in there" has."""
    phrases = (x for each in group for x in descriptions(each.description))
    return not terms_of(group) and any(x.pronoun == "there" for x in phrases)


def _is_done(group: Group, use: Use) -> bool:
    return bool(things_of(group)) and all(map(use.done, things_of(group)))
