"""Chooses, among the things that fit a phrase, those that are meant; or else asks which."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from hearth.services.interpreter.home import PORTABLE, Home
from hearth.services.interpreter.meaning import (
    AbsentError,
    Description,
    MisfitError,
    Place,
    Question,
    UnclearError,
)
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.matching import Match, Matcher
from hearth.services.interpreter.wording import described
from hearth.shared.home.supports import borne_by

A_FEW = 4  # if a bare plural fits more things than this, Hearth asks how many


class Use(NamedTuple):
    """What a thing is wanted for, which helps to choose among those that fit the words."""

    needs: str = ""  # an attribute that it must have
    prefers: Sequence[str] = ()  # the kinds that a pronoun most likely means
    done: Callable[[int], bool] = lambda _: False  # whether the request is already met for it
    state: str = ""  # a state that makes a thing the likelier choice
    but: Sequence[int] = ()  # things that were ruled out
    company: Sequence[str] = ()  # the kinds that it goes with
    serves: Sequence[int] = ()  # the things that it is a place or a tool for
    is_place: bool = False
    by_hand: bool = False  # the things end in the hands
    final: bool = False  # the deed can't be undone, so nothing is guessed
    thorough: bool = False  # a plural means every one, and not only the usual sort

    def is_source(self, place: Place, home: Home) -> bool:
        """Whether a place says only where to look, as in "get the pen on the desk".

        A room may be where the thing is to go: "take the pen upstairs".
        """
        is_holder = place.relation in ("in", "on") and not home.are(place.thing.kinds, "room")
        return place.relation == "from" or (self.by_hand and is_holder)


ANY_USE = Use()


@dataclass
class Choice:
    """The context in which the things for one phrase are chosen."""

    matcher: Matcher
    wanted: Description
    use: Use
    recent: Sequence[Sequence[int]] = ()  # what was spoken of, the latest first
    room: int | None = None  # the room that the words have named
    nearby: int | None = None  # the room of what the words have just asked for
    settled: Mapping[Description, Sequence[int]] | None = None  # by replies to questions

    def among(self, found: Match) -> tuple[int, ...]:
        """The things that are meant, out of those that matched."""
        home, wanted, use = self.matcher.home, self.wanted, self.use
        self._keep_usable(found)
        is_guess = use.final or wanted.quantity != "a" or {*found.untested} - {*wanted.states}
        if found.untested and is_guess and len(found.things) > max(wanted.count, 1):
            raise which(home, wanted, found.things, f"can't tell which is {found.untested[0]!r}")
        is_pair = all(map(home.is_pack, found.things))
        is_one_pair = is_pair and use.by_hand and wanted.quantity != "all"
        if wanted.extreme:
            return tuple(found.things[: wanted.count or (None if wanted.plural else 1)])
        if self.matcher.is_many(wanted) and not is_one_pair:
            return self.all_of(found)
        packs = [*filter(home.is_pack, found.things)]
        if home.can_divide and packs and 0 < len(found.things) - len(packs) < wanted.count:
            return (packs[0],)  # there are too few loose ones
        is_few = is_pair and home.speaker is not None
        is_few &= home.can_divide or home.are(wanted.kinds, "groceries", "pet_food")
        is_pack = is_one_pair or is_few or (use.by_hand and home.are(wanted.kinds, "medicine"))
        if is_pack and home.has_people and wanted.quantity == "a" and not found.things[1:]:
            return tuple(found.things)  # whoever wants two batteries takes them from the pack
        if max(wanted.count, wanted.ordinal) > len(found.things):
            raise UnclearError(f"of {described(wanted, bare=True)} there are {len(found.things)}")
        if wanted.ordinal:
            spoken = dict.fromkeys(
                x for xs in reversed(self.recent) for x in xs if x in found.things
            )
            row = [*spoken] if len(spoken) >= max(wanted.ordinal, 2) else found.things
            return (row[max(wanted.ordinal - 1, -1)],)
        count = wanted.count or (2 if wanted.plural and not is_pair else 1)
        if count == 1:
            self._narrow_to_one(found)
        elif len(single := [x for x in found.things if not home.is_pack(x)]) >= count:
            found.things = single  # two nappies, and not one and the pack
        return tuple(sorted(found.things, key=self._effort)[:count])

    def all_of(self, found: Match) -> tuple[int, ...]:
        """The things that a plural means."""
        home, wanted, use, fitting = self.matcher.home, self.wanted, self.use, found.things
        is_broad = any(wanted.noun in home.words.groups[x] for x in ("washing_up", "in_the_wash"))
        if home.has_people and wanted.noun and not (is_broad and wanted.kinds[1:] + wanted.states):
            self._keep_one_sense(found)
        if home.speaker is not None and wanted.noun in home.words.groups["in_the_wash"]:
            found.prefer(home.is_in_the_wash)
        if home.speaker is not None and wanted.states == ("clean",) and not wanted.places:
            found.prefer(lambda x: any(home.is_a(y, "passing") for y in home.holders(x)))
        is_general = home.are(wanted.kinds, "local") or singular(wanted.noun) in home.graph.kinds
        if wanted.quantity == "the" and not is_general:
            found.prefer(lambda x: home.noun(x) == wanted.noun)  # "the roses" are not the lily too
        if use.needs != PORTABLE and not use.thorough and wanted.quantity != "all":
            is_local = home.speaker is not None and home.are(wanted.kinds, "local")
            found.prefer(lambda x: is_local and home.room_of(x) == (self.room or self.nearby))
            found.prefer(self._is_by_speaker, lambda x: home.noun(x) == wanted.noun)
            self.matcher.prefer_usual_sort(found, wanted)
        if home.speaker is not None and use.needs == PORTABLE and not wanted.places:
            # "All the cups" are those that are out, and "the cold things" those just spoken of.
            is_of_dishes = home.are(wanted.kinds, "dish") and not (wanted.states or wanted.count)
            found.prefer(lambda x: is_of_dishes and not (home.is_shut_away(x) or home.carrier(x)))
            found.prefer(lambda x: wanted.is_anything and any(x in xs for xs in self.recent[:1]))
        if use.needs == PORTABLE and not wanted.places:  # not what people have
            had = borne_by(home.of_kinds(["person"]), home.beliefs)
            found.prefer(lambda x: x not in had)
        if wanted.quantity != "all":
            is_taken_somewhere = use.by_hand or use.company or not home.has_people
            is_away = home.is_shut_away if is_taken_somewhere else home.is_stored
            found.prefer(
                lambda x: home.room_of(x) == self.room,
                lambda x: use.needs == PORTABLE or not is_away(x),
                lambda x: not use.done(x),
                lambda x: use.state in home.states(x),
                lambda x: not is_away(x),
            )
        for place in wanted.places:
            if place.relation != "at" and place.thing.quantity == "the" and not place.thing.plural:
                self._keep_on_one(found, place.thing)
        if wanted.quantity == "all" and wanted.count and wanted.count != len(found.things):
            raise which(home, wanted, found.things, f"there are {len(found.things)} of them")
        is_due = home.speaker and all(use.state in home.things[x].states for x in found.things)
        is_loose = not wanted.quantity and use.needs == PORTABLE and not is_due
        is_rash = use.final and wanted.quantity != "all" and not wanted.places
        if len(found.things) > A_FEW and (is_loose or is_rash):
            raise _how_many(wanted, found.things)
        if is_loose and wanted.plural and len(fitting) > len(found.things) == 1 and not use.state:
            raise _how_many(wanted, fitting)
        return tuple(found.things)

    def _keep_one_sense(self, found: Match) -> None:
        """Narrows the match to one sense of its noun, so "towels" are not paper towels too."""
        home, wanted = self.matcher.home, self.wanted
        kinds = lexicon().kinds(wanted.noun.split())
        left_out = [each for kind in kinds for each in home.words.left_out.get(kind, ())]
        found.prefer(lambda x: not home.is_a(x, *left_out), lambda x: home.is_a(x, *kinds))
        if wanted.owner or any(home.is_a(x, *kinds) for x in found.things):
            return
        found.prefer(lambda x: home.noun(x).endswith(wanted.noun))
        if len({home.graph.lineage(home.things[x].type)[1:2] for x in found.things}) > 1:
            found.prefer(*(things.__contains__ for things in self.recent))
            if found.things[1:] and wanted.quantity == "the" and not wanted.places:
                raise which(home, wanted, found.things, f"{described(wanted)} are of several sorts")

    def _is_by_speaker(self, x: int) -> bool:
        """With no other room in mind, "the light" and "the curtains" are those of their room."""
        home, is_elsewhere = self.matcher.home, self.room or self.nearby or self.use.serves
        is_local = home.speaker and home.are(self.wanted.kinds, "local") and not is_elsewhere
        return bool(is_local) and home.room_of(x) == home.here and not self.use.done(x)

    def _holds_its_like(self, store: int) -> bool:
        """Whether a cupboard has things of the sort that is to go in it, such as crockery."""
        home, served = self.matcher.home, self.use.serves
        if home.speaker is None or not (served and home.is_a(store, "storage")):
            return False
        sorts = [kind for kind in home.words.groups["kept_together"] if home.is_a(served[0], kind)]
        return any(store in home.holders(x) for x in home.of_kinds(sorts[:1]) if x not in served)

    def _is_named_for(self, x: int, kinds: Sequence[str]) -> bool:
        """Whether a thing's name begins with one of these kinds, as "dog bowl" does with dog."""
        home = self.matcher.home
        names = (name for kind in kinds for name in home.graph.lineage(kind))
        return home.noun(x).startswith(tuple(names)) and not home.is_a(x, *kinds)

    def _is_speakers_dish(self, x: int) -> bool:
        home = self.matcher.home
        is_theirs = home.speaker is not None and home.carrier(x) == home.speaker
        return is_theirs and home.is_a(x, "dish") and not self.use.done(x)

    def _keep_usable(self, found: Match) -> None:
        home, wanted, use = self.matcher.home, self.wanted, self.use
        is_moved = use.needs == PORTABLE and wanted.kinds
        if use.needs:  # a person or a pet is kept, so that a rule can say why it can't be done
            found.keep(lambda x: home.is_a(x, use.needs, "being" if is_moved else ""))
        if wanted.quantity == "a" and home.has_people and not wanted.places:
            found.prefer(lambda x: not any(home.is_a(y, "lunch_box") for y in home.holders(x)))
        if home.speaker is not None and not use.is_place:
            # A baking sheet is "the sheet" only if it was just spoken of, or there is no other.
            usual = {wanted.noun, *lexicon().kinds(wanted.noun.split())}
            recent = {*chain(*self.recent)}
            kinds = [x for x in wanted.kinds if x in usual or x not in home.unknown_classes]
            found.prefer(lambda x: kinds and (x in recent or home.is_a(x, *kinds)))
        if use.state == "unlocked":  # "both doors" are those that have locks
            found.prefer(lambda x: {"locked", "unlocked"} & home.states(x))
        if use.needs == PORTABLE and wanted.is_anything:
            is_bounded = wanted.places or wanted.states
            found.keep(lambda x: is_bounded and not home.is_a(x, "fitted"))
        elif wanted.is_anything:
            found.keep(lambda x: use.needs == "can_open" or not home.is_a(x, "cooling"))
        if is_moved and home.has_people:  # what was thrown away is wanted only if nothing else fits
            found.prefer(lambda x: not any(home.is_a(y, "garbagecan") for y in home.holders(x)))
        if not found.things:
            raise MisfitError(f"that can't be done to {described(wanted)}")
        found.keep(lambda x: x not in use.but)
        if not found.things:
            raise AbsentError(f"what was ruled out leaves no {described(wanted, bare=True)}")

    def _keep_on_one(self, found: Match, holder: Description) -> None:
        """Keeps the things on one holder: "everything on the table" means a single table."""
        holders = self.matcher.home.holders
        bearing = {y for x in found.things for y in holders(x)}
        anchors = Match([y for y in self.matcher.anchors(holder) if y in bearing])
        if self.settled and holder in self.settled:
            anchors.things = list(self.settled[holder])
        elif len(anchors.things) > 1:
            Choice(self.matcher, holder, Use(is_place=True), self.recent)._narrow_to_one(anchors)
        if anchors.things:
            found.keep(lambda x: set(anchors.things).intersection(holders(x)))

    def _narrow_to_one(self, found: Match) -> None:
        """Applies each preference in turn, and asks if the things that are left differ."""
        home, wanted, use, fitting = self.matcher.home, self.wanted, self.use, found.things
        room_of, is_definite = home.room_of, wanted.quantity != "a"
        is_local = home.are(wanted.kinds, "local")
        nearby = self.nearby if is_local else None
        homely: list[str] = []  # the rooms where what it serves is usually found
        if use.serves:
            nearby = room_of(use.serves[0])
            if home.is_a(use.serves[0], "roombound"):
                homely = home.graph.inherited(home.things[use.serves[0]].type, "usually")
        # Where there are only tables, the dining table is the one in the kitchen.
        stand_ins = [] if home.of_kinds(wanted.kinds[:1]) else home.usual(wanted.kinds)
        theirs = [room for x in use.serves[:1] for room in home.owners_rooms(x)]
        owners = home.owners()
        whose = [owners[x] for x in use.serves[:1] if x in owners and home.speaker is not None]
        avoided = [kind for each in home.told if each.avoided for kind in each.kinds]
        found.prefer(
            lambda x: is_definite or not home.is_a(x, *avoided),
            lambda x: x in stand_ins,
            lambda x: home.has_people and use.is_place and not home.is_a(x, "last_resort"),
            lambda x: not use.done(x) or home.is_a(room_of(x), *homely),
            lambda x: is_local and room_of(x) == self.room,
            self._is_by_speaker,
            lambda x: is_definite and self._is_speakers_dish(x),
            lambda x: is_definite and owners.get(x) in whose,  # "put Mia's book in the bag"
            lambda x: (
                room_of(x) in theirs and home.is_a(x, "bed", "closet", "dresser", "laundrybasket")
            ),
            *(things.__contains__ for things in self.recent if is_definite),
            lambda x: room_of(x) == self.room,
            lambda x: use.state in home.states(x),
            lambda x: use.is_place and home.has_people and self._is_named_for(x, use.company),
            self._holds_its_like,
            lambda x: self._is_named_for(x, [wanted.owner] if wanted.owner else []),
            lambda x: home.is_a(room_of(x), *homely),
            lambda x: not use.done(x),
            lambda x: room_of(x) == nearby,
            lambda x: home.is_a(x, *wanted.kinds),  # rather than an alternative
            home.usual(wanted.kinds).__contains__,
            lambda x: (
                (is_local or (home.has_people and home.is_a(x, "person")))
                and room_of(x) == home.here
            ),
            lambda x: home.noun(x) in (wanted.noun, singular(wanted.noun)),
            lambda x: home.has_people and home.noun(x).endswith(f" {wanted.noun}"),
            lambda x: not any(map(home.carrier, home.holders(x))),  # not off a person's plate
            lambda x: is_definite and use.needs == PORTABLE and not home.is_shut_away(x),
        )
        if is_definite and not wanted.alternatives and self._matters(found.things):
            raise which(home, wanted, fitting, f"{described(wanted)} may be any of {len(fitting)}")

    def _matters(self, things: list[int]) -> bool:
        """Whether a person would mind which of these was taken."""
        home = self.matcher.home
        owners = home.owners()
        if len({owners[x] for x in things if x in owners}) > 1:
            return True
        if len({(home.the(x), home.place_of(x)) for x in things}) == 1:
            return False
        if all(home.is_a(x, "garbagecan") for x in things) and self.use.is_place and home.speaker:
            return False
        if self.use.is_place and not home.is_a(things[0], PORTABLE, "person"):
            return len(set(map(home.room_of, things))) > 1
        are_alike = all(home.is_a(x, "alike") for x in things)
        return self.use.final or not are_alike or len(set(map(home.noun, things))) > 2

    def _effort(self, x: int) -> tuple[bool, ...]:
        """A key that sorts first the things that are least trouble to use."""
        home, use = self.matcher.home, self.use
        return (
            use.done(x),
            ("dirty" in home.things[x].states) != (use.state == "dirty"),
            home.is_a(x, "last_resort") or ("wet" in home.things[x].states and not use.state),
            x not in home.beliefs.held(),
            not use.is_place and bool(home.beliefs.sources("on", x)),
            home.is_shut_away(x),
            home.room_of(x) != home.room_of(home.beliefs.agent),
        )


def _how_many(wanted: Description, things: list[int]) -> UnclearError:
    question = Question("All of them, or how many?", (), wanted, dict.fromkeys(things, ""))
    return UnclearError(f"there are {len(things)} of them", question)


def which(home: Home, wanted: Description, things: list[int], reason: str) -> UnclearError:
    """The error that asks which of some things is meant."""
    choices = {x: home.name(x) for x in things}
    noun = wanted.noun if wanted.noun in home.words.grammar["collective"] else singular(wanted.noun)
    is_storey = wanted.quantity == "all" and all(map(home.beliefs.is_room, things))
    text = f"Which {'room' if is_storey else noun or 'one'} do you mean?"
    options = tuple(dict.fromkeys(choices.values()))
    return UnclearError(reason, Question(text, options, wanted, choices))
