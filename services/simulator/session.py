"""One task's life in its world. The same messages in the same order give the same answers."""

from contextlib import suppress

from msgspec.structs import replace

from hearth.services.simulator.worlds import Refusal, World
from hearth.shared.errors import BadInputError
from hearth.shared.runtime.bus.messages import Act, Disturb, Observation, Open


class Session:
    def __init__(self, world: World, id: str = "") -> None:
        self.world, self.id = world, id
        self._pending: list[Disturb] = []  # those whose time has not come
        self._steps = 0
        self._told = False
        self._answers: dict[tuple[str, int], Observation] = {}

    def earlier_answer(self, request: Open | Act) -> Observation | None:
        return self._answers.get((type(request).__name__, request.turn))

    def answer(self, request: Open | Act, at: float, *, only_look: bool = False) -> Observation:
        refusal, refusals, skipped = "", [], False
        if only_look:
            self._pending.clear()  # there is no telling which of them have happened
        elif isinstance(request, Act) and (request.action or request.line):
            skipped = self.world.changed()
            refusals = [] if skipped else self._try_all(request)
            if refusals and not request.parts:
                refusal = refusals.pop()
        self._told = False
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
        """Make a disturbance, or keep it until its time comes and say so."""
        waits = disturb.change == "fail" or disturb.after > self._steps
        self.world.disturb(disturb, trial=waits)
        if waits:
            self._pending.append(disturb)
        return waits

    def has_news(self) -> bool:
        """True once for each time that the agent's view falls behind its world."""
        news = not self._told and self.world.changed()
        self._told |= news
        return news

    def _try(self, act: Act) -> str:
        for fault in (each for each in self._due() if each.change == "fail"):
            if fault.thing is None or self.world.names(act, fault.thing):
                self._pending.remove(fault)
                return "something got in the way"
        return self.world.act(act)

    def _try_all(self, act: Act) -> list[str]:
        """Why each of a moment's actions was refused, if it was."""
        parts = [replace(act, action=x.action, effects=x.effects, parts=[x]) for x in act.parts]
        refusals = [self._try(each) for each in parts or [act]]
        if all(refusals):
            return refusals
        self._steps += 1
        for disturb in self._due():  # before the step is observed, so that none comes too late
            if disturb.change != "fail":
                self._pending.remove(disturb)
                with suppress(BadInputError):  # the agent's own doing has ruled it out
                    self.world.disturb(disturb)
        return refusals

    def _due(self) -> list[Disturb]:
        return [disturb for disturb in self._pending if disturb.after <= self._steps]
