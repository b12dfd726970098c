"""The cues in a sentence that a game's goal is guessed from."""

from hearth.services.interpreter.lexicon import PREPOSITIONS, Token, singular, stem

_IDLE = ("filler", "of")
_BREAKS = ("and", "comma", "then", "stop")


def cues(tokens: list[Token]) -> list[str]:
    """Each word and kind, with its zone: what is handled, how, or where from, to, or near."""
    found, zone, named = [], "what", False
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.has(*PREPOSITIONS, "off"):
            found.append(token.text)
            if not named:
                continue  # "look at the pen", "to move a vase"
            if token.has("from"):
                zone = "from"
            elif zone == "what" or (token.has("to", "into", "onto") and zone != "to"):
                zone = "to"
            else:
                zone = "near"
        elif token.has(*_BREAKS):
            zone, named = "what", named and not token.has("stop")
        elif not token.has(*_IDLE):
            named |= bool(token.kinds) or not token.verb
            names = [f"={kind}" for kind in token.kinds[:1]]
            words = [stem(singular(word)) for word in token.text.split()]
            if token.number is not None:
                words = [str(token.number)]
            order = token.verb and (before is None or before.has(*_BREAKS))  # "bin it"
            how = "how" if zone == "what" else zone
            mark = zone if is_noun(token) and not order else how
            found += [f"{mark} {name}" for name in (*names, *words)]
            found += [f"{how} s"] * token.plural + [f"{how} ~{token.state}"] * bool(token.state)
    return list(dict.fromkeys(found))


def is_noun(token: Token) -> bool:
    return bool(token.kinds) or token.has("portion", "things") or not token.known
