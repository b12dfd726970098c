"""Perception: takes an observation with the task's earlier beliefs, and gives the new beliefs."""

from collections.abc import Iterator

import msgspec

from hearth.services.perception import facts, game_text, graphs
from hearth.services.perception.task_phase import phase
from hearth.shared.errors import BadInputError
from hearth.shared.home.beliefs import Beliefs, BeliefsCache
from hearth.shared.home.goals import Goal
from hearth.shared.home.overview import by_room
from hearth.shared.home.scene import Scene, write_scene
from hearth.shared.home.worlds import brought_files, world
from hearth.shared.runtime import language_model
from hearth.shared.runtime.bus.messages import (
    NOTHING,
    Case,
    Halt,
    Message,
    Observation,
    PartlyPerceived,
    Perceived,
    Percept,
    Situation,
)

_read_case = msgspec.msgpack.Decoder(Case).decode
_kept = BeliefsCache()


class UnreadError(Exception):
    """The language model could not be asked what a game's text means."""


def handle(message: Message) -> Iterator[Message]:
    assert isinstance(message, Observation)
    try:
        yield from _perceive(message)
    except UnreadError as error:
        yield Halt(task=message.task, turn=message.turn, status="unclear", reason=str(error))


def _perceive(message: Observation) -> Iterator[Message]:
    case = _read_case(message.case)
    earlier = None if case.beliefs == NOTHING else _kept.take(message.task, case.beliefs)
    description = world(message.world)
    beliefs, refusal = READERS[description.observations](earlier, message, case)
    if earlier is None and case.request.agents != (count := len(beliefs.members())):
        characters = f"{count} character{'s' if count > 1 else ''} that Hearth can command"
        raise BadInputError(f"`agents` is {case.request.agents}, and this world has {characters}")
    beliefs.numbering, beliefs.real_time = message.numbering, not message.simulated
    beliefs.phase = phase(beliefs)
    packed = beliefs.pack()
    _kept.keep(message.task, packed, beliefs)
    if case.request.look:
        scene = Scene(message.agent, message.things, message.links)
        view = by_room(beliefs) if case.request.look == "words" else write_scene(scene).decode()
        yield Halt(task=message.task, turn=message.turn, status="done", reason="", answer=view)
    elif earlier is None:
        case.beliefs, case.observed_at = packed, message.at
        if not description.has_kinds:  # the goal is the problem's, so there is nothing to interpret
            case.readings = [Goal([[]], words=f"the goal of {brought_files(beliefs)[-1].name}")]
            yield Situation(task=message.task, turn=message.turn, case=case)
        elif case.request.in_home and case.request.text and message.partial:
            yield PartlyPerceived(task=message.task, turn=message.turn, case=case)
        else:
            yield Perceived(task=message.task, turn=message.turn, case=case)
    else:
        yield Percept(
            task=message.task,
            turn=message.turn,
            beliefs=packed,
            won=message.won,
            refusal=refusal,
            refusals=message.refusals,
            tries=message.tries,
            skipped=message.skipped,
        )


def _read_graph(earlier: Beliefs | None, seen: Observation, _: Case) -> tuple[Beliefs, str]:
    beliefs = graphs.perceive(earlier, seen)
    _check(beliefs)
    return beliefs, seen.refusal


def _read_facts(earlier: Beliefs | None, seen: Observation, _: Case) -> tuple[Beliefs, str]:
    return facts.perceive(earlier, seen), seen.refusal


def _read_text(earlier: Beliefs | None, seen: Observation, case: Case) -> tuple[Beliefs, str]:
    """A task that has no goal of its own is given the one that the text states."""
    reports = game_text.read(seen.text) or _ask_model(seen.text)
    if not (case.request.text or case.request.literals):
        case.request.text = " ".join(report.words for report in reports if report.event == "task")
    beliefs = game_text.perceive(earlier, seen.world, reports, case.progress.last)
    return beliefs, seen.refusal or game_text.refusal(reports, case.progress.last)


# For each form of observation, what gives the new beliefs, and the refusal of the last action.
READERS = {"graph": _read_graph, "facts": _read_facts, "text": _read_text}


def _ask_model(text: str) -> list[game_text.Report]:
    """Have the language model, if one is set, read a text that no known sentence matches."""
    if not (text and language_model.enabled()):
        return []
    try:
        return game_text.grounded(
            language_model.ask(game_text.INSTRUCTIONS, text, game_text.Reading), text
        )
    except language_model.LanguageModelError as error:
        raise UnreadError(f"what the game said could not be read: {error}") from None


def _check(beliefs: Beliefs) -> None:
    if beliefs.agent not in beliefs.things:
        raise BadInputError(f"the world's agent, {beliefs.agent}, is not among its things")
    if beliefs.members()[0] != beliefs.agent or not beliefs.things.keys() >= {*beliefs.team}:
        raise BadInputError("the world's team must be among its things, with the agent first")
