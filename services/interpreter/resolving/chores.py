"""Turns a clause that names an activity into literals, in the way that suits the home."""

from itertools import product

from msgspec.structs import replace

from hearth.services.interpreter.meaning import CannotError, Clause, Description, MisfitError
from hearth.services.interpreter.resolving.agenda import consumes
from hearth.services.interpreter.resolving.choice import Use
from hearth.services.interpreter.resolving.moving import MoveResolver
from hearth.services.interpreter.resolving.referents import Referent, terms_of, things_of
from hearth.services.interpreter.wording import described
from hearth.shared.home.activities import activities
from hearth.shared.home.beliefs import ME
from hearth.shared.home.case import Case
from hearth.shared.home.compilation.inventory import Inventory
from hearth.shared.home.compilation.ways import ways_to_try
from hearth.shared.home.goals import AGENT, Goal, Literal, Role, Term
from hearth.shared.home.worlds import world

Bindings = dict[str | int, list[Term]]


class ChoreResolver(MoveResolver):
    """Handles activities. It inherits the verbs that move things."""

    chores: tuple[Goal, ...] = ()  # the way that was chosen for each
    passed_over = 0  # so many ways of each are left out, since an earlier goal has them
    has_other_ways = False

    def activity(self, clause: Clause) -> None:
        known = activities(self.home.beliefs.world).get(clause.activity)
        if known and known.cannot:
            raise CannotError(known.cannot)
        if not (known and self._allows(known.ways[0], clause)):
            raise MisfitError(f"{clause.activity!r} can't be done in that way")
        self.carry_out(known.ways, clause)

    def carry_out(self, ways: list[Goal], clause: Clause) -> None:
        """Adds the stages of the best way to the agenda."""
        finder, way = self.finder, self._best([self._for_someone(x, clause) for x in ways])
        roles = dict(way.roles)
        if not self._has_people():
            roles = {name: self.home.first_choice(role) for name, role in roles.items()}
        stages = [[_with_count(each, clause.count) for each in stage] for stage in way.stages]
        for place in clause.within:
            next(filter(None, reversed(stages))).extend(self._held_at(place.thing, roles))
        for number, stage in enumerate(stages if clause.place else ()):
            if meals := [each.subject for each in stage if consumes(each)]:
                # What is made for someone is brought to them, and not eaten.
                stages[number:] = [[Literal("holds", (AGENT,), meal) for meal in meals]]
        bindings: Bindings = {}
        for name, role in roles.items():
            place_roles = tuple(
                bindings[each][0][0] if each in bindings else each for each in role.place
            )
            new = finder.unseen.add(replace(role, place=place_roles), name)
            bindings[name], kinds = [(new,)], tuple(map(str, role.kinds))
            finder.said.append((Referent(Description(kinds[0], kinds), role=new),))
        rooms = (described(p.thing) for p in clause.within if finder.matcher.is_room(p.thing))
        title = ", in ".join([way.words, *rooms])
        self.agenda.add_activity([bound(stage, bindings) for stage in stages], title)
        self.chores += (way,)

    def _has_people(self) -> bool:
        return world(self.home.beliefs.world).has_supports

    def _best(self, ways: list[Goal]) -> Goal:
        home = self.home
        disliked = [kind for each in home.told if each.avoided for kind in each.kinds]
        avoided = home.of_kinds(disliked)
        possible = ways_to_try(ways, Inventory(home.beliefs, Case(), avoided))
        self.has_other_ways |= self.passed_over + 1 < len(possible)
        return possible[min(self.passed_over, len(possible) - 1)]

    def _for_someone(self, way: Goal, clause: Clause) -> Goal:
        """What an activity gives to `me` goes to whoever it is for, or to the place that is named.

        In a home where nobody speaks, it is left on a table.
        """
        home, place = self.home, clause.place
        if not any(each.subject == (ME,) for each in way.literals()):
            return way
        relation, roles = "holds", way.roles
        if place and place.thing.pronoun != "me":
            found = self.finder.find(place.thing, Use(is_place=True))
            target = terms_of(found)[0]
            if not self.finder.suits(found, "person"):
                relation = self.relation(place.relation, found)
        elif home.fully_seen and not any(x.is_called(ME) for x in home.things.values()):
            relation, target = "on", ("Table",)
            roles = {"Table": Role(("kitchentable", "table", "counter"))} | roles
        else:
            return way

        def served(literal: Literal) -> Literal:
            if literal.subject != (ME,) or literal.name != "holds":
                return literal
            if relation == "holds":
                return replace(literal, subject=target)
            return Literal(relation, literal.object, target)

        return replace(way, roles=roles, stages=[[*map(served, stage)] for stage in way.stages])

    def _allows(self, activity: Goal, clause: Clause) -> bool:
        """Whether the clause can mean the activity: "open the door" may be of the fridge."""
        if clause.but or clause.within[1:] or self.finder.is_lid(clause.activity.split()[-1]):
            return False
        if self.in_hand() and any(role.quantity == "every" for role in activity.roles.values()):
            return False
        return not clause.count or any(each.count > 1 for each in activity.literals())

    def _held_at(self, where: Description, roles: dict[str, Role]) -> list[Literal]:
        """Ties an activity's roles to a named place. If none fits, the agent is to be there
        instead.
        """
        site, are = tuple(things_of(self.finder.find(where, Use(is_place=True)))), self.home.are
        is_room, before = self.finder.matcher.is_room(where), dict(roles)
        for name, role in before.items():
            if is_room and (are(role.place, "room") if role.place else role.quantity == "every"):
                roles[name] = replace(role, relation=role.relation or "in", place=site)
            elif not is_room and are(where.kinds, *map(str, role.kinds)):
                roles[name] = Role(site or where.kinds, role.quantity, role.states)
        if roles != before:
            return []
        if not (site and are(where.kinds, "room", "ground")):
            raise MisfitError(f"that is not done at the {where.noun}")
        return [Literal("inside" if is_room else "close", (AGENT,), site)]


def _with_count(literal: Literal, people: int) -> Literal:
    return replace(literal, count=people) if people and literal.count > 1 else literal


def bound(stage: list[Literal], bindings: Bindings) -> list[Literal]:
    """Each literal, once for each thing that is bound to its roles."""

    def players(term: Term) -> list[Term]:
        choices = (bindings.get(choice, [(choice,)]) for choice in term)
        return [sum(each, ()) for each in product(*choices)]

    return [
        replace(literal, subject=subject, object=place)
        for literal in stage
        for subject, place in product(players(literal.subject), players(literal.object))
    ]
