"""Turns requests that move things or the agent into literals. Their verbs have a `frame`."""

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE
from hearth.services.interpreter.meaning import (
    Clause,
    Description,
    MisfitError,
    Place,
    Question,
    UnclearError,
)
from hearth.services.interpreter.resolving.agenda import Agenda
from hearth.services.interpreter.resolving.choice import Use, which
from hearth.services.interpreter.resolving.putting_away import PlaceChooser, Placement, is_stored
from hearth.services.interpreter.resolving.referents import (
    Finder,
    Group,
    Referent,
    terms_of,
    things_of,
)
from hearth.services.interpreter.wording import counted_list, described
from hearth.shared.home.beliefs import HANDS
from hearth.shared.home.goals import AGENT, Literal, Term, parse_role
from hearth.shared.home.words import Sense

MOST_REASONS = 2  # for where things are put away, that the user is shown


class MoveResolver:
    """Adds each request's literals to its `agenda`."""

    def __init__(self, finder: Finder, origins: dict[int, Placement]) -> None:
        self.finder, self.home, self.agenda = finder, finder.home, Agenda()
        self.is_idle = False  # the things are already there, so another reading may be meant
        self._origins = origins  # where things were before this conversation moved them
        self._fetched: dict[Referent, bool] = {}  # each with whether it was to be put somewhere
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
        if self.home.speaker is not None:
            due = [*self.in_hand(), *filter(self._is_left_behind, self._brought)]
            for term in terms_of(each for each in dict.fromkeys(due) if each in self._wanted):
                self.agenda.hand_over(term, (self.home.speaker,))
        held, roles = self.in_hand(), self.finder.unseen.roles
        unbounded = any(each.role and roles[each.role].quantity != "one" for each in held)
        if len(terms_of(held)) > len(HANDS) or unbounded or any(map(self._fetched.get, held)):
            names = counted_list(described(each.description) for each in held)
            question = Question(f"Where shall I put {names}?")
            raise UnclearError(f"nothing says where {names} should go", question)

    def _is_left_behind(self, thing: Referent) -> bool:
        """Whether it was fetched before an activity, and nothing else was asked of it."""
        terms = terms_of([thing])
        about = {x for x in self.agenda.literals() if x.subject in terms or x.object in terms}
        return about == {Literal("holds", (AGENT,), term) for term in terms}

    def in_hand(self) -> list[Referent]:
        carried = set(self.agenda.carried())
        return [each for each in self._fetched if carried.issuperset(terms_of([each]))]

    def default(self, role: str) -> Description:
        """The description of a verb's default role, with the kinds that share its name."""
        kinds = [str(kind) for kind in self.home.first_choice(parse_role(role)).kinds]
        kinds += (kind for kind, nouns in self.home.words.things.items() if kinds[0] in nouns)
        return Description(self.home.graph.called(kinds[0]), tuple(kinds), quantity="the")

    def objects(self, clause: Clause, use: Use) -> Group:
        """The things that a clause is about, chosen by all that it says of them."""
        found: list[Referent] = []
        for said in self._itemised(clause.things):
            means_all = said.pronoun == "them" or (said.pronoun == "it" and clause.place)
            if means_all and not said.count and len(self.in_hand()) > 1:
                found += self.in_hand()  # "get a fork, get a plate, and put them on the table"
                continue
            wanted = self._in_its_list(said, clause)
            but = self._ruled_out(clause, wanted)
            if wanted.quantity == "a":
                but += things_of(found)
            others = [kind for each in clause.things if each != said for kind in each.kinds]
            found += self._found_and_prepared(
                wanted, use._replace(but=but, company=[*others, *use.company])
            )
        if found:
            self.finder.mention(tuple(found))
        return tuple(found)

    def relation(self, said: str, place: Group) -> str:
        """Whether things go `on` a place or `inside` it. People often say the one for the other."""
        suits, things = self.finder.suits, things_of(place)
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

    def _itemised(self, things: tuple[Description, ...]) -> tuple[Description, ...]:
        """In "the dishes: a fork and a plate", the list says which dishes."""
        if len(things) < 3 or things[0].pronoun or things[0].places or not things[0].plural:
            return things
        families = self.home.words.traits["family"]
        family = [kind for kind in families if self.home.are(things[0].kinds, kind)]
        is_general = things[0].kinds != things[1].kinds and any(
            self.home.are(each.kinds, *things[0].kinds) for each in things[1:]
        )
        is_whole = is_general and all(self.home.are(each.kinds, *family) for each in things[1:])
        return things[1:] if things[0].is_anything or is_whole else things

    def _in_its_list(self, wanted: Description, clause: Clause) -> Description:
        """Shares a list's place: in "the cup and the plate on the desk", a cup there is meant."""
        if wanted.points_back:
            return wanted
        if clause.count and not wanted.quantity:  # "lay the table for two with plates"
            wanted = replace(wanted, quantity="a", count=clause.count)
        # In "everything but the pen off the desk", the desk is said of the exception.
        model = clause.but[-1] if clause.but and wanted.is_anything else clause.things[0]
        source = tuple(p for p in model.places if p.relation == "from")
        shared = replace(wanted, places=wanted.places or clause.things[-1].places or source)
        if self.home.fully_seen and shared != wanted and self.finder.matcher.match(shared).things:
            wanted = shared
        wanted, site = replace(wanted, places=wanted.places + clause.within), self.finder.site
        goal = clause.place.thing if clause.place else Description()
        if site and (goal.pronoun in ("it", "there") or goal.kinds == site.kinds):
            return wanted  # "go to the sink and put the plate in it"
        return self.finder.at_site(wanted)

    def _found_and_prepared(self, wanted: Description, use: Use) -> Group:
        """Finds the things. For "a warm plate", it finds any plate and asks for it to be warmed."""
        if wanted.quantity != "a" or not self.home.are(wanted.kinds, "warmable"):
            return self.finder.find(wanted, use)
        prepared = self.home.words.groups["prepared"]
        seen = tuple(state for state in wanted.states if state not in prepared)
        group = self.finder.find(replace(wanted, states=seen), use)
        for state in set(wanted.states).intersection(prepared):
            self.agenda.add([Literal("state", term, words=(state,)) for term in terms_of(group)])
        return group

    def _ruled_out(self, clause: Clause, like: Description) -> list[int]:
        """The things that a clause leaves out, and everything at the places that it leaves out."""
        home = self.home
        things = {x for each in clause.but for x in self._excluded(each, like)}
        if places := {x for x in things if not clause.place or home.beliefs.is_room(x)}:
            things.update(x for x in home.things if places & home.surroundings(x))
        return sorted(things)

    def _excluded(self, said: Description, like: Description) -> list[int]:
        finder = self.finder
        if said.other and not said.points_back:  # "not the other one" says nothing new
            return []
        if said.points_back or said in finder.settled:
            return things_of(finder.find(said))
        if said.noun and not said.kinds:
            raise UnclearError(f"{said.noun!r} is not a thing that is known here")
        finder.unseen.look_for(like, every=True)
        wanted = replace(said, quantity="all") if said.pronoun else said
        found = finder.matcher.match(finder.spelt_out(wanted, like if like.kinds else None))
        at_stake = [x for x in finder.matcher.match(like).things if x in found.things]
        if found.untested and len(at_stake) > 1:
            raise which(self.home, said, at_stake, f"can't tell which is {found.untested[0]!r}")
        return at_stake[: said.count] if said.count else found.things  # "all but one"

    def _go(self, clause: Clause) -> None:
        is_to_speaker = clause.place is None or clause.place.thing.pronoun == "me"
        if is_to_speaker and self.in_hand():  # "get the pen and come back"
            self._wanted += self.in_hand()
            return
        if clause.place is None or (is_to_speaker and self.home.speaker is None):
            if not self.agenda.asked:
                raise MisfitError("can't tell where you are", Question("Where shall I go?"))
            return
        goal = clause.place.thing
        place = self.finder.find(
            replace(goal, places=goal.places + clause.within), Use(is_place=True)
        )
        if not is_to_speaker:
            self.finder.mention(place)
            self.finder.arrive(place)
        relation = "inside" if self.finder.suits(place, "room") else "close"
        self.agenda.add([Literal(relation, (AGENT,), terms_of(place)[0])], then=True)

    def _fetch(self, clause: Clause, sense: Sense) -> None:
        to_put = sense.frame in ("put", "load") and not clause.place
        if to_put and self.finder.site and any(each.points_back for each in clause.things):
            self._put(clause, Place("to", self.finder.site), sense)  # "go there and put it down"
            return
        if to_put and self._is_filling():  # "open the box and add a coin"
            self._put(clause, Place("in", Description(pronoun="there")), sense)
            return
        use = Use(PORTABLE, by_hand=not to_put)
        if clause.comparison == "out":  # "get the plates out"
            use = use._replace(done=lambda x: not self.home.is_shut_away(x))
        is_wanted = not to_put and (sense.frame == "bring" or sense.delivers or clause.place)
        for wanted in clause.things if is_wanted and self.home.speaker is not None else ():
            if wanted.count > 1:  # a goal can't count what a person has
                self.finder.unseen.look_for(wanted, every=True)
        things = self.objects(clause, use)
        self._wanted += things if is_wanted else ()
        self._brought += things if is_wanted and (sense.frame == "bring" or clause.place) else ()
        if sense.frame == "bring" and self.finder.suits(things, "person"):
            raise MisfitError("nobody is fetched")
        self._fetched |= dict.fromkeys(things, to_put)
        held = [Literal("holds", (AGENT,), term) for term in terms_of(things)]
        self.agenda.add(held, then=clause.order == "then")

    def _is_filling(self) -> bool:
        """Whether the last request opened or filled something, so that "add" needs no place."""
        last = [] if self.agenda.titles else self.agenda.stages()[-1]
        in_use = {x.object or x.subject for x in last if x.name != "holds"}
        containers = (group for group in self.finder.said if self.finder.suits(group, "holder"))
        return any(in_use.intersection(terms_of(group)) for group in containers)

    def _put(self, clause: Clause, place: Place, sense: Sense) -> None:
        finder, home = self.finder, self.home
        if place.relation == "under":
            raise UnclearError("things can't be put under one another here")
        clause = replace(clause, things=tuple(self._as_load(t, place.thing) for t in clause.things))
        if place.relation == "near" and place.thing.places:  # a look will show what it is on
            finder.unseen.look_for(place.thing, every=True)
        targets = finder.matcher.match(place.thing).things if place.thing.kinds else []
        if sense.frame == "bring" and self._says_where_it_is(clause.things[-1], place):
            raise MisfitError(f"{described(clause.things[-1])} is there already")
        if any(
            t.quantity != "the" and p.relation == "near" for t in clause.things for p in t.places
        ):
            raise MisfitError("can't tell whether it is beside that now, or is to be put there")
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
        finder.said.insert(1, destination)
        literals = self._placings(things, place.relation, destination)
        if things_of(things) and not (clause.keeping or self.agenda.asked):
            self.is_idle = all(
                {*things_of(destination)} & home.surroundings(x) for x in things_of(things)
            )
        moved, rooms = terms_of(things), [(x,) for x in home.of_kinds(["room"])]
        # In "take it to the bed and give it to Ann", the bed is only on the way.
        is_next = clause.order != "then" and self.agenda.literals()[-1:] == self._carried_to[-1:]
        passed = self._carried_to if is_next else []
        self.agenda.drop(lambda x: x.subject in moved and (x.object in rooms or x in passed))
        self.agenda.add(literals, then=clause.order == "then")
        self._carried_to = literals if place.relation == "to" else []

    def _says_where_it_is(self, wanted: Description, place: Place) -> bool:
        """Whether the place says where the thing is now, as in "bring the book on the shelf"."""
        if wanted.quantity != "the" or wanted.places or place.relation in ("to", "with"):
            return False
        there = replace(self.finder.spelt_out(wanted), places=(place,))
        return self.home.fully_seen and bool(self.finder.matcher.match(there).things)

    def _as_load(self, wanted: Description, place: Description) -> Description:
        """Narrows "everything" to what a machine takes. "The milk", for a fridge, is all of it."""
        words = self.home.words
        if wanted.is_anything and not wanted.places:
            loads = (load for kind in place.kinds for load in words.loads.get(kind, ()))
            return replace(wanted, kinds=tuple(loads))
        is_mass = wanted.noun in words.grammar["mass"] and wanted.quantity == "the"
        is_all = is_mass and self.home.fully_seen and self.home.are(place.kinds, "cooling")
        return replace(wanted, plural=True) if is_all else wanted

    def _plainly_moves(self, clause: Clause, targets: list[int]) -> bool:
        """Whether an unknown verb can only mean "put", as the things aren't at the place yet."""
        if not targets or any(self.home.is_a(y, "ambiguous_place") for y in targets):
            return False
        fitting = (x for each in clause.things for x in self.finder.matcher.match(each).things)
        return all(self.home.surroundings(x).isdisjoint(targets) for x in fitting)

    def _destination(self, clause: Clause, wanted: Description, things: Group) -> Group:
        home, moved = self.home, things_of(things)
        if wanted.is_anything:  # "anywhere but the sink"
            wanted = Description("surface", ("any_surface",), quantity="a")
        if not wanted.count and wanted.quantity != "all":
            wanted = replace(wanted, plural=False)  # "on the shelves"
        clause = replace(clause, but=tuple(each for each in clause.but if each.kinds))
        use = Use(
            done=lambda y: bool(moved) and all(y in (home.place_of(x) or ()) for x in moved),
            but=[*self._ruled_out(clause, wanted), *moved] if home.fully_seen else [],
            company=self.finder.kinds(things),
            serves=moved,
            is_place=True,
        )
        wanted = self._settled_by_context(wanted, use)
        if self.finder.are_people([wanted]):
            wanted = self.finder.at_site(wanted)
        found = self.finder.find(wanted, use)
        if len(terms_of(found)) > 1:
            raise which(home, wanted, things_of(found), "a thing can go to only one place")
        return found

    def _settled_by_context(self, wanted: Description, use: Use) -> Description:
        """Tells from the other words which table "the table" is, where not all are in sight."""
        home, finder = self.home, self.finder
        apt = [kind for each in wanted.kinds for kind in home.words.usual_for.get(each, ())]
        is_named = any(finder.suits(group, *wanted.kinds) for group in finder.focus)
        if not apt or home.fully_seen or wanted.places or is_named:
            return wanted
        others = [each for each in finder.named if each.kinds != wanted.kinds or each.places]
        if narrower := [each for each in others if home.are(each.kinds, *wanted.kinds)]:
            return (
                replace(narrower[0], places=())
                if narrower[0].kinds != wanted.kinds
                else narrower[0]
            )
        rooms = {each.kinds: each for each in others if finder.matcher.is_room(each)}
        if finder.site and len(rooms) == 1 and finder.matcher.is_room(finder.site):
            return replace(wanted, places=(Place("in", *rooms.values()),))
        if home.are([*use.company, *(kind for each in others for kind in each.kinds)], *apt):
            return wanted
        question = Question(f"Which {wanted.noun} do you mean?")
        raise UnclearError(f"{described(wanted)} may be any of several", question)

    def _placings(self, things: Group, said: str, destination: Group) -> list[Literal]:
        suits = self.finder.suits
        [place], relation = terms_of(destination), self.relation(said, destination)
        if self.home.has_people and suits(destination, "person"):
            if said == "near":
                return [Literal("close", term, place) for term in terms_of(things)]
            return [Literal("holds", place, term) for term in terms_of(things)]
        if said == "on" and suits(destination, "pet"):
            return [Literal("on", term, place) for term in terms_of(things)]
        if self.home.has_people and suits(destination, "pet"):  # it is put down for them
            return [Literal("close", term, place) for term in terms_of(things)]
        if suits(destination, "being"):  # the things are handed to them
            self._fetched |= dict.fromkeys(things, False)
            held = [Literal("holds", (AGENT,), term) for term in terms_of(things)]
            return [*held, Literal("close", (AGENT,), place), Literal("facing", (AGENT,), place)]
        is_known = self.home.graph.kinds.keys() & self.finder.kinds(destination)
        if said == "to" and is_known and not suits(destination, "holder", "room"):
            if not suits(destination, "site"):
                raise MisfitError(f"nothing can be put in {described(destination[0].description)}")
            said = "near"
        if said == "near":
            relation, place = self._beside(place)
        counts = {(each.role,): each.description.count for each in things}
        placed = [
            Literal(relation, t, place, count=counts.get((str(t[0]),)) or 1)
            for t in terms_of(things)
        ]
        if said == "in" and self.home.has_people and suits(destination, "room"):
            # What the agent holds is in its room too, but has not been put there.
            placed += (Literal("holds", (AGENT,), t, negated=True) for t in terms_of(things))
        return placed

    def _beside(self, neighbour: Term) -> tuple[str, Term]:
        """Where "next to" a thing is: on or in whatever that thing is, or will be, on or in."""
        for each in self.agenda.stages()[-1]:
            if each.subject == neighbour and each.name in ("on", "inside"):
                return each.name, each.object
        place = self.home.place_of(neighbour[0]) if isinstance(neighbour[0], int) else None
        if place and not self.home.beliefs.is_room(place[1]):
            return place[0], (place[1],)
        return "close", neighbour

    def _stow(self, clause: Clause, back: bool) -> None:
        """Puts things away, or `back`. For a whole room it asks first, and moves only what is
        astray.
        """
        finder, home, first = self.finder, self.home, clause.things[0]
        for wanted in clause.things:
            if not wanted.pronoun:
                finder.unseen.look_for(wanted, every=finder.matcher.is_many(wanted))
        things = things_of(self.objects(clause, Use(PORTABLE, done=home.is_shut_away)))
        is_room = first.is_anything and any(finder.matcher.is_room(p.thing) for p in first.places)
        placed = {each.subject for each in self.agenda.stages()[-1] if each.name != "state"}
        if clause.order != "then" and placed >= {(x,) for x in things} and things:
            return  # "it belongs in the fridge, so put it back"
        origins = {x: placement for x in things if back and (placement := self._origin(x))}
        stored = [] if first.places else [x for x in things if is_stored(x, home)]
        chooser = PlaceChooser(home, [x for x in things if not (is_room or x in stored)], origins)
        placements = {
            x: placement
            for x in things
            if (placement := chooser.placement(x, may_stay=x in stored))
        }
        if is_room and first not in finder.settled:
            strays = {
                x: "yes" for x, (_, place) in placements.items() if place not in home.holders(x)
            }
            text = f"Shall I put away {counted_list(map(home.name, strays))}?" if strays else ""
            question = Question(text, ("yes", "no") if strays else (), first, strays)
            raise UnclearError("can't be sure what is out of place", question)
        stuck = [home.name(x) for x, (_, place) in placements.items() if place in home.holders(x)]
        if stuck and not is_room and any(place.relation == "from" for place in first.places):
            question = Question(f"Where shall I put {counted_list(stuck)}?")
            raise UnclearError("they belong where they are", question)
        finder.notes += chooser.notes[:MOST_REASONS]
        literals = [
            Literal(relation, (x,), (place,)) for x, (relation, place) in placements.items()
        ]
        self.agenda.add(literals, then=clause.order == "then")

    def _origin(self, x: int) -> Placement | None:
        """Where a thing was before these words, or an earlier turn, moved it."""
        here = self.home.place_of(x)
        if self.agenda.asked:
            return here
        return None if self._origins.get(x) == here else self._origins.get(x)
