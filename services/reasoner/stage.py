"""The reasoner: a model to valid plans, or to a proof that there is none."""

import time
from collections.abc import Iterator

import msgspec

from hearth.shared.home.files import BUILT_IN
from hearth.shared.home.worlds import world
from hearth.shared.planning.effort import Effort, LimitError
from hearth.shared.planning.model.models import unpack_model
from hearth.shared.planning.model.plans import Conflict
from hearth.shared.planning.search.candidates import candidates, recast_candidates
from hearth.shared.planning.teams.candidates import joint_candidates
from hearth.shared.runtime.bus.messages import Candidates, Message, Program
from hearth.shared.runtime.settings import chosen_passes


def warm_up() -> None:
    """Read the domains now, so that the first task doesn't wait for it."""
    for path in BUILT_IN.glob("worlds/*.toml"):
        world(path.stem)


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
        conflict=problem.absence,
    )
    if problem.model:
        deadline = message.case.deadline
        if deadline and message.case.amendments:  # time is left to plan without a wrong one
            deadline -= 3 / 4 * (deadline - time.time())
        effort = Effort(chosen_passes(), deadline)
        try:
            model = unpack_model(problem.model)
            found = (joint_candidates if model.team else candidates)(problem, model, effort)
            if message.recast and not (model.team or isinstance(found, Conflict)):
                found += recast_candidates(message.recast.problem, effort)
        except LimitError as limit:
            answer.limit = str(limit)
        else:
            if isinstance(found, Conflict):
                answer.conflict = found
            else:
                answer.plans, answer.recast = found, message.recast
        answer.spent = {name: round(1000 * took, 2) for name, took in effort.seconds.items()}
        answer.rules = effort.rules
    yield answer
