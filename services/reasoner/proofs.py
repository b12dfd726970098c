"""Proves a goal out of reach, and finds the smallest reason."""

from collections.abc import Sequence

import clingo
from clingo import Function, Number, Symbol

from hearth.services.reasoner.programs import control, parts, program
from hearth.shared.knowledge.phrases import listed, phrase
from hearth.shared.model.plans import Conflict, Leg, Problem
from hearth.shared.model.terms import Nested, nested

GRANTS = Function("grants")


class Proof:
    """One stage's proof program, in which each goal and each rule can be switched off."""

    def __init__(self, problem: Problem, leg: Leg) -> None:
        text = program("proof", problem.proof_rules, leg, problem.proof_state)
        self._solver = control(text, "--solve-limit=20000")
        self._solver.ground(parts(0))
        self.goals = [Function("asks", [Number(number)]) for number in leg.literals]
        self.rules = sorted(a.symbol for a in self._solver.symbolic_atoms.by_signature("binds", 1))

    def refutes(self, on: Sequence[Symbol]) -> bool:
        return bool(self._solver.solve([*self._switches(on), (GRANTS, False)]).unsatisfiable)

    def minimal(self) -> list[Symbol]:
        """Switch off each goal, then each rule, that the proof stands without."""
        on = [*self.goals, *self.rules]
        for part in [*reversed(self.goals), *self.rules]:
            rest = [each for each in on if each != part]
            on = rest if self.refutes(rest) else on
        return on

    def remedy(self, on: Sequence[Symbol]) -> list[Nested]:
        """The least that would have to be true as well, short of the goal itself."""
        models: list[Sequence[Symbol]] = []

        def keep(model: clingo.Model) -> None:
            models.append(model.symbols(shown=True))

        self._solver.solve([*self._switches(on), (GRANTS, True)], on_model=keep)
        return [nested(grant.arguments[0]) for grant in sorted(models[-1])] if models else []

    def _switches(self, on: Sequence[Symbol]) -> list[tuple[Symbol, bool]]:
        return [(part, part in on) for part in (*self.goals, *self.rules)]


def conflict(problem: Problem) -> Conflict | None:
    for leg in problem.proofs:
        proof = Proof(problem, leg)
        if proof.refutes([*proof.goals, *proof.rules]):
            return _explain(proof, problem, leg)
    return None


def _explain(proof: Proof, problem: Problem, leg: Leg) -> Conflict:
    on = proof.minimal()
    numbers = [part.arguments[0].number for part in on if part.name == "asks"]
    names = [str(part.arguments[0]) for part in on if part.name == "binds"]
    goals = [leg.literals[number] for number in numbers]
    wanted = listed([leg.words[number] for number in numbers])
    if names:
        rules = [next(rule for rule in problem.proof_rules if name in rule.text) for name in names]
        broken = listed([name.strip('"') for name in names])
        way_out = "drop one of these goals" if len(goals) > 1 else "drop the goal"
        if any(rule.text.startswith("never") and not rule.file.startswith("kb/") for rule in rules):
            broken, way_out = f"a house rule says that {broken}", f"{way_out}, or lift the rule"
        return Conflict(f"it can't be that {wanted}: {broken}", goals, [], rules, way_out)
    grants = proof.remedy(on)
    lacking = [grant for grant in grants if isinstance(grant, tuple) and grant[0] == "can"]
    facts = list(dict.fromkeys(phrase(g, problem.names, true=False) for g in lacking or grants))
    if not facts:
        verb = "nothing that the agent can do makes it so" if len(goals) == 1 else "it can't be"
        return Conflict(f"{verb} that {wanted}", goals, remedy="drop a goal")
    remedy = listed(list(dict.fromkeys(phrase(g, problem.names) for g in lacking or grants)))
    blamed = (problem.names.get(grant[1], "") for grant in lacking if isinstance(grant[1], int))
    lead = "" if all(name in wanted for name in blamed) else f"it can't be that {wanted}: "
    return Conflict(lead + listed(facts), goals, facts, remedy=f"make it so that {remedy}")
