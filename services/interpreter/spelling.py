"""Mends slips of the keyboard, and leaves alone the ordinary words that Hearth doesn't know."""

from collections.abc import Callable, Container, Iterable
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

COMMON = 1000  # times in the spelling checker's corpus: about 19,000 words reach it


@cache
def common_words() -> frozenset[str]:
    counts = SpellChecker().word_frequency.dictionary
    return frozenset(word for word, count in counts.items() if count >= COMMON)


def may_be_verb(word: str) -> bool:
    """Whether English has the word's -ing form."""
    forms = (word, word.removesuffix("e"), word + word[-1:])
    return any(f"{form}ing" in common_words() for form in forms)


def unglued(word: str, known: Container[str]) -> list[str]:
    """Two known words with no space between them, or else the word itself."""
    halves = ([word[:at], word[at:]] for at in range(2, len(word) - 1))
    pairs = (pair for pair in halves if all(half in known for half in pair))
    return [word] if word in common_words() or len(word) < 5 else next(pairs, [word])


def respelt(word: str, known: Iterable[str], merit: Callable[[str], int]) -> str:
    """The known word that was likeliest meant, or the word itself.

    `merit` is 2 for a word that makes a name with its neighbour, 1 for a name, and else 0. A
    common word is a slip only in the first case: "wine class", but not "my wife".
    """
    reach = 1 if len(word) < 7 else 2
    near = process.extract(word, sorted(known), scorer=OSA.distance, score_cutoff=reach, limit=None)
    meant = [
        (distance, -merit(other), word not in other, word[0] != other[0], other)
        for other, distance, _ in near
        if (merit(other) == 2 and distance == 1) or word not in common_words()
        if len(word) > 3 or set(word) <= set(other) or merit(other) == 2
    ]
    return min(meant)[-1] if meant else word
