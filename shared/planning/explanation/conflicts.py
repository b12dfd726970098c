"""A proof in words: what conflicts, and what would make it possible."""

from collections.abc import Mapping
from math import inf

from hearth.shared.planning.explanation.phrases import phrase
from hearth.shared.planning.grounding.dependencies import matches
from hearth.shared.planning.grounding.graph import FALSE
from hearth.shared.planning.grounding.relaxation import Relaxation
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.domains import LACKS, Effect, Schema
from hearth.shared.planning.model.formulas import (
    NEVER,
    Binding,
    Formula,
    conjuncts,
    free_variables,
    is_variable,
    renamed,
    signed_atoms,
)
from hearth.shared.planning.model.plans import Conflict
from hearth.shared.planning.proofs.prover import ImpossibleError
from hearth.shared.text import listed


def conflict(proof: ImpossibleError, start: State, names: Mapping[int, str] | None) -> Conflict:
    goals = [each.text for each in proof.subgoals]
    wanted = listed([each.words for each in proof.subgoals])
    way_out = "drop one of these goals" if len(goals) > 1 else "drop the goal"
    if proof.invariant:
        reason = f"it can't be that {wanted}: {proof.invariant.text}"
        return Conflict(reason, goals, [], [proof.invariant], way_out)
    if proof.rules:
        own = all(rule.file.startswith("kb/") for rule in proof.rules)
        says = listed([rule.text for rule in proof.rules])
        reason = f"it can't be that {wanted}: a {'' if own else 'house '}rule says that {says}"
        return Conflict(reason, goals, [], proof.rules, f"{way_out}, or lift the rule")
    if len(goals) > 1:
        return Conflict(f"it can't be that {wanted}", goals, remedy=way_out)
    lack = _Blame(start).literal(start.grounding.literal(proof.subgoals[0].formula, {}))
    if lack is None:
        reason = f"nothing that the agent can do makes it so that {wanted}"
        return Conflict(reason, goals, remedy=way_out)
    fact = phrase(lack, names, true=False)
    blamed = (x for atom, _ in signed_atoms(lack) for x in atom if isinstance(x, int))
    is_plain = names is not None and all(names[x] in wanted for x in blamed)
    lead = "" if is_plain else f"it can't be that {wanted}: "
    return Conflict(lead + fact, goals, [fact], remedy=f"make it so that {phrase(lack, names)}")


class _Blame:
    """Follows what is out of reach back to a condition that nothing can bring about."""

    def __init__(self, start: State) -> None:
        self._start, self._grounding = start, start.grounding
        self._passed: set[int] = set()

    def literal(self, literal: int) -> Formula | None:
        if literal in self._passed or not self._out_of_reach(literal):
            return None
        self._passed.add(literal)
        if ways := self._grounding.ways(literal):
            lacks = [lack for part in ways[1] if (lack := self.literal(part))]
            return next(filter(_is_a_skill, lacks), lacks[0] if lacks else None)
        if abs(literal) not in self._grounding.facts:
            return None
        ways_to = sorted(matches(self._grounding, literal), key=lambda way: self._rank(*way))
        ways_to = [way for way in ways_to if way[0].usually != NEVER] or ways_to
        lacks = [lack for way in ways_to if (lack := self._action(*way))]
        return next(filter(_is_a_skill, lacks), lacks[0] if lacks else None)

    def _action(self, schema: Schema, effect: Effect, binding: Binding) -> Formula | None:
        needs = self._needs(schema, effect, binding)
        for need, literal in sorted(needs, key=lambda each: each[1] != FALSE):
            if literal == FALSE:
                other_faults = [x for x, y in needs if y == FALSE and not _is_a_skill(x)]
                return next(iter(other_faults), need)  # a skill would not help while these stand
            if self._out_of_reach(literal):
                is_named = isinstance(need, tuple) and need[0] in self._grounding.domain.definitions
                if lack := self.literal(literal) or (need if is_named else None):
                    return lack
        return None

    def _rank(self, schema: Schema, effect: Effect, binding: Binding) -> tuple[bool, int, bool]:
        """First the action that comes nearest to being possible, or is most plainly for this."""
        hopeless = any(literal == FALSE for _, literal in self._needs(schema, effect, binding))
        return hopeless, sum(map(is_variable, effect.atom)), schema.usually == NEVER

    def _needs(self, schema: Schema, effect: Effect, binding: Binding) -> list[tuple[Formula, int]]:
        parts = (*conjuncts(schema.precondition), *conjuncts(effect.condition))
        bound = (part for part in parts if all(x in binding for x in free_variables(part)))
        return [(renamed(x, binding), self._grounding.literal(x, binding)) for x in bound]

    def _out_of_reach(self, literal: int) -> bool:
        return Relaxation(self._start, [literal]).cost(literal) == inf


def _is_a_skill(lack: Formula) -> bool:
    """That the agent lacks an action is the cause that its owner can most easily mend."""
    return any(atom[0] == LACKS for atom, _ in signed_atoms(lack))
