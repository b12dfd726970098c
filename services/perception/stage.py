"""Perception: earlier beliefs and a new observation to beliefs."""

from collections.abc import Iterator

import msgspec

from hearth.services.interpreter.reading import language_model
from hearth.services.perception import graphs, texts
from hearth.services.perception.phases import phase
from hearth.shared.errors import BadInputError
from hearth.shared.home.beliefs import Beliefs, unpack
from hearth.shared.home.goals import Goal
from hearth.shared.home.overview import by_room
from hearth.shared.home.scene import Scene, write_scene
from hearth.shared.home.worlds import world
from hearth.shared.runtime.bus.messages import (
    NOTHING,
    Case,
    Halt,
    Message,
    Observation,
    Perceived,
    Percept,
    Situation,
)

_read_case = msgspec.msgpack.Decoder(Case).decode


class UnreadError(Exception):
    pass


def handle(message: Message) -> Iterator[Message]:
    assert isinstance(message, Observation)
    try:
        yield from _perceive(message)
    except UnreadError as error:
        yield Halt(task=message.task, turn=message.turn, status="unclear", reason=str(error))


def _perceive(message: Observation) -> Iterator[Message]:
    case = _read_case(message.case)
    earlier = None if case.beliefs == NOTHING else unpack(case.beliefs)
    refusal = message.refusal
    if message.pddl or (earlier and earlier.pddl):
        beliefs = earlier or Beliefs(message.world, message.agent, message.things, {})
        beliefs.pddl = beliefs.pddl or message.pddl
        lost = set(message.losses)
        beliefs.facts = [fact for fact in beliefs.facts if fact not in lost] + message.gains
    elif world(message.world).game:
        reports = texts.read(message.text) or _ask_model(message.text)
        beliefs = texts.perceive(earlier, message.world, reports, case.last)
        refusal = refusal or texts.refusal(reports, case.last)
        if not (case.text or case.literals):
            case.text = " ".join(report.words for report in reports if report.event == "task")
    else:
        beliefs = graphs.perceive(earlier, message)
        _check(beliefs)
    if earlier is None and case.agents != (count := len(beliefs.members())):
        characters = f"{count} character{'s' if count > 1 else ''} that Hearth can command"
        raise BadInputError(f"`agents` is {case.agents}, and this world has {characters}")
    beliefs.numbering, beliefs.real_time = message.numbering, not message.simulated
    beliefs.phase = phase(beliefs)
    if case.look:
        scene = Scene(message.agent, message.things, message.links)
        view = by_room(beliefs) if case.look == "words" else write_scene(scene).decode()
        yield Halt(task=message.task, turn=message.turn, status="done", reason="", answer=view)
    elif earlier is None:
        case.beliefs, case.observed_at = beliefs.pack(), message.at
        if beliefs.pddl:  # the goal is the problem's, so there is nothing to interpret
            case.readings = [Goal([[]], words=f"the goal of {beliefs.pddl[1][0]}")]
            yield Situation(task=message.task, turn=message.turn, case=case)
        else:
            yield Perceived(task=message.task, turn=message.turn, case=case)
    else:
        yield Percept(
            task=message.task,
            turn=message.turn,
            beliefs=beliefs.pack(),
            won=message.won,
            refusal=refusal,
            refusals=message.refusals,
            tries=message.tries,
            skipped=message.skipped,
        )


def _ask_model(text: str) -> list[texts.Report]:
    """What a language model makes of a text that no known sentence matches, if there is one."""
    if not (text and language_model.enabled()):
        return []
    try:
        return texts.grounded(language_model.ask(texts.INSTRUCTIONS, text, texts.Reading), text)
    except language_model.LanguageModelError as error:
        raise UnreadError(f"what the game said could not be read: {error}") from None


def _check(beliefs: Beliefs) -> None:
    if beliefs.agent not in beliefs.things:
        raise BadInputError(f"the world's agent, {beliefs.agent}, is not among its things")
    if beliefs.members()[0] != beliefs.agent or not beliefs.things.keys() >= {*beliefs.team}:
        raise BadInputError("the world's team must be among its things, with the agent first")
