"""The reasoner's node: a `Program` goes in, and the planner's `Candidates` come out."""

from collections.abc import Iterator

import msgspec

from hearth.shared.home.compilation import strategy
from hearth.shared.planning.effort import Effort, LimitError
from hearth.shared.planning.model.plans import Conflict, Problem
from hearth.shared.planning.solve import solve
from hearth.shared.runtime.bus.messages import Candidates, Message, Program
from hearth.shared.runtime.settings import chosen_passes


def handle(message: Message) -> Iterator[Message]:
    assert isinstance(message, Program)
    problem = message.problem
    answer = Candidates(
        task=message.task,
        turn=message.turn,
        case=message.case,
        recollection=message.recollection,
        bindings=message.bindings,
        problem=msgspec.Raw(msgspec.msgpack.encode(problem)),
        conflict=problem.absence,
    )
    if problem.obstacle and not problem.assumptions:
        answer.conflict = problem.obstacle
    elif problem.model:
        effort = Effort(chosen_passes(), strategy.planning_deadline(message.case))
        try:
            found = solve(problem, effort, message.recast)
        except LimitError as limit:
            answer.limit = problem.obstacle.reason if problem.obstacle else str(limit)
        else:
            if isinstance(found, Conflict):
                answer.conflict = found
            else:
                answer.plans, answer.recast = found, message.recast
        answer.spent = {name: round(1000 * took, 2) for name, took in effort.seconds.items()}
        answer.rules = effort.rules
    _choose_strategy(answer, problem)
    yield answer


def _choose_strategy(answer: Candidates, problem: Problem) -> None:
    case = answer.case
    if answer.plans:
        case.strategy.explore = False
    elif revised := strategy.next_strategy(case, problem, answer.conflict, answer.limit):
        case.strategy, answer.retry = revised, True
    else:
        answer.is_proof = strategy.is_proof(case, problem, answer.conflict)
