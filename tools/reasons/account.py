"""Takes a task's recorded decisions, and gives each step's reason: a sentence, and its proof."""

from collections.abc import Iterator

from msgspec import UNSET, Struct, UnsetType

from hearth.services.executor.journal import Lap
from hearth.shared.home.dates import span_in_words
from hearth.shared.home.experience import AbstractAction
from hearth.shared.home.kinds import graph
from hearth.shared.home.phrases import assumption_in_words, sought_in_words
from hearth.shared.planning.explanation.evidence import of_the_robot
from hearth.shared.planning.explanation.justification import Justifier, Node, source
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.actors import actor_name, steps_by_actor
from hearth.shared.planning.model.formulas import any_of
from hearth.shared.planning.model.models import unpack_model
from hearth.shared.planning.model.plans import Assumption, Plan, Problem, moments
from hearth.shared.runtime.bus.messages import Result
from hearth.shared.text import listed
from hearth.tools.reasons import sentences
from hearth.tools.reasons.alternatives import alternatives
from hearth.tools.recorded_decisions import problem_of, recorded

CANDIDATES_SHOWN = MEMORIES_SHOWN = 5
USUAL_PLACES = "kb/kinds/places.toml"
SHARING_OUT = "kb/planner/sharing.lp"
NO_REASONS = "no reasons are kept for this step: an earlier release planned it, or it is too old"
IN_TURN = "its next step comes after another's, which it might otherwise hinder or forestall"


class Why(Struct):
    id: str | int | None
    status: str
    understood: str
    steps: list[Node]  # one for each step taken
    refusal: Node | None = None  # why the task was not done
    refused: list[Node] = []  # steps that the world would not take
    shares: list[Node] | UnsetType = UNSET  # who of a team was given what, at each planning
    instead: list[str] = []  # requests that could be made in place of an impossible one


def explain(id_or_key: str) -> Why:
    result, laps = recorded(id_or_key)
    why = Why(result.id, result.status, result.understood, [])
    unexplained = result.words[: laps[0].done] if laps else result.words
    for number, words in enumerate(unexplained, 1):
        why.steps.append(Node(f"{number}. {words}", children=[Node(NO_REASONS)]))
    for lap, following in zip(laps, [*laps[1:], None], strict=False):
        if lap.decision.plans:
            _LapReasons(result, lap, following).add_to(why)
    _add_waits(why, result)
    if result.status not in ("done", "running"):
        _add_refusal(why, result, laps)
    for tree in (*why.steps, *why.refused, *filter(None, [why.refusal]), *(why.shares or ())):
        _polish(tree, set())
    return why


class _LapReasons:
    """The reasons for the steps that were taken from one lap's plan."""

    def __init__(self, result: Result, lap: Lap, following: Lap | None) -> None:
        self._lap, self._following, self._decision = lap, following, lap.decision
        self._plan, self._problem = lap.decision.plans[0], problem_of(lap)
        self._words = result.words[lap.done : following.done if following else None]
        self._justifier = Justifier(self._problem, self._plan, first=lap.done + 1)
        goal = lap.decision.case.goal
        self._sentences = sentences.StepSentences(self._plan, goal, self._justifier, result.dry_run)

    def add_to(self, why: Why) -> None:
        is_team = self._decision.case.request.agents > 1
        if is_team and self._plan.steps:
            why.shares = [*(why.shares or ()), self._shares()]
        own = [at for at, step in enumerate(self._plan.steps) if not step.awaited]
        for number, words in enumerate(self._words):
            if is_team:
                members = list(self._team_moment(number, words))
                summary = " ".join(filter(None, (each.summary for each in members)))
                step = Node(words, children=members, summary=summary)
            else:
                step = self._step(own[number], words)
            step.text = f"{self._lap.done + number + 1}. {words}"
            step.children += self._choice() if number == 0 else ()
            why.steps.append(step)
        if (following := self._following) and following.refused is not None:
            diagnosis = self._justifier.diagnosis(following.refused, problem_of(following))
            why.refused.append(Node(following.cause, children=[diagnosis]))

    def _step(self, index: int, words: str) -> Node:
        verb = self._plan.steps[index].action.verb
        learned = (each for each in self._decision.case.advice.amendments if each.verb == verb)
        proof = [
            *self._justifier.step(index),
            *(Node(f"a learned rule: {x.words}") for x in learned),
        ]
        return Node(words, children=proof, summary=self._sentences.of(index, words))

    # --- Teams

    def _shares(self) -> Node:
        lap, shares = self._lap, self._plan.shares
        since = f"from step {lap.done + 1}{f', since {lap.cause}' if lap.cause else ''}"
        if not shares:
            return Node(
                f"{since}: no parts were shared out, and the team's steps were planned as one"
            )
        given = [
            Node(f"{actor_name(share.actor)} sees to it that {part}")
            for share in sorted(shares, key=lambda share: share.actor)
            for part in share.parts
        ]
        return Node(f"Who was given what, {since}", SHARING_OUT, children=given)

    def _team_moment(self, number: int, words: str) -> Iterator[Node]:
        """Why each of a team took its step, or else waited."""
        steps, taken = self._plan.steps, steps_by_actor(words)
        starts = [*(at for at, step in enumerate(steps) if not step.beside), len(steps)]
        start, end = starts[number : number + 2]
        for actor in range(self._decision.case.request.agents):
            name = actor_name(actor)
            index = next((at for at in range(start, len(steps)) if steps[at].actor == actor), None)
            if index is not None and name in taken:
                step = self._step(index, taken[name])
                step.text = f"{name}: {step.text}"
                yield step
            elif index is not None and index >= end:
                things = set(steps[index].action.things)
                users = [
                    actor_name(x.actor) for x in steps[start:end] if things & {*x.action.things}
                ]
                cause = f"{listed(users)} has to do with the same thing" if users else IN_TURN
                yield Node(
                    f"{name} waits", children=self._justifier.wait(index, start) or [Node(cause)]
                )

    # --- Why this plan

    def _choice(self) -> Iterator[Node]:
        plans, recollection = self._decision.plans, self._decision.recollection
        if self._lap.cause:
            yield Node(f"planned anew, because {self._lap.cause}")
        if guess := self._plan.assumption:
            text = f"assumes that {assumption_in_words(guess, self._problem.names)}"
            yield Node(text, USUAL_PLACES, assumed=True, children=list(self._outcome_of_guess()))
        if len(plans) > 1:
            scores = [Node(_score(plan, self._problem)) for plan in plans[:CANDIDATES_SHOWN]]
            yield Node(f"chosen from {len(plans)} valid candidates", children=scores)
        if len(plans) > 1 and recollection.memories:
            text = f"remembered {len(recollection.memories)} episodes"
            if recollection.consensus:
                text += f", most agreeing on: {self._move(recollection.consensus)}"
            episodes = [
                Node(f"with weight {x.weight:.2f}: {'; '.join(map(self._move, x.continuation))}")
                for x in recollection.memories[:MEMORIES_SHOWN]
            ]
            yield Node(text, children=episodes)

    def _outcome_of_guess(self) -> Iterator[Node]:
        """Says whether the plan's assumption was confirmed, retracted or left untested."""
        guess, following = self._plan.assumption, self._following
        if not (guess and following and self._words):
            return
        later, step = problem_of(following), following.done
        what = sought_in_words(guess).removeprefix("the ")
        steps_to_test = len(moments(self._plan.steps[: self._plan.probe or None]))
        if _is_borne_out(guess, later):
            yield Node(f"settled by step {step}: it was so")
        elif len(self._words) < steps_to_test or not later.model:
            yield Node(f"the search took another course after step {step}")
        elif "room" in graph().lineage(guess.kind):
            yield Node(f"step {step} showed no {what} in plain sight there")
        else:
            yield Node(f"retracted by step {step}, which showed no {what}")

    def _move(self, move: AbstractAction) -> str:
        return self._justifier.deed(
            move.verb, [f"the {graph().called(x.kind)}" for x in move.things]
        )


def _is_borne_out(guess: Assumption, later: Problem) -> bool:
    if not later.model:
        return False
    kinds = (kind for kind in graph().kinds if {*guess.sought} & {*graph().lineage(kind)})
    names = {f"the {graph().called(kind)}" for kind in (*guess.sought, *kinds)}
    fitting = (x for x, name in later.names.items() if name in names)
    places = ((relation, x, guess.place) for x in fitting for relation in ("in", "on"))
    return Replay(unpack_model(later.model)).holds(any_of(places))


def _score(plan: Plan, problem: Problem) -> str:
    what = problem.names[plan.assumption.place] if plan.assumption else f"{len(plan.steps)} steps"
    return f"{what}: chance {plan.chance:.0%}, cost {plan.cost:.1f}"


def _add_waits(why: Why, result: Result) -> None:
    for span in result.timeline if why.steps else ():
        if span.kind == "wait":
            is_last = span.after >= len(why.steps)
            text = f"{'after' if is_last else 'before'} it, a {span.words}"
            text += f" of {span_in_words(span.end - span.start)}: {span.why}"
            why.steps[-1 if is_last else span.after].children.insert(0, Node(text))


def _add_refusal(why: Why, result: Result, laps: list[Lap]) -> None:
    proofs = [lap for lap in laps if lap.decision.conflict] if result.status == "impossible" else []
    why.refusal, conflict = Node(result.reason), None
    if proofs and (conflict := proofs[-1].decision.conflict):
        problem = problem_of(proofs[-1])
        stages = unpack_model(problem.model).stages if problem.model else []
        goals = (x.words for stage in stages for x in stage.subgoals if x.text in conflict.goals)
        why.refusal.children = [
            *(Node(f"goal: {goal}") for goal in [*goals] or [result.understood]),
            *(Node(f"fact: {fact}") for fact in conflict.facts),
            *(Node(f"rule: {rule.text}", source(rule)) for rule in conflict.rules),
        ]
        why.instead = alternatives(proofs[-1])
    why.refusal.summary = sentences.of_refusal(result, conflict, why.instead)


def _polish(node: Node, said: set[str]) -> None:
    """Speak of the robot, and leave out each line of a tree that has been said already."""
    node.text, node.summary = of_the_robot(node.text), of_the_robot(node.summary)
    said.add(node.text.removeprefix("needs: "))
    children, node.children = node.children, []
    for child in children:
        if of_the_robot(child.text).removeprefix("needs: ") not in said:
            node.children.append(child)
            _polish(child, said)
