"""`hearth why`: a task's decisions, from the journal."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
import typer
from msgspec import Struct
from rich.console import Console
from rich.text import Text
from rich.tree import Tree

from hearth.services.executor.journal import Journal, Lap
from hearth.services.reasoner.justification import Justifier, Node, source
from hearth.shared.bus.messages import Result
from hearth.shared.errors import BadInputError
from hearth.shared.knowledge.phrases import assumption_in_words, listed
from hearth.shared.model.plans import Conflict, Move, Plan, Problem

TaskName = Annotated[str, typer.Argument(metavar="ID", help="The task's id or key.")]
MEMORIES_SHOWN = 5


class Why(Struct):
    id: str | int | None
    status: str
    understood: str
    steps: list[Node]  # one for each step taken
    refusal: Node | None = None  # why the task was not done
    refused: list[Node] = []  # steps that the world would not take


def why(
    task: TaskName,
    json: Annotated[bool, typer.Option("--json", help="Print the trees as JSON.")] = False,
) -> None:
    """Why each step of a task was taken, or why the task was refused."""
    account = explain(task)
    if json:
        print(msgspec.json.encode(account).decode())
        return
    console = Console(highlight=False)
    console.print(Text(f"{account.id}: {account.status}. {account.understood}", style="bold"))
    for node in (*account.steps, *account.refused, *filter(None, [account.refusal])):
        console.print(_tree(node, Tree(_label(node, "bold"))))


def explain(id_or_key: str) -> Why:
    result, laps = _recorded(id_or_key)
    account = Why(result.id, result.status, result.understood, [])
    for lap, following in zip(laps, [*laps[1:], None], strict=False):
        if not lap.decision.plans:
            continue
        problem, plan = _problem(lap), lap.decision.plans[0]
        justifier = Justifier(problem, plan, first=lap.done + 1)
        taken = (following.done if following else len(result.steps)) - lap.done
        for index in range(taken):
            reasons = justifier.step(index)
            if index == 0:
                reasons += _choice(lap, following, problem)
            number = lap.done + index
            account.steps.append(Node(f"{number + 1}. {result.words[number]}", children=reasons))
        if following and following.refused is not None:
            account.refused.append(_diagnosis(justifier, following.refused, following))
    if result.status not in ("done", "running"):
        conflicts = [lap.decision.conflict for lap in laps if lap.decision.conflict]
        proof = conflicts[-1] if conflicts and result.status == "impossible" else None
        account.refusal = Node(result.reason, children=list(_conflict(proof)) if proof else [])
    return account


def _recorded(id_or_key: str) -> tuple[Result, list[Lap]]:
    journal = Journal()
    if (key := journal.find(id_or_key)) is None:
        raise BadInputError(f"no task is called {id_or_key!r}")
    with journal.db:
        journal.db.execute("BEGIN")  # one view of a task that may still be running
        run, laps = journal.run(key), journal.laps(key)
        result = run.result if run else journal.result(key)
    assert result is not None
    if result.steps and not laps:
        raise BadInputError(f"the decisions of {id_or_key!r} are too old to have been kept")
    return (msgspec.structs.replace(result, status="running") if run else result), laps


def _problem(lap: Lap) -> Problem:
    return msgspec.msgpack.decode(lap.decision.problem, type=Problem)


def _choice(lap: Lap, following: Lap | None, problem: Problem) -> Iterator[Node]:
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
        default = next(rule for rule in problem.rules if rule.text.startswith("assumed("))
        yield Node(text, source(default), assumed=True, children=outcome)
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


def _moves(*moves: Move) -> str:
    return "; ".join(" ".join([move.verb, *(spot.kind for spot in move.spots)]) for move in moves)


def _diagnosis(justifier: Justifier, index: int, after: Lap) -> Node:
    """Of the smallest sets of beliefs that would explain a refusal, those that were then belied."""
    problem = _problem(after)
    seen = set(problem.state)
    suspects = justifier.suspects(index)
    known = {"agent", *problem.names}
    belied = [
        cut
        for cut in suspects
        if all(
            isinstance(each.fact, tuple)
            and known.issuperset(x for x in each.fact if isinstance(x, int))
            and (each.fact in seen) != each.true
            for each in cut
        )
    ]
    cuts = belied[:1] or [cut for cut in suspects if len(cut) == len(suspects[0])]
    verdict = (
        "this belief was wrong, as the next observation showed"
        if belied
        else "no observation belies any belief: one of these was wrong, or the world just failed"
    )
    beliefs = [Node(listed([justifier.says(each) for each in cut])) for cut in cuts]
    return Node(after.cause, children=[Node(verdict, children=beliefs)])


def _conflict(conflict: Conflict) -> Iterator[Node]:
    yield from (Node(f"goal: {goal}") for goal in conflict.goals)
    yield from (Node(f"fact: {fact}") for fact in conflict.facts)
    yield from (Node(f"rule: {rule.text}", source(rule)) for rule in conflict.rules)
    yield Node(f"to make it possible: {conflict.remedy}")


def _tree(node: Node, tree: Tree) -> Tree:
    for child in node.children:
        _tree(child, tree.add(_label(child, "yellow" if child.assumed else "")))
    return tree


def _label(node: Node, style: str) -> Text:
    return Text.assemble((node.text, style), (f"  {node.source}" * bool(node.source), "dim"))
