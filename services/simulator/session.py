"""One task in its world: requests and disturbances in, observations out.

The same messages in the same order give the same answers, so a session can be rebuilt by replay.
"""

from contextlib import suppress

from msgspec.structs import replace

from hearth.services.simulator.world import Refusal, World
from hearth.shared.errors import BadInputError
from hearth.shared.home.news import Change
from hearth.shared.runtime.bus.messages import Act, Disturb, Observation, Open


class Session:
    def __init__(self, world: World, id: str = "") -> None:
        self.world, self.id = world, id
        self._pending: list[Disturb] = []  # disturbances that wait for a later step
        self._steps = 0
        self._announced = self._has_heard = False
        self._answers: dict[tuple[str, int], Observation] = {}

    def earlier_answer(self, request: Open | Act) -> Observation | None:
        return self._answers.get((type(request).__name__, request.turn))

    def answer(self, request: Open | Act, at: float, *, only_look: bool = False) -> Observation:
        refusal, refusals, skipped = "", [], False
        if only_look:
            self._pending.clear()  # a live world can't say which of them have happened
        elif isinstance(request, Act) and (request.action or request.line):
            skipped = request.interrupt or self.world.changed()
            refusals = [] if skipped else self._try_all(request)
            if refusals and not request.parts:
                refusal = refusals.pop()
        elif isinstance(request, Open) and request.news:
            self._hear(request.news)
        elif isinstance(request, Act) and request.waited:
            self.world.let_time_pass()
        self._announced = False
        seen = self.world.observe(whole=isinstance(request, Open))
        answer = replace(seen, task=request.task, turn=request.turn, at=at, skipped=skipped)
        answer.refusals, answer.simulated = refusals, not self.world.live
        answer.refusal, answer.tries = (
            str(refusal),
            refusal.tries if isinstance(refusal, Refusal) else 0,
        )
        self._answers[type(request).__name__, request.turn] = answer
        return answer

    def disturb(self, disturb: Disturb) -> bool:
        """Make a disturbance now, or keep it for a later step. Gives whether it was kept."""
        waits = disturb.change == "fail" or disturb.after > self._steps
        self.world.disturb(disturb, trial=waits)
        if waits:
            self._pending.append(disturb)
        return waits

    def has_news(self) -> bool:
        """Whether the world has changed unobserved. True only once between two observations."""
        news = not self._announced and self.world.changed()
        self._announced |= news
        return news

    def _hear(self, news: list[Change]) -> None:
        if not self._has_heard:
            self.world.hear(news)
        self._has_heard = True

    def _try(self, act: Act) -> str:
        for fault in (each for each in self._due() if each.change == "fail"):
            if fault.thing is None or self.world.involves(act, fault.thing):
                self._pending.remove(fault)
                return "something got in the way"
        return self.world.act(act)

    def _try_all(self, act: Act) -> list[str]:
        """Try the actions of one moment. Gives the refusal of each, which is empty if it worked."""
        parts = [replace(act, action=x.action, effects=x.effects, parts=[x]) for x in act.parts]
        refusals = [self._try(each) for each in parts or [act]]
        if all(refusals):
            return refusals
        self._steps += 1
        for disturb in self._due():  # made now, so that this step's observation shows them
            if disturb.change != "fail":
                self._pending.remove(disturb)
                with suppress(BadInputError):  # the agent's steps have made it impossible
                    self.world.disturb(disturb)
        return refusals

    def _due(self) -> list[Disturb]:
        return [disturb for disturb in self._pending if disturb.after <= self._steps]
