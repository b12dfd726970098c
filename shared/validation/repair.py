"""Repairs a script: its steps in, and a valid plan that keeps as many as it can out."""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from hearth.shared.planning.effort import Effort, LimitError
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.formulas import Formula
from hearth.shared.planning.model.models import Model, Stage, Subgoal, Text
from hearth.shared.planning.model.plans import Action, Conflict, Problem
from hearth.shared.planning.search.candidates import candidates
from hearth.shared.validation.mentions import UnknownThingError
from hearth.shared.validation.script_player import ScriptPlayer
from hearth.shared.validation.steps import Step

LOOK_BACK = 12  # steps
SECONDS_A_STEP = 5.0  # of planning, to make one step possible
SECONDS = 60.0  # in all


class Repair:
    """Inserts steps for each unmet precondition, and appends steps for what is left of the goal."""

    def __init__(self, player: ScriptPlayer, sound: Sequence[Action]) -> None:
        """The player is at the start, and `sound` are the steps that are known to work."""
        self._player, self._replay = player, player.replay
        self._deadline = time.time() + SECONDS
        self._taken: list[tuple[Action, State]] = []  # each with the state before it
        self.dropped: list[str] = []
        self._take(sound)

    def plan(self, rest: Sequence[Step]) -> list[Action] | None:
        for step in rest:
            try:
                if self._player.is_needless(step, [*self._actions()]):
                    continue
                choices = [] if step.fault else self._player.choices(step, [*self._actions()])
            except UnknownThingError:
                choices = []
            choices.sort(key=lambda action: not self._player.can(action))
            if not any(map(self._keep, choices[:3])):
                self.dropped.append(step.text)
        ending = self._planned(self._now(), SECONDS)
        return None if ending is None else self._actions() + ending

    def _actions(self) -> list[Action]:
        return [action for action, _ in self._taken]

    def _take(self, actions: Sequence[Action]) -> bool:
        for action in actions:
            if not self._player.can(action):
                return False
            self._taken.append((action, self._replay.state))
            self._player.do(action)
        return True

    def _keep(self, action: Action) -> bool:
        """Adds an action, with the fewest steps before it that make it possible, if any do."""
        if self._player.can(action):
            self._take([action])
            return True
        if self._is_redundant(action):
            return False
        taken, state, atom = self._taken, self._replay.state, self._player.model.atom(action)
        needs, unmet = self._replay.needs(atom), self._replay.unmet(atom)
        best: tuple[list[tuple[Action, State]], State] | None = None
        for at in range(len(taken), max(len(taken) - LOOK_BACK, -1), -1):
            self._taken, self._replay.state = taken[:at], taken[at][1] if taken[at:] else state
            missed = self._planned(self._with_goal(unmet if taken[at:] else needs), SECONDS_A_STEP)
            if missed is None and not taken[at:]:
                break
            works = missed is not None and self._take(
                [*missed, *(a for a, _ in taken[at:]), action]
            )
            if works and (best is None or len(self._taken) < len(best[0])):
                best = self._taken, self._replay.state
                if len(missed or ()) == 1:
                    break
        self._taken, self._replay.state = best or (taken, state)
        return best is not None

    def _is_redundant(self, action: Action) -> bool:
        """Whether its main effect holds already, as with closing a door that is closed."""
        ground = self._replay.ground(self._player.model.atom(action))
        first = ground.effects[0][:1] if ground and ground.effects else []
        return any(made > 0 and self._replay.state.holds(made) for _, made in first)

    def _with_goal(self, needs: Sequence[Formula]) -> Model:
        """A model with `needs` as its goal. Habits are lifted, as the script may tidy up later."""
        now, habits = self._now(), self._replay.grounding.domain.habits
        lifted = " ".join(dict.fromkeys(f'(:lift "{habit.rule.text}")' for habit in habits))
        stage = Stage(tuple(Subgoal(need, "", "") for need in needs))
        return replace(now, domain=(*now.domain, Text("", lifted)), stages=[stage], events=[])

    def _now(self) -> Model:
        return self._player.model.with_facts(sorted(self._replay.state.facts(), key=str))

    def _planned(self, model: Model, seconds: float) -> list[Action] | None:
        try:
            found = candidates(
                Problem(),
                model,
                Effort(deadline=min(time.time() + seconds, self._deadline)),
            )
        except LimitError:
            return None
        return None if isinstance(found, Conflict) else [step.action for step in found[0].steps]
