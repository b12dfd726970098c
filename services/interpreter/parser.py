"""Tokens to clauses. Every word is used, noted as passed over, or makes the request unclear."""

from hearth.services.interpreter.lexicon import PREPOSITIONS, TOWARDS, Lexicon, Token
from hearth.services.interpreter.names import ActivityNames, is_spelt_out
from hearth.services.interpreter.phrases import ARTICLES, BREAKS, PRONOUNS
from hearth.services.interpreter.remarks import CLAUSE_ENDS, RemarkReader
from hearth.services.interpreter.syntax import Clause, Link, Phrase, Request, UnclearError


def parse(tokens: list[Token], lexicon: Lexicon, names: ActivityNames) -> Request:
    parser = _Parser(tokens, lexicon, names)
    while parser.at <= len(tokens):
        parser.step()
    clauses: list[Clause] = []
    for clause in filter(None, parser.clauses):
        clauses.append(clause)
        if clause.ahead and len(clauses) > 1:
            clauses[-2:] = clause, clauses[-2]
            clauses[-1].later = True
    slips = [f"read {token.typed!r} as {token.text!r}" for token in tokens if token.typed]
    return Request(clauses, slips + parser.notes)


class _Parser(RemarkReader):
    def __init__(self, tokens: list[Token], lexicon: Lexicon, names: ActivityNames) -> None:
        super().__init__(tokens, lexicon)
        self.names = names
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

    def step(self) -> None:
        token = self.peek()
        if token.has(*BREAKS):
            self._break(self.take())
        elif self._activity():
            self.breaks = set()
        elif not self._connective(token):
            self._content(token)
            self.breaks = set()

    def _break(self, token: Token) -> None:
        self.breaks |= token.tags
        if token.has("colon") or (token.has("bracket") and self.starts_phrase()):
            self._announce()
        if token.has("stop"):
            if self.negation == "waiting":
                raise UnclearError("can't tell what is not to be done")
            self.wish = False
        if self.negation in ("running", "doubtful") and not token.has("or"):
            listed = token.has("comma") and self.sentence_has("or")
            comma = "doubtful" if not self.peek().has("filler") else ""  # ", just ..."
            after = "doubtful" if token.has("and") else comma if token.has("comma") else ""
            self.negation = "running" if listed else after

    def _connective(self, token: Token) -> bool:
        """Take a word that joins, qualifies or pads clauses, if this is one."""
        command = self.next_word().verb and not self.next_word().kinds
        if token.has("not", "except"):
            self._negate()
        elif token.has("after", "before", "by") and command:
            self.order = self.take().text
        elif token.has("ordinal") and self.breaks and (command or self.peek(1).has("comma")):
            self.breaks.add("then")
            self.at += 1
        elif token.has("when", "after"):
            self.look_back()
            self.breaks.add("then")
        elif token.has("if", "again") and self.sentence_has("again"):
            self.remark(until=("stop",))  # going round again until it is done is what goals do
        elif token.has("if", "before"):
            raise UnclearError(f"can't act on a condition, such as {token.text!r} sets")
        elif token.text == "so" and command:
            self.breaks.add(self.take().text)
        elif token.has("remark") or self._is_purpose(token):
            self.remark()
        elif self.is_telling():  # after a noun, it ends where the errand goes on
            within = self.clause.objects and not self.breaks
            self.remark(until=(*CLAUSE_ENDS, *(("and", "in", "on", *TOWARDS) if within else ())))
        elif not token.known and token.text.endswith("ly"):
            self.notes.append(f"can't tell how to do it {self.take().text!r}")
        elif token.has("for"):
            self.remark(until=(*BREAKS, *PREPOSITIONS))
        elif token.has("ensure", "exists"):
            self.wish |= self.take().has("ensure")
            self.clauses.append(
                Clause(mood="wish" if self.wish else "fact", negated=bool(self.negation))
            )
        elif token.has("namely", "of") and self.clause.objects and not self.breaks - {"comma"}:
            self._announce()
            self.at += 1
        elif token.has("filler") or (
            token.has("to") and self._is_verb(1) and not self.peek(1).kinds
        ):
            self.at += 1
        else:
            return False
        return True

    def _content(self, token: Token) -> None:
        clause = self.clause
        preposition = next((tag for tag in PREPOSITIONS if token.has(tag)), "")
        if token.has("question") or (token.has("is") and not clause.objects):
            raise UnclearError("that is a question, and Hearth only carries out tasks")
        if token.has("is", "must") or (token.has("contain") and clause.objects):
            self._predicate(token)
        elif token.verb and clause.objects and not self.breaks and self._participle(token):
            self.at += 1
        elif token.state and clause.objects and not self.breaks and not self.starts_phrase(1):
            clause.states.append(self.take().state)
        elif token.state and self.breaks and self.peek(1).has(*BREAKS) and not token.verb:
            self._begin(Clause(objects=[Phrase("it", pronoun="it")], states=[self.take().state]))
        elif token.has("same") and clause.verb:
            self._begin(Clause(clause.verb, clause.text, particles=[*clause.particles]))
            self.clause.continued = bool(self.take())
        elif token.text == "on to" and self._is_verb(1) and not self.peek(1).kinds:
            clause.particles.append("on")  # "turn it on to wash them"
            self.remark()
        elif token.has("off") and clause.objects and self.starts_phrase(1) and not self.breaks:
            self._link("from")
        elif self._is_verb() and not token.has("with"):
            self._begin(Clause(token.verb, self.take().text))
        elif preposition and self.starts_phrase(1):
            self._link(preposition)
        elif token.has("particle", "off", *PREPOSITIONS):
            clause.particles.append(self.take().text)
        elif token.has("there") and clause:
            clause.links.append(Link("to", "", [self.phrase()]))
        elif self.starts_phrase():
            self._object(self.phrase())
        else:
            raise self.unknown(token)

    def _participle(self, token: Token) -> bool:
        """Whether a verb straight after a noun is said of it: "I want them placed on the table"."""
        clause = self.clause
        if not self.peek(1).has(*PREPOSITIONS) or token.state in ("open", "closed"):
            return False
        if not clause.verb and token.verb == "go":
            clause.mood = "wish"
        elif not token.text.endswith(("ed", "put", "set", "left", "kept", "brought")):
            return False
        elif clause.text in self.lexicon.words.grammar["cause"] or not clause.verb:
            clause.verb, clause.text = token.verb, token.text
        return True

    def _is_verb(self, ahead: int = 0) -> bool:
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

    def _is_purpose(self, token: Token) -> bool:
        """Whether an errand is complete, and "to keep it cold" only says why."""
        clause = self.clause
        if not clause.objects or self.breaks - {"comma"} or self.names_place():
            return False
        placed = any(link.preposition != "from" for link in clause.links)
        complete = clause.verb and (placed or clause.particles or clause.objects[0].pronoun == "it")
        purpose = token.text == "to" and (self._is_verb(1) or not self.peek(1).known)
        return bool(complete and purpose) or (token.has("must") and placed and bool(clause.verb))

    def _activity(self) -> bool:
        name, length = self.names.match(self.tokens, self.at)
        clause = self.clause
        fresh = (
            not clause or self.breaks & {"stop", "then", "so", "but"} or self.negation or self.order
        )
        in_list = (
            clause.objects and not clause.links and self.starts_phrase() and not self._is_verb()
        )
        if not name or not (fresh or (self.breaks and not in_list)):
            return False
        start, end = self.at, self.at + length
        if self.names.is_plain_speech(self.tokens, start, end):
            return False
        self.at = end
        if self.peek(-length - 1).has("wish") and is_spelt_out(self.tokens[end:]):
            self.notes.append(f"took {self.since(start - 1)!r} as a remark")
        else:
            self._begin(Clause(text=name, activity=name))
        if self.starts_phrase() and not self.peek().has("me"):  # "vacuum the bedroom"
            self.clause.links.append(Link("in", "", [self.phrase()]))
        return True

    def _begin(self, clause: Clause) -> None:
        if self.negation == "doubtful":
            raise UnclearError(f'can\'t tell whether the "not" also covers {clause.text!r}')
        if "or" in self.breaks and not self.negation:
            raise UnclearError("can't choose between two tasks")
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

    def _link(self, preposition: str) -> None:
        word, earlier = self.take().text, self.clause
        if "stop" in self.breaks and earlier.links and not self.listing:
            self.clauses.append(Clause())
        elif self.listing and self.breaks & {"and", "comma"}:  # "and on the sofa a book"
            self.clauses.append(Clause(earlier.verb, earlier.text, negated=earlier.negated))
        clause, self.listing = self.clause, False
        if clause.verb and not (clause.objects or clause.links):
            clause.leading = word
        clause.links.append(Link(preposition, word, [self.phrase()]))

    def _object(self, phrase: Phrase) -> None:
        clause = self.clause
        last = clause.links[-1] if clause.links else None
        finite = self.peek().has("is", "must", "contain") and not self.peek().text.startswith("to ")
        subject = finite and bool(self.breaks) and bool(clause.verb or last)
        if self.negation == "waiting":
            raise UnclearError(f"can't tell what is not to be done with {phrase.text!r}")
        for vague in (last.phrases if last else clause.objects)[-1:] if phrase.count else ():
            if vague.plural and vague.article == "a" and self.breaks == {"comma"}:
                self._announce()  # "some snacks, one apple and one cupcake"
        if phrase.pronoun == "me":
            clause.for_me = True
        elif "or" in self.breaks and not clause.negated and (last or clause.objects):
            (last.phrases if last else clause.objects)[-1].kinds += phrase.kinds
        elif subject or clause.activity:
            self.clauses.append(Clause(objects=[phrase]))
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

    def _predicate(self, token: Token) -> None:
        """A statement tells where a thing is; with "should" or "make sure" it asks."""
        clause, following = self.clause, self.peek(1)
        if token.has("contain") and (self.wish or " " in token.text or token.text == "needs"):
            self.at += 1
            self.clauses[-1] = Clause(
                links=[Link("to", "", clause.objects)], negated=clause.negated, mood="wish"
            )
        elif token.has("must") or self.wish:
            clause.mood = "wish"
            self.at += 1
            if following.verb and not following.state and not clause.verb:  # "should be loaded"
                clause.verb, clause.text = following.verb, self.take().text
        elif following.has(*PREPOSITIONS) and self.starts_phrase(2) and not clause.verb:
            clause.mood = "fact"
            self.at += 1
        else:
            self.notes.append(f"took what is said of {clause.objects.pop().text!r} as a remark")
            self.remark()
            self.notes.pop()

    def _negate(self) -> None:
        token, clause = self.take(), self.clause
        named = clause.objects or [p for link in clause.links[:1] for p in link.phrases]
        if named and self.starts_phrase() and not self._is_verb():
            named[-1].without.append(self.phrase())
            while self.peek().has("and", "or") and self.starts_phrase(1) and not self._is_verb(1):
                self.at += 1
                named[-1].without.append(self.phrase())
        elif clause.links and self.peek().has(*PREPOSITIONS) and self.starts_phrase(1):
            self.remark(start=self.at - 1)  # "on the table, not in the fridge"
        elif self.negation == "waiting":
            raise UnclearError(f"can't tell what {token.text!r} rules out")
        else:
            self.negation = "waiting"

    def _announce(self) -> None:
        """A list follows, which spells out a vague word before it."""
        clause = self.clause
        company = [p for link in clause.links if link.preposition == "with" for p in link.phrases]
        for phrase in (*clause.objects, *company):
            phrase.heading |= bool(phrase.pronoun) or self.lexicon.is_broad(phrase.kinds)
        if clause.activity:
            self.notes.append(f"took {clause.text!r} as a heading")
            self.clauses[-1] = Clause()
