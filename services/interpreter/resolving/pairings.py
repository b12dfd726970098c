"""A goal in, and out come the unusual pairings that its words ask for: "the egg on the sofa".

kb/words/pairings.toml lists the usual ones, and explains its notation.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from hearth.services.interpreter.home import PREPOSITIONS
from hearth.services.interpreter.meaning import Clause, Description
from hearth.services.interpreter.resolving.cautions import kinds_of
from hearth.services.interpreter.resolving.finder import Finder
from hearth.shared.home.goals import AGENT, UNUSED, Goal, Literal, Term

ANYTHING = "anything"
BESIDE, MIXED, USED, GIVEN = PREPOSITIONS["close"], "mixed with", "used on", "given to"
LED, LEFT = "taken to", "left"
SOILED, CLEANED = {"dirty", "fouled"}, {"clean", "washed", UNUSED}


class Party(NamedTuple):
    """One side of a pairing."""

    kind: str
    states: frozenset[str] = frozenset()


Pairing = tuple[Party, str, Party]  # with the words that go between the two


class Pairings:
    """Follows a goal stage by stage, and keeps the states that each kind of thing is then in."""

    def __init__(self, goal: Goal, alarms: Sequence[str], finder: Finder) -> None:
        self._goal, self._finder, self._home = goal, finder, finder.home
        self._states: dict[str, set[str]] = defaultdict(lambda: {*alarms})
        self._marks: dict[Term, set[str]] = defaultdict(set)  # left on a thing by where it was put
        for each in finder.named:
            self._states[self._kind_named(each)].update(each.states, each.qualities)

    def unusual(self, clauses: Sequence[Clause]) -> Iterator[str]:
        """Places that Hearth chose are passed over. Only those that the words name count."""
        finder, home = self._finder, self._home
        named = [kind for group in finder.said for kind in finder.kinds(group)]
        named += (kind for each in finder.named for kind in each.kinds)
        for clause in (each for each in clauses if each.words and each.place):
            for each in clause.things:
                self._states[self._kind_named(each)].add("guessed")
        pairings = [*self._placings(), *self._mixtures(), *self._of_words(clauses)]
        for thing, relation, other in pairings:
            if home.are([(thing if relation == LEFT else other).kind], "person", *named):
                yield from self.objections(thing, relation, other)

    def objections(self, thing: Party, relation: str, other: Party) -> Iterator[str]:
        """The pairing in words, once for each table that doesn't list it."""
        words, called = self._home.words, self._home.graph.called
        lookups = {
            BESIDE: [(words.beside, other, thing), (words.beside, thing, other)],
            MIXED: [(words.mixes, other, thing)],
            USED: [(words.tools, other, thing)],
            LED: [(words.led_to, thing, other)],
            LEFT: [(words.left, other, thing)],
        }.get(relation, [(words.takes, other, thing), (words.goes, thing, other)])
        said = other.kind if relation == LEFT else f"{relation} the {called(other.kind)}"
        for entry in (each for lookup in lookups for each in self._against(*lookup)):
            reasons = (x for state in entry.split()[:-1] for x in words.because.get(state, ()))
            yield ", ".join([f"the {called(thing.kind)} {said}", *reasons])

    def _against(self, table: Mapping[str, list[str]], one: Party, other: Party) -> Iterator[str]:
        """The keys that fit `one` and don't list the other, or their entries that rule it out."""
        keys = [key for key in table if self._fits(one, key)]
        for key in [x for x in keys if " " not in x][-1:] + [x for x in keys if " " in x]:
            fitting = [x for x in table[key] if self._fits(other, x.removeprefix("not "))]
            if not fitting or fitting[-1].startswith("not "):
                yield fitting[-1] if fitting and " " not in key else key

    def _fits(self, party: Party, entry: str) -> bool:
        """Whether it is of an entry's kind, which is the last word, and in the states before."""
        *states, kind = entry.split()
        traits = self._home.words.traits
        is_so = all(not party.states.isdisjoint(traits.get(x, [x])) for x in states)
        return is_so and (kind == ANYTHING or self._home.are([party.kind], kind))

    def _party(self, kind: str, *more: str) -> Party:
        """The words of its name count as states too, as in `mouldy_bread`."""
        return Party(kind, frozenset({*self._states[kind], *kind.split("_")[:-1], *more}))

    def _party_of(self, term: Term, *more: str) -> Party:
        return self._party(self._kind(term), *self._marks[term], *more)

    def _kind(self, term: Term) -> str:
        return next(iter(kinds_of(term, self._goal, self._home)), "")

    def _kind_named(self, said: Description) -> str:
        """The class that a noun most likely means in this home."""
        found = (self._home.of_kinds([kind]) for kind in said.kinds)
        own = [x for x in said.kinds if x in self._home.classes]
        own += (self._home.things[things[0]].type for things in found if things)
        return next(iter([*own, *said.kinds]), "")

    def _placings(self) -> Iterator[Pairing]:
        goal, home = self._goal, self._home
        for x in {x for each in goal.literals() for x in each.subject + each.object}:
            if isinstance(x, int):
                self._states[home.things[x].type].update(home.states(x))
        earlier: list[Literal] = []
        for stage in goal.stages:
            literals = [x for x in stage if not x.negated and x.subject != (AGENT,)]
            for each in (x for x in literals if x.name in ("state", "did", "contains")):
                state = "full" if each.name == "contains" else each.words[0]
                states = self._states[self._kind(each.subject)]
                states.add(state)
                states -= SOILED if state in CLEANED else {home.opposite(state)}
                if state in CLEANED:
                    self._marks[each.subject] -= SOILED
            for each in (x for x in stage if x.negated and x.name == "state"):
                self._states[self._kind(each.subject)] -= {*each.words}
            for each in literals:
                for thing, relation, other in self._of_literal(each, literals + earlier):
                    yield thing, relation, other
                    if each.name in PREPOSITIONS:
                        self._marks[each.subject] |= self._marks_left_by(other)
            earlier += literals

    def _of_literal(self, each: Literal, company: Sequence[Literal]) -> Iterator[Pairing]:
        """A thing in a vessel is also in what that is filled with, and is handed over with it."""
        subject = self._party_of(each.subject)
        other = self._party_of(each.object or each.words, *self._setting(each))
        if each.name in PREPOSITIONS and each.object != (AGENT,):
            is_led = each.name != "on" and self._home.are([subject.kind], "person")
            yield subject, LED if is_led else PREPOSITIONS[each.name], other
        elif each.name == "state":
            yield subject, LEFT, other
        elif each.name == "holds":
            yield from ((x, GIVEN, subject) for x in (other, *self._load(each.object, company)))
        elif each.name == "contains" and not self._home.are([other.kind], "vessel"):
            yield other, "in", subject
            yield from ((x, "in", other) for x in self._load(each.subject, company))

    def _setting(self, placing: Literal) -> Iterator[str]:
        """The states of a place that come from the kind of its room, and from how it is used."""
        home = self._home
        for room in filter(None, (home.room_of(x) for x in placing.object if isinstance(x, int))):
            yield from home.graph.lineage(home.things[room].type)
        if placing.name == "on":
            yield "top"

    def _load(self, vessel: Term, literals: Sequence[Literal]) -> list[Party]:
        placed = (x for x in literals if x.name in ("on", "inside") and x.object == vessel)
        return [self._party_of(x.subject) for x in placed]

    def _marks_left_by(self, place: Party) -> set[str]:
        marks = self._home.words.marks.items()
        return {state for state, entries in marks if any(self._fits(place, x) for x in entries)}

    def _mixtures(self) -> Iterator[Pairing]:
        """What goes into one vessel, and all that is poured away, which meets in the drain."""
        poured: dict[Term, list[str]] = defaultdict(list)
        for each in (x for x in self._goal.literals() if not x.negated):
            if each.name == "contains":
                poured[each.subject].append(self._kind(each.object or each.words))
            elif each.name == "did" and each.words == ("empty",):
                poured[()].append(self._kind(each.subject))
        for kinds in poured.values():
            yield from ((Party(x), MIXED, Party(y)) for x, y in permutations(kinds, 2) if x != y)

    def _of_words(self, clauses: Sequence[Clause]) -> Iterator[Pairing]:
        """Neighbours and tools, which a goal doesn't show. For "by the candle" it has a table."""
        with_a_tool = set(self._home.words.groups["done_with_a_tool"])
        it, marks = "", set[str]()
        for clause in (each for each in clauses if each.act == "do"):
            things = [self._party(self._kind_named(x) or it) for x in clause.things]
            places = [clause.place, *clause.place.thing.places] if clause.place else []
            for place in (x for x in places if x.relation in ("near", "under", "bearing")):
                if kind := self._kind_named(place.thing) or it * place.thing.points_back:
                    yield from ((x, BESIDE, self._party(kind)) for x in things)
            if clause.tool and "pour" in clause.verbs:  # down a drain, which no literal names
                drain = self._party(self._kind_named(clause.tool.thing))
                yield from ((x, "in", drain) for x in things if self._fits(x, "empty poured_away"))
            it = things[0].kind if things and not (clause.tool and it) else it
            if with_a_tool.isdisjoint(clause.verbs):
                continue
            if clause.tool and clause.tool.relation == "with":
                tool = self._party(it := self._kind_named(clause.tool.thing) or it)
                yield from ((tool, USED, x) for x in things)
                if "wet" in tool.states:
                    yield from ((Party("water"), USED, x) for x in things)
                if marks:  # from what it was last used on
                    yield from ((self._party(it, *marks), "on", x) for x in things)
            marks = {state for each in things for state in self._marks_left_by(each)}
