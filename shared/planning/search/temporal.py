"""Plans with times: the planner finds a row of actions, and clingo-dl lays it out."""

from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from hearth.shared.planning.effort import Effort, LimitError, StoppedError
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.happenings import Happening, after, timing_error
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.durative import self_contained, snap_names, under_way
from hearth.shared.planning.model.formulas import Atom
from hearth.shared.planning.model.models import Model, Stage, Subgoal
from hearth.shared.planning.pddl.domains import read_domain
from hearth.shared.planning.proofs.prover import Prover
from hearth.shared.planning.scheduling.network import TemporalNetwork
from hearth.shared.planning.search.planner import Planner


def has_times(model: Model) -> bool:
    return bool(model.timed_literals or read_domain(model.domain).duratives)


class TemporalPlanner:
    def __init__(self, model: Model, effort: Effort) -> None:
        self._model, self._effort = model, effort
        self._replay = Replay(model)
        self.start = self._replay.state

    def plan(self, banned: Collection[Atom] = ()) -> list[Happening]:
        """In the order of their times. Raises `ImpossibleError` or `LimitError`."""
        limit = None
        for thorough in (False, True):
            for whole in self._ways():
                planner = Planner(replace(self._to_the_last(), whole=whole), self._effort)
                try:
                    row = planner.plan(banned, thorough=thorough, proving=False)
                    with self._effort.timing("schedule"):
                        return self._laid_out([x.atom for x in row if not x.schema.event], whole)
                except StoppedError:
                    raise
                except LimitError as error:
                    limit = error
            if not thorough:
                self._try_to_prove()
        assert limit
        raise limit

    def _ways(self) -> Iterator[tuple[str, ...]]:
        """Most actions can be planned as one step. Failing that, any may overlap any other."""
        domain, facts = self.start.grounding.domain, self._model.facts
        if whole := tuple(x for x in self_contained(domain) if not facts.get(under_way(x))):
            yield whole
        yield ()

    def _to_the_last(self) -> Model:
        """The goal must still hold when the last timed literal is past."""
        model = self._model
        past = [Subgoal(each.effects[0].atom, "", "") for each in model.timed_literals]
        last = Stage((*model.stages[-1].subgoals, *past))
        return replace(model, stages=[*model.stages, last]) if past else model

    def _try_to_prove(self) -> None:
        """A row of actions can't show all that may happen at once, so only this proof holds."""
        grounding = Grounding(self._model, self._effort.poll)
        grounding.ground_all()
        Prover(grounding, self._effort).attempt_relaxed()

    def _laid_out(self, row: Sequence[Atom], whole: Collection[str]) -> list[Happening]:
        domain, snaps = self.start.grounding.domain, list[Atom]()
        for name, *things in row:
            names = snap_names(str(name), domain) if name in whole else [name]
            snaps += ((each, *things) for each in names)
        actions = [action for action in map(self._replay.ground, snaps) if action]
        network = TemporalNetwork(self.start)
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
