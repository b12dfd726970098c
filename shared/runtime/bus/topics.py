"""The one table of topics: what each carries, and who takes it."""

from typing import NamedTuple

from hearth.shared.runtime.bus import messages as m

CLIENTS = "clients"  # those that sent a `task` or a `fetch` with that key
NOBODY = "nobody"  # shown on the tap, and not recorded


class Topic(NamedTuple):
    type: type[m.Message]
    consumer: str
    request: bool = False  # sent by a client, which is told if it goes wrong
    once: bool = False  # dropped while another with its task and turn is queued or being handled
    perishable: bool = False  # dropped once its task has a result


TOPICS = {
    "task": Topic(m.Task, "executor", request=True),
    "cancel": Topic(m.Cancel, "executor", request=True),
    "fetch": Topic(m.Fetch, "executor", request=True),
    "disturb": Topic(m.Disturb, "simulator", request=True),
    "accepted": Topic(m.Accepted, CLIENTS),
    "unknown": Topic(m.Unknown, CLIENTS),
    "trouble": Topic(m.Trouble, CLIENTS),
    "disturbed": Topic(m.Disturbed, CLIENTS),
    "planned": Topic(m.Planned, CLIENTS),
    "stepped": Topic(m.Stepped, CLIENTS),
    "progress": Topic(m.Progress, CLIENTS),
    "result": Topic(m.Result, CLIENTS),
    "open": Topic(m.Open, "simulator", once=True, perishable=True),
    "act": Topic(m.Act, "simulator", once=True, perishable=True),
    "close": Topic(m.Close, "simulator", once=True),
    "observation": Topic(m.Observation, "perception", once=True, perishable=True),
    "changed": Topic(m.Changed, "executor"),
    "tick": Topic(m.Tick, NOBODY),
    "partly_perceived": Topic(m.PartlyPerceived, "memory", once=True, perishable=True),
    "perceived": Topic(m.Perceived, "interpreter", once=True, perishable=True),
    "percept": Topic(m.Percept, "executor", once=True),
    "situation": Topic(m.Situation, "memory", once=True, perishable=True),
    "recalled": Topic(m.Recalled, "compiler", once=True, perishable=True),
    "program": Topic(m.Program, "reasoner", once=True, perishable=True),
    "candidates": Topic(m.Candidates, "scorer", once=True, perishable=True),
    "decision": Topic(m.Decision, "executor", once=True),
    "halt": Topic(m.Halt, "executor", once=True),
    "episode": Topic(m.Episode, "memory", once=True),
    "lesson": Topic(m.Lesson, "scorer", once=True),
    "learned": Topic(m.Learned, "executor", once=True),
}
_NAMES = {topic.type: name for name, topic in TOPICS.items()}


def topic_of(message: m.Message) -> str:
    return _NAMES[type(message)]
