"""Finds the things that fit a description, and reports each word that it could not test."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from hearth.services.interpreter.food_lookup import LEFTOVERS, Larder
from hearth.services.interpreter.home import MINE, PORTABLE, Home
from hearth.services.interpreter.meaning import Description, Place, UnclearError
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.looks import has_look
from hearth.shared.home.household import substance

STOREYS = UPSTAIRS, DOWNSTAIRS = "upstairs", "downstairs"
MEASURES = {"largest": "size", "smallest": "size", "heaviest": "weight", "lightest": "weight"}


@dataclass
class Match:
    """The things that fit so far."""

    things: list[int]
    untested: list[str] = field(default_factory=list)  # words such as "red" that no world reports

    def keep(self, test: Callable[[int], object]) -> None:
        self.things = list(filter(test, self.things))

    def prefer(self, *tests: Callable[[int], object]) -> None:
        """Narrows the things by each test in turn, skipping a test that none of them passes."""
        for test in tests:
            self.things = list(filter(test, self.things)) or self.things


def _owned_by(owner: str, place: Place) -> Place:
    theirs = replace(place.thing, his=False, owner=owner)
    return replace(place, thing=theirs) if place.thing.his else place


@dataclass
class Matcher:
    home: Home
    pointed: Callable[[Description], list[int]]  # what a pronoun stands for

    def match(self, wanted: Description, among: Collection[int] | None = None) -> Match:
        home = self.home
        found = Match(self._of_its_noun(wanted, among))
        if wanted.owner:  # "Sam's socks on his floor"
            places = (_owned_by(wanted.owner, each) for each in wanted.places)
            wanted = replace(wanted, places=tuple(places))
        is_known = wanted.named and len(found.things) == 1
        if is_known and all(self.anchors(place.thing) for place in wanted.places):
            wanted = replace(wanted, places=())  # where a person is said to be is only a hint
        rooms = [p for p in wanted.places if any(map(home.beliefs.is_room, self.anchors(p.thing)))]
        if rooms:  # nothing is in two rooms, so they are alternatives
            anchors = {y for place in rooms for y in self.anchors(place.thing)}
            is_missed = anchors.isdisjoint(map(home.room_of, found.things))
            if (is_missed or wanted.owner or wanted.his) and home.speaker is not None:
                # "The bedroom" is first the one that is so called, and then any other.
                alike = (replace(x.thing, quantity="all") for x in rooms if not x.thing.pronoun)
                anchors.update(y for each in alike for y in self.anchors(each))
            found.keep(lambda x: anchors & {home.room_of(x), *home.beliefs.targets("between", x)})
            found.prefer(lambda x: home.room_of(x) in anchors)
        for place in wanted.places:
            if place not in rooms:
                self._keep_at(found, place, directly=not wanted.kinds)
            if place.thing.qualities:  # "the mug on the red table"
                around = self.match(place.thing)
                plain = home.words.grammar["quality"] if len(around.things) == 1 else ()
                found.untested += (word for word in around.untested if word not in plain)
        for state in wanted.states:
            self._keep_state(found, state)
        self._keep_told(found, wanted)
        if wanted.his and home.has_people and found.things[1:]:
            self._prefer_theirs(found)
        implied = [k for k, nouns in home.words.looks.items() if wanted.noun in nouns]
        is_of_children = wanted.plural and home.are(wanted.kinds[:1], "child")
        if is_of_children and wanted.quantity == "the" and (own := home.group_called(wanted.noun)):
            found.keep(own.__contains__)
            implied = []
        for look in (*wanted.looks, *implied) if home.has_people else wanted.looks:
            self._keep_looking(found, look, is_every=self.is_many(wanted))
        if wanted.extreme:
            self._keep_extreme(found, wanted)
        elif wanted.kinds and not self.is_many(wanted):
            found.prefer(
                lambda x: home.is_a(x, "child") and home.is_a(x, wanted.noun),  # "the baby"
                lambda x: " " in wanted.noun and home.noun(x) == wanted.noun,
                lambda x: self._is_the_very_sort_named(x, wanted),
                lambda x: home.is_a(x, "loadable") and home.noun(x) == wanted.noun,  # "the washer"
                lambda x: home.is_a(x, "garbagecan") and home.noun(x).startswith(f"{wanted.noun} "),
                lambda x: self._is_of_narrower_kind(x, wanted),
                lambda x: self._is_called(x, wanted),
            )
        for other in wanted.alternatives:
            found.things += (x for x in self.match(other, among).things if x not in found.things)
        return found

    def servings(self, wanted: Description) -> list[int]:
        """The mugs and bowls that "my tea" or "the glass of milk" may mean, by what is in them.

        "The milk" alone is the carton.
        """
        home = self.home
        if not (wanted.kinds and wanted.quantity == "the"):
            return []
        portion, _, content = wanted.noun.rpartition(" of ")
        name = substance(content if portion else wanted.kinds[0])
        is_in_a_dish = home.are([portion or wanted.portion], "dish")
        if home.classes.get(wanted.kinds[0]) and not (wanted.owner or is_in_a_dish):
            return []
        return [x for x in home.of_kinds(["dish"]) if name in home.things[x].contains]

    def _of_its_noun(self, wanted: Description, among: Collection[int] | None) -> list[int]:
        home = self.home
        if not (wanted.kinds or wanted.noun):
            anything = (x for x in home.things if not home.is_a(x, "backdrop"))
            return list(anything if among is None else among)
        found = self.servings(wanted) or self._of_a_pet(wanted) or home.of_kinds(wanted.kinds)
        if home.has_people and wanted.noun == LEFTOVERS:  # a pizza in the freezer is none
            out = (x for x in (*found, *home.of_kinds(["cooked_dish"])) if not home.is_shut_away(x))
            found = sorted({*home.of_kinds([LEFTOVERS]), *out})
        if not found and any(wanted.noun in nouns for nouns in home.words.looks.values()):
            found = home.classes.get("person", [])  # "the girl", where ages aren't known
        if home.speaker is not None and home.fully_seen:
            found = self._as_said_at_home(wanted, found)
        if home.speaker is not None and wanted.noun in STOREYS:
            found = self._storey(wanted)
        if home.speaker is not None and wanted.noun in home.words.groups["particular"]:
            found = [x for x in found if self._is_that_very_sort(x, wanted)]
        if wanted.named:
            found = [x for x in found if home.is_named(x, wanted.noun)]
        elif home.are(wanted.kinds, "person"):
            found = [x for x in found if not home.is_out(x)] or found
        return [x for x in found if (among is None or x in among) and wanted.id in (0, x)]

    def _as_said_at_home(self, wanted: Description, found: list[int]) -> list[int]:
        """ "The washing" is not every garment, and "the mince" is the minced beef."""
        home = self.home
        if wanted.noun in home.words.groups["in_the_wash"] and "clothing" in wanted.kinds:
            cloth = [x for x in home.of_kinds(["clothing", "linen"]) if not home.is_a(x, "shoes")]
            soiled = {x for x in cloth if {"dirty", "wet"} & {*home.things[x].states}}
            places = [x for x in found if home.is_a(x, "laundry_place")]  # "put it in the wash"
            meant = (x for x in cloth if x in soiled or home.is_in_the_wash(x) or wanted.places)
            return [*meant, *places]
        left_out = home.words.left_out.get(singular(wanted.noun), ())
        if not (wanted.qualities or wanted.places or wanted.owner):  # "a bowl" has no fruit in it
            found = [x for x in found if not home.is_a(x, *left_out)] or found
        if not found and (not wanted.kinds or home.are(wanted.kinds, "groceries")):
            return self.larder.find(wanted.noun) if wanted.noun and not wanted.named else []
        return found

    @cached_property
    def larder(self) -> Larder:
        return Larder(self.home)

    def _storey(self, wanted: Description) -> list[int]:
        """The rooms upstairs or downstairs, going by their names and else by their kinds."""
        home = self.home

        def storey(room: int) -> str:
            named = (word for word in STOREYS if word in home.noun(room))
            return next(named, UPSTAIRS if home.is_a(room, "upstairs_room") else DOWNSTAIRS)

        return [
            x for x in home.of_kinds(["room"]) if storey(x) == wanted.noun and not home.is_out(x)
        ]

    def _is_that_very_sort(self, x: int, wanted: Description) -> bool:
        """Whether a thing may be the sort that was named: ketchup is a sauce, but no mustard."""
        thing, said = self.home.things[x], singular(wanted.noun)
        is_plain = thing.type in lexicon().kinds(wanted.noun.split())
        return is_plain or said in " ".join([*thing.states, self.home.noun(x), *thing.contains])

    def _of_a_pet(self, wanted: Description) -> list[int]:
        """The things of this kind that are a pet's own, if the phrase's owner is a pet."""
        home, owners = self.home, self.home.kinds_called(wanted.owner)
        with suppress(UnclearError):
            if wanted.his and home.has_people:
                owners = [*home.classes_of(self.pointed(Description(pronoun="him"))).values()]
        own = home.of_kinds(["pets_own"]) if home.are(owners, "pet") else []
        return [x for x in own if home.noun(x).endswith(singular(wanted.noun))]

    def anchors(self, place: Description) -> list[int]:
        """The things that the object of a preposition may be."""
        if place.pronoun == "you":
            return [self.home.beliefs.agent]
        if place.pronoun == "here":
            return [] if self.home.here is None else [self.home.here]
        return self.pointed(place) if place.pronoun else self.match(place).things

    def is_room(self, wanted: Description) -> bool:
        return self.home.are(wanted.kinds[:1], "room")

    def is_many(self, wanted: Description) -> bool:
        """Whether all that fit are meant, as by "the plates", "the fruit" or "everything"."""
        if wanted.extreme:  # matching has already kept as many as were asked for
            return wanted.plural or wanted.count > 1
        if wanted.quantity != "all" and (wanted.quantity == "a" or wanted.count):
            return False
        is_collective = wanted.noun in self.home.words.grammar["collective"]
        is_spread = any(place.thing.quantity == "all" for place in wanted.places)  # "in each room"
        return wanted.quantity == "all" or wanted.plural or is_collective or is_spread

    def prefer_usual_sort(self, found: Match, wanted: Description) -> None:
        """Narrows a general word to its usual sort: "the lights" are the wall switches."""
        role = next(filter(None, map(self.home.words.usual.get, wanted.kinds)), None)
        if role and not role.place and self.home.are(wanted.kinds, "local"):
            found.prefer(self.home.fitting(role).__contains__)

    def _keep_state(self, found: Match, state: str) -> None:
        states, opposite = self.home.states, self.home.words.opposite(state)
        if any({state, opposite} & states(x) for x in found.things):
            found.keep(lambda x: state in states(x))
        else:
            found.untested.append(state)

    def _keep_looking(self, found: Match, look: str, is_every: bool) -> None:
        verdicts = {x: has_look(self.home.things[x], look) for x in found.things}
        if any(verdicts.values()) and not (is_every and None in verdicts.values()):
            found.keep(verdicts.get)
            return
        found.keep(lambda x: verdicts[x] is not False)
        if found.things:
            found.untested.append(look)

    def _keep_extreme(self, found: Match, wanted: Description) -> None:
        """Keeps as many as were asked for from one end of a scale, and any that tie with them."""
        if wanted.is_anything:
            found.prefer(lambda x: self.home.is_a(x, PORTABLE))
        sign = -1 if wanted.extreme in ("largest", "heaviest") else 1
        measured = {x: getattr(self.home.things[x], MEASURES[wanted.extreme]) for x in found.things}
        if None in measured.values():
            found.untested.append(wanted.extreme)
        elif found.things:
            found.things.sort(key=lambda x: sign * measured[x])
            last = found.things[: wanted.count or 1][-1]
            found.keep(lambda x: sign * measured[x] <= sign * measured[last])

    def _keep_at(self, found: Match, place: Place, directly: bool) -> None:
        home, beliefs = self.home, self.home.beliefs
        anchors = set(self.anchors(place.thing))

        def is_held(x: int) -> bool:
            return not anchors.isdisjoint(beliefs.holders(x) if directly else home.holders(x))

        def is_on_top(x: int) -> bool:
            on, inside = (anchors.intersection(beliefs.targets(r, x)) for r in ("on", "inside"))
            return bool(on) and not inside

        def is_beside(x: int) -> bool:
            around = {x, *home.holders(x)}
            close = {y for each in around for y in beliefs.targets("close", each)}
            shares = any(around.intersection(home.holders(y)) for y in anchors)
            return shares or not anchors.isdisjoint(close | around)

        is_source = place.relation == "from" and all(home.is_a(y, "holder") for y in anchors)
        if beliefs.agent in anchors and place.relation == "near":
            found.keep(lambda x: home.room_of(x) == home.room_of(beliefs.agent))
        elif beliefs.agent in anchors:
            found.keep(beliefs.held().__contains__)
        elif home.has_people and all(home.is_a(x, "person") for x in found.things):
            found.keep(lambda x: any(home.is_beside(x, y) or home.carrier(y) == x for y in anchors))
        elif any(home.carrier(x) in anchors for x in found.things):
            found.keep(lambda x: home.carrier(x) in anchors)
        elif place.relation in ("bearing", "under"):
            found.keep(lambda x: any(x in home.surroundings(y) for y in anchors))
        elif place.relation in ("in", "on") or is_source or any(map(is_held, found.things)):
            found.keep(is_held)
            if not all(map(home.is_shut_away, found.things)) and place.relation != "in":
                found.keep(lambda x: not home.is_shut_away(x))  # not what is in a machine on it
            if place.relation in ("in", "on") and all(home.is_a(y, "storage") for y in anchors):
                found.prefer(lambda x: home.is_shut_away(x) == (place.relation == "in"))
            elif place.relation in ("in", "to") and any(home.is_a(y, "can_open") for y in anchors):
                found.keep(lambda x: not any(map(is_on_top, [x, *home.holders(x)])))
        else:  # many scenes don't say what is close to what
            found.keep(lambda x: x not in anchors and home.room_of(x) in map(home.room_of, anchors))
            found.prefer(is_beside)
            if place.relation == "at":  # the closet light is not any light in that room
                found.keep(is_beside)

    def _keep_told(self, found: Match, wanted: Description) -> None:
        """Tests owners and names, which come from what was told or from a thing's states."""
        home, owner = self.home, self.home.owner(wanted.owner)
        owners = home.owners() if owner else {}
        names = {x: each.name for each in home.told if each.name for x in each.things}
        called = {}
        for x in found.things:
            states = home.things[x].states
            called[x] = " ".join([names.get(x, ""), home.noun(x), *states]).split()
        for quality in wanted.qualities:
            if bearers := [x for x in found.things if {*quality.split()} <= {*called[x]}]:
                found.things = bearers
            elif stores := self._stores_of(quality, found.things):
                found.things = stores
            else:
                self._keep_looking(found, quality, is_every=False)
        # "My clothes" are also those in my room that are nobody else's.
        rooms = {x: home.room_of(x) or x for x in found.things if self.is_many(wanted)}
        whose = {x: owners.get(x, owners.get(rooms.get(x, x))) for x in found.things}
        shared = [x for x in rooms if owner and not whose[x] and home.is_a(x, "childs_own")]
        meant = home.owners_called(wanted.owner)
        shared += (x for x in rooms if singular(wanted.owner) in called[x])  # the cat water bowl
        if own := [x for x in found.things if whose[x] in meant or x in shared]:
            found.things = own
        elif wanted.owner in home.words.grammar["relative"] and not home.people_called(owner):
            found.prefer(lambda x: owners.get(x) != home.owner(MINE))
            found.untested += [f"{wanted.owner}'s"] if found.things[1:] else []
        elif owner:
            found.keep(lambda x: x not in owners)
            if home.are(pet := home.kinds_called(wanted.owner), "pet"):
                species = {*home.graph.lineage(pet[0])}
                found.prefer(lambda x: species & {*called[x]} or "water" in called[x])
                if all(home.is_a(x, "pets_own") or species & {*called[x]} for x in found.things):
                    return
                if len(found.things) == 1:
                    return
            people = home.people_called(owner)
            if all(home.is_a(x, "dish") for x in found.things):  # "my glass" is the one in hand
                found.prefer(lambda x: home.carrier(x) in people, lambda x: self._had(x, people))
            theirs = self._used_by(owner, found.things)
            if theirs and (wanted.owner != MINE or not home.is_a(theirs[0], PORTABLE)):
                found.things = theirs
                return
            is_child = any(home.is_a(x, "child") for x in people)
            if is_child and all(home.is_a(x, "childs_own") for x in found.things):
                return
            is_in_doubt = home.speaker is not None and len(found.things) > 1
            is_in_doubt |= any(home.is_a(x, PORTABLE) for x in found.things)
            if wanted.owner != MINE and is_in_doubt:
                found.untested.append(f"{wanted.owner}'s")

    def _had(self, dish: int, people: list[int]) -> bool:
        """Whether one of them may just have finished with it."""
        home = self.home
        is_by_them = home.room_of(dish) in map(home.room_of, people) and not home.is_shut_away(dish)
        return is_by_them and "dirty" in home.things[dish].states

    def _used_by(self, owner: str, things: list[int]) -> list[int]:
        """What is in someone's bedroom or study, or else the furniture that has their things."""
        home, owners = self.home, self.home.owners()
        rooms = {*home.bedrooms_of(owner)}
        theirs = [x for x in things if rooms & {x, home.room_of(x)}]
        if home.speaker is None or not rooms.isdisjoint(owners):
            return theirs
        used = {y for x in owners if owners[x] == owner for y in home.holders(x)}
        studies = {home.room_of(y) for y in used} & {*home.of_kinds(["home_office"])}
        theirs += (x for x in things if home.room_of(x) in studies)
        return theirs or [x for x in things if x in used]

    def _prefer_theirs(self, found: Match) -> None:
        """What is named for whoever was last spoken of, or else is in their room."""
        home, owners = self.home, self.home.owners()
        with suppress(UnclearError):
            for person in self.pointed(Description(pronoun="him")):
                owner = home.owner(home.things[person].name.lower())
                rooms = home.bedrooms_of(owner)
                if home.is_a(person, "pet"):  # what is a child's is not the hamster's
                    found.keep(lambda x: x not in owners or home.is_a(x, "pets_own"))
                found.prefer({x for x in owners if owners[x] == owner}.__contains__)
                found.prefer(
                    {x for x in found.things if {x, home.room_of(x)} & {*rooms}}.__contains__
                )

    def _stores_of(self, noun: str, things: list[int]) -> list[int]:
        """A cupboard is named for what it holds, or for what is usually kept in its room."""
        home, kinds = self.home, lexicon().kinds(noun.split())
        stores = [y for y in things if home.is_a(y, "storage")]
        holders = {y for x in home.of_kinds(kinds) for y in home.holders(x)}
        rooms = [room for kind in kinds for room in home.graph.inherited(kind, "usually")]
        usual = [y for y in stores if home.is_a(home.room_of(y), *rooms)]
        return [y for y in stores if y in holders] or usual

    def _is_the_very_sort_named(self, x: int, wanted: Description) -> bool:
        """A counter is "the island", and an airer "the line", only where there is no real one."""
        home, sort = self.home, self.home.things[x].type
        is_narrower = any(home.is_a(x, kind) for kind in wanted.kinds if kind != sort)
        is_short = home.noun(x).endswith(f" {wanted.noun}") and wanted.noun not in home.graph.kinds
        is_named = home.noun(x) == wanted.noun or (is_short and not home.is_a(x, "last_resort"))
        return home.speaker is not None and is_named and is_narrower and not wanted.count

    def _is_of_narrower_kind(self, x: int, wanted: Description) -> bool:
        """Whether a room is of a narrower kind that the noun names too, as a study is."""
        home = self.home
        kinds = [k for k in home.graph.lineage(home.things[x].type) if k not in wanted.kinds]
        is_listed = any(wanted.noun in home.words.things.get(kind, ()) for kind in kinds)
        return is_listed and home.beliefs.is_room(x)

    def _is_called(self, x: int, wanted: Description) -> bool:
        """Whether people call the thing by that noun. A desk is a table, but isn't called one."""
        names = (wanted.noun, self.home.graph.called(wanted.kinds[0]))
        heads = {singular(word) for name in names for word in name.split()[-1:]}
        if self.home.speaker is not None:  # a bookshelf is called a shelf
            noun = self.home.noun(x)
            return any(head in noun or head in singular(noun) for head in heads)
        return not heads.isdisjoint(map(singular, self.home.noun(x).split()))
