"""Tokens to clauses. Every word is used, noted as passed over, or makes the request unclear."""

from hearth.services.interpreter.clauses import ClauseReader
from hearth.services.interpreter.lexicon import PREPOSITIONS, TOWARDS, Lexicon, Token
from hearth.services.interpreter.names import ActivityNames, is_spelt_out
from hearth.services.interpreter.phrases import ARTICLES, BREAKS, PRONOUNS
from hearth.services.interpreter.remarks import CLAUSE_ENDS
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
    return Request(clauses, slips + parser.notes, parser.asides, parser.speaker)


class _Parser(ClauseReader):
    def __init__(self, tokens: list[Token], lexicon: Lexicon, names: ActivityNames) -> None:
        super().__init__(tokens, lexicon)
        self.names = names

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
            self.announce()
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
            self.order = next(tag for tag in ("after", "before", "by") if token.has(tag))
            self.at += 1
        elif token.has("after", "before") and self._orders_list():
            self.notes.append(f"can't keep to the order that {self.take().text!r} gives")
            self.breaks.add("and")
        elif token.has("ordinal") and self.breaks and (command or self.peek(1).has("comma")):
            self.breaks.add("then")
            self.at += 1
        elif token.has("when", "after"):
            self.look_back()
            self.breaks.add("then")
        elif token.has("if", "again") and self.sentence_has("again"):
            self.remark(until=("stop",))  # going round again until it is done is what goals do
        elif token.has("if", "before", "time"):
            raise UnclearError(f"can't act on a condition, such as {token.text!r} sets")
        elif token.text == "so" and command:
            self.breaks.add(self.take().text)
        elif length := self._wisher():
            self.at += length
        elif token.has("hoping"):
            self._hope()
        elif token.has("remark") or self._is_purpose(token) or self._is_thanks(token):
            self.remark()
        elif self.is_musing():
            self.remark(until=("stop", "comma"))
        elif self.is_telling():  # after a noun, it ends where the errand goes on
            within = self.clause.objects and not self.breaks
            self.remark(until=(*CLAUSE_ENDS, *(("and", "in", "on", *TOWARDS) if within else ())))
        elif not token.known and token.text.endswith("ly"):
            self.notes.append(f"can't tell how to do it {self.take().text!r}")
        elif token.has("for"):
            self.remark(until=(*BREAKS, *PREPOSITIONS, "speaker", "asking"))
        elif token.has("ensure", "exists"):
            self.wish |= self.take().has("ensure")
            self.clauses.append(
                Clause(mood="wish" if self.wish else "fact", negated=bool(self.negation))
            )
        elif token.has("namely", "of") and self.clause.objects and not self.breaks - {"comma"}:
            self.announce()
            self.at += 1
        elif token.has("which") and self.peek(1).has("must"):
            self.at += 1  # "an apple that needs to go in the fridge"
        elif self.breaks and not token.has("filler") and self._leads_up():
            self.remark(until=("stop", "comma", "colon"))
        elif token.has("filler") or (
            token.has("to") and self.is_verb(1) and not self.peek(1).kinds
        ):
            self.at += 1
        else:
            return False
        return True

    def _wisher(self) -> int:
        """How many words say whose wish it is, as in "the guests would like some wine"."""
        at = int(self.peek().has(*ARTICLES))
        wishes = self.is_a(self.peek(at).kinds, "person") and self.peek(at + 1).has("cause")
        return at + 1 if wishes and self.peek(-1).has(*BREAKS) else 0

    def _orders_list(self) -> bool:
        """Whether it joins two things, as in "put in the glass before the plate"."""
        named = any(map(self.is_portable, self.clause.phrases())) and not self.breaks - {"comma"}
        words = [token for token in self.rest(*BREAKS, *PREPOSITIONS) if not token.has(*ARTICLES)]
        return named and len(words) == 1 and self.is_portable(words[0])

    def _leads_up(self) -> bool:
        return not any(self.clauses) and not self.negation and self.is_small_talk()

    def _is_thanks(self, token: Token) -> bool:
        words = self.rest(*CLAUSE_ENDS)
        idle = not any(each.kinds or each.has(*PRONOUNS[:2], "not") for each in words)
        return token.has("thanks") and idle and not all(each.has("filler") for each in words)

    def _hope(self) -> None:
        """In "it would be lovely if you brought it", the request follows the "if"."""
        words = self.rest(*CLAUSE_ENDS)
        at = next((n for n, token in enumerate(words) if token.text.split()[0] == "if"), None)
        if at is None or not all(t.has("welcome", "filler", "it") for t in words[:at]):
            self.remark()
        else:
            self.at += at + 2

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
            self.begin(Clause(objects=[Phrase("it", pronoun="it")], states=[self.take().state]))
        elif token.has("same") and clause.verb:
            self.begin(Clause(clause.verb, clause.text, particles=[*clause.particles]))
            self.clause.continued = bool(self.take())
        elif token.text == "on to" and self.is_verb(1) and not self.peek(1).kinds:
            clause.particles.append("on")  # "turn it on to wash them"
            self.remark()
        elif token.has("off") and clause.objects and self.starts_phrase(1) and not self.breaks:
            self.add_link("from")
        elif self.is_verb() and not token.has("with"):
            self.begin(Clause(token.verb, self.take().text))
        elif preposition and self.starts_phrase(1):
            self.add_link(preposition)
        elif token.has("particle", "off", *PREPOSITIONS):
            clause.particles.append(self.take().text)
        elif token.has("there") and clause:
            clause.links.append(Link("to", "", [self.phrase()]))
        elif self.starts_phrase():
            self.add_object(self.phrase())
        else:
            raise self.unknown(token)

    def _participle(self, token: Token) -> bool:
        """Whether a verb straight after a noun is said of it: "I want them placed on the table"."""
        clause = self.clause
        if self.order or not self.peek(1).has(*PREPOSITIONS) or token.state in ("open", "closed"):
            return False
        if not clause.verb and token.verb == "go":
            clause.mood = "wish"
        elif not token.text.endswith(("ed", "put", "set")) and not token.has("past"):
            return False
        elif clause.text in self.lexicon.words.grammar["cause"] or not clause.verb:
            clause.verb, clause.text = token.verb, token.text
        return True

    def _is_purpose(self, token: Token) -> bool:
        """Whether an errand is complete, and "to keep it cold" only says why."""
        clause = self.clause
        if token.text == "to" and self.peek(1).has("enjoy") and self.peek(2).has(*BREAKS):
            return bool(clause.phrases())  # "for me to eat"
        if not clause.objects or self.breaks - {"comma"} or self.names_place():
            return False
        placed = any(link.preposition != "from" for link in clause.links)
        complete = clause.verb and (placed or clause.particles or clause.objects[0].pronoun == "it")
        purpose = token.text == "to" and (self.is_verb(1) or not self.peek(1).known)
        return bool(complete and purpose) or (token.has("must") and placed and bool(clause.verb))

    def _activity(self) -> bool:
        name, length = self.names.match(self.tokens, self.at)
        clause = self.clause
        fresh = (
            not clause or self.breaks & {"stop", "then", "so", "but"} or self.negation or self.order
        )
        in_list = (
            clause.objects and not clause.links and self.starts_phrase() and not self.is_verb()
        )
        if not name or not (fresh or (self.breaks and not in_list)):
            return False
        start, end = self.at, self.at + length
        if self.names.is_plain_speech(self.tokens, start, end):
            return False
        self.at = end
        mused = self.peek(-length - 1).has("wish") or self.tokens[start].has("remark")
        if self.names.is_heading(self.tokens, start, end):
            self.notes.append(f"took {self.since(start)!r} as a heading")
        elif mused and is_spelt_out(self.tokens[end:]):
            self.notes.append(f"took {self.since(start)!r} as a remark")
        else:
            self.begin(Clause(text=name, activity=name))
        if self.starts_phrase() and not self.peek().has("me"):  # "vacuum the bedroom"
            self.clause.links.append(Link("in", "", [self.phrase()]))
        return True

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
        elif self._is_vague(clause) and (self.starts_phrase(1) or following.has("colon")):
            self.announce()  # "the snacks are an apple and a pear"
            self.at += 1
        elif clause.verb or clause.links:
            self.asides.append(clause.objects.pop())
            self.remark()
        else:
            self.asides += self.clauses.pop().objects
            self.clauses.append(Clause())
            self.remark()

    def _is_vague(self, clause: Clause) -> bool:
        subject = clause.objects[-1]
        named = any(map(self.is_portable, self.rest("stop")))
        return named and bool(subject.pronoun or self.lexicon.is_broad(subject.kinds))

    def _negate(self) -> None:
        token, clause = self.take(), self.clause
        named = clause.objects or [p for link in clause.links[:1] for p in link.phrases]
        if named and self.starts_phrase() and not self.is_verb():
            named[-1].without.append(self.phrase())
            while self.peek().has("and", "or") and self.starts_phrase(1) and not self.is_verb(1):
                self.at += 1
                named[-1].without.append(self.phrase())
        elif clause.links and self.peek().has(*PREPOSITIONS) and self.starts_phrase(1):
            self.remark(start=self.at - 1)  # "on the table, not in the fridge"
        elif self.negation == "waiting":
            raise UnclearError(f"can't tell what {token.text!r} rules out")
        else:
            self.negation = "waiting"
