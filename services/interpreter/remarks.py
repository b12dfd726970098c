"""Parts of a request that ask for nothing: reasons, purposes, and looking back."""

from itertools import pairwise, takewhile

from hearth.services.interpreter.lexicon import PREPOSITIONS, Lexicon, Token
from hearth.services.interpreter.phrases import ARTICLES, BREAKS, END, PRONOUNS, PhraseReader
from hearth.services.interpreter.spelling import may_be_verb
from hearth.services.interpreter.syntax import FIXED, Phrase, UnclearError

CLAUSE_ENDS = ("stop", "comma", "then", "but")
_WEIGHTY = ("not", "if", "when", "time", "question", "ensure", "must")  # never small talk


def _is_past(token: Token) -> bool:
    return token.has("past") or (token.text.endswith("ed") and token.verb != token.text)


class RemarkReader(PhraseReader):
    def __init__(self, tokens: list[Token], lexicon: Lexicon) -> None:
        super().__init__(tokens, lexicon)
        self.asides: list[Phrase] = []
        self.speaker: Phrase | None = None

    def remark(self, until: tuple[str, ...] = CLAUSE_ENDS, start: int | None = None) -> None:
        """Pass over a remark, up to the next command, and say so in the answer."""
        start = self.at if start is None else start
        denied = False
        self.at += 1
        while not self.peek().has(*until) or self._list_goes_on():
            token = self.peek()
            denied |= token.has("not") or token.text == "you"  # "I forbid you to"
            joins = (token.has("and") or token.text == "so") and "comma" in until
            command = self.next_word()
            asks = command.verb and not (command.kinds or command.has("enjoy"))
            if not denied and ((joins and asks) or (token.has("asking") and command.verb)):
                break
            if (self.take().number or 0) > 1 and self.tokens[start].has("for"):
                raise UnclearError(f"can't tell what {self.since(start)!r} asks for")
        self._note_things(start)
        self.notes.append(f"took {self.since(start)!r} as a remark")

    def is_small_talk(self) -> bool:
        """Whether words that lead up to a request, some of them unknown, ask for nothing."""
        first, words = self.peek(), [self.peek(), *self.rest("stop", "comma", "colon")]
        end, later = self.peek(len(words)), self.tokens[self.at + len(words) + 1 :]
        following = next((token for token in later if not token.has("filler")), END)
        commands = first.verb and not first.kinds if first.known else may_be_verb(first.text)
        if commands or following is END or all(token.known for token in words):
            return False
        placed = any(map(self.is_portable, words)) and any(t.has(*PREPOSITIONS) for t in words)
        return (
            bool(end.has("stop") or following.verb)
            and not any(token.has(*_WEIGHTY) for token in words)
            and not any(map(self._is_strange_thing, range(len(words))))
            and not placed
        )

    def is_musing(self) -> bool:
        """Whether "I want to eat an apple" is only the reason for a request that follows."""
        if not (self.peek().has("wish") and self.peek(1).has("enjoy")):
            return False
        later = self.tokens[self.at + len(self.rest(*CLAUSE_ENDS)) :]
        verbs = self.lexicon.verbs
        return any(
            s.frame in ("put", "bring", "take") for t in later for s in verbs.get(t.verb, [])
        )

    def is_portable(self, token: Token | Phrase) -> bool:
        return bool(token.kinds) and not self.is_a(token.kinds, *FIXED, "person", "pet")

    def look_back(self) -> None:
        """Pass over "once they are in". A moment outside the request can't be awaited."""
        start = self.at
        named = {kind for token in self.tokens[:start] for kind in token.kinds}
        self.at += 1
        while not self.peek().has(*CLAUSE_ENDS) and not self._is_command():
            token = self.take()
            new = token.kinds and not token.has("part", "vague") and named.isdisjoint(token.kinds)
            if new or not token.known:
                named = set()
        if not named:
            raise UnclearError(f"can't wait for a moment such as {self.since(start)!r}")

    def is_telling(self) -> bool:
        """Whether a clause tells of something unknown: "I bought these", "supper is over"."""
        token, following = self.peek(), self.peek(1 + self.peek().has("which"))
        if self.peek(int(token.has("which"))).has("speaker"):
            return not following.known or _is_past(following) or following.has("is")
        subject = list(takewhile(lambda t: not t.has("is"), [token, *self.rest(*CLAUSE_ENDS)]))
        opens = self.peek(-1).has("stop", "comma") and self.peek(len(subject)).has("is")
        plain = not any(
            t.verb or self.is_portable(t) or t.has(*_WEIGHTY, "remark") for t in subject
        )
        return (
            opens
            and plain
            and bool(subject)
            and not subject[-1].kinds
            and not subject[-1].has(*PRONOUNS, "filler")
        )

    def next_word(self) -> Token:
        return next((t for t in self.tokens[self.at + 1 :] if not t.has("filler")), END)

    def rest(self, *ends: str) -> list[Token]:
        return list(takewhile(lambda token: not token.has(*ends), self.tokens[self.at + 1 :]))

    def sentence_has(self, tag: str) -> bool:
        return any(token.has(tag) for token in (self.peek(), *self.rest("stop")))

    def names_place(self) -> bool:
        """Whether the rest of the clause has a preposition with a noun after it."""
        length = len(self.rest(*CLAUSE_ENDS, "and"))
        return any(
            self.peek(n).has(*PREPOSITIONS) and self.starts_phrase(n + 1)
            for n in range(1, length + 1)
        )

    def _list_goes_on(self) -> bool:
        comma, following = self.peek().has("comma"), self.peek(1 + self.peek(1).has("and"))
        listed = following.has(*ARTICLES) or following.number or self.is_portable(following)
        return comma and self.is_portable(self.peek(-1)) and bool(listed) and not following.verb

    def _is_strange_thing(self, ahead: int) -> bool:
        before, token, after = (self.peek(ahead + n) for n in (-1, 0, 1))
        listed = before.has("a", "and") or before.number is not None
        return not token.known and listed and after.has(*BREAKS)

    def _note_things(self, start: int) -> None:
        words = self.tokens[start : self.at]
        for before, token in pairwise([END, *words]):
            phrase = Phrase(token.text, token.kinds, count=before.number, plural=token.plural)
            if self.is_portable(token):
                self.asides.append(phrase)
            elif words[0].has("whereabouts") and self.is_a(token.kinds, "table", "counter"):
                self.speaker = phrase

    def _is_command(self) -> bool:
        token, before = self.peek(), self.peek(-1)
        governed = (
            before.has("is", "remark", "when", "after")
            or before.text == "in"
            or before.text in ("you", "have")
        )
        plain = bool(token.verb) and not token.text.endswith(("ed", "ing"))
        return plain and not governed and token.text != "have" and not token.kinds
