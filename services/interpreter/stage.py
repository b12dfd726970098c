"""The interpreter: a task's words to its goal."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from hearth.shared.activities import activities
from hearth.shared.goals import Goal, parse_goal, parse_literal, parse_role
from hearth.shared.messages import Halt, Message, Perceived, Situation

_LOOK = re.compile(r"(?:look at|examine the) (\w+) (?:under|with) the (\w+)")
_PUT = re.compile(r"(\w+) (a|some|two) (?:(\w+) )?(\w+) (?:and put \w+ )?[io]n (\w+)")
_STATES = {"clean": "clean", "hot": "hot", "heat": "hot", "cool": "cold"}


def handle(message: Message) -> Iterator[Message]:
    assert isinstance(message, Perceived)
    case = message.case
    goal = parse_goal(case.literals) if case.literals else _read(case.text.lower().strip(". "))
    if goal:
        yield Situation(task=message.task, turn=message.turn, case=replace(case, readings=[goal]))
    else:
        yield Halt(task=message.task, turn=message.turn, status="unclear", reason="not understood")


def _read(text: str) -> Goal | None:
    if match := _LOOK.fullmatch(text):
        roles = {"Thing": match[1], "Lamp": match[2]}
        literals = ["holds(agent, Thing)", "state(Lamp, on)", "close(agent, Lamp)"]
    elif match := _PUT.fullmatch(text):
        verb, count, adjective, thing, place = match.groups()
        roles = {"Thing": "any " * (count == "two") + thing, "Place": place}
        literals = [f"state(Thing, {_STATES[w]})" for w in (verb, adjective) if w in _STATES]
        literals.append(f"inside(Thing, Place, {1 + (count == 'two')})")
    else:
        return next((each.goal for each in activities().values() if text in each.names), None)
    cast = {name: parse_role(role) for name, role in roles.items()}
    return Goal([list(map(parse_literal, literals))], cast, words=", ".join(literals))
