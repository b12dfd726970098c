"""The cues in a sentence that a game's goal is guessed from."""

from hearth.services.interpreter.lexicon import PREPOSITIONS, Token, singular, stem

_IDLE = ("the", "filler", "stop", "comma", "and", "of")


def cues(tokens: list[Token]) -> list[str]:
    """Each word and kind, marked with its zone: what is handled, or where from, to, or near."""
    found, zone, named = [], "what", False
    for token in tokens:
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
        elif token.has("and", "comma", "then", "stop"):
            zone, named = "what", named and not token.has("stop")
        elif not token.has(*_IDLE):
            named |= bool(token.kinds) or not token.verb
            names = [f"={kind}" for kind in token.kinds[:1]]
            words = [stem(singular(word)) for word in token.text.split()]
            if token.number is not None:
                words = [str(token.number)]
            found += [f"{zone} {name}" for name in (*names, *words)]
            found += [f"{zone} s"] * token.plural + [f"{zone} ~{token.state}"] * bool(token.state)
    return list(dict.fromkeys(found))
