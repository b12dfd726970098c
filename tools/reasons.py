"""Takes a task's recorded decisions, and gives the reasons for each of its steps as a tree."""

from collections.abc import Iterator

from msgspec import UNSET, Struct, UnsetType

from hearth.services.executor.journal import Lap
from hearth.shared.home.dates import span_in_words
from hearth.shared.home.experience import AbstractAction
from hearth.shared.home.phrases import assumption_in_words
from hearth.shared.planning.explanation.justification import Justifier, Node, source
from hearth.shared.planning.model.actors import actor_name, steps_by_actor
from hearth.shared.planning.model.plans import Conflict, Plan, Problem
from hearth.shared.text import listed
from hearth.tools.decisions import problem_of, recorded

MEMORIES_SHOWN = 5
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


def explain(id_or_key: str) -> Why:
    result, laps = recorded(id_or_key)
    account = Why(result.id, result.status, result.understood, [])
    unexplained = result.words[: laps[0].done] if laps else result.words
    for number, words in enumerate(unexplained, 1):
        account.steps.append(Node(f"{number}. {words}", children=[Node(NO_REASONS)]))
    for lap, following in zip(laps, [*laps[1:], None], strict=False):
        if not lap.decision.plans:
            continue
        justifier = Justifier(problem_of(lap), lap.decision.plans[0], first=lap.done + 1)
        taken = (following.done if following else len(result.steps)) - lap.done
        is_shared = lap.decision.case.request.agents > 1
        if is_shared and lap.decision.plans[0].steps:
            account.shares = [*(account.shares or ()), _shares(lap)]
        own = [at for at, step in enumerate(lap.decision.plans[0].steps) if not step.awaited]
        for index in range(taken):
            if is_shared:
                reasons = list(_moment(lap, justifier, index, result.words[lap.done + index]))
            else:
                reasons = _reasons(lap, justifier, own[index])
            if index == 0:
                reasons += _choice(lap, following, justifier)
            number = lap.done + index
            account.steps.append(Node(f"{number + 1}. {result.words[number]}", children=reasons))
        if following and following.refused is not None:
            diagnosis = justifier.diagnosis(following.refused, problem_of(following))
            account.refused.append(Node(following.cause, children=[diagnosis]))
    for span in result.timeline:
        if span.kind == "wait" and account.steps:
            is_last = span.after >= len(account.steps)
            text = f"{'after' if is_last else 'before'} it, a {span.words}"
            text += f" of {span_in_words(span.end - span.start)}: {span.why}"
            account.steps[-1 if is_last else span.after].children.insert(0, Node(text))
    if result.status not in ("done", "running"):
        conflicts = [lap.decision.conflict for lap in laps if lap.decision.conflict]
        proof = conflicts[-1] if conflicts and result.status == "impossible" else None
        account.refusal = Node(result.reason, children=list(_conflict(proof)) if proof else [])
    return account


def _reasons(lap: Lap, justifier: Justifier, index: int) -> list[Node]:
    reasons = justifier.step(index)
    verb = lap.decision.plans[0].steps[index].action.verb
    learned = (each for each in lap.decision.case.advice.amendments if each.verb == verb)
    return [*reasons, *(Node(f"a learned rule: {each.words}") for each in learned)]


def _shares(lap: Lap) -> Node:
    shares = lap.decision.plans[0].shares
    since = f"from step {lap.done + 1}{f', since {lap.cause}' if lap.cause else ''}"
    if not shares:
        return Node(f"{since}: no parts were shared out, and the team's steps were planned as one")
    given = (
        Node(f"{actor_name(share.actor)} sees to it that {part}")
        for share in sorted(shares, key=lambda share: share.actor)
        for part in share.parts
    )
    text = f"Who was given what, {since}"
    return Node(text, "kb/planner/sharing.lp", children=list(given))


def _moment(lap: Lap, justifier: Justifier, number: int, words: str) -> Iterator[Node]:
    """Why each of a team took its step, or else waited."""
    steps, taken = lap.decision.plans[0].steps, steps_by_actor(words)
    starts = [*(at for at, step in enumerate(steps) if not step.beside), len(steps)]
    start, end = starts[number : number + 2]
    for actor in range(lap.decision.case.request.agents):
        name = actor_name(actor)
        index = next((at for at in range(start, len(steps)) if steps[at].actor == actor), None)
        if index is not None and name in taken:
            yield Node(f"{name}: {taken[name]}", children=_reasons(lap, justifier, index))
        elif index is not None and index >= end:
            things = set(steps[index].action.things)
            users = [actor_name(x.actor) for x in steps[start:end] if things & {*x.action.things}]
            cause = f"{listed(users)} has to do with the same thing" if users else IN_TURN
            yield Node(f"{name} waits", children=justifier.wait(index, start) or [Node(cause)])


def _choice(lap: Lap, following: Lap | None, justifier: Justifier) -> Iterator[Node]:
    problem = problem_of(lap)
    plans, recollection = lap.decision.plans, lap.decision.recollection
    if lap.cause:
        yield Node(f"planned anew, because {lap.cause}")
    if guess := plans[0].assumption:
        outcome = []
        if following and following.done - lap.done >= 1 and not following.cause:
            missing = [
                kind for kind in guess.sought if kind in following.decision.recollection.sought
            ]
            verdict = f"retracted by step {following.done}, which showed no {listed(missing, 'or')}"
            outcome = [Node(verdict if missing else f"settled by step {following.done}")]
        text = f"assumes that {assumption_in_words(guess, problem.names)}"
        yield Node(text, justifier.default(), assumed=True, children=outcome)
    if len(plans) > 1:
        scores = [Node(_score(plan, problem)) for plan in plans]
        yield Node(f"chosen from {len(plans)} valid candidates", children=scores)
        if recollection.memories:
            episodes = [
                Node(f"episode {m.episode}, weight {m.weight:.2f}: {_moves(*m.continuation)}")
                for m in recollection.memories[:MEMORIES_SHOWN]
            ]
            consensus = (
                f", most agreeing on {_moves(recollection.consensus)}"
                if recollection.consensus
                else ""
            )
            yield Node(
                f"remembered {len(recollection.memories)} episodes{consensus}", children=episodes
            )


def _score(plan: Plan, problem: Problem) -> str:
    what = problem.names[plan.assumption.place] if plan.assumption else f"{len(plan.steps)} steps"
    return f"{what}: chance {plan.chance:.0%}, cost {plan.cost:.1f}"


def _moves(*moves: AbstractAction) -> str:
    return "; ".join(
        " ".join([move.verb, *(thing.kind for thing in move.things)]) for move in moves
    )


def _conflict(conflict: Conflict) -> Iterator[Node]:
    yield from (Node(f"goal: {goal}") for goal in conflict.goals)
    yield from (Node(f"fact: {fact}") for fact in conflict.facts)
    yield from (Node(f"rule: {rule.text}", source(rule)) for rule in conflict.rules)
    yield Node(f"to make it possible: {conflict.remedy}")
