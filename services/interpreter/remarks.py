"""Parts of a request that ask for nothing: reasons, purposes, and looking back."""

from itertools import takewhile

from hearth.services.interpreter.lexicon import PREPOSITIONS, Token
from hearth.services.interpreter.phrases import END, PRONOUNS, PhraseReader
from hearth.services.interpreter.syntax import UnclearError

CLAUSE_ENDS = ("stop", "comma", "then", "but")


def _is_past(token: Token) -> bool:
    return token.text.endswith(("ed", "left", "got")) and token.verb != token.text


class RemarkReader(PhraseReader):
    def remark(self, until: tuple[str, ...] = CLAUSE_ENDS, start: int | None = None) -> None:
        """Pass over a remark, up to the next command, and say so in the answer."""
        start = self.at if start is None else start
        denied = False
        self.at += 1
        while not self.peek().has(*until):
            denied |= self.peek().has("not") or self.peek().text == "you"  # "I forbid you to"
            joins = self.peek().has("and") or self.peek().text == "so"
            if joins and self.next_word().verb and not denied and "comma" in until:
                break
            if (self.take().number or 0) > 1 and self.tokens[start].has("for"):
                raise UnclearError(f"can't tell what {self.since(start)!r} asks for")
        self.notes.append(f"took {self.since(start)!r} as a remark")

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
            return not following.known or _is_past(following)
        subject = list(takewhile(lambda t: not t.has("is"), [token, *self.rest(*CLAUSE_ENDS)]))
        opens = self.peek(-1).has("stop", "comma") and self.peek(len(subject)).has("is")
        plain = not any(t.verb or t.has("question", "not", "if", "when", "ensure") for t in subject)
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

    def _is_command(self) -> bool:
        token, before = self.peek(), self.peek(-1)
        governed = (
            before.has("is", "remark", "when", "after")
            or before.text == "in"
            or before.text in ("you", "have")
        )
        plain = bool(token.verb) and not token.text.endswith(("ed", "ing"))
        return plain and not governed and token.text != "have" and not token.kinds
