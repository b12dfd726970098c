"""Temporal planning: the planner finds a sequence of snap actions, and the scheduler times it."""

from collections.abc import Collection, Iterator, Sequence
from itertools import product

from msgspec.structs import replace

from hearth.shared.planning.effort import Effort, LimitError, StoppedError
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.happenings import Happening, after, timing_error
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.durative import self_contained, snap_names, under_way
from hearth.shared.planning.model.formulas import Atom
from hearth.shared.planning.model.models import Model, Stage, Subgoal, Timing
from hearth.shared.planning.pddl.domains import read_domain
from hearth.shared.planning.proofs.prover import Prover
from hearth.shared.planning.scheduling.network import TemporalNetwork
from hearth.shared.planning.search.planner import Planner

FINE_EPSILON = 0.002  # at its default tolerance, VAL merges happenings that are within 0.001


def has_times(model: Model) -> bool:
    return bool(model.timed_literals or read_domain(model.domain).duratives)


class TemporalPlanner:
    def __init__(self, model: Model, effort: Effort) -> None:
        self._model, self._effort = model, effort
        self._replay = Replay(model)
        self.start = self._replay.state

    def plan(self, banned: Collection[Atom] = ()) -> list[Happening]:
        """The happenings of a plan, in order of time. Raises `ImpossibleError` or `LimitError`."""
        for thorough in (False, True):
            for timing, whole in product(self._timings(thorough), self._compilations()):
                model = replace(self._with_timed_literals_past(), whole=whole, timing=timing)
                try:
                    plan = Planner(model, self._effort).plan(
                        banned, thorough=thorough, proving=False
                    )
                    with self._effort.timing("schedule"):
                        return self._scheduled([x.atom for x in plan if not x.schema.event], model)
                except StoppedError:
                    raise
                except LimitError as error:
                    limit = error
            if not thorough:
                self._try_to_prove()
        raise limit

    def _timings(self, thorough: bool) -> Iterator[Timing]:
        """A plan that doesn't fit with the usual epsilon may fit with a finer one."""
        yield (timing := self._model.timing)
        if not (thorough or timing.separates_all):
            yield replace(timing, epsilon=FINE_EPSILON)

    def _compilations(self) -> Iterator[tuple[str, ...]]:
        """The sets of actions to plan as single steps: first all that can be, and then none."""
        domain, facts = self.start.grounding.domain, self._model.facts
        if whole := tuple(x for x in self_contained(domain) if not facts.get(under_way(x))):
            yield whole
        yield ()

    def _with_timed_literals_past(self) -> Model:
        """The model with one more stage: the goal still holds after the last timed literal."""
        model = self._model
        past = [Subgoal(each.effects[0].atom, "", "") for each in model.timed_literals]
        last = Stage((*model.stages[-1].subgoals, *past))
        return replace(model, stages=[*model.stages, last]) if past else model

    def _try_to_prove(self) -> None:
        """Only the relaxed proof is sound here, since mutexes ignore simultaneous happenings."""
        grounding = Grounding(self._model, self._effort.poll)
        grounding.ground_all()
        Prover(grounding, self._effort).attempt_relaxed()

    def _scheduled(self, sequence: Sequence[Atom], model: Model) -> list[Happening]:
        domain, snaps = self.start.grounding.domain, list[Atom]()
        for name, *things in sequence:
            names = snap_names(str(name), domain) if name in (model.whole or ()) else [name]
            snaps += ((each, *things) for each in names)
        actions = [action for action in map(self._replay.ground, snaps) if action]
        network = TemporalNetwork(self.start, model.timing)
        intervals = network.follow(actions)
        if (times := network.scheduler.solve()) is None:
            raise LimitError("the one that was found did not fit in time")
        happenings = []
        for action, (start, end) in zip(actions, intervals, strict=True):
            lasts = times[end] - times[start] if action.schema.duration else None
            happenings.append(Happening(action, times[start], lasts))
        happenings.sort(key=lambda each: each.at or 0.0)
        self._verify(happenings)
        return happenings

    def _verify(self, happenings: list[Happening]) -> None:
        """Replay the happenings in their new order, as a check on the schedule."""
        state = self._replay.state
        for happening in happenings:
            before, state = state, after(state, happening)
            if (
                not before.allows(happening.action)
                or before.broken_by(state)
                or timing_error(before, happening)
            ):
                raise LimitError("its schedule did not stand up to its check")
        if not state.holds(state.grounding.literal(self._model.stages[-1].formula, {})):
            raise LimitError("its schedule did not stand up to its check")
