"""Every stage in one process, with no sockets, for tests that run many tasks."""

import uuid
from collections import deque

from hearth.services.compiler import stage as compiler
from hearth.services.executor.stage import Executor
from hearth.services.interpreter import stage as interpreter
from hearth.services.memory.stage import Memory
from hearth.services.perception import stage as perception
from hearth.services.reasoner import stage as reasoner
from hearth.services.scorer.stage import Scorer
from hearth.services.simulator.stage import Simulator
from hearth.shared.bus import wire
from hearth.shared.bus.messages import Result, Task, Trouble
from hearth.shared.bus.topics import TOPICS
from hearth.shared.process import runtime


class Ring:
    """`Ring().run(text="feed me")` gives the result; `.messages` are the last task's."""

    def __init__(self):
        self.stages = {
            "simulator": Simulator().handle,
            "perception": perception.handle,
            "interpreter": interpreter.handle,
            "memory": Memory().handle,
            "compiler": compiler.handle,
            "reasoner": reasoner.handle,
            "scorer": Scorer().handle,
            "executor": Executor().handle,
        }
        self.envelopes = []

    @property
    def messages(self):
        return [envelope.open() for envelope in self.envelopes]

    def run(self, *first, copies=1, **fields) -> Result:
        """`first` are functions from the task's key to a message that is sent before it."""
        key = uuid.uuid4().hex
        task = Task(task=key, **{"id": key} | fields)
        queue = deque(wire.seal(message) for message in (*(make(key) for make in first), task))
        self.envelopes, results = [], []
        while queue:
            envelope = queue.popleft()
            self.envelopes.append(envelope)
            name = TOPICS[envelope.topic].consumer
            if name in self.stages:
                for _ in range(copies if name in ("simulator", "executor") else 1):
                    queue += runtime.answer(name, self.stages[name], envelope)
            elif isinstance(message := envelope.open(), Result):
                results.append(message)
            else:
                assert not isinstance(message, Trouble), message.reason
        assert results and all(result == results[0] for result in results)
        return results[0]
