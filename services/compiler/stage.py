"""The compiler: a case and what memory recalls in, a `Program` for the reasoner out."""

from collections.abc import Iterator

from hearth.shared.home.case import Bindings
from hearth.shared.home.compilation.problems import compile_case
from hearth.shared.planning.model.plans import Problem, Recast
from hearth.shared.runtime.bus.messages import Message, Program, Recalled


def handle(message: Message) -> Iterator[Message]:
    assert isinstance(message, Recalled)
    bindings, problem = compile_case(message.case, message.recollection)
    yield Program(
        task=message.task,
        turn=message.turn,
        case=message.case,
        recollection=message.recollection,
        bindings=bindings,
        problem=problem,
        recast=_alternative(message, bindings, problem),
    )


def _alternative(message: Recalled, bindings: Bindings, problem: Problem) -> Recast | None:
    """If a role is bound to a thing that earlier tasks had trouble with, the next best binding."""
    doubted = {x for action in problem.doubted for x in action.things}
    roles = message.case.goal.roles
    chosen = (x for name, xs in bindings.items() if roles[name].quantity == "one" for x in xs)
    if doubted.isdisjoint(chosen) or not problem.whole or problem.only_to_prove:
        return None
    others, other = compile_case(message.case, message.recollection, avoided=doubted)
    return Recast(others, other) if others != bindings and other.whole and other.model else None
