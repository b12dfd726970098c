"""Noun phrases."""

from dataclasses import replace

from hearth.services.interpreter.lexicon import PREPOSITIONS, Lexicon, Token
from hearth.services.interpreter.syntax import FIXED, Phrase, UnclearError

END = Token("", frozenset(["stop"]))
ARTICLES = ("all", "another", "the", "a")
PRONOUNS = ("it", "them", "things", "there", "me")
_ADJECTIVE_ENDINGS = ("ed", "ful", "ous", "ic", "able", "less")
BREAKS = ("stop", "comma", "colon", "and", "or", "but", "then")


class PhraseReader:
    """A cursor over tokens, which can read a noun phrase where it stands."""

    def __init__(self, tokens: list[Token], lexicon: Lexicon) -> None:
        self.tokens = tokens
        self.lexicon = lexicon
        self.at = 0
        self.notes: list[str] = []

    def peek(self, ahead: int = 0) -> Token:
        at = self.at + ahead
        return self.tokens[at] if 0 <= at < len(self.tokens) else END

    def take(self) -> Token:
        self.at += 1
        return self.peek(-1)

    def since(self, start: int) -> str:
        return " ".join(token.text for token in self.tokens[start : self.at]).replace(" ,", ",")

    def is_a(self, kinds: tuple[str, ...], *others: str) -> bool:
        lineage = self.lexicon.graph.lineage
        return any(other in lineage(kind) for kind in kinds for other in others)

    def starts_phrase(self, ahead: int = 0) -> bool:
        token = self.peek(ahead)
        if token.state or token.has("quality", "of") or self._may_describe(ahead):
            return self.starts_phrase(ahead + 1 + self._joins_adjectives(ahead + 1))
        counted = token.number is not None
        return counted or bool(token.kinds) or token.has(*ARTICLES, *PRONOUNS, "portion", "part")

    def phrase(self) -> Phrase:
        start = self.at
        phrase = Phrase("")
        self._premodifiers(phrase)
        self._head(phrase, start)
        phrase.text = self.since(start)
        room, _, noun = self.peek(-1).text.rpartition(" ")
        if self.is_a(self.lexicon.kinds(room), "room") and self.lexicon.kinds(noun):
            where = ("in", Phrase(room, self.lexicon.kinds(room)))
            phrase.otherwise = replace(phrase, kinds=self.lexicon.kinds(noun), where=where)
        self._postmodifiers(phrase)
        return phrase

    def _may_describe(self, ahead: int = 0) -> bool:
        """Whether an unknown word is placed or spelt like an adjective, and so is no verb."""
        token, before = self.peek(ahead), self.peek(ahead - 1)
        governed = before.has(*PREPOSITIONS) and not before.has("to")
        return not token.known and (governed or token.text.endswith(_ADJECTIVE_ENDINGS))

    def _joins_adjectives(self, ahead: int) -> bool:
        """As in "a red and gold vase" and "a clean, cold mug"."""
        before, joint, after = (self.peek(ahead + n) for n in (-1, 0, 1))
        described = all(t.has("quality") or t.state for t in (before, after))
        counted = self.peek(ahead - 2).has(*ARTICLES) or before.has("quality")
        return joint.has("and", "comma") and described and counted

    def _is_noun(self, ahead: int = 0) -> bool:
        token = self.peek(ahead)
        return bool(token.kinds) or token.has("portion", "part", "things")

    def _noun_follows(self) -> bool:
        """Whether the words after this one lead on to a noun."""
        for ahead in range(1, 8):
            token = self.peek(ahead)
            if self._is_noun(ahead):
                return True
            modifies = token.has(*ARTICLES, "quality", "following", "of") or bool(token.state)
            modifies = modifies or self._joins_adjectives(ahead)
            if token.known and not modifies and token.number is None:
                return False
        return False

    def _premodifiers(self, phrase: Phrase) -> None:
        start = self.at
        while True:
            token, leads_on = self.peek(), self._noun_follows()
            article = next((tag for tag in ARTICLES if token.has(tag)), "")
            if article and (leads_on or self.peek(1).number or not token.has(*PRONOUNS)):
                phrase.article = min(article, phrase.article or article, key=ARTICLES.index)
            elif token.number is not None and (leads_on or self.at == start):
                phrase.count = token.number
            elif token.has("following"):
                phrase.heading = True
            elif token.state and leads_on:
                phrase.states.append(token.state)
            elif leads_on and (
                token.has("quality")
                or (not token.known and (self.at > start or self._may_describe()))
            ):
                self.notes.append(f"can't tell what is {token.text!r}")
            elif self.at == start or not (token.has("of") or self._joins_adjectives(0)):
                return
            self.at += 1

    def _head(self, phrase: Phrase, start: int) -> None:
        token = self.peek()
        if pronoun := next((tag for tag in PRONOUNS if token.has(tag)), ""):
            phrase.pronoun = pronoun
            self.at += 1
        elif self._is_noun():
            self._name(phrase, self.take())
            self._share_head(phrase)
            self._compound(phrase)
            self._contents(phrase)
        elif phrase.heading or phrase.article == "all":
            phrase.pronoun = "them"
            self.at += token.number is not None  # "all three"
        elif token.number is not None:
            phrase.pronoun = "it" if token.number == 1 else "them"  # "the red one", "those two"
            self.at += 1
        elif token.has(*BREAKS, *PREPOSITIONS):
            raise UnclearError(f"{self.since(start)!r} names no thing")
        else:
            raise self.unknown(token)

    def unknown(self, token: Token) -> UnclearError:
        if token.known:
            return UnclearError(f"can't tell what {token.text!r} means here")
        nearest = ", ".join(self.lexicon.nearest(token.text))
        return UnclearError(f"{token.text!r} is not a known word; the nearest are {nearest}")

    def _name(self, phrase: Phrase, token: Token) -> None:
        phrase.kinds, phrase.plural = token.kinds, token.plural
        phrase.part = next((tag for tag in ("lid", "part") if token.has(tag)), "")

    def _share_head(self, phrase: Phrase) -> None:
        """The first noun of "wine and water glasses" is a glass too."""
        second = self.peek(1)
        if self.peek().has("and", "or") and second.plural and " " in second.text:
            kinds = self.lexicon.kinds(f"{self.peek(-1).text} {second.text.split()[-1]}")
            phrase.kinds = kinds or phrase.kinds

    def _compound(self, phrase: Phrase) -> None:
        """Nouns side by side are one thing, unless they are a list with no commas."""
        while self._is_noun() and not (self.peek().verb and self.starts_phrase(1)):
            token = self.peek()
            if token.has("things"):
                phrase.plural = True  # "the dessert items"
            elif token.has("portion") and self.is_a(phrase.kinds, "groceries", "toiletry"):
                if self.peek(1).has("of"):
                    return
                phrase.portion, phrase.plural = token.kinds, token.text.endswith("s")
            elif self.is_a(phrase.kinds, "room") and not self.is_a(token.kinds, "room"):
                phrase.where = ("in", Phrase(self.peek(-1).text, phrase.kinds))
                self._name(phrase, token)
            elif token.verb and not token.kinds:
                return  # "I want the table set"
            elif self.is_a(phrase.kinds, *FIXED) and self.is_a(
                token.kinds, "groceries", "tableware"
            ):
                return  # "put in fridge milk"
            elif token.has("part") and phrase.kinds:
                phrase.interior = not token.has("outside")
            elif not self.is_a(phrase.kinds, *token.kinds):
                if any(
                    self._both(phrase.kinds, token.kinds, k) for k in ("groceries", "kitchenware")
                ):
                    return
                if phrase.kinds and not self.is_a(token.kinds, *phrase.kinds):
                    self.notes.append(f"can't tell what is {self.peek(-1).text!r}")
                self._name(phrase, token)
            self.at += 1

    def _both(self, first: tuple[str, ...], second: tuple[str, ...], kind: str) -> bool:
        crossed = self.is_a(first, "groceries") and self.is_a(second, "kitchenware")
        listed = crossed or (self.is_a(first, kind) and self.is_a(second, kind))
        return listed and not self.is_a(second, *first)

    def _contents(self, phrase: Phrase) -> None:
        """Make "a glass of wine" the wine, and "the door of the fridge" the fridge."""
        head, joint, start = self.peek(-1), self.peek(), self.at
        of_whole = phrase.part and joint.has("of", "in", "on")
        if not ((joint.has("of") or of_whole) and self.starts_phrase(1)):
            return
        self.at += 1
        inner = self.phrase()
        if of_whole and (
            self.is_a(inner.kinds, "appliance") or (joint.has("of") and not self._stands(phrase))
        ):
            phrase.interior = not head.has("outside")
            phrase.kinds, phrase.plural, phrase.part = inner.kinds, False, inner.part
            phrase.where, phrase.pronoun = inner.where, inner.pronoun
        elif not joint.has("of"):
            self.at = start
        elif self.is_a(inner.kinds, "room", "furniture"):
            phrase.where = ("in" if self.is_a(inner.kinds, "room") else "near", inner)
        elif head.has("portion") or not phrase.kinds:
            phrase.vessel = self.lexicon.kinds(f"{inner.text} {head.text}")
            phrase.portion, phrase.kinds, phrase.part = phrase.kinds, inner.kinds, ""
            phrase.states += inner.states
            phrase.where, phrase.pronoun = inner.where, inner.pronoun
        else:
            phrase.heading = True  # "a snack of an apple and some juice"
            self.at = start

    def _stands(self, phrase: Phrase) -> bool:
        """Whether it is a thing in its own right, whatever it is a part of."""
        return bool(phrase.kinds) and phrase.part != "lid"

    def _postmodifiers(self, phrase: Phrase) -> None:
        if self.peek().has("following") and not self.starts_phrase(1):
            phrase.heading = True  # "the items below"
            self.at += 1
        if self.peek().text in ("all", "both", "each") and not self._noun_follows():
            self.at += 1  # "these all"
        if self.peek().text == "x" and self.peek(1).number is not None:
            phrase.count = self.peek(1).number
            self.at += 2
        ahead = 0
        while self.peek(ahead).has("which") or (ahead and self.peek(ahead).has("filler")):
            ahead += 1
        token = self.peek(ahead)
        preposition = next((tag for tag in PREPOSITIONS if token.has(tag)), "")
        if ahead and preposition and self.starts_phrase(ahead + 1):
            self.at += ahead + 1
            phrase.where = (preposition, self.phrase())
        elif ahead and (token.state or token.has("on", "off")):
            phrase.states.append(token.state or token.text)
            self.at += ahead + 1
