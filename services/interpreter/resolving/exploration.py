"""A robot's view and some words in; out comes the goal of looking into one more room, if it helps.

A robot learns the names of a home's people and odd things by seeing them. So before it says that a
word is unknown, or takes it that nobody is speaking, it looks round, one room at a time.
"""

import math

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.services.interpreter.reading.spelling import split
from hearth.shared.home import floor_plan
from hearth.shared.home.beliefs import ME, SPEAKER, Beliefs
from hearth.shared.home.goals import AGENT, Goal, Literal


def recall_people(text: str, beliefs: Beliefs) -> None:
    """Let the words name the speaker, or anyone else, who is known but has been lost from sight."""
    said = set(split(text.lower()))
    for x, person in beliefs.lost_people.items():
        is_named = person.name and said.issuperset(split(person.name.lower()))
        if x not in beliefs.things and (is_named or SPEAKER in person.attributes):
            beliefs.things[x], beliefs.remembered[x] = person, 0.0


def has_strange_word(text: str, home: Home) -> bool:
    known = {word for x in home.things.values() for word in split(f"{x.name} {x.type}".lower())}
    return any(lexicon().is_unknown(word) and word not in known for word in split(text.lower()))


def lacks_speaker(text: str, goal: Goal, home: Home) -> bool:
    """Whether "bring me" has come to mean only "hold", for want of anyone to bring it to."""
    if ME not in split(text.lower()) or home.speaker is not None or not home.beliefs.real_time:
        return False
    return any(x.name.startswith("holds") and x.subject == (AGENT,) for x in goal.literals())


def next_look(home: Home, looked: list[str]) -> Goal | None:
    """To go into the nearest room that has not been searched. `looked` are the looks so far."""
    beliefs = home.beliefs
    here = beliefs.room_of(beliefs.agent)
    if home.fully_seen or not beliefs.real_time or here is None:
        return None
    routes = floor_plan.routes(here, beliefs)
    rooms = [x for x in home.things if beliefs.is_room(x) and x not in (here, *beliefs.searched)]
    rooms = [x for x in rooms if looked.count(f"room {x}") < 1 + (x in beliefs.glimpsed)]
    if not rooms:
        return None
    room = min(
        rooms, key=lambda x: (x in beliefs.glimpsed, routes[x].cost if x in routes else math.inf)
    )
    stage = [Literal("inside", (AGENT,), (room,))]
    return Goal([stage], words=f"look round {home.name(room)}", looks=[*looked, f"room {room}"])
