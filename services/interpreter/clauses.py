"""Builds clauses from the verbs, prepositions and noun phrases that the parser meets."""

from copy import deepcopy
from dataclasses import replace

from hearth.services.interpreter.lexicon import Lexicon, Token
from hearth.services.interpreter.phrases import ARTICLES, PRONOUNS
from hearth.services.interpreter.remarks import RemarkReader
from hearth.services.interpreter.syntax import Clause, Link, Phrase, UnclearError


class ClauseReader(RemarkReader):
    def __init__(self, tokens: list[Token], lexicon: Lexicon) -> None:
        super().__init__(tokens, lexicon)
        self.clauses = [Clause()]
        self.breaks = {"stop"}  # those passed since the last word that mattered
        self.negation = ""  # `waiting` for its verb, `running`, or `doubtful` after an "and"
        self.order = ""  # `before`, `after` or `by`, if that leads up to the next verb
        self.postponed = False  # the last clause began "before"
        self.listing = False  # objects are being listed after their place
        self.wish = False  # after "make sure", statements are requests

    @property
    def clause(self) -> Clause:
        return self.clauses[-1]

    def is_verb(self, ahead: int = 0) -> bool:
        """Many verbs are also nouns or adjectives: microwave, clean, set."""
        token, following, clause = self.peek(ahead), self.peek(ahead + 1), self.clause
        if not token.verb or not self.starts_phrase(ahead):
            return bool(token.verb)
        if following.has("of"):
            return False
        if following.has(*ARTICLES, *PRONOUNS) or following.number is not None:
            return bool(self.breaks or ahead or not clause.verb or not clause.objects)
        if token.state and not token.text.endswith("ed") and clause.objects and self.breaks:
            return token.state in ("open", "closed") or bool(clause.links) or "stop" in self.breaks
        fresh = not clause.verb or bool(self.breaks & {"stop", "then"})
        return fresh or not (token.kinds or token.state)

    def begin(self, clause: Clause) -> None:
        if self.negation == "doubtful":
            raise UnclearError(f'can\'t tell whether the "not" also covers {clause.text!r}')
        if "or" in self.breaks and not self.negation:
            raise UnclearError("can't choose between two tasks")
        shares = self.breaks == {"and"} and self.clause.verb and not self.clause.phrases()
        self.clause.shares = bool(shares)
        clause.negated, clause.later = bool(self.negation), "then" in self.breaks
        self.negation, self.listing = "running" if self.negation else "", False
        earlier = self.clause
        if earlier.links and not (earlier.verb or earlier.activity or earlier.objects):
            clause.links = self.clauses.pop().links  # "in the fridge, put ..."
        elif earlier.objects and self.tokens[self.at - 2].text == "to" and self._is_use(earlier):
            clause.links = [Link("at", "", self.clauses.pop().objects)]  # "use the sink to wash"
        order, self.order = self.order, ""
        opens = bool(self.breaks & {"stop", "and", "then"})
        if order == "by" and not opens and earlier.activity:
            self.notes.append(f"took {self.clauses.pop().text!r} as a heading")
        clause.ahead = self.postponed or (order == "after" and not opens)
        clause.later |= order == "before" and not opens
        self.postponed = order == "before" and opens
        self.clauses.append(clause)

    def _is_use(self, clause: Clause) -> bool:
        return clause.text in self.lexicon.words.grammar["use"] and not clause.negated

    def add_link(self, preposition: str) -> None:
        word, earlier = self.take().text, self.clause
        if "stop" in self.breaks and earlier.links and not self.listing:
            self.clauses.append(Clause())
        elif self.listing and self.breaks & {"and", "comma"}:  # "and on the sofa a book"
            self.clauses.append(Clause(earlier.verb, earlier.text, negated=earlier.negated))
        clause, self.listing = self.clause, False
        if clause.verb and not (clause.objects or clause.links):
            clause.leading = word
        clause.links.append(Link(preposition, word, [self.phrase()]))

    def add_object(self, phrase: Phrase) -> None:
        clause = self.clause
        last = clause.links[-1] if clause.links else None
        finite = self.peek().has("is", "must", "contain") and not self.peek().text.startswith("to ")
        finite |= bool(phrase.pronoun) and self.peek().verb == "go"  # "they go on the table"
        subject = finite and bool(self.breaks) and bool(clause.verb or last)
        if self.negation == "waiting":
            raise UnclearError(f"can't tell what is not to be done with {phrase.text!r}")
        for vague in (last.phrases if last else clause.objects)[-1:] if phrase.count else ():
            if vague.plural and vague.article == "a" and self.breaks == {"comma"}:
                self.announce()  # "some snacks, one apple and one cupcake"
        if last and not self.breaks & {"and", "then"} and self._is_example(phrase):
            self.announce()  # "put the groceries in the fridge; milk, butter"
        if phrase.pronoun == "me":
            clause.for_me = True
        elif "or" in self.breaks and not clause.negated and (last or clause.objects):
            (last.phrases if last else clause.objects)[-1].kinds += phrase.kinds
        elif subject or clause.activity or self._is_afterthought():
            self.clauses.append(Clause(objects=[phrase]))
        elif last and clause.objects and self._is_another_room(phrase, last):
            again = replace(clause, objects=deepcopy(clause.objects), particles=[*clause.particles])
            again.links = [*deepcopy(clause.links[:-1]), replace(last, phrases=[phrase])]
            self.clauses.append(again)
        elif last and self._extends(last):
            last.phrases.append(phrase)
        elif last and (self.listing or all(each.heading for each in clause.objects)):
            self.listing = True
            clause.objects.append(phrase)
        elif last or (clause.objects and clause.particles and self._has_own_particle()):
            particles = [] if self._has_own_particle() else [*clause.particles]
            again = Clause(clause.verb, clause.text, objects=[phrase], particles=particles)
            again.negated, again.mood, again.continued = clause.negated, clause.mood, True
            again.later = "then" in self.breaks
            self.clauses.append(again)
        else:
            clause.objects.append(phrase)

    def _is_example(self, phrase: Phrase) -> bool:
        vague = [each for each in self.clause.objects if self.lexicon.is_broad(each.kinds)]
        alone = len(vague) == len(self.clause.objects) == 1 and not self.names_place()
        return alone and self.is_a(phrase.kinds, *vague[0].kinds)

    def _is_afterthought(self) -> bool:
        """A verb with no object ends with its sentence: "Let's eat. A pie on the table, please"."""
        senses = self.lexicon.verbs.get(self.clause.verb, [])
        whole = any(sense.goal and sense.default for sense in senses[:1])
        return whole and "stop" in self.breaks and not self.clause.phrases()

    def _is_another_room(self, phrase: Phrase, link: Link) -> bool:
        """As in "the lights in the kitchen and the bedroom"."""
        rooms = all(self.is_a(each.kinds, "room") for each in (phrase, link.phrases[0]))
        return rooms and bool(self.breaks)

    def _extends(self, link: Link) -> bool:
        """Whether another noun phrase belongs to the same preposition."""
        phrasal = (
            f"{self.clause.verb} {link.word}" in self.lexicon.verbs and not self.clause.objects
        )
        return link.preposition == "with" or (
            phrasal and bool(self.breaks) and "colon" not in self.breaks
        )

    def _has_own_particle(self) -> bool:
        return self.peek().has("on", "off") and not self.starts_phrase(1)  # "and the radio off"

    def announce(self) -> None:
        """A list follows, which spells out a vague word before it."""
        clause = self.clause
        company = [p for link in clause.links if link.preposition == "with" for p in link.phrases]
        for phrase in (*clause.objects, *company):
            phrase.heading |= bool(phrase.pronoun) or self.lexicon.is_broad(phrase.kinds)
        if clause.activity:
            self.notes.append(f"took {clause.text!r} as a heading")
            self.clauses[-1] = Clause()
