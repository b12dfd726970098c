"""Text to tokens: each the longest known phrase at its place, with all that it may mean."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

import inflection
import snowballstemmer
from rapidfuzz import process
from rapidfuzz.distance import OSA

from hearth.services.interpreter.spelling import common_words, respelt, unglued
from hearth.services.interpreter.words import Sense, Words
from hearth.shared.knowledge.files import commas
from hearth.shared.knowledge.kinds import Graph

LONGEST_PHRASE = 9  # words
TOWARDS = ("to", "into", "onto")
PREPOSITIONS = ("into", "onto", "in", "on", "to", "at", "from", "with", "under", "near")
_MARKS = {".": "stop", "!": "stop", "?": "stop", ";": "stop", "\n": "stop", ":": "colon"}
_MARKS |= {",": "comma", "(": "comma bracket", ")": "comma", "&": "and", "+": "and", "/": "or"}
_SPELLINGS = [
    (re.compile(pattern, re.MULTILINE), spelt_out)
    for pattern, spelt_out in {
        r"[\u2018\u2019`\u00b4]": "'",
        r"^\s*(step )?\d+[.):]\s": "",  # a numbered list
        r"\s[-\u2013\u2014]+\s": ", ",
        r"\b(can'?t|cannot)\b": "can not",
        r"\bwon't\b": "will not",
        r"\b(do|does|did|is|are|should|must|would|could|need)n'?t\b": r"\1 not",
        r"\blet'?s\b": "let us",
        r"\bi'?m\b": "i am",
        r"\b(it|that|there|what|where)'s\b": r"\1 is",
        r"'d\b": " would",
        r"'ll\b": " will",
        r"'re\b": " are",
        r"'ve\b": " have",
        r"'s\b": "",
        r"\bw/ ?": "with ",
        r"-+>": " to ",
        r"\b(\d+) ?x\b": r"\1",
        r"\bx(\d+)\b": r"x \1",
        r"\((\d+)\)": r" x \1",
        r"\b(\d+)(?=[a-z]{3})": r"\1 ",
    }.items()
]
_WORD = re.compile(r"[^\W_]+|[.!?;\n:,()&+/]")
_stemmer = snowballstemmer.stemmer("english")


@dataclass(frozen=True)
class Token:
    text: str
    tags: frozenset[str] = frozenset()  # its classes in kb/words/grammar.toml
    kinds: tuple[str, ...] = ()
    plural: bool = False
    verb: str = ""  # a key of Lexicon.verbs, or the first word of one
    state: str = ""
    number: int | None = None
    typed: str = ""  # what was written, if it was taken for a slip

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    @property
    def known(self) -> bool:
        meanings = self.tags - {"small"} or self.kinds or self.verb or self.state
        return bool(meanings) or self.number is not None


def split(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).lower()
    for pattern, spelt_out in _SPELLINGS:
        text = pattern.sub(spelt_out, text)
    return _WORD.findall(text)


@lru_cache(maxsize=8192)
def singular(word: str) -> str:
    return inflection.singularize(word) if word.endswith(("s", "ren", "mice")) else word


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    return str(_stemmer.stemWord(word))


def _noun_key(phrase: list[str]) -> str:
    """Spaces count for nothing, so "wine glasses" finds `wineglass` and `wine_glass`."""
    return "".join([*phrase[:-1], *map(singular, phrase[-1:])])


def _verb_key(phrase: list[str]) -> str:
    return " ".join([*map(stem, phrase[:1]), *phrase[1:]])


class Lexicon:
    def __init__(self, words: Words, graph: Graph) -> None:
        self.words = words
        self.graph = graph
        self._spellings: set[str] = set()
        self._tags: dict[str, set[str]] = {}
        for tag, phrase in self._phrases(words.grammar.items()):
            self._tags.setdefault(" ".join(phrase), set()).add(tag)
            if tag in ("portion", "part", "vague"):
                self._tags.setdefault(inflection.pluralize(" ".join(phrase)), set()).add(tag)
        self._states = {" ".join(p): state for state, p in self._phrases(words.states.items())}
        self._numbers = {" ".join(p): int(n) for n, p in self._phrases(words.numbers.items())}
        self._nouns: dict[str, list[str]] = {}
        self._spaced: set[str] = set()
        own_names = [(kind, [re.sub("[_-]", "", kind), graph.called(kind)]) for kind in graph.kinds]
        for kind, phrase in self._phrases([*own_names, *words.things.items()]):
            self._nouns.setdefault(_noun_key(phrase), []).append(kind)
            self._spaced.add(" ".join(phrase[:-1]))
        self._vague = set(words.grammar["vague"])
        self.verbs: dict[str, list[Sense]] = {}
        for sense in words.verbs:
            for _, phrase in self._phrases([("", commas(sense.say))]):
                self.verbs.setdefault(_verb_key(phrase), []).append(sense)
        for key in filter(self._is_separable, list(self.verbs)):
            self.verbs.setdefault(key.split()[0], [])

    def tokens(self, text: str, classes: Iterable[str] = ()) -> list[Token]:
        """`classes` are those of the scene at hand, which no file need know."""
        present = set(classes)
        strangers = {_noun_key(split(name)): name for name in present - self.graph.kinds.keys()}
        typed = split(text)
        spelt = [
            (meant, word)
            for at, word in enumerate(typed)
            for meant in self._unglued(self._respelt(typed, at, strangers), strangers)
        ]
        words, typed = [meant for meant, _ in spelt], [word for _, word in spelt]
        tokens, at = [], 0
        while at < len(words):
            span = takewhile(lambda word: word not in _MARKS, words[at : at + LONGEST_PHRASE])
            for end in range(at + (len(list(span)) or 1), at, -1):
                token = self._token(words[at:end], typed[at:end], strangers)
                if token.known or end == at + 1:
                    break
            if token.text in present and len(token.kinds) > 1:
                token = replace(token, kinds=(token.text,))
            tokens.append(token)
            at = end
        return tokens

    def kinds(self, phrase: str) -> tuple[str, ...]:
        """The kinds that a noun names, less those that another of them includes."""
        return self._broadest(self._nouns.get(_noun_key(phrase.split()), []))

    def is_broad(self, kinds: tuple[str, ...]) -> bool:
        """Whether kinds are as vague as "snack" or "tableware"."""
        return not self._vague.isdisjoint(kinds)

    def nearest(self, word: str) -> list[str]:
        """The known things and verbs that are spelt most like a word."""
        names = {self.graph.called(kind) for kind in self.graph.kinds}
        names |= {commas(sense.say)[0] for sense in self.words.verbs if commas(sense.say)}
        found = process.extract(word, sorted(names), scorer=OSA.normalized_similarity, limit=3)
        return [name for name, *_ in found]

    def _phrases(self, table: Iterable[tuple[str, list[str]]]) -> Iterator[tuple[str, list[str]]]:
        for name, phrases in table:
            for phrase in filter(None, map(split, phrases)):
                self._spellings.update(phrase)
                yield name, phrase

    def _token(self, words: list[str], typed: list[str], strangers: dict[str, str]) -> Token:
        text = " ".join(words)
        if text in _MARKS:
            return Token(text, frozenset(_MARKS[text].split()))
        kinds: tuple[str, ...] = ()
        # "me at" is not meat: small words join a noun only where a file has them so.
        small = any(len(word) < 4 and word in self._tags for word in words)
        if len(words) == 1 or not small or " ".join(words[:-1]) in self._spaced:
            key = _noun_key(words)
            kinds = self.kinds(text) + ((strangers[key],) if key in strangers else ())
        verb = _verb_key(words)
        # "loads" is no verb, though its stem is; nor is "put on" until the rest is read.
        is_verb = verb in self.verbs and not (kinds and words[0].endswith("s"))
        digits = text.isdecimal() and len(text) < 10
        return Token(
            text,
            frozenset(self._tags.get(text, ())),
            kinds,
            plural=bool(kinds) and singular(words[-1]) != words[-1],
            verb=verb if is_verb and not self._is_separable(verb) else "",
            state=self._states.get(text, ""),
            number=int(text) if digits else self._numbers.get(text),
            typed=" ".join(typed) if typed != words else "",
        )

    def _is_separable(self, verb: str) -> bool:
        particle = verb.partition(" ")[2]
        return not self._tags.get(particle, set()).isdisjoint((*PREPOSITIONS, "particle", "off"))

    def _broadest(self, kinds: list[str]) -> tuple[str, ...]:
        unique = dict.fromkeys(kinds)
        return tuple(k for k in unique if unique.keys().isdisjoint(self.graph.lineage(k)[1:]))

    def _unglued(self, word: str, strangers: dict[str, str]) -> list[str]:
        known = word in self._spellings or self._token([word], [word], strangers).known
        return [word] if known else unglued(word, self._spellings)

    def _respelt(self, typed: list[str], at: int, strangers: dict[str, str]) -> str:
        word = typed[at]
        key = singular(word)
        if len(word) < 3 or not word.isalpha() or word in self._spellings or key in self._nouns:
            return word
        known = self._spellings | {part for name in strangers.values() for part in split(name)}
        if key in strangers or word in known or key in known or stem(word) in self.verbs:
            return word

        def merit(other: str) -> int:
            pairs = ([*typed[at - 1 : at], other], [other, *typed[at + 1 : at + 2]])
            if (
                at > 1
                and typed[at - 1] == "of"
                and _noun_key([other, typed[at - 2]]) in self._nouns
            ):
                return 2  # "a bottle of win"
            if any(len(pair) == 2 and _noun_key(pair) in self._nouns for pair in pairs):
                return 2
            return singular(other) in self._nouns

        meant = respelt(word, known, merit)
        if meant == word and key != word and word not in common_words():
            meant = respelt(key, known, merit)
            return word if meant == key else inflection.pluralize(meant)
        return meant
