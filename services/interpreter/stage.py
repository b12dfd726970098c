"""The interpreter: a task's words to its goal, and to what else they may have meant."""

from collections.abc import Iterator

from msgspec.structs import replace

from hearth.services.interpreter import asking, games, grammar
from hearth.services.interpreter.home import Home
from hearth.services.interpreter.lexicon import Token
from hearth.services.interpreter.syntax import UnclearError
from hearth.services.interpreter.words import words
from hearth.shared.bus.messages import Halt, Message, Perceived, Situation
from hearth.shared.config import limits
from hearth.shared.errors import BadInputError
from hearth.shared.knowledge import language_model
from hearth.shared.knowledge.activities import activities
from hearth.shared.knowledge.kinds import graph
from hearth.shared.model.beliefs import Beliefs, unpack
from hearth.shared.model.goals import Goal, parse_goal


def handle(message: Message) -> Iterator[Message]:
    assert isinstance(message, Perceived)
    case = message.case
    try:
        if case.literals:
            goals = [parse_goal(case.literals)]
        else:
            goals = interpret(case.text, unpack(case.beliefs))
    except UnclearError as error:
        yield Halt(task=message.task, turn=message.turn, status="unclear", reason=str(error))
    else:
        yield Situation(task=message.task, turn=message.turn, case=replace(case, readings=goals))


def interpret(text: str, beliefs: Beliefs) -> list[Goal]:
    """The readings of some words, the likeliest first."""
    if len(text) > limits.TEXT_CHARACTERS:
        raise BadInputError(f"a task may have at most {limits.TEXT_CHARACTERS:,} characters")
    home = Home(beliefs, graph())
    tokens = grammar.lexicon().tokens(text, home.classes)
    try:
        return _offline(text, tokens, home)
    except UnclearError as offline:
        if not language_model.enabled():
            raise
        try:
            return [asking.ask(text, tokens, home)]
        except UnclearError as asked:
            raise UnclearError(f"{offline}; and {asked}") from None


def _offline(text: str, tokens: list[Token], home: Home) -> list[Goal]:
    try:
        if games.shapes(home.beliefs.world):
            return games.readings(text, tokens, home)
        return grammar.readings(tokens, home)
    except RecursionError:
        raise UnclearError("its phrases nest too deep") from None
    except UnclearError as error:
        if broken := [*activities.mistakes(), *words.mistakes(), *graph.mistakes()]:
            raise UnclearError(
                f"{error} (a file was left out for a mistake: {broken[0]})"
            ) from None
        raise
