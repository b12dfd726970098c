"""Turns a proof into a `Conflict`: the goals, facts and rules that clash, and why, in English."""

from math import inf

from hearth.shared.planning.explanation.evidence import Evidence, names_in
from hearth.shared.planning.explanation.phrases import ThingNames
from hearth.shared.planning.grounding.graph import FALSE
from hearth.shared.planning.grounding.graph_queries import matches
from hearth.shared.planning.grounding.relaxation import Relaxation
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.domains import LACKS, Effect, Schema, flat_cost
from hearth.shared.planning.model.formulas import (
    Binding,
    Formula,
    conjuncts,
    free_variables,
    is_variable,
    renamed,
    signed_atoms,
)
from hearth.shared.planning.model.plans import Conflict
from hearth.shared.planning.proofs.cores import ImpossibleError
from hearth.shared.text import listed


def conflict(proof: ImpossibleError, start: State, names: ThingNames | None) -> Conflict:
    names = names_in(start.grounding.model, names)
    goals = [each.text for each in proof.subgoals]
    wanted = listed([each.words for each in proof.subgoals])
    way_out = "leave one of these out" if len(goals) > 1 else ""
    if proof.invariant:
        reason = f"it can't be that {wanted}: {proof.invariant.text}"
        return Conflict(reason, goals, [], [proof.invariant], way_out)
    if proof.rules:
        own = all(rule.file.startswith("kb/") for rule in proof.rules)
        says = listed(list(dict.fromkeys(rule.cited for rule in proof.rules)))
        reason = f"it can't be that {wanted}: a {'' if own else 'house '}rule says {says}"
        return Conflict(reason, goals, [], proof.rules, is_by_rule=True)
    if len(goals) > 1:
        return Conflict(f"it can't be that {wanted}", goals, remedy=way_out)
    finder = _CauseFinder(start)
    cause = finder.literal(start.grounding.literal(proof.subgoals[0].formula, {}))
    # In a problem from a file, what one of several actions lacks would read as the whole cause.
    is_misleading = finder.chose and (names is None or bool(start.grounding.model.names))
    if cause is None or is_misleading or not Evidence(start, names).findings(cause):
        reason = f"nothing that the agent can do makes it so that {wanted}"
        return Conflict(reason, goals, remedy=way_out)
    evidence = Evidence(start, names)
    fact = evidence.failure(cause)
    atoms = (atom for each in evidence.findings(cause) for atom, _ in signed_atoms(each.condition))
    blamed = (x for atom in atoms for x in atom[1:])
    is_plain = names is not None and all(names.get(x, "") in wanted for x in blamed)
    lead = "" if is_plain else f"it can't be that {wanted}: "
    return Conflict(
        lead + fact,
        goals,
        [fact],
    )


class _CauseFinder:
    """Follows an unreachable literal back to a precondition that nothing can achieve."""

    def __init__(self, start: State) -> None:
        self._start, self._grounding = start, start.grounding
        self._passed: set[int] = set()
        self.chose = False  # several actions failed, each for a cause of its own

    def literal(self, literal: int) -> Formula | None:
        if literal in self._passed or not self._out_of_reach(literal):
            return None
        self._passed.add(literal)
        if gate := self._grounding.signed_gate(literal):
            causes = [cause for part in gate.parts if (cause := self.literal(part))]
            return next(filter(_is_missing_action, causes), causes[0] if causes else None)
        if abs(literal) not in self._grounding.facts:
            return None
        achievers = sorted(
            matches(self._grounding, literal), key=lambda achiever: self._rank(*achiever)
        )
        causes = [cause for achiever in achievers if (cause := self._action(*achiever))]
        self.chose |= len(set(causes)) > 1
        return next(filter(_is_missing_action, causes), causes[0] if causes else None)

    def _action(self, schema: Schema, effect: Effect, binding: Binding) -> Formula | None:
        needs = self._needs(schema, effect, binding)
        for need, literal in sorted(needs, key=lambda each: each[1] != FALSE):
            if literal == FALSE:
                other_faults = [x for x, y in needs if y == FALSE and not _is_missing_action(x)]
                # Giving the robot the action would not mend these.
                return next(iter(other_faults), need)
            if self._out_of_reach(literal):
                is_named = isinstance(need, tuple) and need[0] in self._grounding.domain.definitions
                if cause := self.literal(literal) or (need if is_named else None):
                    return cause
        return None

    def _rank(self, schema: Schema, effect: Effect, binding: Binding) -> tuple[bool, float, int]:
        """Prefer an action that could be applicable, is cheap, and has a specific effect."""
        hopeless = any(literal == FALSE for _, literal in self._needs(schema, effect, binding))
        return hopeless, flat_cost(schema), sum(map(is_variable, effect.atom))

    def _needs(self, schema: Schema, effect: Effect, binding: Binding) -> list[tuple[Formula, int]]:
        parts = (*conjuncts(schema.precondition), *conjuncts(effect.condition))
        bound = (part for part in parts if all(x in binding for x in free_variables(part)))
        return [(renamed(x, binding), self._grounding.literal(x, binding)) for x in bound]

    def _out_of_reach(self, literal: int) -> bool:
        return Relaxation(self._start, [literal]).cost(literal) == inf


def _is_missing_action(cause: Formula) -> bool:
    """Whether the cause is an action that the robot lacks, which is the easiest to mend."""
    return any(atom[0] == LACKS for atom, _ in signed_atoms(cause))
