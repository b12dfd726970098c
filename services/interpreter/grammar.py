"""The offline reading of a request: words to tokens, to clauses, to goals."""

from functools import lru_cache

from hearth.services.interpreter.gist import gist
from hearth.services.interpreter.home import Home
from hearth.services.interpreter.lexicon import Lexicon, Token
from hearth.services.interpreter.meaning import goal_of
from hearth.services.interpreter.names import ActivityNames
from hearth.services.interpreter.parser import parse
from hearth.services.interpreter.syntax import Request, UnclearError
from hearth.services.interpreter.words import Words, words
from hearth.shared.knowledge.activities import Activity, activities
from hearth.shared.knowledge.kinds import Graph, graph
from hearth.shared.model.goals import Goal


def lexicon() -> Lexicon:
    return _lexicon(words(), graph())


def prepare() -> None:
    """Read the knowledge now, so that the first task doesn't wait for it."""
    _names(lexicon(), tuple(activities().values()))


def readings(tokens: list[Token], home: Home) -> list[Goal]:
    """The goal as said and, in a home not all in sight, as it would be if things lie elsewhere."""
    vocabulary, chores = lexicon(), activities()
    names = _names(vocabulary, tuple(chores.values()))
    try:
        return _goals(parse(tokens, vocabulary, names), home)
    except UnclearError as error:
        if request := gist(tokens, vocabulary):
            return _goals(request, home)
        nearest = " or ".join(map(repr, names.nearest(tokens)))
        raise UnclearError(f"{error}. Is {nearest} meant?" if nearest else str(error)) from None


def _goals(request: Request, home: Home) -> list[Goal]:
    vocabulary, chores = lexicon(), activities()
    strict = goal_of(request, home, vocabulary, chores, loose=False)
    if home.whole:
        return [strict]
    loose = goal_of(request, home, vocabulary, chores, loose=True)
    return [strict] if loose == strict else [strict, loose]


@lru_cache(maxsize=1)
def _lexicon(known: Words, kinds: Graph) -> Lexicon:
    return Lexicon(known, kinds)


@lru_cache(maxsize=1)
def _names(vocabulary: Lexicon, chores: tuple[Activity, ...]) -> ActivityNames:
    return ActivityNames({each.names[0]: each for each in chores}, vocabulary)
