"""Things and the words for a place in; out come the place, and the literals that put them there."""

from msgspec.structs import replace

from hearth.services.interpreter.meaning import (
    Clause,
    Description,
    MisfitError,
    Place,
    Question,
    UnclearError,
)
from hearth.services.interpreter.resolving.choice import Use, which
from hearth.services.interpreter.resolving.objects import ObjectResolver
from hearth.services.interpreter.resolving.referents import (
    Group,
    terms_of,
    things_of,
)
from hearth.services.interpreter.wording import described
from hearth.shared.home.goals import AGENT, Literal, Term


class DestinationResolver(ObjectResolver):
    """Chooses where things go, and whether they go on it, in it or beside it."""

    def _within_its_room(self, place: Place) -> Place:
        """In "into the bathroom next to the bath", the things are to go next to the bath."""
        room, is_room = place.thing, self.finder.matcher.is_room
        match room.places:
            case [Place("near", spot)] if is_room(room) and spot.kinds and not is_room(spot):
                where = Place("in", replace(room, places=()))
                return Place("near", replace(spot, places=(*spot.places, where)))
        return place

    def _with_place_once(self, clause: Clause, place: Place) -> tuple[Clause, Place]:
        """In "lay the table with a fork on the kitchen table", both phrases say where it goes."""
        things = list(clause.things)
        for at, wanted in enumerate(things):
            match wanted.places:
                case [Place("in" | "on", again)] if wanted.quantity != "the":
                    is_like = "load" in clause.verbs and self.home.are(
                        again.kinds, *place.thing.kinds
                    )
                    if is_like or again == place.thing:
                        things[at], place = replace(wanted, places=()), replace(place, thing=again)
        return replace(clause, things=tuple(things)), place

    def _destination(self, clause: Clause, wanted: Description, things: Group) -> Group:
        home, moved = self.home, things_of(things)
        if wanted.is_anything:  # "anywhere but the sink"
            wanted = Description("surface", ("any_surface",), quantity="a")
        if not wanted.count and wanted.quantity != "all":
            wanted = replace(wanted, plural=False)  # "on the shelves"
        if wanted.noun in home.words.groups["in_the_wash"] and home.speaker is not None:
            wanted = replace(wanted, quantity="a")  # any laundry basket is "the wash"
            if any(home.is_a(y, "laundrybasket") for x in moved for y in home.holders(x)):
                wanted = replace(wanted, kinds=("washingmachine",))  # unless they are in one
        clause = replace(clause, but=tuple(each for each in clause.but if each.kinds))
        use = Use(
            done=lambda y: bool(moved) and all(y in (home.place_of(x) or ()) for x in moved),
            but=[*self._ruled_out(clause, wanted), *moved] if home.fully_seen else [],
            company=self.finder.kinds(things),
            serves=moved,
            is_place=True,
        )
        wanted = self._settled_by_context(wanted, use)
        if self.finder.is_spot(wanted) and wanted not in self.finder.settled:
            places = things_of(self.finder.find(wanted, use))
            question = self.finder.offer(wanted, places, "Will any part of {} do?")
            raise UnclearError(f"can't tell which part is the {wanted.part}", question)
        if self.finder.are_people([wanted]):
            wanted = self.finder.at_site(wanted)
        found = self.finder.find(wanted, use)
        if found[0].role and found[0].role in (each.role for each in things):
            raise MisfitError(f"{described(wanted)} can't be its own place")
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
        [place], relation = terms_of(destination), self.finder.relation(said, destination)
        if self.home.has_people and suits(destination, "person"):
            if said == "near":
                relation, place = self._beside(place)
                return [Literal(relation, term, place) for term in terms_of(things)]
            return [Literal("holds", place, term) for term in terms_of(things)]
        if said == "on" and suits(destination, "pet"):
            return [Literal("on", term, place) for term in terms_of(things)]
        if self.home.has_people and suits(destination, "pet"):  # it is put down for them
            return [Literal("close", term, place) for term in terms_of(things)]
        if suits(destination, "being"):  # the things are handed to them
            self._fetched |= dict.fromkeys(things, False)
            held = [Literal("holds", (AGENT,), term) for term in terms_of(things)]
            return [*held, Literal("close", (AGENT,), place), Literal("facing", (AGENT,), place)]
        if self.home.has_people and suits(things, "curtains") and suits(destination, "room"):
            raise MisfitError("curtains are not taken to another room")
        is_known = self.home.graph.kinds.keys() & self.finder.kinds(destination)
        if said == "to" and is_known and not suits(destination, "holder", "room"):
            if not suits(destination, "site"):
                raise MisfitError(f"nothing can be put in {described(destination[0].description)}")
            said = "near"
        if said == "in" and suits(destination, "groceries") and not self.home.has_people:
            raise MisfitError(f"nothing can be put in {described(destination[0].description)}")
        if said == "near":
            relation, place = self._beside(place)
        counts = {(each.role,): each.description.count for each in things}
        placed = [
            Literal(relation, t, place, count=counts.get((str(t[0]),)) or 1)
            for t in terms_of(things)
        ]
        dishes = [x for x in things_of(destination) if self.home.is_a(x, "dish")]
        if self.home.speaker and suits(things, "food") and any(map(self.home.is_stored, dishes)):
            placed.append(Literal("inside", place, ("storage",), negated=True))  # it is taken out
        if self.home.has_people and suits(destination, "room"):
            # What the agent holds is in its room too, but has not been put there.
            placed += (Literal("holds", (AGENT,), t, negated=True) for t in terms_of(things))
        return placed

    def _beside(self, neighbour: Term) -> tuple[str, Term]:
        """Where "next to" a thing is: on or in whatever that thing is, or will be, on or in."""
        for each in self.agenda.stages()[-1]:
            if each.subject == neighbour and each.name in ("on", "inside"):
                return each.name, each.object
        home, [x, *_] = self.home, neighbour
        for kind, surfaces in home.words.beside_on.items() if home.has_people else ():
            if isinstance(x, int) and home.is_a(x, kind):
                fit = (y for each in surfaces for y in home.of_kinds([each]))
                if near := [y for y in fit if home.room_of(y) == home.room_of(x)]:
                    return "on", (max(near, key=lambda y: home.is_beside(x, y)),)
        place = home.place_of(x) if isinstance(x, int) else None
        if place and not self.home.beliefs.is_room(place[1]):
            return place[0], (place[1],)
        return "close", neighbour
