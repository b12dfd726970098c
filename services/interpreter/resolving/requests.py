"""Turns a request's clause into literals, by a sense of its verb or by the activity it names."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE
from hearth.services.interpreter.meaning import (
    IT,
    CannotError,
    Clause,
    Description,
    MisfitError,
    Question,
    UnclearError,
)
from hearth.services.interpreter.resolving.choice import Use
from hearth.services.interpreter.resolving.chores import Bindings, bound
from hearth.services.interpreter.resolving.coverage import Coverage
from hearth.services.interpreter.resolving.fitting_places import is_lying_about, waiting_for
from hearth.services.interpreter.resolving.putting_away import PlaceChooser, as_literals
from hearth.services.interpreter.resolving.recipients import (
    deliveries,
    for_the_speaker,
    is_for_someone,
)
from hearth.services.interpreter.resolving.referents import Group, Referent, terms_of, things_of
from hearth.services.interpreter.resolving.rephrasing import as_taken, rephrased
from hearth.services.interpreter.resolving.substances import SubstanceResolver
from hearth.shared.home.files import commas
from hearth.shared.home.goals import AGENT, Literal, Term, is_role
from hearth.shared.home.words import OBJECT, TOOL, Sense

SOMETHING = Description(quantity="a")
SWITCHED_ON = "state(It, on)"


class RequestResolver(SubstanceResolver):
    """Handles verbs that have a goal. It inherits activities, and the verbs that move things."""

    _tools: tuple[Term, ...] = ()  # that are picked up only because they were named as tools
    _verbs: tuple[str, ...] = ()  # the senses of every request so far

    def do(self, said: Clause) -> None:
        """Adds a request's literals to the agenda, and checks that they leave none of it out."""
        if self.is_last and self.home.speaker is not None:
            said = for_the_speaker(said, self.finder)
        for clause in rephrased(said, self.finder):
            mentioned = [*self.finder.said]
            self._resolve(clause)
            coverage = Coverage(self.agenda.literals(), self.finder)
            coverage.check(clause)
            named = [group for group in self.finder.said if group not in mentioned]
            for literal in deliveries(clause, named, coverage.things, self.finder):
                self.agenda.add([literal], then=True)

    def finish(self) -> None:
        """Also has the agent end with empty hands, where a person would expect that."""
        if self.home.speaker is not None and "hold" not in self._verbs:
            self._put_away_what_was_cleared()
            self._put_away_what_was_washed()
            self._warn_of_a_bath()
            for tool in {*self.agenda.carried()}.intersection(self._tools):
                self.agenda.add([Literal("holds", (AGENT,), tool, negated=True)], then=True)
        super().finish()

    def _put_away_what_was_cleared(self) -> None:
        """What is taken from a person or tidied up is put away.

        What fell, or has come out of the freezer, is for the speaker.
        """
        home = self.home
        for each in (x for x in self.in_hand() if not (x in self._brought or self._fetched[x])):
            things, sources = [*each.things], (x.thing.kinds for x in each.description.places)
            if each in self._wanted and not any(home.are(kinds, "ground") for kinds in sources):
                continue  # "get the ball" is for the speaker, unlike "get the toys off the floor"
            if things and all(home.carrier(x) or is_lying_about(x, home) for x in things):
                self.agenda.add(as_literals(PlaceChooser(home, things, {}).placements(things)))
            elif any(
                home.is_a(y, "ground", "freezer") for x in things for y in home.holders(x)[:1]
            ):
                self._wanted.append(each)

    def _put_away_what_was_washed(self) -> None:
        """A washed dish doesn't go back where it lay, nor folded laundry on any table."""
        home, asked = self.home, self.agenda.literals()
        placed = {x for each in asked if each.object for x in each.subject + each.object}

        def done_to(word: str) -> list[int]:
            things = (x for each in asked if word in each.words for x in each.subject)
            return [x for x in dict.fromkeys(things) if isinstance(x, int) and x not in placed]

        dishes = (x for x in done_to("wash") if home.is_a(x, "kitchenware"))
        strays = [x for x in dishes if "dirty" in home.things[x].states and not home.carrier(x)]
        strays += filter(home.is_in_the_wash, done_to("folded"))
        with suppress(UnclearError):  # it has no known place, which is not worth a question
            if strays and (places := PlaceChooser(home, strays, {}, asked).placements(strays)):
                self.agenda.add(as_literals(places), then=True)

    def _warn_of_a_bath(self) -> None:
        """No rule can keep a child from wandering to a bath once the agent has left it."""
        home = self.home
        is_run = any("runbath" in each.words for each in self.agenda.literals())
        if is_run and any(not home.is_out(x) for x in home.of_kinds(["child"])):
            self.words.append(", ".join(home.words.grammar["reply_bath"]))

    def _resolve(self, said: Clause) -> None:
        self._verbs += said.verbs
        if not (clause := self.rest_of(said)):
            return
        if clause.activity:
            if self.finder.is_lid(clause.activity.split()[-1]):
                raise MisfitError("the door is that of something that was just named")
            self.activity(clause)
            return
        sense, *others = self.senses(clause)
        if sense.cannot:
            raise CannotError(sense.cannot)
        if sense.frame:
            self.move(sense, clause)
            return
        if clause.things in ((), (SOMETHING,)) and sense.names(OBJECT):
            clause = replace(clause, things=(self._implied(sense, clause),))
        if clause.tool and all(self._says_where_it_is(t, clause.tool) for t in clause.things):
            clause = replace(clause, within=(*clause.within, clause.tool))
        taken = (as_taken(each, sense, self.finder) for each in clause.things)
        clause = replace(clause, things=tuple(taken))
        use = Use(sense.needs, commas(sense.prefers), lambda x: self._is_done(sense, x))
        use = use._replace(state=sense.likelier, final=sense.final, thorough=sense.thorough)
        things = self.objects(clause, use)
        if things_of(things) and all(map(use.done, things_of(things))):  # "hit the lights" toggles
            sense = next((other for other in others if other.say == sense.say), sense)
        if sense.cannot:
            raise CannotError(sense.cannot)
        if sense.goal == (SWITCHED_ON,) and self.home.speaker is not None and not clause.keeping:
            for machine in things_of(things):
                self._load(machine)
        self._achieve(sense, clause, things)
        if sense.visits and self.finder.suits(things, "holder", "room"):
            self.finder.arrive(things)

    def _load(self, machine: int) -> None:
        """Sees that a machine is not run empty while what it is for is at hand or lying about."""
        home, stages = self.home, self.agenda.stages()
        goal = Coverage(self.agenda.literals(), self.finder)
        filled = (goal.things_in(x.object) for x in stages[-1] if x.name in ("inside", "on"))
        if any(machine in each for each in filled) or not home.is_a(machine, "loadable", "toaster"):
            return
        if self.agenda.titles and machine in goal.things:
            raise MisfitError(f"{home.the(machine)} would be empty by then")
        waiting = waiting_for(machine, home)
        load = [x for x in things_of(self.in_hand()) if x in waiting]
        if not (load or self.agenda.pauses or home.beliefs.sources("inside", machine)):
            load = [x for x in waiting if not home.carrier(x)]
        if load:
            self.agenda.add([Literal("inside", (x,), (machine,)) for x in load])

    def senses(self, clause: Clause) -> list[Sense]:
        """The verb's senses that fit the clause. Raises `MisfitError` if there is none."""
        fitting = [sense for sense in self.home.senses(clause.verbs) if self._fits(sense, clause)]
        if not fitting:
            raise MisfitError("that is not something that can be done to those things")
        return sorted(fitting, key=lambda sense: not clause.tool and sense.names(TOOL))

    def _fits(self, sense: Sense, clause: Clause) -> bool:
        place, tool = clause.place, clause.tool
        if (sense.frame == "tell") != bool(clause.message):
            return False
        if sense.frame in ("follow", "guide") and not self._are_beings(clause.things):
            return False
        if place and not sense.frame and is_for_someone(clause, self.finder):
            place = None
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

    def _are_beings(self, things: Sequence[Description]) -> bool:
        return all(self._are(each, "being") for each in things)

    def _are(self, wanted: Description, kinds: str) -> bool:
        groups: list[Group] = [(Referent(wanted),)]
        if wanted.pronoun in ("me", "him"):
            return self.home.are(["person"], *commas(kinds))
        if wanted.pronoun:  # what a machine is loaded with is named before the machine
            groups = self.finder.focus[: 2 if "machine" in kinds else 1]
        fits = (self.finder.suits(group, *commas(kinds.replace("|", ","))) for group in groups)
        return bool(kinds) and not wanted.is_anything and any(fits)

    def _implied(self, sense: Sense, clause: Clause) -> Description:
        """The object of a verb that was given none."""
        if sense.default:
            return replace(self.default(sense.default), quantity="a")
        is_apt = self.finder.focus and (not sense.takes or self._are(IT, sense.takes))
        if clause.things or not is_apt:
            verb = commas(sense.say)[0]
            raise MisfitError(f"{verb!r} needs a thing", Question(f"What shall I {verb}?"))
        return IT

    def _is_done(self, sense: Sense, x: int) -> bool:
        wanted = [each for each in sense.literals()[-1] if each.subject == (OBJECT,)]
        states = self.home.things[x].states
        return bool(wanted) and all(e.name == "state" and e.words[0] in states for e in wanted)

    def _refuse_a_mime(self, goal: list[Literal], things: Group, tool: Group) -> None:
        """If the goal's states hold already, the tool would only be picked up and put down."""
        home, wanted = self.home, {word for each in goal for word in each.words}
        if home.has_people and any(wanted <= home.states(x) for x in things_of(things)):
            raise MisfitError(f"I don't know how to do that with {self.finder.called(tool)}")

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
                    self._refuse_a_mime(stages[-1], things, tool)
                    self._tools += (*bindings[TOOL],)
                elif finder.suits(tool, "holder"):
                    using = Literal(
                        self.finder.relation(clause.tool.relation, tool), (OBJECT,), (TOOL,)
                    )
                stages = [[using], *([using, *stage] for stage in stages)]
        named = {name for stage in stages for each in stage for name in each.subject + each.object}
        for name in sorted(filter(is_role, named - bindings.keys())):
            other = self.default(sense.using.replace(", ", "|") if name == TOOL else name.lower())
            bindings[name] = terms_of(finder.find(replace(other, quantity="a"), use))
        for number, stage in enumerate(stages):
            self.agenda.add(bound(stage, bindings), then=clause.order == "then" or number > 0)
