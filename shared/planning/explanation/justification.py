"""Explains each step of a plan as a tree of English sentences.

It replays the plan and follows its causal links. This is done only on request, so planning pays
nothing for it.
"""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from hearth.shared.planning.explanation.phrases import phrase
from hearth.shared.planning.grounding.dependencies import leaves
from hearth.shared.planning.grounding.graph import TRUE
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.domains import LACKS
from hearth.shared.planning.model.formulas import (
    EQUAL,
    IS,
    Atom,
    Compare,
    Formula,
    all_of,
    conjuncts,
    renamed,
    signed_atoms,
)
from hearth.shared.planning.model.models import unpack_model
from hearth.shared.planning.model.plans import Plan, Problem, Rule
from hearth.shared.planning.model.terms import term
from hearth.shared.text import listed


class Node(Struct, omit_defaults=True):
    text: str
    source: str = ""  # the rule's file and line
    assumed: bool = False
    facts: dict[str, bool] = {}  # the facts that it depends on, written as in rules
    children: list["Node"] = []


Belief = tuple[Atom | Compare, bool]


def source(rule: Rule) -> str:
    return f"{rule.file}:{rule.line}" if rule.line else rule.file


class Justifier:
    """A step's index counts from 0 within the plan, but it is shown counted from `first`.

    A team's simultaneous steps are shown with one number. A `moment` is a position in the replay,
    which counts events as well as steps.
    """

    def __init__(self, problem: Problem, plan: Plan, first: int = 1) -> None:
        self._model, self._first = unpack_model(problem.model), first
        self._names = problem.names or None
        self._replay = replay = Replay(self._model)
        self._grounding = replay.grounding
        atoms = [self._model.atom(step.own_action) for step in plan.steps]
        replay.let_events_happen(x for atom in atoms for x in atom[1:])
        for atom in atoms:
            replay.do(atom)
        self._actions = [action for action, _ in replay.trail]
        self._states = [*(state for _, state in replay.trail), replay.state]
        self._steps = [at for at, action in enumerate(self._actions) if not action.schema.event]
        numbered = zip(self._steps, plan.steps, strict=True)
        self._firsts = [at for at, step in numbered if not (step.beside or step.awaited)]
        self._goal_chains = list(self._goals(plan))

    def step(self, index: int) -> list[Node]:
        """The goals that a step serves, and then its preconditions."""
        moment = self._steps[index]
        needs = self._needs(moment)
        told = [self._need(moment, need) for need in needs if _is_informative(need)]
        return [*self._purposes(moment), *sorted(told, key=lambda node: not node.facts)]

    def wait(self, index: int, now: int) -> list[Node]:
        """The preconditions of a team member's next step that are unmet while
        step `now` is taken.
        """
        moment, state = self._steps[index], self._states[self._steps[now]]
        needs = self._replay.needs(self._actions[moment].atom)
        unmet = (x for x in needs if not state.holds(self._grounding.literal(x, {})))
        return [self._need(moment, need) for need in unmet]

    def default(self) -> str:
        """Where it is said in what places a thing that has not been seen is assumed to be."""
        return "kb/kinds/places.toml"

    def diagnosis(self, index: int, later: Problem) -> Node:
        """The beliefs that a refused step relied on, or the one that a later
        observation refuted.
        """
        moment = self._steps[index]
        supports = map(self._states[moment].supports, self._actions[moment].preconditions)
        suspects = list(dict.fromkeys(self._belief(x) for literals in supports for x in literals))
        seen = Replay(unpack_model(later.model)).state.facts() if later.model else None
        facts = (each for each in suspects if isinstance(each[0], tuple))
        refuted = [each for each in facts if seen is not None and (each[0] in seen) != each[1]]
        verdict = (
            "no observation belies any belief: one of these was wrong, or the world just failed"
        )
        if refuted:
            verdict = "this belief was wrong, as the next observation showed"
        shown = refuted[:1] or [each for each in suspects if each[1]] or suspects
        return Node(verdict, children=[Node(self._says(each)) for each in shown])

    def _needs(self, moment: int) -> list[Formula]:
        """A step's preconditions. For a durative action, those `at start` and `over all`."""
        action = self._actions[moment]
        durative = self._grounding.domain.duratives.get(action.schema.name)
        if durative is None:
            return self._replay.needs(action.atom)
        both = renamed(all_of([durative.start.precondition, durative.throughout]), action.binding)
        holds, literal = self._states[moment].holds, self._grounding.literal
        return [need for need in dict.fromkeys(conjuncts(both)) if holds(literal(need, {}))]

    def _says(self, belief: Belief) -> str:
        return phrase(belief[0], self._names, belief[1])

    def _belief(self, literal: int) -> Belief:
        node, grounding = abs(literal), self._grounding
        return grounding.numbers.written.get(node) or grounding.facts[node], literal > 0

    def _goals(self, plan: Plan) -> Iterator[tuple[str, dict[int, set[int]]]]:
        """Each subgoal in words, with the moments that contribute to it."""
        ends = [at for at, a in enumerate(self._actions) if a.schema in self._grounding.milestones]
        for stage, end in zip(self._model.stages, [*ends, len(self._actions)], strict=False):
            for subgoal in stage.subgoals:
                yield subgoal.words, self._chain(self._grounding.literal(subgoal.formula, {}), end)
        if plan.assumption:
            looked = plan.assumption.searched
            chain = self._chain(self._grounding.literal(looked, {}), len(self._actions))
            yield phrase(looked, self._names), chain

    def _need(self, moment: int, need: Formula) -> Node:
        literal, where = self._grounding.literal(need, {}), self._actions[moment].schema.source
        text = f"needs: {phrase(need, self._names)}"
        if literal == TRUE:
            return Node(text, where, children=[Node("no action changes that")])
        supports = list(self._states[moment].supports(literal))
        # A free hand depends on not holding each thing, which is not worth listing.
        shown = [x for x in supports if x > 0 or self._supplier(x, moment) is not None]
        return Node(
            text,
            where,
            facts={
                term(fact): true
                for fact, true in map(self._belief, supports)
                if isinstance(fact, tuple)
            },
            children=[self._origin(x, moment) for x in shown] or [Node("observed before planning")],
        )

    def _origin(self, literal: int, moment: int) -> Node:
        words, supplier = self._says(self._belief(literal)), self._supplier(literal, moment)
        if supplier is None:
            return Node(f"{words}, as observed")
        schema = self._actions[supplier].schema
        if schema.due is not None:
            return Node(f"{words}, from time {schema.due:g}, which it waits for", schema.source)
        if schema.ends:
            atom = schema.ends, *self._actions[supplier].arguments
            starts = [at for at in range(supplier) if self._actions[at].atom == atom]
            which = f"step {self._number(starts[-1])}" if starts else "an earlier step"
            return Node(f"{words}, by the end of {which}, which it waits for", schema.source)
        if self._number(supplier) < self._first:
            return Node(f"{words}, as observed")
        return Node(f"{words}, by step {self._number(supplier)}", schema.source)

    def _purposes(self, moment: int) -> list[Node]:
        found = [
            Node(f"serves the goal that {words}", children=self._users(chain[moment]))
            for words, chain in self._goal_chains
            if moment in chain
        ]
        for kind, instances in (
            ("habit", self._grounding.broken_habits),
            ("rule", self._grounding.forbidden),
        ):
            for literal, constraint in list(instances.items()) if not found else ():
                for leaf in leaves(self._grounding, -literal):
                    if (users := self._restores(leaf, moment)) is not None:
                        text = f"serves the {kind} that {constraint.rule.text}"
                        found = [Node(text, source(constraint.rule), children=self._users(users))]
        wanted = listed([words for words, _ in self._goal_chains])
        return found or [Node(f"clears the way for the goal that {wanted}")]

    def _restores(self, literal: int, moment: int) -> set[int] | None:
        """If a step helps to make a literal true again, the steps that use its effects."""
        for end in range(moment + 1, len(self._states)):
            if self._states[end].holds(literal) and not self._states[end - 1].holds(literal):
                return self._chain(literal, end).get(moment)
        return None

    def _users(self, moments: Iterable[int]) -> list[Node]:
        steps = (
            at for at in sorted(moments) if at in self._steps and not self._actions[at].schema.ends
        )
        return [Node(f"step {self._number(at)} builds on it") for at in steps]

    def _chain(self, literal: int, end: int) -> dict[int, set[int]]:
        """The causal chain of a literal: each moment that it depends on, with those that use it."""
        chain: dict[int, set[int]] = {}
        waiting = [(literal, end)] if self._states[end].holds(literal) else []
        for need, user in waiting:
            for support in self._states[user].supports(need):
                supplier = self._supplier(support, user)
                if supplier is None:
                    continue
                if supplier not in chain:
                    action, state = self._actions[supplier], self._states[supplier]
                    causes = (c for c, made in action.changes() if made == support)
                    needs = [*action.preconditions, *filter(state.holds, causes)]
                    waiting += ((each, supplier) for each in needs)
                chain.setdefault(supplier, set()).update({user} - {end})
        return chain

    def _supplier(self, literal: int, moment: int) -> int | None:
        """The last moment before this one that made a literal true, if any did."""
        earlier = (at for at in reversed(range(moment)) if not self._states[at].holds(literal))
        return next(earlier, None)

    def _number(self, moment: int) -> int:
        return self._first + sum(at <= moment for at in self._firsts) - 1


def _is_informative(need: Formula) -> bool:
    """False for a precondition that only gives a type or an inequality, or says
    the action exists.
    """
    return not all(
        atom[0] in (EQUAL, LACKS) or (atom[0] == IS and not (true and " " in str(atom[2])))
        for atom, true in signed_atoms(need)
    )
