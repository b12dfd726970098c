"""Turns a sentence's tokens into the features from which a game's goal is guessed."""

import snowballstemmer

from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.reading.tokens import BREAKS, PREPOSITIONS, VERBS, Token

_stemmer = snowballstemmer.stemmer("english")


def features(tokens: list[Token]) -> list[str]:
    """Each word and kind, marked with the part of the sentence that it stands in.

    The parts are `what` is handled, `how`, and where it goes `from`, `to` or `near`.
    """
    found, zone, named = [], "what", False
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.has(*PREPOSITIONS):
            found.append(token.text)
            if named:  # before any noun, as in "look at the pen", it starts no new part
                zone = _zone_after(token, zone)
        elif token.has(*BREAKS):
            zone, named = "what", named and not token.has("'.")
        elif not token.has("filler", "'of"):
            named |= token.has("noun") or not token.has(*VERBS)
            how = "how" if zone == "what" else zone
            is_order = token.has(*VERBS) and (before is None or before.has(*BREAKS))  # "bin it"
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
