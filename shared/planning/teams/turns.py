"""Each share is planned by the one planner, from the state that the share before it leaves.

That gives a valid plan in which the characters take turns. moments.py lays it side by side.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.grounding.graph import GroundAction
from hearth.shared.planning.grounding.replay import Replay, events
from hearth.shared.planning.model.actors import name_for_actor, split_actor
from hearth.shared.planning.model.formulas import Atom, Exists
from hearth.shared.planning.model.models import Model, Stage, Subgoal
from hearth.shared.planning.model.plans import Share
from hearth.shared.planning.search.planner import Planner
from hearth.shared.planning.teams.allocation import share_out
from hearth.shared.planning.teams.subtasks import Estimator, Part, parts_of, quick_plan


class Relay:
    def __init__(self, model: Model, banned: Collection[Atom], effort: Effort) -> None:
        assert model.team
        self._model, self._team, self._banned, self._effort = model, model.team, banned, effort
        self._replay = Replay(model)
        self.start = self._replay.state
        self.actions: list[GroundAction] = []  # steps and events
        self.shares: list[Share] = []
        self._let_go()

    def reach_goal(self) -> bool:
        """False if its parts won't separate."""
        milestones = [*self._replay.grounding.milestones, None]
        for stage, milestone in zip(self._model.stages, milestones, strict=True):
            parts = self._parts(stage.subgoals)
            kept = [each for each in stage.subgoals if self._replay.holds(each.formula)]
            if not (self._share(parts, kept) and self._replay.holds(stage.formula)):
                return False
            if milestone:
                things = (x for action in self.actions for x in action.arguments)
                due = [event.atom for event, _ in events(self._replay.state, things, own=False)]
                if not self._take([*due, (milestone.name,)]):
                    return False
        return True

    def reach_some(self, subgoals: Sequence[Subgoal]) -> list[Subgoal]:
        """The first of these that can be reached, one for each character."""
        parts, most = list[Part](), len(self._team.working)
        for at in range(0, len(subgoals), most):
            if len(parts) < most:
                parts += (part for part in self._parts(subgoals[at : at + most]) if part.ways)
        return [part.subgoal for part in parts[:most]] if self._share(parts[:most], []) else []

    def _let_go(self) -> None:
        """Those that have stopped give up what they hold. A step that nobody needs is left out."""
        team = self._team
        for grip in self._model.facts.get(team.grip, ()):
            if (actor := team.whose(grip)) is not None and actor in team.stopped:
                ways = ((name_for_actor(verb, actor), grip[2]) for verb in team.when_stopped)
                any(self._take([way]) for way in ways if way not in self._banned)

    def _parts(self, subgoals: Sequence[Subgoal]) -> list[Part]:
        if parts := parts_of(subgoals, self._replay):
            facts = self._replay.state.facts()
            Estimator(self._team, facts, self._planner, self._banned).find_ways(parts)
        return parts

    def _share(self, parts: Sequence[Part], kept: Sequence[Subgoal]) -> bool:
        steps = Counter(split_actor(x.schema.name)[1] for x in self.actions if not x.schema.event)
        with self._effort.timing("share"):
            shares = share_out(parts, {actor: steps[actor] for actor in self._team.working})
        if shares is None:
            return False
        wanted, units = list(kept), [part for part in parts if part.unit]
        # Deeds come last, when the scene is set.
        for actor in sorted(shares, key=lambda actor: any(x.is_deed for x in shares[actor])):
            for part in shares[actor]:
                wanted.append(_next_unit(part, units) if part.unit else part.subgoal)
            plan = quick_plan(self._planner(actor, wanted), self._banned)
            if plan is None or not self._take(action.atom for action in plan):
                return False
            if shares[actor]:
                self.shares.append(Share(actor, _in_words(shares[actor])))
        return True

    def _planner(self, actor: int, subgoals: Sequence[Subgoal]) -> Planner:
        """For one character, from the state that has been reached."""
        model = self._model
        gains, losses = self.start.difference(self._replay.state)
        facts = {name: rows.copy() for name, rows in model.facts.items()}
        for fact in (*model.stages[0].facts, *gains):
            facts.setdefault(str(fact[0]), []).append(fact)
        for name in {str(fact[0]) for fact in losses}:
            facts[name] = [fact for fact in facts[name] if fact not in losses]
        stages, team = [Stage(tuple(subgoals))], self._team.only(actor)
        return Planner(replace(model, facts=facts, stages=stages, team=team), self._effort)

    def _take(self, atoms: Iterable[Atom]) -> bool:
        for atom in atoms:
            action, state = self._replay.ground(atom), self._replay.state
            if action is None or not state.allows(action):
                return False
            if state.broken_by(after := state.after(action)):
                return False
            self.actions.append(action)
            self._replay.state = after
        return True


def _next_unit(part: Part, waiting: list[Part]) -> Subgoal:
    """Whichever things of a count a character was given, it adds to those that are there."""

    def body(each: Part) -> object:
        assert isinstance(each.subgoal.formula, Exists)
        return each.subgoal.formula.body

    first = next(each for each in waiting if body(each) == body(part))
    waiting.remove(first)
    return first.subgoal


def _in_words(parts: Sequence[Part]) -> list[str]:
    counts = Counter(part.subgoal.words for part in parts)
    counted = {part.subgoal.words for part in parts if part.unit}
    return [f"{words}: {n} of those" if words in counted else words for words, n in counts.items()]
