"""Splits text into words, and corrects typing mistakes without changing ordinary words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Container
from functools import lru_cache

import inflection
from rapidfuzz import process
from rapidfuzz.distance import OSA

from hearth.shared.home.vocabulary import is_common

_MARKS = [
    (re.compile(pattern, re.MULTILINE), spelt_out)
    for pattern, spelt_out in {
        r"[\u2018\u2019`\u00b4]": "'",
        r"^\s*(step )?\d+[.):]\s": "",  # a numbered list
        r"\s*\n\s*[-*\u2022]\s": ", ",
        r"[.;\n]\s*(?=(\d+|one|an?)( [a-z]+){1,2} *([.;\n]|\Z))": ", ",  # an item of a list
        r"\n\s*(?=[a-z]+( [a-z]+)? *(\n|\Z))": ", ",
        r"\b(one|two|three|four) \(\d\)": r"\1",
        r"\((\d+)\)|\bx ?(\d+)\b": r" x \1\2",
        r"\b(\d+) ?x\b": r"\1",
        r"\b(\d+)(?=[a-z]{2}|[ap]\.m)": r"\1 ",
        r"\b([ap])\.m\b\.?": r"\1m",
        r"-+>": " to ",
        r"\s-+\s|[\u2013\u2014()]|(?<!\d):|:(?!\d\d)|\.\.+|\u2026": ",",
        r"[!;\n]": ".",
        r"\bw/ ?": "with ",
        r"[&+]|(?<=\w) an (?=(an?|the|one|\d) )": " and ",
        "/": " or ",
        r"(?<=s)'(?!\w)": "'s",
        # A stammer has a hesitation, or breaks off at a small word. "Bring her her coat" is none.
        r"\b((?:[a-z]+ ){0,2}[a-z]+)(?:,? (?:(?:u[hm]|erm?),? )+\1\b)+": r"\1",
        r"\b((?:[a-z]+ ){0,2}(?:the|an?|my|some|to|[io]n|of|and|i|you|me|please))(?: \1\b)+": r"\1",
    }.items()
]
_NUMBERED = re.compile(r"1[.)] .* 2[.)] ")
_PLURAL_ENDINGS = ("s", "ren", "mice", "men", "people")
_WORD = re.compile(r"\d+[:.]\d+|[^\W_]+(?:'t\b)?|'(?:s|d|m|ll|re|ve)\b|[.,?]")


def split(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).lower()
    words = text.split(" ")
    if all(map(str.isalpha, words)) and len(set(words)) == len(words):
        return words  # as are most of the lexicon's phrases, which are all split at the start
    if _NUMBERED.match(text):  # a numbered list on one line
        text = re.sub(r" (?=\d[.)] )", "\n", text)
    for pattern, spelt_out in _MARKS:
        text = pattern.sub(spelt_out, text)
    return _WORD.findall(text)


def quoted(words: str) -> str:
    """Puts words that `split` took apart back together, in quotation marks."""
    return '"' + re.sub(" (?=[',])", "", words) + '"'


@lru_cache(maxsize=8192)
def singular(word: str) -> str:
    return inflection.singularize(word) if word.endswith(_PLURAL_ENDINGS) else word


plural = lru_cache(maxsize=8192)(inflection.pluralize)


def noun_key(phrase: list[str]) -> str:
    """A noun's key for lookup. It has no spaces, so "wine glasses" finds `wineglass`."""
    return "".join([*phrase[:-1], *map(singular, phrase[-1:])])


def noun_keys(phrase: list[str]) -> set[str]:
    """The plural gets a key too, since the singular of "cookies" comes out as "cooky"."""
    return {noun_key(phrase), noun_key([*phrase[:-1], plural(phrase[-1])])}


def with_ending(word: str, ending: str) -> set[str]:
    """Every way in which English might add -ing or -ed. The wrong forms do no harm."""
    stems = (word, word.removesuffix("e"), word + word[-1], re.sub("y$", "i", word))
    return {stem + ending for stem in stems}


def may_be_verb(word: str) -> bool:
    return any(map(is_common, with_ending(word, "ing")))


def may_be_inflected(word: str) -> bool:
    """Whether it may be a verb in -s or -ed."""
    stems = (word.removesuffix(ending) for ending in ("s", "es", "d", "ed"))
    return any(0 < len(stem) < len(word) and may_be_verb(stem) for stem in stems)


def mended(typed: list[str], at: int, known: Collection[str], nouns: Container[str]) -> str:
    """The known word, or two, that an unknown word was most likely meant to be; or else itself.

    A common word is corrected only if it then makes a noun with its neighbour, as in "wine class".
    """
    word, before, after = typed[at], typed[at - 1 : at], typed[at + 1 : at + 2]
    if len(word) < 3 or not word.isalpha() or after == ["'s"] or before == ["called"]:
        return word
    vessel = typed[max(at - 2, 0) : at - 1] if before == ["of"] else []  # "a glass of win"
    reach, is_rare = 1 if len(word) < 8 else 2, not is_common(word)
    ranked = []
    near = process.extract(
        singular(word), known, scorer=OSA.distance, score_cutoff=reach, limit=None
    )
    near += process.extract(word, known, scorer=OSA.distance, score_cutoff=reach, limit=None)
    for other, distance, _ in near:
        pairs = [pair for pair in ([*before, other], [other, *after], [other, *vessel]) if pair[1:]]
        joins = distance == 1 and any(noun_key(pair) in nouns for pair in pairs)
        if joins or (is_rare and (len(word) > 3 or set(word) <= set(other))):
            keeps_letters = not Counter(word) - Counter(other)
            is_noun, is_cut_short = singular(other) in nouns, other.startswith(word)
            merits = (joins, is_noun, keeps_letters, is_cut_short, word[0] == other[0])
            ranked.append((OSA.distance(word, other), [not merit for merit in merits], other))
    if ranked:
        meant = min(ranked)[-1]
        return plural(meant) if singular(word) != word and meant in nouns else meant
    halves = ((word[:cut], word[cut:]) for cut in range(2, len(word) - 1) if is_rare)
    return next((" ".join(pair) for pair in halves if all(half in known for half in pair)), word)
