"""A second try, for known words in an order that the grammar can't follow.

It reads one shape of request: some things go to one place, which may then be switched on. Every
word must fit that shape, so a word that is unknown, or that would change the task, ends the try.
"""

from hearth.services.interpreter.lexicon import PREPOSITIONS, Lexicon, Token
from hearth.services.interpreter.remarks import RemarkReader
from hearth.services.interpreter.syntax import FIXED, Clause, Link, Phrase, Request, UnclearError
from hearth.services.interpreter.words import Sense

_CHANGING = ("not", "except", "if", "when", "before", "time", "question", "or", "off", "past")
_ASKING = ("must", "ensure", "contain")
_SENDING = ("put", "stow", "load", "bring")
_NOTE = "read by its things and its place alone"


def gist(tokens: list[Token], lexicon: Lexicon) -> Request | None:
    reader = _Gist(tokens, lexicon)
    try:
        while reader.at < len(tokens):
            reader.step()
    except UnclearError:
        return None
    return reader.request()


class _Gist(RemarkReader):
    def __init__(self, tokens: list[Token], lexicon: Lexicon) -> None:
        super().__init__(tokens, lexicon)
        self.things: list[Phrase] = []
        self.places: list[Link] = []
        self.asked = False
        self.started = False

    def step(self) -> None:
        token = self.peek()
        senses = [] if token.kinds else self.lexicon.verbs.get(token.verb, [])
        if token.has(*_CHANGING) or not (token.known or token.has("small")):
            raise self.unknown(token)
        if token.has("remark") or self.is_telling():
            self.remark()
        elif self._switches_on(token, senses):
            self.started = True
            self.at += 1
        elif self.starts_phrase() and not senses and not token.has("of"):
            before = self.peek(-1)
            self._sort(self.phrase(), next((tag for tag in PREPOSITIONS if before.has(tag)), ""))
        elif token.state or (token.verb and not any(map(_is_on_the_way, senses))):
            if token.state not in ("open", "closed"):
                raise self.unknown(token)
            self.at += 1
        else:
            self.asked |= token.has(*_ASKING) or any(each.frame in _SENDING for each in senses)
            self.at += 1

    def request(self) -> Request | None:
        named = [each for each in self.things if not self.lexicon.is_broad(each.kinds)]
        places = [
            link
            for link in self.places
            if not any(self._is_narrower(other, link) for other in self.places)
        ]
        if not (self.asked and named and len({link.phrases[0].kinds for link in places}) == 1):
            return None
        if any(self.is_portable(each) and each not in named for each in self.asides):
            return None
        things = list({each.kinds: each for each in reversed(named)}.values())[::-1]
        clauses = [Clause(objects=things, links=places[:1], mood="wish")]
        if self.started:
            if not self.is_a(places[0].phrases[0].kinds, "loadable"):
                return None
            clauses.append(Clause(objects=[Phrase("it", pronoun="it")], states=["on"]))
        slips = [f"read {each.typed!r} as {each.text!r}" for each in self.tokens if each.typed]
        return Request(clauses, [_NOTE, *slips, *self.notes])

    def _switches_on(self, token: Token, senses: list[Sense]) -> bool:
        loose = token.text in ("on", "going") and not self.starts_phrase(1)
        runs = all(each.forbids == "switchon" for each in senses) and token.verb
        phrasal = any(each.has("on", "off") for each in self.rest("stop", "comma", "and"))
        return bool(
            token.state == "on" or (runs and (senses or phrasal)) or (loose and self.places)
        )

    def _sort(self, phrase: Phrase, preposition: str) -> None:
        if not phrase.kinds and not phrase.pronoun and not phrase.part:
            raise UnclearError(phrase.text)
        if preposition == "from" or phrase.part or self.is_a(phrase.kinds, "room"):
            return
        if self.is_a(phrase.kinds, *FIXED):
            if preposition in ("near", "under"):
                raise UnclearError(phrase.text)
            self.places.append(Link(preposition.replace("with", "") or "to", "", [phrase]))
        elif phrase.kinds:
            if preposition not in ("", "with") or not self.is_portable(phrase):
                raise UnclearError(phrase.text)  # it may be where the rest go
            self.things.append(phrase)

    def _is_narrower(self, one: Link, other: Link) -> bool:
        first, second = one.phrases[0].kinds, other.phrases[0].kinds
        return first != second and self.is_a(first, *second)


def _is_on_the_way(sense: Sense) -> bool:
    return bool(sense.frame and not sense.default)
