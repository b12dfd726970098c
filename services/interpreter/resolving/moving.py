"""Turns requests that move things or the agent into literals. Their verbs have a `frame`."""

from collections.abc import Sequence
from itertools import pairwise, product

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE
from hearth.services.interpreter.meaning import (
    THEM,
    CannotError,
    Clause,
    Description,
    MisfitError,
    Place,
    Question,
    UnclearError,
)
from hearth.services.interpreter.resolving.choice import Use
from hearth.services.interpreter.resolving.destinations import DestinationResolver
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.fitting_places import (
    Placement,
    is_hung_up,
    is_lying_about,
    needs_a_wash,
    place_in,
)
from hearth.services.interpreter.resolving.mentions import RECENT
from hearth.services.interpreter.resolving.putting_away import PlaceChooser, as_literals
from hearth.services.interpreter.resolving.readiness import riddance
from hearth.services.interpreter.resolving.referents import Group, Referent, terms_of, things_of
from hearth.services.interpreter.wording import counted_list, described
from hearth.shared.home.beliefs import HANDS
from hearth.shared.home.goals import AGENT, Literal, Term
from hearth.shared.home.words import Sense

MOST_REASONS = 2  # for where things are put away, that the user is shown


class MoveResolver(DestinationResolver):
    """Handles going, fetching, putting and putting away."""

    def __init__(self, finder: Finder, origins: dict[int, Placement]) -> None:
        super().__init__(finder)
        self.is_idle = False  # the things are already there, so another reading may be meant
        self._origins = origins  # where things were before this conversation moved them
        self._carried_to: list[Literal] = []  # by the last request that said "to" a place
        self._wanted: list[Referent] = []  # by the speaker, unless later words send them elsewhere
        self._brought: list[Referent] = []  # those of them that were asked for in so many words

    def move(self, sense: Sense, clause: Clause) -> None:
        if not clause.things and sense.frame not in ("go", "note"):
            raise MisfitError("nothing is named", Question("Which things do you mean?"))
        if clause.words:
            self.finder.notes.append(f"took {clause.words!r} as {sense.frame!r}")
        if sense.frame == "clear":
            places = (Place("from", each) for each in clause.things)
            contents = tuple(Description(quantity="all", places=(place,)) for place in places)
            clause = replace(clause, things=contents)
        if sense.frame == "go":
            self._go(clause)
        elif clause.place and not self._is_to_speaker(clause.place):
            self._put(clause, clause.place, sense)
        elif sense.default:
            self._put(clause, Place("to", self.default(sense.default)), sense)
        elif sense.frame in ("stow", "return", "clear") and not clause.place:
            self._stow(clause, back=sense.frame == "return")
        elif sense.frame != "note":
            self._fetch(clause, sense)

    def _is_to_speaker(self, place: Place) -> bool:
        is_beside = place.relation == "near" and self.home.speaker is not None
        return place.thing.pronoun == "me" and not is_beside

    def finish(self) -> None:
        """Hands the speaker what was fetched for them, and asks where anything else should go."""
        for each in self.finder.topics:
            raise MisfitError(f"nothing is asked of {described(each.description)}")
        if self.home.speaker is not None:
            due = [*self.in_hand(), *filter(self._is_left_behind, self._brought)]
            for term in terms_of(each for each in dict.fromkeys(due) if each in self._wanted):
                self.agenda.hand_over(term, (self.home.speaker,))
        held, roles = self.in_hand(), self.finder.unseen.roles
        unbounded = any(each.role and roles[each.role].quantity != "one" for each in held)
        is_undue = any(map(self._fetched.get, held)) or any(map(self._is_passed_over, held))
        if len(terms_of(held)) > len(HANDS) or unbounded or is_undue:
            names = counted_list(described(each.description) for each in held)
            question = Question(f"Where shall I put {names}?")
            # If a place is said of one of them, another reading may find a better use for it.
            is_placed = any(
                x.description.places and (x.description.quantity == "a" or self._fetched[x])
                for x in held
            )
            is_placed |= any(
                x.subject in terms_of(held) for x in self.agenda.literals() if x.object
            )
            error = MisfitError if is_placed else UnclearError
            raise error(f"nothing says where {names} should go", question)

    def _is_passed_over(self, thing: Referent) -> bool:
        """Whether it was picked up just before other things were put somewhere, but it was not."""
        pairs, terms = pairwise(self.agenda.literals()), terms_of([thing])
        return self.home.speaker is None and any(
            held.name == "holds" and held.object in terms and x.name in ("on", "inside")
            for held, x in pairs
            if x.subject != (AGENT,)
        )

    def _is_left_behind(self, thing: Referent) -> bool:
        """Whether it was fetched before an activity, and nothing else was asked of it."""
        terms = terms_of([thing])
        about = {x for x in self.agenda.literals() if x.subject in terms or x.object in terms}
        return about == {Literal("holds", (AGENT,), term) for term in terms}

    def _go(self, clause: Clause) -> None:
        is_to_speaker = clause.place is None or clause.place.thing.pronoun == "me"
        if is_to_speaker and self.in_hand():  # "get the pen and come back"
            self._wanted += self.in_hand()
            return
        if clause.place is None or (is_to_speaker and self.home.speaker is None):
            if not self.agenda.asked:
                raise MisfitError("can't tell where you are", Question("Where shall I go?"))
            if clause.place and self.home.here is not None:  # "come back"
                self.agenda.add([Literal("inside", (AGENT,), (self.home.here,))], then=True)
            return
        goal = clause.place.thing
        place = self.finder.find(
            replace(goal, places=goal.places + clause.within), Use(is_place=True)
        )
        is_onto = clause.place.relation == "on" and self.home.speaker is not None
        is_onto &= "peer" not in clause.verbs
        if is_onto and not self.finder.suits(place, "ground", "room", "stairs"):
            raise CannotError("I don't stand or climb on things")
        if not is_to_speaker:
            self.finder.mention(place)
            self.finder.arrive(place)
        relation = "inside" if self.finder.suits(place, "room") else "close"
        self.agenda.add([Literal(relation, (AGENT,), terms_of(place)[0])], then=True)

    def _fetch(self, clause: Clause, sense: Sense) -> None:
        to_put = sense.frame in ("put", "load") and not clause.place
        is_there = self._carried_to and not self.in_hand()
        if to_put and is_there and all(each.points_back for each in clause.things):
            return  # "take it to the table and set it down"
        if to_put and self.finder.site and self.in_hand():
            self._put(clause, Place("to", self.finder.site), sense)  # "go there and put it down"
            return
        is_added = to_put and "dump" not in clause.verbs  # a box that is emptied is not packed
        if is_added and (filled := self._being_filled()):  # "open the box and add a coin"
            self.finder.said.insert(0, filled)
            self._put(clause, Place("in", Description(pronoun="there")), sense)
            return
        use = Use(PORTABLE, by_hand=not to_put)
        if clause.comparison == "out":  # "get the plates out"
            use = use._replace(done=lambda x: not self.home.is_shut_away(x))
        is_wanted = not to_put and bool(
            sense.frame == "bring" or sense.delivers or clause.place or clause.comparison == "out"
        )
        if self.home.speaker is not None and not (is_wanted or to_put):
            # "Pick up Ben's clothes" is about those that are lying about.
            use = use._replace(done=lambda x: not is_lying_about(x, self.home))
        if is_wanted and self.home.speaker is not None and clause.comparison != "out":
            use = use._replace(done=lambda x: self.home.carrier(x) == self.home.speaker)
        for wanted in clause.things if is_wanted and self.home.speaker is not None else ():
            if wanted.count > 1:  # a goal can't count what a person has
                self.finder.unseen.look_for(wanted, every=True)
        things = self.objects(clause, use)
        self._wanted += things if is_wanted else ()
        self._brought += things if is_wanted and (sense.frame == "bring" or clause.place) else ()
        is_one_of_several = len(things) > 1 and self.home.has_people
        is_led = self.finder.suits(things, "being" if is_one_of_several else "person")
        is_one_of_several |= self.home.has_people and any(
            x.things and x.act == "remark" for x in self.following
        )
        if is_led and (sense.frame == "bring" or is_one_of_several):
            raise MisfitError("nobody is fetched")
        self._fetched |= dict.fromkeys(things, to_put)
        held = [Literal("holds", (AGENT,), term) for term in terms_of(things)]
        self.agenda.add(held, then=clause.order == "then")

    def _being_filled(self) -> Group:
        """What the last request opened or put things in, so that "add" needs no place."""
        last = [] if self.agenda.titles else self.agenda.stages()[-1]
        in_use = {x.object or x.subject for x in last if x.name != "holds"}
        containers = (group for group in self.finder.said if self.finder.suits(group, "holder"))
        found = [group for group in containers if in_use.intersection(terms_of(group))]
        if self.home.speaker is not None and not self.agenda.asked:  # "throw in an apple too"
            earlier = self.finder.earlier[:RECENT]
            found += (x for x in earlier if self.finder.suits(x, "food_box", "bag"))
        return next(iter(found), ())

    def _put(self, clause: Clause, place: Place, sense: Sense) -> None:
        finder, home = self.finder, self.home
        clause, place = self._with_place_once(clause, self._within_its_room(place))
        if place.relation == "under":
            raise UnclearError("things can't be put under one another here")
        clause = replace(clause, things=tuple(self._as_load(t, place.thing) for t in clause.things))
        if vague := [x.noun for x in clause.things if self._is_unspecified(x)]:
            question = Question(f"What would you like for the {vague[0]}?")
            raise UnclearError(f"nothing says what the {vague[0]} is to be", question)
        if place.relation == "near" and self._was_put_there(place.thing):
            place = Place("near", replace(place.thing, places=(), quantity="the"))
        if place.relation == "near" and place.thing.places:  # a look will show what it is on
            finder.unseen.look_for(place.thing, every=True)
        targets = finder.matcher.match(place.thing).things if place.thing.kinds else []
        if sense.frame == "bring" and self._says_where_it_is(clause.things[-1], place):
            raise MisfitError(f"{described(clause.things[-1])} is there already")
        if any(p.relation == "near" for t in clause.things if self._is_open(t) for p in t.places):
            raise MisfitError("can't tell whether it is beside that now, or is to be put there")
        if sense.frame == "put" and place.relation != "to" and self._may_part_ways(clause.things):
            raise MisfitError("can't tell whether they all go to one place")
        if clause.words and not self._plainly_moves(clause, targets):
            raise MisfitError(f"{clause.words!r} is not a known word")
        # What goes in a dishwasher is likelier to be the dirty one.
        usual = (
            (s, kinds) for s, kinds in home.words.put_away_in.items() if s in home.words.states
        )
        bound_for = (state for state, kinds in usual if home.are(place.thing.kinds, *kinds))
        use = Use(
            PORTABLE,
            done=lambda x: len(targets) == 1 and targets[0] in home.surroundings(x),
            state=next(bound_for, ""),
            company=place.thing.kinds,
            final=sense.final,
        )
        things = self.objects(clause, use)
        destination = self._destination(clause, place.thing, things)
        self._ask_if_a_whole_pack(things, destination)
        finder.said.insert(1, destination)
        packets = (self.home.noun(x) for x in things_of(things) if self.home.things[x].contains)
        is_in_food = place.relation in ("in", "on") and finder.suits(destination, "food")
        if home.speaker and place.relation == "on" and finder.suits(destination, "drink"):
            raise MisfitError("nothing is put on a drink")
        if home.speaker and is_in_food and finder.suits(things, "dish", "food_box", "bag"):
            raise MisfitError(f"that doesn't go {place.relation} food")
        if is_in_food and (topping := next(packets, "")):
            order = f'"make me {place.thing.noun} with {topping}"'
            raise UnclearError(f"I add {topping} only to what I serve, as in {order}")
        if place.relation in ("in", "on") and finder.suits(destination, "carrier"):
            finder.packed[things] = destination
        literals = self._placings(things, place.relation, destination)
        if home.speaker is not None and place.relation == "in" and self.is_last:
            literals = [self._where_it_is_kept(each) for each in literals]
        if things_of(things) and not (clause.keeping or self.agenda.asked):
            self.is_idle = all(
                {*things_of(destination)} & home.surroundings(x) for x in things_of(things)
            )
        moved, rooms = terms_of(things), [(x,) for x in home.of_kinds(["room"])]
        # In "take it to the bed and give it to Ann", the bed is only on the way.
        is_next = clause.order != "then" and self.agenda.literals()[-1:] == self._carried_to[-1:]
        passed = self._carried_to if is_next else []
        self.agenda.drop(lambda x: x.subject in moved and (x.object in rooms or x in passed))
        self._add_placings(literals, then=clause.order == "then")
        self._carried_to = literals if place.relation == "to" else []
        if finder.suits(destination, "room"):
            finder.arrive(destination)

    def _where_it_is_kept(self, placing: Literal) -> Literal:
        """A towel that is put in the bathroom goes on its rail."""
        match placing.subject, placing.object:
            case [int(x)], [int(room)] if kept := place_in(room, x, self.home):
                return Literal(kept[0], (x,), (kept[1],))
        return placing

    def _add_placings(self, placings: list[Literal], then: bool) -> None:
        """With what goes without saying: wet clothes are dried, in a dryer or for a wardrobe."""
        home, asked = self.home, self.agenda.literals()
        before = riddance(home.words.rid_of_first, placings, asked, home)
        after = riddance(home.words.rid_of_there, placings, asked, home)
        if before:
            self.agenda.add(before, then)
        self.agenda.add(placings, then or bool(before))
        if after and self.is_last:
            self.agenda.add(after, then=True)

    def _ask_if_a_whole_pack(self, things: Group, destination: Group) -> None:
        """The bin bags are one thing, so "a bin bag" can't be put anywhere by itself."""
        finder, home = self.finder, self.home
        if home.speaker is None or finder.suits(
            destination, "being", "dish", "lunch_box", "table", "counter"
        ):
            return
        for each in things:
            said = each.description
            packs = [x for x in each.things if home.is_pack(x) and not home.can_divide]
            if packs and said.quantity == "a" and not said.plural and said not in finder.settled:
                question = finder.offer(said, packs, "Shall I take all of {}?")
                raise UnclearError(f"I can't take just one of {home.the(packs[0])}", question)

    def _was_put_there(self, wanted: Description) -> bool:
        """Whether "the mug on the desk" is one that these words have put on the desk."""
        placed = {(x.subject, x.object) for x in self.agenda.stages()[-1]}

        def named(phrase: Description) -> list[Term]:
            groups = (g for g in self.finder.said if self.finder.suits(g, *phrase.kinds))
            return [term for group in groups for term in terms_of(group)] if phrase.kinds else []

        places = [y for each in wanted.places for y in named(each.thing)]
        return not placed.isdisjoint(product(named(wanted), places))

    def _is_open(self, wanted: Description) -> bool:
        """Whether nothing shows that a place which follows the phrase is where the thing is now."""
        return wanted.quantity != "the" or not self.home.fully_seen

    def _may_part_ways(self, things: Sequence[Description]) -> bool:
        """In "put a pear in the bowl and a fork in the sink", the pear is to go in the bowl."""
        unsure = filter(self._is_open, things[:-1])
        is_placed = any(place.relation in ("in", "on") for x in unsure for place in x.places)
        return is_placed and not self.finder.is_last_try

    def _is_unspecified(self, wanted: Description) -> bool:
        """Whether it is "a snack" or "a meal", where Hearth can't see what there is to choose."""
        is_summary = wanted.noun in self.home.words.grammar["summary"] and not wanted.plural
        return is_summary and not (wanted.places or self.home.fully_seen)

    def _as_load(self, wanted: Description, place: Description) -> Description:
        """Narrows "everything" to what a machine takes. "The milk", for a fridge, is all of it."""
        words = self.home.words
        if wanted.is_anything and not wanted.places:
            loads = tuple(load for kind in place.kinds for load in words.loads.get(kind, ()))
            named = (g for g in self.finder.said if loads and self.finder.suits(g, *loads))
            if group := next(named, ()):  # "clear the table and put everything in the dishwasher"
                if fit := tuple(x for x in things_of(group) if self.home.is_a(x, *loads)):
                    self.finder.settled[wanted] = fit
                    return wanted
                self.finder.mention(group)
                return THEM
            is_washed = self.home.has_people and self.home.are(place.kinds, "washing")
            return replace(wanted, kinds=loads, states=wanted.states or ("dirty",) * is_washed)
        is_mass = wanted.noun in words.grammar["mass"] and wanted.quantity == "the"
        is_all = is_mass and self.home.fully_seen and self.home.are(place.kinds, "cooling")
        return replace(wanted, plural=True) if is_all else wanted

    def _plainly_moves(self, clause: Clause, targets: list[int]) -> bool:
        """Whether an unknown verb can only mean "put", as the things aren't at the place yet."""
        if not targets or any(self.home.is_a(y, "ambiguous_place") for y in targets):
            return False
        fitting = (x for each in clause.things for x in self.finder.matcher.match(each).things)
        return all(self.home.surroundings(x).isdisjoint(targets) for x in fitting)

    def _stow(self, clause: Clause, back: bool) -> None:
        """Puts things away, or `back`.

        Of a whole room it moves what is lying about. Where nobody lives, it asks what is astray.
        """
        finder, home, first = self.finder, self.home, clause.things[0]
        for wanted in clause.things:
            if not wanted.pronoun:
                finder.unseen.look_for(wanted, every=finder.matcher.is_many(wanted))
        is_away = home.is_stored if home.has_people else home.is_shut_away
        use = Use(PORTABLE, done=lambda x: is_away(x) or is_hung_up(x, home))
        things = things_of(self.objects(clause, use))
        if any("wash" in x.verbs and x.things == (THEM,) for x in self.following[:1]):
            return  # "clear the plates away and wash them": they are put away afterwards
        is_room = first.is_anything and any(finder.matcher.is_room(p.thing) for p in first.places)
        placed = {each.subject for each in self.agenda.stages()[-1] if each.object}
        is_placed = things and placed >= {(x,) for x in things} and not self.agenda.titles
        if clause.order != "then" and is_placed:
            return  # "it belongs in the fridge, so put it back"
        origins = {x: placement for x in things if (placement := self._origin(x))}
        if not back:  # what was taken out of a cupboard is put away there, unless it needs a wash
            fit = (x for x in origins if not needs_a_wash(x, home))
            stores = (x for x in fit if home.is_a(origins[x][1], "storage"))
            origins = {x: origins[x] for x in stores if origins[x][0] == "inside"}
        stored = [] if first.places else [x for x in things if home.is_stored(x)]
        if is_room and home.has_people:
            things, is_room = [x for x in things if is_lying_about(x, home)], False
            finder.notes += [] if things else ["nothing is lying about"]
        lying_out = [x for x in things if not (is_room or x in stored)]
        chooser = PlaceChooser(home, lying_out, origins, self.agenda.literals())
        placements = chooser.placements(things, stored)
        strays = {x: "yes" for x, (_, place) in placements.items() if place not in home.holders(x)}
        if is_room and first not in finder.settled:
            text = f"Shall I put away {counted_list(map(home.name, strays))}?" if strays else ""
            question = Question(text, ("yes", "no") if strays else (), first, strays)
            raise UnclearError("can't be sure what is out of place", question)
        stuck = [home.name(x) for x in placements if x not in strays]
        if stuck and not is_room and any(place.relation == "from" for place in first.places):
            question = Question(f"Where shall I put {counted_list(stuck)}?")
            raise UnclearError("they belong where they are", question)
        finder.notes += chooser.notes[:MOST_REASONS]
        self._add_placings(as_literals(placements), then=clause.order == "then")

    def _origin(self, x: int) -> Placement | None:
        """Where a thing was before these words, or an earlier turn, moved it."""
        here = self.home.place_of(x)
        if self.agenda.asked:
            return here
        return None if self._origins.get(x) == here else self._origins.get(x)
