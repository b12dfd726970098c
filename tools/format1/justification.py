"""Why each step of a plan is there, as a tree in English. It is worked out only on request."""

from collections.abc import Iterator, Mapping
from typing import TypeGuard

from msgspec import Struct

from hearth.tools.format1.laps import Decision, Nested, Problem, Rule
from hearth.tools.format1.phrases import listed, phrase
from hearth.tools.format1.programs import term
from hearth.tools.format1.replay import Replay, Support


class Node(Struct, omit_defaults=True):
    text: str
    source: str = ""  # the rule's file and line
    assumed: bool = False
    facts: dict[str, bool] = {}  # that it rests on, as the rules write them
    children: list["Node"] = []


def source(rule: Rule | None) -> str:
    return "" if rule is None else f"{rule.file}:{rule.line}" if rule.line else rule.file


def _is_literal(condition: Nested) -> TypeGuard[tuple[Nested, ...]]:
    return isinstance(condition, tuple) and condition[0] == "met"


def _belied(belief: Support, later: Problem) -> bool:
    if not isinstance(belief.fact, tuple):
        return False
    known = all(x in later.names for x in belief.fact if isinstance(x, int))
    return known and (belief.fact in later.state) != belief.true


class Justifier:
    """Steps are counted from 0 within the plan, and shown counted from `first`."""

    def __init__(self, decision: Decision, first: int = 1) -> None:
        problem, plan = decision.problem, decision.plans[0]
        self._problem, self._plan, self._first = problem, plan, first
        self._names: Mapping[int, str] = problem.names
        supposed = plan.assumption.place if plan.assumption else None
        self._legs = [
            Replay(
                problem.rules, leg, state, [s.action for s in plan.steps if s.leg == n], supposed
            )
            for n, (leg, state) in enumerate(zip(problem.legs, decision.starts(), strict=True))
        ]

    def step(self, index: int) -> list[Node]:
        """What the step serves, then what it needed."""
        replay, at = self._place(index)
        action = replay.actions[at - 1]
        attributes = [
            Node(
                f"needs: {phrase(('can', x, attribute), self._names)}",
                source(replay.rule("requires", action, x, attribute)),
                children=[
                    Node("a property of the thing", source(replay.rule("can", x, attribute)))
                ],
            )
            for needing, x, attribute in replay["requires"]
            if needing == action
        ]
        needs = [self._need(index, need) for need in replay.needs(at)]
        return [*self._purposes(index), *needs, *attributes]

    def default(self) -> str:
        """Where the rule stands by which a place is assumed to hold what is sought."""
        return source(next(r for r in self._problem.rules if r.text.startswith("assumed(")))

    def diagnosis(self, index: int, later: Problem | None) -> Node:
        """Of the smallest sets of beliefs that would explain a refusal, those then belied."""
        suspects = self._suspects(index)
        belied = [cut for cut in suspects if later and all(_belied(each, later) for each in cut)]
        cuts = belied[:1] or [cut for cut in suspects if len(cut) == len(suspects[0])]
        if belied:
            verdict = "this belief was wrong, as the next observation showed"
        elif later:
            verdict = (
                "no observation belies any belief: one of these was wrong, or the world just failed"
            )
        else:
            verdict = "one of these was wrong, or the world just failed"
        beliefs = [Node(listed([self._says(each) for each in cut])) for cut in cuts]
        return Node(verdict, children=beliefs)

    def _suspects(self, index: int) -> list[list[Support]]:
        """For each need of a step, the fewest beliefs whose being wrong would break it."""
        replay, at = self._place(index)
        cuts = (replay.supports(need, at - 1, fewest=True) for need in replay.needs(at))
        return sorted(filter(None, cuts), key=len)

    def _says(self, support: Support) -> str:
        return phrase(support.fact, self._names, support.true)

    def _need(self, index: int, need: Nested) -> Node:
        replay, at = self._place(index)
        supports = replay.supports(need, at - 1)
        told = [self._supplier(index - at + 1, each) for each in supports]
        # That a hand is free rests on its not holding each thing, which is not worth listing.
        shown = [node for node, each in zip(told, supports, strict=True) if each.true or each.since]
        return Node(
            f"needs: {phrase(need, self._names)}",
            source(replay.rule("needs", replay.actions[at - 1], need)),
            facts={term(each.fact): each.true for each in supports},
            children=shown or [Node("observed before planning")],
        )

    def _supplier(self, leg_start: int, support: Support) -> Node:
        words, fact = self._says(support), support.fact
        changed = (i for i in range(leg_start) if fact in self._changes(i))
        index = leg_start + support.since - 1 if support.since else max(changed, default=None)
        if index is not None:
            replay, at = self._place(index)
            effect = "gives" if support.true else "takes", replay.actions[at - 1], fact
            conditional = (
                replay.rule(*effect, c) for a, f, c in replay["gives"] if (a, f) == effect[1:]
            )
            rule = replay.rule(*effect) or next(conditional, None)
            return Node(f"{words}, by step {self._first + index}", source(rule))
        unseen = isinstance(fact, tuple) and any(isinstance(x, int) and x < 0 for x in fact)
        return Node(f"{words}, as {'assumed' if unseen else 'observed'}", assumed=unseen)

    def _changes(self, index: int) -> list[Nested]:
        step = self._plan.steps[index]
        return [*step.gains, *step.losses]

    def _purposes(self, index: int) -> Iterator[Node]:
        replay, at = self._place(index)
        leg = self._problem.legs[self._plan.steps[index].leg]
        end = len(replay.actions)
        served = False
        for (due,) in replay["due"]:
            chain = self._chain(replay, replay.supports(due, end))
            if at not in chain:
                continue
            served = True
            inner = due[1] if isinstance(due, tuple) and due[0] == "no" else due
            via = [
                Node(f"step {self._first + index - at + s} builds on it") for s in sorted(chain[at])
            ]
            if _is_literal(inner):
                yield Node(f"serves the goal that {leg.words[int(str(inner[1]))]}", children=via)
            else:
                kind = "habit" if (due,) in replay["habit"] else "aim"
                text = f"serves the {kind} that {phrase(due, self._names)}"
                yield Node(text, source(replay.rule("habit", due)), children=via)
        for name, condition in replay["never"] if not served else ():
            supports = (s for t in range(at, end + 1) for s in replay.supports(condition, t))
            if at in self._chain(replay, list(supports)):
                served = True
                yield Node(
                    f"keeps the rule that {name}", source(replay.rule("never", name, condition))
                )
        if not served:
            yield Node(f"clears the way for the goal that {listed(list(leg.words.values()))}")

    def _chain(self, replay: Replay, supports: list[Support]) -> dict[int, set[int]]:
        """Each step that these facts depend on, with the later steps that use it."""
        chain: dict[int, set[int]] = {}
        waiting = [(support, 0) for support in supports]
        for support, user in waiting:
            if at := support.since:
                new = at not in chain
                chain.setdefault(at, set()).update([user] if user not in (0, at) else [])
                action = replay.actions[at - 1]
                effect = action, support.fact
                conditions = [
                    c for a, f, c in replay["gives"] if (a, f) == effect and _is_literal(f)
                ]
                for condition in conditions + (replay.needs(at) if new else []):
                    waiting += ((each, at) for each in replay.supports(condition, at - 1))
                if (support.fact,) in replay["lasting"] and new:
                    ways = (way for name, way in replay["means"] if name == support.fact)
                    waiting += ((each, at) for way in ways for each in replay.supports(way, at))
        return chain

    def _place(self, index: int) -> tuple[Replay, int]:
        """A step's leg, and its number there."""
        leg = self._plan.steps[index].leg
        return self._legs[leg], sum(step.leg == leg for step in self._plan.steps[: index + 1])
