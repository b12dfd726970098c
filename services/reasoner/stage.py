"""The reasoner: a program to valid plans, or to a proof that there is none."""

from collections.abc import Iterator

import msgspec

from hearth.services.reasoner import planning, proofs
from hearth.shared.bus.messages import Candidates, Message, Program


def handle(message: Message) -> Iterator[Message]:
    assert isinstance(message, Program)
    problem = message.problem
    answer = Candidates(
        task=message.task,
        turn=message.turn,
        case=message.case,
        recollection=message.recollection,
        cast=message.cast,
        problem=msgspec.Raw(msgspec.msgpack.encode(problem)),
        conflict=problem.absence or proofs.conflict(problem),
    )
    if not answer.conflict:
        try:
            answer.plans = planning.candidates(problem, message.case.width)
        except planning.StuckError as stuck:
            answer.stuck = list(stuck.leg.words.values())
    yield answer
