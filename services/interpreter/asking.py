"""A goal from the language model, for words that the grammar couldn't read."""

from msgspec import Struct

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.lexicon import Token
from hearth.services.interpreter.syntax import UnclearError
from hearth.services.interpreter.wording import Wording
from hearth.services.interpreter.words import words
from hearth.shared.errors import BadInputError
from hearth.shared.knowledge import language_model
from hearth.shared.knowledge.activities import Entry, activities, build
from hearth.shared.knowledge.files import commas
from hearth.shared.knowledge.vetting import faults
from hearth.shared.model.goals import Goal

_INSTRUCTIONS = """\
Turn a request to a household robot into a goal. Each stage is a list of conditions that hold at \
one moment, in order, and the last stage holds at the end. A condition is the name of an activity, \
or a literal: on(X, Y), inside(X, Y), on(X, Y, count), inside(X, Y, count), close(X, Y), \
holds(agent, X), state(X, state) or did(action, X). Any literal may begin with "not ". X and Y are \
`agent` or classes. Say only what must come true: the robot plans the steps. If the request is \
unclear or beyond the robot, give no stages and say why in `doubt`.

Classes: {classes}
States: {states}
Actions: {actions}
Activities: {activities}"""


class Answer(Struct):
    """A goal, or a doubt."""

    stages: list[list[str]]
    doubt: str = ""


def ask(text: str, tokens: list[Token], home: Home) -> Goal:
    classes = home.classes if home.whole else {*home.classes, *home.graph.kinds}
    instructions = _INSTRUCTIONS.format(
        classes=", ".join(sorted(classes)),
        states=", ".join(words().states),
        actions=", ".join(sorted({a for sense in words().verbs for a in commas(sense.forbids)})),
        activities=", ".join(activities()),
    )
    try:
        answer = language_model.ask(instructions, text, Answer)
    except language_model.LanguageModelError as error:
        raise UnclearError(str(error)) from None
    if not any(answer.stages):
        raise UnclearError(f"the language model couldn't tell either: {answer.doubt[:200]}")
    try:
        goal = _checked(answer, home)
    except BadInputError as error:
        raise UnclearError(f"the language model's goal was refused: {str(error)[:200]}") from None
    # Nothing can check which part of the words a "not" covers, so with one nothing may be asked.
    if any(token.has("not") for token in tokens) and not all(x.negated for x in goal.literals()):
        raise UnclearError('for words with a "not", the language model may only forbid')
    return goal


def _checked(answer: Answer, home: Home) -> Goal:
    *earlier, last = ([condition.lower() for condition in stage] for stage in answer.stages)
    goal = home.first_choices(build(Entry("", stages=earlier, end=last)))
    for _, fault in faults(goal, home.classes):
        raise BadInputError(fault)
    wording = Wording(goal.roles, home.graph)
    told = "; then ".join(wording.stage(stage) for stage in goal.stages if stage)
    return Goal(goal.stages, goal.roles, "", f"{told} (read by the language model)", goal.caveat)
