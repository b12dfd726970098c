"""A script's run, through Hearth's rules and the simulator side by side."""

from collections.abc import Sequence

from msgspec.structs import replace

from hearth.services.compiler.binding import bind_roles
from hearth.services.compiler.decomposition import Part, ground
from hearth.services.compiler.inventory import Inventory
from hearth.services.compiler.stage import goal_model
from hearth.services.executor.monitor import is_note, own_effects
from hearth.services.perception.graphs import perceive
from hearth.services.simulator.effects import with_effects
from hearth.services.simulator.evolving import EvolvingGraph
from hearth.services.simulator.worlds import view_of
from hearth.shared.bus.messages import Case
from hearth.shared.knowledge.phrases import phrase
from hearth.shared.knowledge.situations import situation
from hearth.shared.knowledge.worlds import Names, is_built_in, world
from hearth.shared.model import plans
from hearth.shared.model.beliefs import Beliefs, unpack
from hearth.shared.model.formulas import Formula
from hearth.shared.model.models import REACHED, Model
from hearth.shared.model.plans import Action
from hearth.shared.model.scene import CHARACTER, HANDS, Scene
from hearth.shared.model.truth import spelled_out
from hearth.tools.scripts.naming import UnknownThingError
from hearth.tools.scripts.playing import Player, Reading
from hearth.tools.scripts.steps import Reader, Step


class Trial:
    def __init__(self, case: Case, scene: Scene | None) -> None:
        """A PDDL world has no scene."""
        self._case, self._beliefs = case, unpack(case.beliefs)
        self._rules = world(self._beliefs.world)
        self._engine = EvolvingGraph(scene) if scene else None
        self._actor = 0
        self.player = Player(_model(case, self._beliefs), self._beliefs)
        self.objections: list[str] = []  # to the step that failed
        self.simulator_accepts: bool | None = None

    def reader(self) -> Reader:
        schemas = self.player.replay.grounding.domain.schemas.values()
        arities = {each.name: len(each.parameters) for each in schemas if not each.event}
        return Reader(self._rules.verbs, arities, literal=bool(self._beliefs.pddl))

    def line(self, action: Action) -> str:
        return self._rules.line(action, self._beliefs)

    def play(self, steps: Sequence[Step]) -> Reading:
        """The steps that work, up to the first that doesn't."""
        is_solo = not any(step.actor for step in steps)
        best, done = self.player.best_reading(steps) if is_solo else [], Reading()
        for at, step in enumerate(steps):
            try:
                self._act_as(step.actor)
                action = best[at] if at < len(best) else self._choice(step, done)
            except UnknownThingError as error:
                self.objections = [str(error)]
                break
            beside = [a for s, a in zip(steps, done, strict=False) if a and s.moment == step.moment]
            if action and not self._take(action, beside if not is_solo else []):
                break
            done.append(action)
        return done

    def accepts(self, actions: Sequence[Action]) -> bool:
        return all(self._take(action, []) for action in actions) and not self.shortfalls()

    def shortfalls(self) -> list[str]:
        """What is not as it should be at the end."""
        self._act_as(0)
        replay, stages = self.player.replay, self.player.model.stages
        at = next((n for n in range(len(stages) - 1) if not replay.holds((REACHED, n))), -1)
        unmet = [each.text for each in stages[at].subgoals if not replay.holds(each.formula)]
        found = [f"the goal {text} is unmet" for text in unmet]
        untidy = [
            habit for x, habit in list(replay.grounding.untidy.items()) if replay.state.holds(x)
        ]
        found += dict.fromkeys(f"it breaks the habit that {habit.rule.text}" for habit in untidy)
        return [f"at the end, {each}" for each in found]

    def _choice(self, step: Step, done: Reading) -> Action | None:
        if step.fault:
            raise UnknownThingError(step.fault)
        if self.player.is_needless(step, done):
            return None
        choices = self.player.choices(step, done)
        return next(filter(self.player.can, choices), choices[0])

    def _take(self, action: Action, beside: Sequence[Action]) -> bool:
        player, engine = self.player, self._engine
        atom = player.model.atom(action)
        source = player.replay.grounding.schemas[action.verb].source
        self.objections = [f"{self._unmet(need)} ({source})" for need in player.replay.unmet(atom)]
        if not self.objections:
            broken = player.replay.broken(atom)
            self.objections = [f"it breaks the rule that {rule.text}" for rule in broken]
        self.objections += self._clashes(action, beside)
        if self.objections:
            if engine and is_built_in(action.verb, self._beliefs.world):
                self.simulator_accepts = not engine.step(action)
            return False
        effects = own_effects(plans.Step(action, *player.replay.do(atom)), self._beliefs)
        if engine and effects:
            engine.stage(with_effects(engine.scene(), effects))
        elif engine and (refusal := engine.step(action)):
            self.objections, self.simulator_accepts = (
                [f"the simulator refuses it: {refusal}"],
                False,
            )
        return not self.objections

    def _unmet(self, need: Formula) -> str:
        return phrase(need, None if self._beliefs.pddl else Names(self._beliefs), true=False)

    def _clashes(self, action: Action, beside: Sequence[Action]) -> list[str]:
        """With the scene's other characters."""
        if not self._engine or action.verb in self._rules.approaches:
            return []
        scene, names = self._engine.scene(), Names(self._beliefs)
        others = [x for x in _characters(scene) if x != scene.agent]
        held = {y for x in others for y in scene.targets(x, *HANDS)}
        busy = {
            x for each in beside if each.verb not in self._rules.approaches for x in each.things
        }
        return [f"another character has {names[x]}" for x in action.things if x in held | busy]

    def _act_as(self, actor: int) -> None:
        """The rules know one agent, so they take up the simulator's scene as that one sees it."""
        if actor == self._actor:
            return
        if not self._engine or actor >= len(_characters(scene := self._engine.scene())):
            raise UnknownThingError(f"the scene has no character {actor}")
        self._actor, scene = actor, replace(scene, agent=_characters(scene)[actor])
        self._engine.stage(scene)
        beliefs = perceive(None, view_of(scene))
        notes = [fact for fact in self.player.replay.state.facts() if is_note(fact, beliefs)]
        self.player = Player(_model(replace(self._case, notes=notes), beliefs), beliefs)


def _characters(scene: Scene) -> list[int]:
    return sorted(x for x, thing in scene.things.items() if thing.type == CHARACTER)


def _model(case: Case, beliefs: Beliefs) -> Model:
    """Each role of the goal stands for all that could play it."""
    if beliefs.pddl:
        return situation(beliefs)
    goal, home = case.goal, Inventory(beliefs, case)
    _, able = bind_roles(goal, {}, 0, home)
    stages = [
        [
            ground(part, able, home)
            for each in stage
            if not (each.name == "did" and each.negated)
            for part in spelled_out(each, goal.roles, able)
        ]
        for stage in goal.stages
    ]
    return goal_model(case, Part(stages), able, home)
