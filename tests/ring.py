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
from hearth.services.simulator import lasting_home
from hearth.services.simulator.stage import Simulator
from hearth.shared.runtime import store
from hearth.shared.runtime.bus import wire
from hearth.shared.runtime.bus.messages import Result, Task, Trouble
from hearth.shared.runtime.bus.topics import TOPICS
from hearth.shared.runtime.process import runtime


def move_to_virtualhome():
    """Make VirtualHome's apartment the lasting home."""
    with store.together():
        lasting_home.replace(None, True, "virtualhome")


class Ring:
    """`Ring().run(text="feed me")` gives the result; `.messages` are the last task's."""

    def __init__(self):
        self.executor = Executor()
        self.stages = {
            "simulator": Simulator().handle,
            "perception": perception.handle,
            "interpreter": interpreter.handle,
            "memory": Memory().handle,
            "compiler": compiler.handle,
            "reasoner": reasoner.handle,
            "scorer": Scorer().handle,
            "executor": self.executor.handle,
        }
        self.envelopes = []

    @property
    def messages(self):
        return [envelope.open() for envelope in self.envelopes]

    def run(self, *first, copies=1, **fields) -> Result:
        """`first` are functions from the task's key to a message that is sent before it."""
        key = uuid.uuid4().hex
        task = Task(task=key, **{"id": key} | fields)
        results = self.send([*(make(key) for make in first), task], copies)
        results = [result for result in results if result.task == key]
        assert results and all(result == results[0] for result in results)
        return results[0]

    def tick(self):
        """The results of all that the executor's tick sets going."""
        return self.send(self.executor.tick())

    def send(self, messages, copies=1, limit=None):
        """With a `limit`, only so many messages are delivered. The others stay `pending`."""
        queue = deque(map(wire.seal, messages))
        self.envelopes, results = [], []
        self.pending = queue
        while queue and len(self.envelopes) != limit:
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
        return results
