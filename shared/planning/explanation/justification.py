"""Explains each step of a plan as a tree of English sentences.

It replays the plan and follows its causal links. This is done only on request, so planning pays
nothing for it.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec import Struct

from hearth.shared.planning.explanation.evidence import Evidence, Finding, names_in
from hearth.shared.planning.explanation.phrases import phrase, phrases
from hearth.shared.planning.grounding.graph_queries import leaves
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.actors import split_actor
from hearth.shared.planning.model.formulas import (
    Exists,
    Formula,
    Term,
    all_of,
    conjuncts,
    renamed,
)
from hearth.shared.planning.model.models import unpack_model
from hearth.shared.planning.model.plans import Plan, Problem, Rule
from hearth.shared.planning.model.terms import term
from hearth.shared.text import listed

Chain = dict[int, set[int]]  # each moment that a literal depends on, with the moments that use it


class Node(Struct, omit_defaults=True):
    text: str
    source: str = ""  # the rule's file and line
    assumed: bool = False
    facts: dict[str, bool] = {}  # the facts that it depends on, written as in rules
    children: list["Node"] = []
    summary: str = ""  # of a step or a refusal: the reason in a sentence, which this proves


class Purpose(NamedTuple):
    """What a step is for."""

    kind: Literal["goal", "look", "habit", "rule", "clearing"]
    words: str  # of the goal, the habit or the rule
    source: str = ""
    users: tuple[int, ...] = ()  # the steps that build on it directly, by their indexes
    last: int | None = None  # the step that completes the purpose, unless an event does
    has_parts: bool = False  # several steps each bring about a part of it

    @property
    def cited(self) -> str:
        return Rule(self.words, "", 0).cited


def source(rule: Rule) -> str:
    return f"{rule.file}:{rule.line}" if rule.line else rule.file


class Justifier:
    """A step's index counts from 0 within the plan, but it is shown counted from `first`.

    A team's simultaneous steps are shown with one number. A `moment` is a position in the replay,
    which counts events as well as steps.
    """

    def __init__(self, problem: Problem, plan: Plan, first: int = 1) -> None:
        self._model, self._first = unpack_model(problem.model), first
        self.names = names_in(self._model, problem.names or None)
        self.is_of_team = self._model.team is not None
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
        """What a step is for, and then its preconditions with where each came from."""
        moment, purpose = self._steps[index], self.purpose(index)
        lead = {"clearing": "clears the way for the goal", "look": "serves the goal"}
        text = f"{lead.get(purpose.kind, f'serves the {purpose.kind}')} {purpose.cited}"
        numbers = dict.fromkeys(str(self._number(self._steps[at])) for at in purpose.users)
        users = ("steps {} build" if len(numbers) > 1 else "step {} builds").format(
            listed([*numbers])
        )
        served = Node(text, purpose.source, children=[Node(f"{users} on it")] if numbers else [])
        needs = [self._need(moment, finding) for finding in self.conditions(index)]
        return [served, *sorted(filter(None, needs), key=lambda node: not node.facts)]

    def words(self, index: int) -> str:
        """A step in words, or in a world of plain PDDL, as it is written."""
        operator = self._actions[self._steps[index]]
        if self.names is None:
            return f"({' '.join(map(str, operator.atom))})"
        things = [
            self.names.get(x, "something" if isinstance(x, int) else x) for x in operator.arguments
        ]
        return self.deed(split_actor(operator.schema.name)[0], things)

    def things(self, index: int) -> tuple[Term, ...]:
        return tuple(self._actions[self._steps[index]].arguments)

    def is_a(self, thing: Term, kind: str) -> bool:
        return kind in self._model.types[self._model.things[thing]]

    def deed(self, verb: str, things: list[str]) -> str:
        """An action on some things, in its schema's words."""
        schema = self._grounding.schemas.get(verb)
        if schema and schema.words and len(things) == len(schema.parameters):
            return schema.words.format(*things)
        return " ".join([verb, *things])

    def conditions(self, index: int) -> list[Finding]:
        """The facts by which a step's preconditions hold."""
        moment = self._steps[index]
        return self._findings(moment, self._needs(moment))

    def purpose(self, index: int) -> Purpose:
        return next(self.purposes(index))

    def purposes(self, index: int) -> Iterator[Purpose]:
        """All that a step serves: goals by how soon they use it, and then habits and rules.

        A door isn't closed so as to be opened: a goal that only undoes the step yields to a habit.
        """
        moment = self._steps[index]
        served = [each for each in self._goal_chains if moment in each[1]]
        served.sort(key=lambda x: (min(x[1][moment] or {moment}), max(x[1])))
        using = (each for each in served if not self._is_only_undone(moment, each[1]))
        completed = (each for each in self._repairs(moment) if max(each[1]) == moment)
        for group in using, completed if served else (), served, self._repairs(moment):
            yield from (self._within(purpose, chain, moment) for purpose, chain in group)
        yield Purpose("clearing", listed([each.words for each, _ in self._goal_chains]))

    def wait(self, index: int, now: int) -> list[Node]:
        """What a team member's next step still lacks while step `now` is taken."""
        moment, state = self._steps[index], self._states[self._steps[now]]
        needs = self._replay.needs(self._actions[moment].atom)
        unmet = [x for x in needs if not state.holds(self._grounding.literal(x, {}))]
        return list(filter(None, (self._need(moment, x) for x in self._findings(moment, unmet))))

    def diagnosis(self, index: int, later: Problem) -> Node:
        """The beliefs that a refused step relied on, or the one that was then seen to be wrong."""
        moment = self._steps[index]
        evidence = Evidence(self._states[moment], self.names)
        supports = map(self._states[moment].supports, self._actions[moment].preconditions)
        beliefs = dict.fromkeys(self._belief(x) for literals in supports for x in literals)
        suspects = [each for each in beliefs if evidence.can_say(each.condition)]
        seen = Replay(unpack_model(later.model)).state.facts() if later.model else None
        facts = (each for each in suspects if each.predicate)
        if refuted := [x for x in facts if seen is not None and (x.condition in seen) != x.true]:
            verdict = "this belief was wrong, as the next look showed"
            return Node(verdict, children=[Node(evidence.words(refuted[0]))])
        verdict = "nothing was seen to be wrong: one of these beliefs was, or the step just failed"
        shown = [each for each in suspects if each.true] or suspects
        return Node(verdict, children=[Node(evidence.words(each)) for each in shown])

    # --- Preconditions

    def _needs(self, moment: int) -> list[Formula]:
        """A step's preconditions. For a durative action, those `at start` and `over all`."""
        action = self._actions[moment]
        durative = self._grounding.domain.duratives.get(action.schema.name)
        if durative is None:
            return self._replay.needs(action.atom)
        both = renamed(all_of([durative.start.precondition, durative.throughout]), action.binding)
        holds, literal = self._states[moment].holds, self._grounding.literal
        return [need for need in dict.fromkeys(conjuncts(both)) if holds(literal(need, {}))]

    def _findings(self, moment: int, needs: list[Formula]) -> list[Finding]:
        evidence = Evidence(self._states[moment], self.names)
        found = dict.fromkeys(each for need in needs for each in evidence.findings(need))
        return list(filter(evidence.is_worth_telling, found))

    def _belief(self, literal: int) -> Finding:
        node, grounding = abs(literal), self._grounding
        return Finding(grounding.numbers.written.get(node) or grounding.facts[node], literal > 0)

    def _need(self, moment: int, need: Finding) -> Node | None:
        """None for what goes without saying, such as that the robot isn't sitting on the mug."""
        state, where = self._states[moment], self._actions[moment].schema.source
        evidence, literal = Evidence(state, self.names), self._grounding.literal(need.formula, {})
        supports = {x: self._belief(x) for x in state.supports(literal)}
        supplied = [x for x in supports if self._supplier(x, moment) is not None]
        is_derived = need.predicate in self._grounding.domain.definitions
        is_obvious = need.predicate in phrases().unremarkable or not (need.true or is_derived)
        is_obvious = is_obvious and self._supplier(literal, moment) is None
        if self.names and (is_obvious or isinstance(need.condition, Exists)):
            return None
        node = Node(f"needs: {evidence.words(need)}", where)
        node.facts = {
            term(fact): true for fact, true in supports.values() if isinstance(fact, tuple)
        }
        if (
            self.names and not is_derived and literal in supports
        ):  # it is a plain fact, so one line says it all
            node.text = f"needs: {self._origin(literal, moment).text}"
            return node
        # A free hand depends on not holding each thing, which is not worth listing.
        shown = (x for x in supports if x > 0 or x in supplied)
        node.children = [
            self._origin(x, moment) for x in shown if evidence.can_say(supports[x].condition)
        ]
        return node

    def _origin(self, literal: int, moment: int) -> Node:
        belief, supplier = self._belief(literal), self._supplier(literal, moment)
        words = phrase(belief.condition, self.names, belief.true)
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

    # --- Purposes

    def _goals(self, plan: Plan) -> Iterator[tuple[Purpose, Chain]]:
        """Each subgoal, with the moments that contribute to it."""
        ends = [at for at, a in enumerate(self._actions) if a.schema in self._grounding.milestones]
        for stage, end in zip(self._model.stages, [*ends, len(self._actions)], strict=False):
            for subgoal in stage.subgoals:
                literal = self._grounding.literal(subgoal.formula, {})
                chain = self._chain(literal, end)
                supports = self._states[end].supports(literal) if chain else ()
                parts = {self._supplier(x, end) for x in supports} - {None}
                yield Purpose("goal", subgoal.words, has_parts=len(parts) > 1), chain
        if plan.assumption:
            looked = plan.assumption.searched
            chain = self._chain(self._grounding.literal(looked, {}), len(self._actions))
            yield Purpose("look", phrase(looked, self.names)), chain

    def _repairs(self, moment: int) -> Iterator[tuple[Purpose, Chain]]:
        """The habits and the rules that a step helps to keep."""
        habits, rules = self._grounding.broken_habits, self._grounding.forbidden
        for literal, constraint in [*habits.items(), *rules.items()]:
            rule = constraint.rule
            purpose = Purpose("habit" if literal in habits else "rule", rule.text, source(rule))
            for leaf in leaves(self._grounding, -literal):
                later = range(moment + 1, len(self._states))
                end = next((at for at in later if self._becomes_true(leaf, at)), None)
                if end is not None and moment in (chain := self._chain(leaf, end)):
                    yield purpose, chain

    def _is_only_undone(self, moment: int, chain: Chain) -> bool:
        """Whether all that use a step act on the same things, and restore what it used up."""
        action, before, after = self._actions[moment], *self._states[moment : moment + 2]
        needs = (x for each in action.preconditions for x in before.supports(each))
        used_up = [x for x in needs if not after.holds(x)]
        return bool(chain[moment]) and all(
            self._actions[at].arguments == action.arguments
            and any(map(self._states[at + 1].holds, used_up))
            for at in chain[moment]
        )

    def _becomes_true(self, literal: int, moment: int) -> bool:
        return self._states[moment].holds(literal) and not self._states[moment - 1].holds(literal)

    def _within(self, purpose: Purpose, chain: Chain, moment: int) -> Purpose:
        """Adds the steps that follow from a moment. What uses an event uses that event's causes."""
        users = sorted(chain[moment])
        last = max(at for at in chain if self._actions[at].schema not in self._model.events)
        for user in users:
            if not self._is_own_step(user):
                users += sorted(chain[user].difference(users))
        indexes = (self._steps.index(at) for at in sorted(users) if self._is_own_step(at))
        last_index = self._steps.index(last) if self._is_own_step(last) else None
        return purpose._replace(users=tuple(indexes), last=last_index)

    def _is_own_step(self, moment: int) -> bool:
        """Whether the agent does something at a moment, as against only waiting for it."""
        return moment in self._steps and not self._actions[moment].schema.ends

    def _chain(self, literal: int, end: int) -> Chain:
        """The causal chain by which a literal holds at a moment."""
        chain: Chain = {}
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
