"""Runs a script's steps under Hearth's model and in the simulator, and gives the objections."""

import re
from collections.abc import Sequence

from hearth.shared.home.beliefs import Beliefs, unpack
from hearth.shared.home.case import Case
from hearth.shared.home.compilation.binding import bind_roles
from hearth.shared.home.compilation.decomposition import remaining_stages
from hearth.shared.home.compilation.inventory import Inventory
from hearth.shared.home.compilation.models import goal_model
from hearth.shared.home.scene import HANDS, Engine
from hearth.shared.home.scene_effects import with_effects
from hearth.shared.home.situations import situation
from hearth.shared.home.steps import own_effects, script_line
from hearth.shared.home.worlds import Names, is_built_in, world
from hearth.shared.planning.explanation.evidence import Evidence, of_the_robot
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model import plans
from hearth.shared.planning.model.actors import actor_name, split_actor
from hearth.shared.planning.model.formulas import Formula
from hearth.shared.planning.model.models import Model
from hearth.shared.planning.model.plans import Action
from hearth.shared.planning.teams.ordering import commute
from hearth.shared.text import listed
from hearth.shared.validation import goal_order
from hearth.shared.validation.mentions import UnknownThingError
from hearth.shared.validation.script_player import Reading, ScriptPlayer
from hearth.shared.validation.steps import Reader, Step


class Validator:
    def __init__(self, case: Case, engine: Engine | None) -> None:
        """`engine` simulates the task's scene, and will be changed. A PDDL world has none."""
        self._beliefs = unpack(case.beliefs)
        self._rules = world(self._beliefs.world)
        self._engine = engine
        self.player = ScriptPlayer(_model(case, self._beliefs), self._beliefs)
        self._goal = case.goal
        self._actions: list[Action] = []
        self.taken: list[plans.Step] = []  # the same, with what each changed
        self.objections: list[str] = []  # to the step that failed
        self.simulator_accepts: bool | None = None

    def reader(self) -> Reader:
        schemas = self.player.replay.grounding.domain.schemas.values()
        arities = {each.name: len(each.parameters) for each in schemas if not each.event}
        if self._beliefs.team:
            arities = {name: count for name, count in arities.items() if not split_actor(name)[1]}
        return Reader(self._rules.verbs, arities, literal=not self._rules.has_kinds)

    def line(self, action: Action) -> str:
        verb, actor = split_actor(action.verb) if self._beliefs.team else (action.verb, 0)
        step = plans.Step(Action(verb, action.things), actor=actor)
        return script_line([step], self._beliefs)

    def play(self, steps: Sequence[Step]) -> Reading:
        """The steps that work, up to the first that doesn't."""
        best, done = self.player.best_reading(steps), Reading()
        start = self.player.replay.state
        for at, step in enumerate(steps):
            try:
                action = best[at] if at < len(best) else self._choice(step, done)
            except UnknownThingError as error:
                self.objections = [str(error)]
                break
            earlier = zip(steps, done, strict=False) if step.is_beside else ()
            beside = [each for other, each in earlier if each and other.moment == step.moment]
            if not beside:
                start = self.player.replay.state
            if action and not self._take(action, beside, start):
                break
            done.append(action)
        return done

    def accepts(self, actions: Sequence[Action]) -> bool:
        return all(self._take(action) for action in actions) and not self.shortfalls()

    def shortfalls(self) -> list[str]:
        """What is wrong with the steps as a whole, though each of them could be taken."""
        replay, model = self.player.replay, self.player.model
        unmet = goal_order.unmet(model, self._actions, self._goal.chores)
        found = [f"the goal {each.text} is unmet" for each in unmet]
        untidy = [
            habit
            for x, habit in list(replay.grounding.broken_habits.items())
            if replay.state.holds(x)
        ]
        found += dict.fromkeys(f"it breaks the habit that {habit.rule.text}" for habit in untidy)
        return [*self._out_of_order(), *(f"at the end, {each}" for each in found)]

    def _out_of_order(self) -> list[str]:
        """Objections to steps that come too early. An activity's own stages are exempt."""
        roles = self._goal.roles.keys()
        return [
            f"{self.line(self._actions[at])} comes too early: it was asked that"
            f" {listed([each.words for each in first.subgoals])} before {subgoal.words}"
            for at, subgoal, first in goal_order.too_early(self.player.model, self._actions)
            if roles.isdisjoint(re.findall(r"\w+", subgoal.text))
        ]

    def _choice(self, step: Step, done: Reading) -> Action | None:
        if step.fault:
            raise UnknownThingError(step.fault)
        if self.player.is_needless(step, done):
            return None
        choices = self.player.choices(step, done)
        return next(filter(self.player.can, choices), choices[0])

    def _take(
        self, action: Action, beside: Sequence[Action] = (), start: State | None = None
    ) -> bool:
        """Takes a step unless there are objections. `start` is the state before those `beside`."""
        player, engine = self.player, self._engine
        verb, actor = split_actor(action.verb) if self._beliefs.team else (action.verb, 0)
        plain, character = Action(verb, action.things), self._beliefs.members()[actor]
        atom = player.model.atom(action)
        source = player.replay.grounding.schemas[action.verb].source
        self.objections = [f"{self._unmet(need)} ({source})" for need in player.replay.unmet(atom)]
        if not self.objections:
            broken = player.replay.broken(atom)
            self.objections = [f"it breaks the rule {rule.cited}" for rule in broken]
        self.objections += self._clashes(action, beside)
        if start and beside and not self.objections:
            self.objections = self._interference(action, beside, start)
        if self.objections:
            if engine and is_built_in(verb, self._beliefs.world):
                self.simulator_accepts = not engine.step(plain, character)
            return False
        step = plans.Step(plain, *player.replay.do(atom), actor=actor, beside=bool(beside))
        self._actions.append(action)
        self.taken.append(step)
        effects = own_effects(step, self._beliefs)
        if engine and effects:
            engine.load(with_effects(engine.scene(), effects.gains, effects.losses))
        elif engine and (refusal := engine.step(plain, character)):
            self.objections, self.simulator_accepts = (
                [f"the simulator refuses it: {refusal}"],
                False,
            )
        return not self.objections

    def _unmet(self, need: Formula) -> str:
        names = Names(self._beliefs) if self._rules.has_kinds else None
        return of_the_robot(Evidence(self.player.replay.state, names).failure(need))

    def _clashes(self, action: Action, beside: Sequence[Action]) -> list[str]:
        """Objections to a step that conflicts with what other characters hold or are doing."""
        if not self._engine:
            return []
        scene, names, (verb, actor) = (
            self._engine.scene(),
            Names(self._beliefs),
            split_actor(action.verb),
        )
        if any(split_actor(each.verb)[1] == actor for each in beside):
            return [f"{actor_name(actor)} can't take two steps at one moment"]
        me = self._beliefs.members()[actor]
        held = {y for x in scene.characters() if x != me for y in scene.targets(x, *HANDS)}
        walks = self._rules.walks
        busy = {x for each in beside if split_actor(each.verb)[0] not in walks for x in each.things}
        touched = () if verb in walks else action.things
        return [f"another character has {names[x]}" for x in touched if x in held | busy]

    def _interference(self, action: Action, beside: Sequence[Action], start: State) -> list[str]:
        """Objections if the result of simultaneous steps would depend on their order."""
        ground = (self.player.replay.ground(self.player.model.atom(x)) for x in (*beside, action))
        if commute(start, [each for each in ground if each]):
            return []
        others = listed([self.line(each) for each in beside])
        return [f"it can't be at the same moment as {others}: one has to come first"]


def _model(case: Case, beliefs: Beliefs) -> Model:
    """The model to check against, in which a role may be any of the things that fit it."""
    if not world(beliefs.world).has_kinds:
        return situation(beliefs)
    home = Inventory(beliefs, case)
    _, candidates = bind_roles(case.goal, {}, 0, home)
    return goal_model(case, remaining_stages(case, candidates, home), candidates, home)
