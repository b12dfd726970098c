"""Where a clause sends its things, whether it says so or leaves it to be understood."""

from dataclasses import dataclass

from hearth.services.interpreter.agenda import Agenda
from hearth.services.interpreter.referents import Referent, Referents
from hearth.services.interpreter.senses import FETCHING, PUTTING, Senses
from hearth.services.interpreter.syntax import Clause, Link, Phrase, UnclearError
from hearth.services.interpreter.words import Sense

_ADVERBS = ("in", "inside", "over")  # prepositions that may govern nothing: "put in a plate"


@dataclass
class Destinations:
    known: Referents
    senses: Senses
    agenda: Agenda
    ahead: list[Clause]  # those still to be read
    speaker: Phrase | None

    def spoken(self, clause: Clause, sense: Sense) -> Link | None:
        """The destination. In "put the milk in" it has been named before, or else is next."""
        named = any(self.known.is_fixed(each) for each in self.known.all)
        later = [p for each in (clause, *self.ahead[:1]) for p in each.phrases()]
        places = [*filter(self.known.is_fixed, later)]
        if (named or places) and clause.leading in _ADVERBS and not self.known.in_hand:
            first = clause.links[0].phrases[0]
            if not self.known.is_fixed(first) and not first.part and first.pronoun != "it":
                clause.objects[:0] = clause.links.pop(0).phrases  # "put in a plate"
                clause.particles.append(clause.leading)
        link = self.senses.destination(clause, sense, self.ahead)
        if not link and sense.frame in PUTTING and {"in", "inside", "on"} & {*clause.particles}:
            link = Link("to", "", [Phrase("in", pronoun="there")])
        if not link and sense.frame in FETCHING and self.speaker and not self.ahead:
            link = Link("to", "", [self.speaker])
        if link and link.phrases[0].pronoun and not named:
            link.phrases = places[-1:] or link.phrases
        return link

    def understood(self, sense: Sense, unfilled: bool) -> tuple[str, Referent] | None:
        """Where "and add a fork" puts it, if no later clause is going to say."""
        meant = sense.frame in PUTTING or (unfilled and sense.frame in (*FETCHING, "find"))
        if not meant or any(each.links and not each.leading for each in self.ahead):
            return None
        opened = self.agenda.opened()
        return ("inside", opened) if opened else self.known.target

    def narrow(self, place: Phrase, things: list[Referent]) -> None:
        """Of the places that a word may mean, as "washer" may, keep where such things belong."""
        inherited = self.known.home.graph.inherited
        usual = {kind for each in things for kind in inherited(str(each.kinds[0]), "usually")}
        place.kinds = tuple(kind for kind in place.kinds if kind in usual) or place.kinds

    def told_next(self, clause: Clause) -> bool:
        return any(
            each.verb and each.links for each in self.ahead[:1] if not each.continued
        ) and all(phrase.pronoun for phrase in self.ahead[0].objects)

    def resolve(self, link: Link) -> tuple[str, Referent]:
        phrase, opened = link.phrases[0], self.agenda.opened()
        beside = link.preposition in ("near", "under")
        placed = [each for each in self.known.all if each.destination]
        if beside and phrase.pronoun and placed and placed[-1].destination:
            return placed[-1].destination  # "and the fork next to it"
        place = opened if phrase.part and opened and not phrase.where else self.known.place(phrase)
        self.known.mention([place])
        if beside:
            return place.destination or ("close", place)
        inside = phrase.interior or (phrase.part and place is opened)
        return self.known.relation_to(place, "to" if inside else link.preposition), place

    def usual(self, thing: Referent, sense: Sense) -> Link:
        graph, kind = self.known.home.graph, str(thing.kinds[0])
        places = [sense.default] if sense.default else graph.inherited(kind, "usually")
        stores = [
            p for p in places if self.known.home.is_a((p,), "fridge", "storage", "shelf")
        ] or places
        present = [
            p for p in stores if not self.known.home.whole or self.known.home.things((p,))
        ] or stores
        if not present:
            raise UnclearError(f"can't tell where the {graph.called(kind)} belongs")
        return Link("to", "", [Phrase("", (present[0],))])
