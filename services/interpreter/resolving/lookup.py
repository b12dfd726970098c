"""Takes words for a thing, and gives the things that a request would mean by them."""

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.home_nouns import own_nouns
from hearth.services.interpreter.meaning import Description, UnclearError
from hearth.services.interpreter.reading import reader
from hearth.services.interpreter.resolving.matching import Matcher


def things_called(words: str, home: Home) -> list[int]:
    """Plurals, synonyms, places, names and owners all count."""
    matcher = Matcher(home, pointed=lambda _: [])
    for description in _descriptions(words, home):
        match = matcher.match(description)
        if match.things and not match.untested:
            return match.things
    return []


def _descriptions(words: str, home: Home) -> list[Description]:
    """The grammar reads whole sentences, so the words are read as the subject of a question."""
    try:
        meanings = reader.read(f"{words} is where", own_nouns(words, home))
    except (UnclearError, RecursionError):
        return []
    questions = (each.clauses[0] for each in meanings if len(each.clauses) == 1)
    return [x for each in questions if each.act == "where" for x in each.things[:1] if x.kinds]
