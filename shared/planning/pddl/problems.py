"""Reads a PDDL domain and problem into a `Model`."""

from hearth.shared.errors import BadInputError
from hearth.shared.planning.model.definedness import well_defined
from hearth.shared.planning.model.domains import TOTAL_COST, Domain, Effect, Schema
from hearth.shared.planning.model.durative import nothing_under_way, timed_literals
from hearth.shared.planning.model.formulas import Atom, Term, all_of
from hearth.shared.planning.model.models import Model, Stage, Subgoal, Text
from hearth.shared.planning.pddl.conditions import Reader, number, unknown
from hearth.shared.planning.pddl.domains import read_domain
from hearth.shared.planning.pddl.expressions import Expression, PddlError, sections, written

SECTIONS = (":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length")


def read_model(domain_text: Text, problem_text: Text) -> Model:
    domain = read_domain((domain_text,))
    parts: dict[str, Expression] = {}
    for section in sections(problem_text, "problem"):
        if section.head not in SECTIONS:
            unknown(section, section.head, "part of a problem", SECTIONS)
        if parts.setdefault(section.head, section) is not section:
            section.fail(f"'{section.head}' stands twice")
    if ":goal" not in parts:
        raise PddlError(problem_text.name, 1, "the problem has no ':goal'")
    nothing = Expression(problem_text, 1)
    things = _things(parts.get(":objects", nothing), domain)
    reader = Reader(domain, things)
    facts, values, timed = _initial(parts.get(":init", nothing), reader, domain)
    goal = parts[":goal"].bracket(*parts[":goal"].arguments(1))
    asked = [goal.bracket(item) for item in goal[1:]] if goal.head == "and" else [goal]
    subgoals = (_subgoal(each, reader, domain) for each in asked)
    types = {each: place for place, each in enumerate(dict.fromkeys(things.values()))}
    numbers: dict[Term, int] = {name: types[each] for name, each in things.items()}
    costed = _minimises_cost(parts.get(":metric", nothing))
    stages = [Stage((*subgoals, *nothing_under_way(domain)))]
    return Model((domain_text,), [*types], numbers, facts, stages, timed, [], values, costed)


def _subgoal(expression: Expression, reader: Reader, domain: Domain) -> Subgoal:
    formula, text = reader.condition(expression, {}), written(expression)
    return Subgoal(all_of([formula, *well_defined(formula, domain)]), text, text)


def _things(objects: Expression, domain: Domain) -> dict[str, tuple[str, ...]]:
    declared = {name: types.copy() for name, types in domain.constants.items()}
    reader = Reader(domain)
    for name, types in objects.typed(1):
        if name.startswith("?"):
            objects.fail(f"an object can't be called '{name}'", name)
        reader.check_types(objects, types)
        declared.setdefault(name, set()).update(types)
    for name, source in domain.undeclared.items():
        if name not in declared:
            raise BadInputError(f"{source}: '{name}' is no known constant or object")
    return {name: _with_supertypes(types, domain) for name, types in declared.items()}


def _with_supertypes(types: set[str], domain: Domain) -> tuple[str, ...]:
    found = list(types)
    for name in found:
        found += domain.supertypes.get(name, set()).difference(found)
    return tuple(sorted(found))


def _initial(
    init: Expression, reader: Reader, domain: Domain
) -> tuple[dict[str, list[Atom]], dict[Atom, float], list[Schema]]:
    facts: dict[str, dict[Atom, None]] = {}
    values: dict[Atom, float] = {}
    timed: list[tuple[float, Effect, str]] = []
    for stated in map(init.bracket, init[1:]):
        if stated.head == "=":
            function, value = stated.arguments(2)
            if function not in ([TOTAL_COST], TOTAL_COST):
                values[reader.function(stated, function, {})] = number(stated, value)
        elif stated.head == "not":  # whatever is not stated is false anyway
            reader.atom(stated.bracket(*stated.arguments(1)), {})
        elif stated.head == "at" and isinstance(stated[-1], Expression):
            time, change = stated.arguments(2)
            if number(stated, time) < 0:
                stated.fail(f"a time can't be '{time}'")
            for effect in reader.effects(stated.bracket(change), {}):
                if not isinstance(effect, Effect) or effect != Effect(effect.atom, effect.adds):
                    stated.fail("only a fact or its negation can be given a time")
                timed.append((number(stated, time), effect, stated.source))
        else:
            fact = reader.atom(stated, {})
            if fact[0] in domain.definitions:
                stated.fail(f"'{stated.head}' is derived, so it can't be stated")
            facts.setdefault(str(fact[0]), {})[fact] = None
    return {name: list(each) for name, each in facts.items()}, values, timed_literals(timed)


def _minimises_cost(metric: Expression) -> bool:
    """Whether the metric is the total cost. Any other is accepted, but is not optimised."""
    if metric and metric.arguments(2)[0] not in ("minimize", "maximize"):
        metric.fail("a metric begins with 'minimize' or 'maximize'")
    return metric[1:] in (["minimize", [TOTAL_COST]], ["minimize", TOTAL_COST])
