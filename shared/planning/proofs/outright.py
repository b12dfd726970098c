"""The cheapest proof: a stage of the goal breaks a rule just by holding, whatever is done."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from math import prod

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.grounding.graph_queries import (
    below,
    leaves,
)
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.model.formulas import (
    And,
    Exists,
    Formula,
    Term,
    all_of,
    renamed,
    signed_atoms,
)
from hearth.shared.planning.model.models import Model, Stage, Subgoal
from hearth.shared.planning.model.plans import Rule
from hearth.shared.planning.proofs.cores import ImpossibleError, minimal
from hearth.shared.planning.proofs.entailment import Entailment

MOST_CASES = 64  # ways of choosing things for a stage's roles that are refuted one by one


def refute_outright(grounding: Grounding, effort: Effort) -> None:
    """Raise `ImpossibleError` if there is such a stage."""
    for stage in grounding.model.stages:
        proofs = []
        for subgoals in _by_cases(stage, grounding.model):
            if not (proof := _clashing(subgoals, grounding, effort)):
                break
            proofs.append(proof)
        else:
            core = dict.fromkeys(x for each in proofs for x in each.subgoals)
            rules = dict.fromkeys(x for each in proofs for x in each.rules)
            raise ImpossibleError([*core], [*rules], None if rules else proofs[0].invariant)


def _clashing(
    subgoals: dict[Subgoal, Formula], grounding: Grounding, effort: Effort
) -> ImpossibleError | None:
    domain = grounding.domain
    # Only a few things are written out, so those that a rule is about go first.
    ruled = set(below(grounding, list(grounding.forbidden)))
    formulas = sorted(
        subgoals.values(),
        key=lambda x: ruled.isdisjoint(leaves(grounding, grounding.literal(x, {}))),
    )
    entailment = Entailment(grounding, formulas, effort)
    goals = {entailment.literal(formula, {}): each for each, formula in subgoals.items()}
    rules = entailment.unbroken([*domain.rules, *grounding.model.rules])
    if clash := _clash(entailment, [*goals], rules, entailment.unbroken(domain.axioms)):
        core, needed, axiom = clash
        return ImpossibleError([goals[goal] for goal in core], needed, axiom)
    return None


def _by_cases(stage: Stage, model: Model) -> Iterator[dict[Subgoal, Formula]]:
    """A stage's formulas, once for each way of choosing a thing for each of its roles."""
    options: dict[str, dict[Term, None]] = {}
    for name in (str(atom[0]) for atom, _ in signed_atoms(stage.formula)):
        if name in model.roles:
            things = (fact[1] for fact in model.facts[name])
            options.setdefault(model.roles[name], {}).update(dict.fromkeys(things))
    if model.open_world or not 0 < prod(map(len, options.values())) <= MOST_CASES:
        options = {}

    def chosen(formula: Formula, case: dict[str, Term]) -> Formula:
        match formula:
            case Exists((variable,), And(((str(name), _), *rest))) if model.roles.get(name) in case:
                body = all_of(chosen(part, case) for part in rest)
                return renamed(body, {variable: case[model.roles[name]]})
        return formula

    for choice in product(*options.values()):
        case = dict(zip(options, choice, strict=True))
        yield {each: chosen(each.formula, case) for each in stage.subgoals}


def _clash(
    entailment: Entailment,
    goals: list[int],
    rules: dict[Rule, list[int]],
    axioms: dict[Rule, list[int]],
) -> tuple[list[int], list[Rule], Rule | None] | None:
    """The fewest goals and rules that can't hold together, or else the axiom that they break."""
    kept = rules | axioms

    def refutes(some: Sequence[int], names: Iterable[Rule]) -> bool:
        return entailment.contradict([*some, *(x for name in names for x in kept[name])])

    if not refutes(goals, kept) or refutes(goals, []):
        return None
    core = minimal(goals, lambda some: refutes(some, kept))
    needed = minimal([*rules], lambda some: refutes(core, [*some, *axioms]))
    return core, needed, None if needed else minimal([*axioms], partial(refutes, core))[0]
