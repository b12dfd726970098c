"""Which sense of its verb a clause has, and which of its links says where things go."""

from copy import deepcopy
from itertools import pairwise

from hearth.services.interpreter.lexicon import TOWARDS, Lexicon
from hearth.services.interpreter.referents import Referents
from hearth.services.interpreter.syntax import Clause, Link, Phrase, UnclearError
from hearth.services.interpreter.words import TOOL, Sense
from hearth.shared.knowledge.files import commas

FETCHING = ("take", "bring")
PUTTING = ("put", "stow", "load")


class Senses:
    def __init__(self, lexicon: Lexicon, known: Referents) -> None:
        self._lexicon = lexicon
        self._known = known
        self._home = known.home

    def choose(self, clause: Clause) -> Sense:
        """The first sense that fits, with a particle or else without. It uses up its particle."""
        self._sort_particles(clause)
        self._sort_places(clause)
        sense = self._first_fit(clause)
        if unused := set(clause.particles) - {*self._lexicon.words.grammar["idle"]}:
            raise UnclearError(f"can't tell what {min(unused)!r} means after {clause.text!r}")
        return sense

    def tool(self, clause: Clause, sense: Sense) -> Phrase | None:
        """What the deed is done with: named here, or where its things are or were just put."""
        kinds = commas(sense.using)
        named = [link.phrases[0] for link in clause.links if link.preposition != "from"]
        if sense.names(TOOL):
            named += [phrase.where[1] for phrase in clause.objects if phrase.where]
        again = all(phrase.pronoun or phrase.plural for phrase in clause.objects)
        if again and self._known.target:
            named.append(Phrase("", tuple(map(str, self._known.target[1].kinds))))
        return next((phrase for phrase in named if self._home.is_a(phrase.kinds, *kinds)), None)

    def destination(self, clause: Clause, sense: Sense, ahead: list[Clause]) -> Link | None:
        """Take out the link that says where things go, with those after it that describe it."""
        links = clause.links = [link for link in clause.links if link.phrases[0].pronoun != "me"]
        for link, further in pairwise(links):
            whole = self._home.is_a(link.phrases[0].kinds, "appliance", "storage")
            if whole and further.phrases[0].part and further.preposition in ("in", "on"):
                links.remove(further)  # "in the fridge on the top shelf"
                break
        chosen = self._likeliest_destination(clause, sense, ahead)
        if not chosen:
            return None
        described = chosen.phrases[0]
        for link in links[links.index(chosen) + 1 :]:
            if link.preposition == "from":
                break
            described.where = described.where or (link.preposition, link.phrases[0])
            described = link.phrases[0]
            links.remove(link)
        links.remove(chosen)
        return chosen

    def _sort_particles(self, clause: Clause) -> None:
        machine = self._fits(clause.objects, "machine")
        if machine and clause.objects:  # "on the normal cycle" is no place
            clause.links = [k for k in clause.links if k.phrases[0].kinds or not k.phrases[0].part]
        for word in {"on", "off"}.intersection(clause.particles):
            if machine and f"{clause.verb} {word}" not in self._lexicon.verbs:
                clause.particles.remove(word)
                clause.states.append(word)  # "I want the radio on"

    def _sort_places(self, clause: Clause) -> None:
        for at, link in enumerate(clause.links):
            if link.preposition == "from" and link.phrases[0].part and not link.phrases[0].kinds:
                ends = (
                    n for n, k in enumerate(clause.links) if n > at and k.preposition in TOWARDS
                )
                del clause.links[at : next(ends, len(clause.links))]  # "from its location"
                break
        loads = any(sense.frame == "load" for sense in self._lexicon.verbs.get(clause.verb, []))
        fixed = [self._known.is_fixed(phrase) for phrase in clause.objects]
        if loads and not clause.links and fixed[:2] == [True, False]:  # "set the table: a plate"
            clause.links = [Link("with", "", clause.objects[1:])]
            clause.objects = clause.objects[:1]
            clause.particles = [word for word in clause.particles if word != "with"]
        elif not (clause.verb or clause.links or clause.mood) and fixed.count(True) == 1:
            place = clause.objects[fixed.index(True)]  # "coffee table: an apple"
            if len(fixed) > 1 and not (clause.particles or clause.states):
                clause.objects.remove(place)
                clause.links = [Link("to", "", [place])]

    def _first_fit(self, clause: Clause) -> Sense:
        if not clause.verb:
            return Sense("", frame="find" if clause.mood == "fact" else "put")
        verbs = self._lexicon.verbs
        for word in (*clause.particles, clause.leading):
            if f"{clause.verb} {word}" not in verbs:
                continue
            trial = deepcopy(clause)
            if word in clause.particles:
                trial.particles.remove(word)
            elif trial.links and not clause.objects:
                trial.objects = trial.links.pop(0).phrases
            else:
                continue
            for sense in verbs[f"{clause.verb} {word}"]:
                # With a pan in hand, "put on the stove" says where.
                fetched = word == clause.leading and self._known.in_hand and sense.takes
                if not (fetched and self._moves(clause)) and self._suits(trial, sense):
                    clause.objects, clause.links = trial.objects, trial.links
                    clause.particles = trial.particles
                    return sense
        for sense in verbs[clause.verb]:
            if self._suits(clause, sense):
                return sense
        deed = " ".join([clause.text, *(phrase.text for phrase in clause.objects[:1])])
        raise UnclearError(f"can't tell what it is to {deed!r}")

    def _moves(self, clause: Clause) -> bool:
        return any(each.frame in ("put", *FETCHING) for each in self._lexicon.verbs[clause.verb])

    def _suits(self, clause: Clause, sense: Sense) -> bool:
        if sense.frame == "go":
            return self._fits(clause.objects, "room") or not clause.objects
        tool = self.tool(clause, sense)
        sent = any(self._is_place(link) and link.phrases[0] is not tool for link in clause.links)
        filled = sense.frame == "load" and any(k.preposition == "with" for k in clause.links)
        rivalled = sense.frame in ("", "load", "clear") and self._moves(clause)
        if sent and rivalled and clause.objects and not filled:
            return False  # "set the radio on the table"
        if sense.frame == "load" and not (clause.objects or filled):
            return False
        if sense.takes and not self._fits(clause.objects, *commas(sense.takes)):
            return bool(sense.default) and not clause.objects and not self._known.in_hand
        unnamed = not any(phrase.kinds for phrase in clause.objects)
        if rivalled and unnamed and self._known.in_hand and not filled:
            return False
        return tool is not None or not sense.names(TOOL)

    def _fits(self, phrases: list[Phrase], *kinds: str) -> bool:
        return all(
            self._home.is_a(phrase.kinds, *kinds)
            if phrase.kinds
            else phrase.pronoun in ("it", "") and self._known.latest(*kinds) is not None
            for phrase in phrases or [Phrase("", pronoun="it")]
        )

    def _is_place(self, link: Link) -> bool:
        leads_there = link.preposition in (*TOWARDS, "in", "on", "at")
        return leads_there and not self._home.is_a(link.phrases[0].kinds, "room")

    def _likeliest_destination(
        self, clause: Clause, sense: Sense, ahead: list[Clause]
    ) -> Link | None:
        links, putting = clause.links, sense.frame in PUTTING
        marked = [link for link in links if link.preposition in TOWARDS]
        source = next((n for n, link in enumerate(links) if link.preposition == "from"), len(links))
        places = [*filter(self._is_place, links[:source])] or [*filter(self._is_place, links)]
        if not putting and not _sends(clause, sense, ahead):
            places = []
        # "On the plate on the table" is the plate, but "on the table in the fridge" the fridge.
        dishes = [link for link in places if self._home.is_a(link.phrases[0].kinds, "kitchenware")]
        others = [link for link in links if link.preposition != "from" and putting]
        ranked = [*filter(self._is_place, marked[::-1]), *dishes, *places[::-1], *marked, *others]
        return ranked[0] if ranked else None


def _sends(clause: Clause, sense: Sense, ahead: list[Clause]) -> bool:
    """Whether "on the table" says where things go, as after "serve it", or where they are."""
    if clause.mood == "fact" or any(map(_refers_back, ahead)):
        return False
    definite = any(phrase.article == "the" for phrase in clause.objects)
    if sense.frame == "bring":
        return not (definite and clause.for_me)
    several = len(clause.objects) > 1 or any(phrase.count for phrase in clause.objects)
    return all(phrase.pronoun for phrase in clause.objects) or several


def _refers_back(clause: Clause) -> bool:
    """Whether a clause sends earlier things somewhere: "and put them on the table"."""
    return bool(clause.verb and clause.links) and all(p.pronoun for p in clause.objects)
