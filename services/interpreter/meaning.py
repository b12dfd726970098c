"""Clauses to a goal."""

from copy import deepcopy
from itertools import pairwise, permutations

from hearth.services.interpreter.agenda import Agenda, renamed
from hearth.services.interpreter.destinations import Destinations
from hearth.services.interpreter.home import Home
from hearth.services.interpreter.lexicon import TOWARDS, Lexicon
from hearth.services.interpreter.referents import PORTABLE, Referent, Referents
from hearth.services.interpreter.senses import FETCHING, PUTTING, Senses
from hearth.services.interpreter.syntax import Clause, Link, Phrase, Request, UnclearError
from hearth.services.interpreter.words import IT, TOOL, Sense
from hearth.shared.knowledge.activities import Activity
from hearth.shared.knowledge.files import commas
from hearth.shared.model.goals import AGENT, Goal, Literal, parse_literal, parse_role

_MADE_STATES = ("clean", "hot", "cold", "cooked")  # "a chilled mug" is one to be chilled
_BEARERS = {"on": "machine", "off": "machine", "open": "container", "closed": "container"}


def goal_of(
    request: Request, home: Home, lexicon: Lexicon, activities: dict[str, Activity], loose: bool
) -> Goal:
    request = deepcopy(request)
    known = Referents(home, lexicon.words, request.asides, loose)
    reader = _Reader(request, known, lexicon, activities)
    while reader.ahead:
        reader.read(reader.ahead.pop(0))
    return reader.finish(request.notes)


class _Reader:
    def __init__(
        self, request: Request, known: Referents, lexicon: Lexicon, activities: dict[str, Activity]
    ) -> None:
        self.known = known
        self.home = known.home
        self.lexicon = lexicon
        self.activities = activities
        self.senses = Senses(lexicon, known)
        self.agenda = Agenda(known)
        self.ahead = request.clauses
        self.places = Destinations(known, self.senses, self.agenda, self.ahead, request.speaker)
        self.stranded: list[Referent] = []  # to be put, though their own clause didn't say where
        self.unfilled: Clause | None = None  # "load the dishwasher", until it is said with what

    def read(self, clause: Clause) -> None:
        self.agenda.begin(clause.later)
        if clause.activity:
            self._activity(clause)
            return
        if clause.shares:
            self._share_objects(clause)
        sense = self.senses.choose(clause)
        if clause.negated:
            self._forbid(clause, sense)
        elif sense.goal:
            self._act(clause, sense)
        elif sense.frame == "go":
            self._go(clause)
        elif sense.frame == "clear":
            self._clear(clause)
        elif sense.frame != "note":
            self._carry(clause, sense)
        elif named := [phrase.text for phrase in clause.objects if phrase.kinds]:
            raise UnclearError(f"can't tell what it is to {clause.text} {named[0]}")

    def finish(self, notes: list[str]) -> Goal:
        if stranded := [each for each in self.stranded if each in self.known.in_hand]:
            if not self.known.target:
                name = self.home.graph.called(str(stranded[0].kinds[0]))
                raise UnclearError(f"can't tell what to do with the {name}, or where it should go")
            self._put(stranded, *self.known.target)
        if self.unfilled:
            raise UnclearError(f"can't tell what to {self.unfilled.text} there")
        return self.agenda.goal([*notes, *self.known.notes])

    def _share_objects(self, clause: Clause) -> None:
        senses = self.lexicon.verbs[clause.verb]
        needy = any(s.names(IT) and not s.default for s in senses) and not self.known.mentions
        if needy and (owner := next((each for each in self.ahead if not each.shares), None)):
            clause.objects, owner.objects = owner.objects, [Phrase("them", pronoun="them")]

    def _activity(self, clause: Clause) -> None:
        if clause.negated:
            raise UnclearError(f"can't tell which actions are ruled out with {clause.activity!r}")
        rooms = [self.known.place(link.phrases[0]) for link in clause.links]
        if clause.particles or not all(self.home.is_a(room.kinds, "room") for room in rooms):
            raise UnclearError(f"can't tell where or how to {clause.activity}")
        self.agenda.include(self.home.first_choices(self.activities[clause.activity].goal), rooms)

    def _act(self, clause: Clause, sense: Sense) -> None:
        self._load_first(clause, sense)
        tool = self.senses.tool(clause, sense)
        onward = [link for link in clause.links if link.preposition in TOWARDS]
        clause.links = [k for k in clause.links if k not in onward and k.phrases[0] is not tool]
        for phrase in clause.objects:
            phrase.where = None if phrase.where and phrase.where[1] is tool else phrase.where
        if clause.objects and not sense.names(IT):
            raise UnclearError(f"can't tell what it is to {clause.text} {clause.objects[0].text}")
        things = self._objects(clause, sense)
        if sense.names(IT) and not things:
            things = self._implied(clause, sense)
        names = {TOOL: self.known.place(tool).name} if tool and sense.names(TOOL) else {}
        casts = [names | {IT: thing.name} for thing in things] or [names]
        self.agenda.add(
            [renamed(parse_literal(text), cast) for text in sense.goal for cast in casts]
        )
        self._add_states(things, clause.states)
        for link in onward[:1] if onward and onward[0].phrases[0] is not tool else ():
            self._put(things, *self.places.resolve(link))  # "cut the bread onto the plate"

    def _load_first(self, clause: Clause, sense: Sense) -> None:
        """Fill the machine of "run the dishwasher with a plate in it"."""
        company = [link for link in clause.links if link.preposition == "with"]
        kinds = clause.objects[0].kinds if clause.objects else ()
        if company and sense.forbids == "switchon" and self.home.is_a(kinds, "container"):
            self._carry(Clause(objects=clause.objects, links=company), Sense("", frame="load"))
            clause.links = []

    def _objects(self, clause: Clause, sense: Sense) -> list[Referent]:
        """The clause's objects. Its links, of which no destination is left, say where they are."""
        phrases = [phrase for phrase in clause.objects if not phrase.heading]
        for link in clause.links:
            if link.preposition == "with":
                raise UnclearError(f"can't tell how to {clause.text} with {link.phrases[0].text!r}")
        for link, further in pairwise(clause.links):
            _situate(link.phrases[-1], further)
        for link in clause.links[:1]:
            for phrase in phrases if link.preposition == "from" else phrases[-1:]:
                _situate(phrase, link)
            if phrases and link.phrases[0].kinds:
                self.known.mention([self.known.place(link.phrases[0])])
        # Among plates and forks, "a glass of wine" is a wine glass.
        others = [phrase for phrase in phrases if not phrase.vessel]
        if others and all(self.home.is_a(phrase.kinds, "tableware") for phrase in others):
            for phrase in phrases:
                phrase.kinds = phrase.vessel or phrase.kinds
        # Beside a wine glass, "a glass" is another sort.
        for phrase, sibling in permutations(phrases, 2):
            narrower = sibling.kinds != phrase.kinds and self.home.is_a(
                sibling.kinds, *phrase.kinds
            )
            if narrower and not phrase.plural:
                phrase.without.append(Phrase(sibling.text, sibling.kinds))
        prefers = commas(sense.prefers or sense.takes) * bool(sense.goal or sense.frame == "clear")
        prefers += [_BEARERS[state] for state in clause.states if state in _BEARERS]
        things: list[Referent] = []
        for phrase in phrases:
            found = self.known.things(phrase, bool(sense.frame and not prefers), prefers)
            things += [each for each in found if each not in things]
            self._add_states(found, [s for s in phrase.states if s in _MADE_STATES])
        self.known.mention(things)
        return things

    def _implied(self, clause: Clause, sense: Sense) -> list[Referent]:
        """The object of a verb that names none."""
        link = clause.links[0] if clause.links else None
        if link and not self.home.is_a(link.phrases[0].kinds, "room"):
            return [self.known.place(link.phrases[0])]
        if sense.default and (sense.names(AGENT) or not self.known.in_hand):
            phrase = Phrase(clause.text, tuple(map(str, parse_role(sense.default).kinds)))
            return self.known.things(_situate(phrase, link) if link else phrase)
        if link or not self.known.mentions:
            raise UnclearError(f"can't tell what to {clause.text}")
        prefers = commas(sense.prefers or sense.takes)
        return self.known.things(Phrase(clause.text, pronoun="it"), prefers=prefers)

    def _add_states(self, things: list[Referent], states: list[str], negated: bool = False) -> None:
        self.agenda.add(
            [
                Literal("state", (t.name,), words=(s,), negated=negated)
                for t in things
                for s in states
            ]
        )

    def _forbid(self, clause: Clause, sense: Sense) -> None:
        if not (clause.objects or clause.links) and sense.frame in ("go", *FETCHING):
            return  # "I don't want you to ..."
        if clause.states:  # "don't leave it on"
            self._add_states(self._objects(clause, sense), clause.states, negated=True)
            return
        if not sense.forbids:
            raise UnclearError(f"can't tell which actions \"don't {clause.text}\" rules out")
        phrases = clause.objects or [phrase for link in clause.links[:1] for phrase in link.phrases]
        sent = sense.frame and clause.objects and self.senses.destination(clause, sense, [])
        for link in clause.links[:1] if clause.objects else ():
            _situate(phrases[-1], link)
        if not phrases or any(phrase.pronoun == "things" for phrase in phrases):
            self.agenda.forbid(commas(sense.forbids), None)
            return
        placed = [each.kinds for each in self.known.all if each.destination]
        prefers = commas(sense.prefers or sense.takes) * bool(sense.goal)
        for thing in (each for phrase in phrases for each in self.known.any_of(phrase, prefers)):
            if not (sent and thing.kinds in placed):  # else it is going somewhere else already
                self.agenda.forbid(commas(sense.forbids), thing)

    def _go(self, clause: Clause) -> None:
        links = [Link("to", "", [phrase]) for phrase in clause.objects] + clause.links
        links = [link for link in links if link.preposition != "from"]
        for link, further in pairwise(links):
            _situate(link.phrases[0], further)
        if links and (links[0].phrases[0].kinds or links[0].phrases[0].pronoun == "it"):
            self.known.whereabouts = None
            place = self.known.whereabouts = self.known.place(links[0].phrases[0])
            self.known.mention([place])
            self.agenda.visit(place)

    def _clear(self, clause: Clause) -> None:
        for place in self._objects(clause, Sense("")):
            everything = self.known.add((PORTABLE,))
            everything.every = True
            self.known.locate(everything, "from", place, firm=True)
            self.known.in_hand.append(everything)
            self.stranded.append(everything)

    def _carry(self, clause: Clause, sense: Sense) -> None:
        self._gather_objects(clause, sense)
        if not clause.verb and len(clause.links) > 1:  # "the table should have a plate on it"
            clause.links = [link for link in clause.links if link.phrases[0].pronoun != "it"]
        link = self.places.spoken(clause, sense)
        things = self._objects(clause, sense)
        self._add_states(things, clause.states)
        if not clause.objects and (link or sense.frame not in FETCHING):
            last = self.known.mentions[-1] if self.known.mentions else []
            treated = [each for each in last if not self.known.is_settled(each)]
            things = list(self.known.in_hand) or treated
        if link:
            self.places.narrow(link.phrases[0], things)
            earlier, self.known.target = self.known.target, self.places.resolve(link)
            self.unfilled = clause if self.known.target != earlier else self.unfilled
            waiting = [each for each in self.stranded if each in self.known.in_hand]
            self._put(list(dict.fromkeys(waiting + things)), *self.known.target)
        elif (sense.default or sense.frame == "stow") and not self.places.told_next(clause):
            for thing in things:
                self._put([thing], *self.places.resolve(self.places.usual(thing, sense)))
        elif clause.states:
            return
        elif place := self.places.understood(sense, bool(self.unfilled)):
            self._put([each for each in things if not each.destination], *place)
        else:
            self._fetch(things, clause, sense)

    def _gather_objects(self, clause: Clause, sense: Sense) -> None:
        """What comes "with" the objects is carried too, and what is loaded is the place."""
        company = [p for link in clause.links if link.preposition == "with" for p in link.phrases]
        clause.links = [link for link in clause.links if link.preposition != "with"]
        if sense.frame == "load":
            place = clause.objects or [Phrase("it", pronoun="it")]
            clause.objects, clause.links = [], [Link("to", "", place)]
        # "Prepare a snack" only heads what is named next.
        named_next = company or any(p.kinds for each in self.ahead for p in each.objects)
        for phrase in clause.objects[-1:] if named_next and len(clause.objects) == 1 else ():
            unplaced = sense.frame == "bring" and not clause.links and phrase.article != "the"
            vague = self.lexicon.is_broad(phrase.kinds) or self._is_unknown_lot(phrase)
            phrase.heading |= vague and bool(company or unplaced or self._is_list_next())
        clause.objects += company
        for phrase in clause.objects if named_next or len(clause.objects) > 1 else ():
            phrase.heading |= phrase.pronoun == "them" and not self.known.portables()

    def _is_unknown_lot(self, phrase: Phrase) -> bool:
        return phrase.pronoun == "things" and not (phrase.where or self.known.portables())

    def _is_list_next(self) -> bool:
        """Whether the rest only names things, or asks for them: "I'd like a pear and a plum"."""
        rest = [each for each in self.ahead if any(phrase.kinds for phrase in each.objects)][:1]
        return any(
            not (each.links or each.negated or any(map(self.known.is_fixed, each.objects)))
            and (not each.verb or each.text in self.lexicon.words.grammar["cause"])
            for each in rest
        )

    def _fetch(self, things: list[Referent], clause: Clause, sense: Sense) -> None:
        if sense.frame in PUTTING:
            things = [each for each in things if not each.destination]
            self.stranded += things
        elif clause.mood != "fact":
            relation = "holds" if sense.frame in FETCHING else "close"
            self.agenda.add([Literal(relation, (AGENT,), (t.name,)) for t in things], means=True)
        self.known.in_hand += [each for each in things if each not in self.known.in_hand]

    def _put(self, things: list[Referent], relation: str, place: Referent) -> None:
        for thing in things:
            if thing is place:
                raise UnclearError("can't tell what is to go where")
            if thing.kinds == (PORTABLE,):
                thing.kinds = self.known.load_for(place)
            thing.destination, self.unfilled = (relation, place), None
            self.agenda.place(thing, relation, place)
        self.known.in_hand = [each for each in self.known.in_hand if each not in things]
        if self.home.is_a(place.kinds, "room"):
            self.known.whereabouts = place
            self.known.mention(things)  # "take it to the kitchen and put on the table"


def _situate(phrase: Phrase, link: Link) -> Phrase:
    phrase.where = phrase.where or (link.preposition, link.phrases[0])
    return phrase
