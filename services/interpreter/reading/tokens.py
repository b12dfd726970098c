"""Cuts a text into tokens without parsing it: the longest known phrase at each place."""

from typing import NamedTuple

from hearth.services.interpreter.reading.chart import Fields
from hearth.services.interpreter.reading.lexicon import Names, lexicon

# Classes of the lexicon.
PREPOSITIONS = ("into", "onto", "in", "on", "to", "'at", "from", "with", "under", "near")
BREAKS = ("plus", "',", "then", "'.")
VERBS = ("verb", "put", "take", "bring", "find", "go", "stow", "verbing")
_PHRASES = ("noun", "state", "number", *PREPOSITIONS, *BREAKS)  # that may be several words


class Token(NamedTuple):
    """A phrase, with every class that it may have."""

    text: str
    classes: dict[str, Fields]

    def has(self, *classes: str) -> bool:
        return not self.classes.keys().isdisjoint(classes)

    def field(self, symbol: str, name: str) -> str:
        return next((str(value) for key, value in self.classes.get(symbol, ()) if key == name), "")

    def values(self, symbol: str, name: str) -> list[str]:
        return [str(value) for key, value in self.classes.get(symbol, ()) if key == name]

    @property
    def known(self) -> bool:
        return not self.has("stranger") or self.has(
            *VERBS, *_PHRASES, "verbed", "quality", "part", "portion"
        )

    @property
    def is_noun(self) -> bool:
        return self.has("noun", "portion", "things") or not self.known


def tokens_of(text: str, names: Names | None = None) -> list[Token]:
    """The tokens of a text, after its spelling has been corrected."""
    said, _ = lexicon().spelt(text, names or {})
    edges, tokens, at = lexicon().edges(said, names or {}), [], 0
    while at < len(said):
        end = max(
            (end for name in _PHRASES for _, end, _ in edges[at].get(name, ())), default=at + 1
        )
        classes = {
            name: fields
            for name, found in edges[at].items()
            for _, stop, fields in found
            if stop == end
        }
        tokens.append(Token(" ".join(said[at:end]), classes))
        at = end
    return tokens
