"""Finds a sequential plan in which a team's members take turns.

Each member's share is planned from the state that the previous share leaves. `parallel.py` then
makes the plan parallel.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.grounding.graph import Operator
from hearth.shared.planning.grounding.replay import Replay, events
from hearth.shared.planning.model.actors import name_for_actor, split_actor
from hearth.shared.planning.model.formulas import Atom, Exists
from hearth.shared.planning.model.models import Model, Stage, Subgoal
from hearth.shared.planning.model.plans import Share
from hearth.shared.planning.search.planner import Planner
from hearth.shared.planning.teams.allocation import allocate
from hearth.shared.planning.teams.subtasks import Estimator, Subtask, subtasks_of


class TurnPlanner:
    def __init__(self, model: Model, banned: Collection[Atom], effort: Effort) -> None:
        assert model.team
        self._model, self._team, self._banned, self._effort = model, model.team, banned, effort
        self._replay = Replay(model)
        self.start = self._replay.state
        self.actions: list[Operator] = []  # steps and events
        self.shares: list[Share] = []
        self._let_go()

    def reach_goal(self) -> bool:
        """Plan every stage, and say whether that worked. It fails if the subtasks interfere."""
        milestones = [*self._replay.grounding.milestones, None]
        for stage, milestone in zip(self._model.stages, milestones, strict=True):
            subtasks = self._subtasks(stage.subgoals)
            kept = [each for each in stage.subgoals if self._replay.holds(each.formula)]
            if not (self._allocate_and_plan(subtasks, kept) and self._replay.holds(stage.formula)):
                return False
            if milestone:
                things = (x for action in self.actions for x in action.arguments)
                due = [event.atom for event, _ in events(self._replay.state, things, own=False)]
                if not self._append([*due, (milestone.name,)]):
                    return False
        return True

    def reach_some(self, subgoals: Sequence[Subgoal]) -> list[Subgoal]:
        """Plan the first few reachable subgoals, one for each member, and give them."""
        subtasks, most = list[Subtask](), len(self._team.working)
        for at in range(0, len(subgoals), most):
            if len(subtasks) < most:
                subtasks += (
                    subtask
                    for subtask in self._subtasks(subgoals[at : at + most])
                    if subtask.estimates
                )
        return (
            [subtask.subgoal for subtask in subtasks[:most]]
            if self._allocate_and_plan(subtasks[:most], [])
            else []
        )

    def _let_go(self) -> None:
        """Stopped members release what they hold. If nobody needs it, the step is dropped later."""
        team = self._team
        for grip in self._model.facts.get(team.grip, ()):
            if (actor := team.whose(grip)) is not None and actor in team.stopped:
                estimates = ((name_for_actor(verb, actor), grip[2]) for verb in team.when_stopped)
                any(self._append([way]) for way in estimates if way not in self._banned)

    def _subtasks(self, subgoals: Sequence[Subgoal]) -> list[Subtask]:
        if subtasks := subtasks_of(subgoals, self._replay):
            facts = self._replay.state.facts()
            Estimator(self._team, facts, self._planner, self._banned).estimate_all(subtasks)
        return subtasks

    def _allocate_and_plan(self, subtasks: Sequence[Subtask], kept: Sequence[Subgoal]) -> bool:
        steps = Counter(split_actor(x.schema.name)[1] for x in self.actions if not x.schema.event)
        with self._effort.timing("share"):
            shares = allocate(subtasks, {actor: steps[actor] for actor in self._team.working})
        if shares is None:
            return False
        wanted, units = list(kept), [subtask for subtask in subtasks if subtask.unit]
        # Deeds come last, because they may need what the other shares prepare.
        for actor in sorted(shares, key=lambda actor: any(x.is_deed for x in shares[actor])):
            for subtask in shares[actor]:
                wanted.append(_next_unit(subtask, units) if subtask.unit else subtask.subgoal)
            plan = self._planner(actor, wanted).try_plan(self._banned)
            if plan is None or not self._append(action.atom for action in plan):
                return False
            if shares[actor]:
                self.shares.append(Share(actor, _in_words(shares[actor])))
        return True

    def _planner(self, actor: int, subgoals: Sequence[Subgoal]) -> Planner:
        """A planner for one member, from the state that has been reached."""
        model = self._model
        gains, losses = self.start.difference(self._replay.state)
        facts = {name: rows.copy() for name, rows in model.facts.items()}
        for fact in (*model.stages[0].facts, *gains):
            facts.setdefault(str(fact[0]), []).append(fact)
        for name in {str(fact[0]) for fact in losses}:
            facts[name] = [fact for fact in facts[name] if fact not in losses]
        stages, team = [Stage(tuple(subgoals))], self._team.only(actor)
        return Planner(replace(model, facts=facts, stages=stages, team=team), self._effort)

    def _append(self, atoms: Iterable[Atom]) -> bool:
        for atom in atoms:
            action, state = self._replay.ground(atom), self._replay.state
            if action is None or not state.allows(action):
                return False
            if state.broken_by(after := state.after(action)):
                return False
            self.actions.append(action)
            self._replay.state = after
        return True


def _next_unit(subtask: Subtask, waiting: list[Subtask]) -> Subgoal:
    """The next value of a count. Whichever unit a member was given, it adds one to the total."""

    def body(each: Subtask) -> object:
        assert isinstance(each.subgoal.formula, Exists)
        return each.subgoal.formula.body

    first = next(each for each in waiting if body(each) == body(subtask))
    waiting.remove(first)
    return first.subgoal


def _in_words(subtasks: Sequence[Subtask]) -> list[str]:
    counts = Counter(subtask.subgoal.words for subtask in subtasks)
    counted = {subtask.subgoal.words for subtask in subtasks if subtask.unit}
    return [f"{words}: {n} of those" if words in counted else words for words, n in counts.items()]
