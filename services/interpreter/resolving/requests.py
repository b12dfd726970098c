"""Turns a request's clause into literals, by a sense of its verb or by the activity it names."""

from itertools import product

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE
from hearth.services.interpreter.meaning import IT, Clause, Description, MisfitError, Question
from hearth.services.interpreter.resolving.agenda import consumes
from hearth.services.interpreter.resolving.choice import Use
from hearth.services.interpreter.resolving.moving import MoveResolver
from hearth.services.interpreter.resolving.referents import Group, Referent, terms_of, things_of
from hearth.services.interpreter.wording import described
from hearth.shared.home.activities import activities
from hearth.shared.home.files import commas
from hearth.shared.home.goals import AGENT, Goal, Literal, Role, Term, is_role
from hearth.shared.home.words import OBJECT, TOOL, Sense

Bindings = dict[str | int, list[Term]]
SOMETHING = Description(quantity="a")


class RequestResolver(MoveResolver):
    """Handles verbs that have a goal, and activities. It inherits the verbs that move things."""

    def do(self, clause: Clause) -> None:
        if clause.activity:
            self._activity(clause)
            return
        sense, *others = self.senses(clause)
        if sense.frame:
            self.move(sense, clause)
            return
        if clause.things in ((), (SOMETHING,)) and sense.names(OBJECT):
            clause = replace(clause, things=(self._implied(sense, clause),))
        if clause.tool and all(self._says_where_it_is(t, clause.tool) for t in clause.things):
            clause = replace(clause, within=(*clause.within, clause.tool))
        use = Use(sense.needs, commas(sense.prefers), lambda x: self._is_done(sense, x))
        use = use._replace(state=sense.likelier, final=sense.final, thorough=sense.thorough)
        things = self.objects(clause, use)
        if things_of(things) and all(map(use.done, things_of(things))):  # "hit the lights" toggles
            sense = next((other for other in others if other.say == sense.say), sense)
        self._achieve(sense, clause, things)

    def senses(self, clause: Clause) -> list[Sense]:
        """The verb's senses that fit the clause. Raises `MisfitError` if there is none."""
        known = filter(None, map(self.home.words.verbs.get, clause.verbs))
        fitting = [sense for sense in known if self._fits(sense, clause)]
        if not fitting:
            raise MisfitError("that is not something that can be done to those things")
        return sorted(fitting, key=lambda sense: not clause.tool and sense.names(TOOL))

    def _fits(self, sense: Sense, clause: Clause) -> bool:
        place, tool = clause.place, clause.tool
        if tool if sense.frame else place:
            return False
        if place and sense.default and not self._are(place.thing, sense.default.split()[0]):
            return False
        if tool and sense.relations and tool.relation not in commas(sense.relations):
            return False
        if tool and not self._are(tool.thing, sense.using):
            return False
        is_of_a_room = any(map(self.finder.matcher.is_room, clause.things))
        if is_of_a_room and clause.act == "do" and not sense.frame:
            return False
        things = (place.thing,) if place and sense.frame == "load" else clause.things
        return not sense.takes or all(self._are(thing, sense.takes) for thing in things)

    def _are(self, wanted: Description, kinds: str) -> bool:
        groups: list[Group] = [(Referent(wanted),)]
        if wanted.pronoun:  # what a machine is loaded with is named before the machine
            groups = self.finder.focus[: 2 if "machine" in kinds else 1]
        fits = (self.finder.suits(group, *commas(kinds.replace("|", ","))) for group in groups)
        return bool(kinds) and not wanted.is_anything and any(fits)

    def _implied(self, sense: Sense, clause: Clause) -> Description:
        """The object of a verb that was given none."""
        if sense.default:
            return replace(self.default(sense.default), quantity="a")
        if clause.things or not self.finder.focus:
            verb = commas(sense.say)[0]
            raise MisfitError(f"{verb!r} needs a thing", Question(f"What shall I {verb}?"))
        return IT

    def _is_done(self, sense: Sense, x: int) -> bool:
        wanted = [each for each in sense.literals()[-1] if each.subject == (OBJECT,)]
        states = self.home.things[x].states
        return bool(wanted) and all(e.name == "state" and e.words[0] in states for e in wanted)

    def _achieve(self, sense: Sense, clause: Clause, things: Group) -> None:
        """Adds a sense's stages to the agenda, with things in place of its roles."""
        finder, stages = self.finder, sense.literals()
        bindings: Bindings = {OBJECT: terms_of(things)}
        use = Use(is_place=True, company=finder.kinds(things), serves=things_of(things))
        if clause.tool:
            tool = finder.find(clause.tool.thing, use)
            finder.said.insert(1, tool)
            bindings[TOOL] = terms_of(tool)[:1]
            if not sense.names(TOOL):  # the sense has no tool, but one that is named must be used
                using = Literal("close", (AGENT,), (TOOL,))
                if clause.tool.relation == "with" and finder.suits(tool, PORTABLE):
                    using = Literal("holds", (AGENT,), (TOOL,))
                elif finder.suits(tool, "holder"):
                    using = Literal(self.relation(clause.tool.relation, tool), (OBJECT,), (TOOL,))
                stages = [[using], *([using, *stage] for stage in stages)]
        named = {name for stage in stages for each in stage for name in each.subject + each.object}
        for name in sorted(filter(is_role, named - bindings.keys())):
            other = self.default(sense.using.replace(", ", "|") if name == TOOL else name.lower())
            bindings[name] = terms_of(finder.find(replace(other, quantity="a"), use))
        for number, stage in enumerate(stages):
            self.agenda.add(_bound(stage, bindings), then=clause.order == "then" or number > 0)

    def _activity(self, clause: Clause) -> None:
        known, finder = activities().get(clause.activity), self.finder
        if not (known and self._allows(known.goal, clause)):
            raise MisfitError(f"{clause.activity!r} can't be done in that way")
        roles = {name: self.home.first_choice(role) for name, role in known.goal.roles.items()}
        stages = [[_with_count(each, clause.count) for each in s] for s in known.goal.stages]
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
        title = ", in ".join([known.goal.words, *rooms])
        self.agenda.add_activity([_bound(stage, bindings) for stage in stages], title)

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


def _bound(stage: list[Literal], bindings: Bindings) -> list[Literal]:
    """Each literal, once for each thing that is bound to its roles."""

    def players(term: Term) -> list[Term]:
        choices = (bindings.get(choice, [(choice,)]) for choice in term)
        return [sum(each, ()) for each in product(*choices)]

    return [
        replace(literal, subject=subject, object=place)
        for literal in stage
        for subject, place in product(players(literal.subject), players(literal.object))
    ]
