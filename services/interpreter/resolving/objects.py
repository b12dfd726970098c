"""A request's clause in; out come the things that it acts on, without those that it rules out."""

from collections.abc import Sequence

from msgspec.structs import replace

from hearth.services.interpreter.meaning import (
    Clause,
    Description,
    Place,
    UnclearError,
)
from hearth.services.interpreter.resolving.agenda import Agenda
from hearth.services.interpreter.resolving.choice import Use, which
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.referents import Group, Referent, terms_of, things_of
from hearth.shared.home.goals import Literal, parse_role

EVERYTHING = Description(quantity="all")


class ObjectResolver:
    """The base of the resolvers of requests, which add each request's literals to `agenda`."""

    def __init__(self, finder: Finder) -> None:
        self.finder, self.home, self.agenda = finder, finder.home, Agenda()
        self.following: Sequence[Clause] = ()  # the clauses after the one in hand
        self._fetched: dict[Referent, bool] = {}  # each with whether it was to be put somewhere

    @property
    def is_last(self) -> bool:
        """Whether no later request could say what is then to become of the things."""
        return all(each.act != "do" for each in self.following)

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
        for said in clause.things:
            means_all = said.pronoun == "them" or (said.pronoun == "it" and clause.place)
            means_all = means_all or (said == EVERYTHING and clause.place and not clause.within)
            if means_all and not said.count and len(self.in_hand()) > 1:
                found += self.in_hand()  # "get a fork, get a plate, and put them on the table"
                continue
            wanted = self._in_its_list(said, clause)
            if use.thorough and wanted.is_anything and wanted.states:  # "anything that is on"
                wanted = replace(wanted, quantity="all")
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

    def _in_its_list(self, wanted: Description, clause: Clause) -> Description:
        """Shares a list's place, owner and states, as in "the cup and the plate on the desk"."""
        if wanted.points_back:
            return wanted
        if clause.count and not wanted.quantity:  # "lay the table for two with plates"
            wanted = replace(wanted, quantity="a", count=clause.count)
        first, is_bare = clause.things[0], wanted.plural and wanted.quantity in ("", "all")
        if is_bare and wanted != first and first.plural and first.states and self.home.has_people:
            # "The dirty plates and cups"
            wanted = replace(wanted, states=wanted.states or first.states, quantity="all")
        if first.owner and not (wanted.owner or wanted.quantity or wanted.pronoun):
            owned = replace(wanted, owner=first.owner, quantity="the")
            wanted = owned if self.finder.matcher.match(owned).things else wanted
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

    def _says_where_it_is(self, wanted: Description, place: Place) -> bool:
        """Whether the place says where the thing is now, as in "bring the book on the shelf"."""
        if wanted.quantity != "the" or wanted.places or place.relation in ("to", "with"):
            return False
        there = replace(self.finder.spelt_out(wanted), places=(place,))
        return self.home.fully_seen and bool(self.finder.matcher.match(there).things)
