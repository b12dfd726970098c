"""The cues in a sentence that a game's goal is guessed from."""

from typing import NamedTuple

import snowballstemmer

from hearth.services.interpreter.reading.grammar import Fields
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.services.interpreter.reading.spelling import singular

_PREPOSITIONS = ("into", "onto", "in", "on", "to", "'at", "from", "with", "under", "near")
_BREAKS = ("plus", "',", "then", "'.")
_VERBS = ("verb", "put", "take", "bring", "find", "go", "stow", "verbing")
_PHRASES = ("noun", "state", "number", *_PREPOSITIONS, *_BREAKS)  # that may be several words
_stemmer = snowballstemmer.stemmer("english")


class Token(NamedTuple):
    text: str
    classes: dict[str, Fields]

    def has(self, *classes: str) -> bool:
        return not self.classes.keys().isdisjoint(classes)

    def field(self, symbol: str, name: str) -> str:
        return next((str(value) for key, value in self.classes.get(symbol, ()) if key == name), "")

    @property
    def known(self) -> bool:
        return not self.has("stranger") or self.has(
            *_VERBS, *_PHRASES, "verbed", "quality", "part", "portion"
        )

    @property
    def is_noun(self) -> bool:
        return self.has("noun", "portion", "things") or not self.known


def tokens_of(text: str) -> list[Token]:
    """The longest phrase at each place, with all that it may be."""
    said, _ = lexicon().spelt(text, {})
    edges, tokens, at = lexicon().edges(said, {}), [], 0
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


def cues(tokens: list[Token]) -> list[str]:
    """Each word and kind, with its zone: what is handled, how, or where from, to, or near."""
    found, zone, named = [], "what", False
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.has(*_PREPOSITIONS):
            found.append(token.text)
            if named:  # and not as in "look at the pen"
                zone = _zone_after(token, zone)
        elif token.has(*_BREAKS):
            zone, named = "what", named and not token.has("'.")
        elif not token.has("filler", "'of"):
            named |= token.has("noun") or not token.has(*_VERBS)
            how = "how" if zone == "what" else zone
            is_order = token.has(*_VERBS) and (before is None or before.has(*_BREAKS))  # "bin it"
            mark = zone if token.is_noun and not is_order else how
            found += [f"{mark} {name}" for name in _names(token)]
            if token.field("noun", "plural") == "True":
                found.append(f"{how} s")
            if state := token.field("state", "states"):
                found.append(f"{how} ~{state}")
    return list(dict.fromkeys(found))


def _zone_after(preposition: Token, zone: str) -> str:
    if preposition.has("from"):
        return "from"
    is_goal = zone == "what" or (preposition.has("to", "into", "onto") and zone != "to")
    return "to" if is_goal else "near"


def _names(token: Token) -> list[str]:
    if number := token.field("number", "count"):
        return [number]
    stems = [str(_stemmer.stemWord(singular(word))) for word in token.text.split()]
    kind = token.field("noun", "kinds")
    return [f"={kind}", *stems] if kind else stems
