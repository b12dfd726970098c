"""Reads a `:durative-action` into its start, its `over all` condition and its end."""

from collections.abc import Iterator
from functools import partial, reduce
from math import inf

from hearth.shared.planning.model.domains import Duration, Durative, Effect, Schema, Update
from hearth.shared.planning.model.durative import DURATION
from hearth.shared.planning.model.formulas import Formula, Operation, Quantity, all_of
from hearth.shared.planning.pddl.conditions import Reader, Scope, keyed
from hearth.shared.planning.pddl.expressions import Expression, Item

KEYS = (":parameters", ":duration", ":condition", ":effect")
START, THROUGHOUT, END = "at start", "over all", "at end"
MARGIN = 0.0001  # by which a duration stays inside a bound that is written with `<` or `>`


def read_durative(section: Expression, reader: Reader) -> Durative:
    name = section.word(section[1] if section[1:] else section, "the action's name")
    parts = dict(keyed(section, KEYS))
    if ":duration" not in parts:
        section.fail(f"'{name}' has no ':duration'")

    def bracket(key: str) -> Expression:
        return section.bracket(parts.get(key, Expression(section.text, section.line)))

    parameters, typing, scope = reader.variables(bracket(":parameters"), {})
    conditions = list(_timed(bracket(":condition"), (START, THROUGHOUT, END)))
    effects = list(_timed(bracket(":effect"), (START, END)))

    def condition(when: str) -> Formula:
        return all_of(reader.condition(part, scope) for at, part in conditions if at == when)

    def snap(when: str, duration: Duration | None) -> Schema:
        inner = scope | {str(DURATION[0]): str(DURATION[0])}
        made = [x for at, part in effects if at == when for x in reader.effects(part, inner)]
        return Schema(
            name,
            parameters,
            all_of([typing, condition(when)]),
            tuple(each for each in made if isinstance(each, Effect)),
            tuple(each for each in made if not isinstance(each, Effect | Update)),
            source=section.source,
            updates=tuple(each for each in made if isinstance(each, Update)),
            duration=duration,
        )

    duration = _duration(bracket(":duration"), reader, scope)
    return Durative(snap(START, duration), condition(THROUGHOUT), snap(END, None))


def _timed(expression: Expression, times: tuple[str, ...]) -> Iterator[tuple[str, Expression]]:
    """Split a condition or an effect by time. A `forall` or a `when` is moved inside the time."""
    head = expression.head
    if head == "and" or not expression:
        for item in expression[1:]:
            yield from _timed(expression.bracket(item), times)
    elif head == "forall":
        declared, body = map(expression.bracket, expression.arguments(2))
        for at, part in _timed(body, times):
            yield at, _around(expression, head, declared, part)
    elif head == "when":
        premise, body = map(expression.bracket, expression.arguments(2))
        premises = list(_timed(premise, (START, THROUGHOUT, END)))
        for at, part in _timed(body, times):
            if any(other != at for other, _ in premises):
                expression.fail("an effect with a condition at another time is not supported")
            joined = _around(expression, "and", *(each for _, each in premises))
            yield at, _around(expression, head, joined, part)
    else:
        at = " ".join(item for item in expression[:2] if isinstance(item, str))
        if at not in times:
            hint = "; continuous effects are not supported" if head.endswith("crease") else ""
            expression.fail(f"'{head}' should stand in one of: {', '.join(times)}{hint}")
        yield at, expression.bracket(expression.arguments(2)[1])


def _around(place: Expression, *items: Item) -> Expression:
    made = Expression(place.text, place.line)
    made += items
    return made


def _duration(expression: Expression, reader: Reader, scope: Scope) -> Duration:
    """The greatest of the lower bounds, and the least of the upper ones."""
    lower: list[Quantity] = []
    upper: list[Quantity] = []
    for bound in _bounds(expression):
        if bound.head not in ("=", "<=", ">=", "<", ">") or bound.arguments(2)[0] != DURATION[0]:
            bound.fail("a duration is given by bounds such as (= ?duration 2) or (<= ?duration 9)")
        value = reader.quantity(bound, bound[2], scope)
        if "=" not in bound.head:
            value = Operation("+" if bound.head == ">" else "-", value, MARGIN)
        if "<" not in bound.head:
            lower.append(value)
        if ">" not in bound.head:
            upper.append(value)
    return Duration(
        reduce(partial(Operation, "max"), lower or [0.0]),
        reduce(partial(Operation, "min"), upper or [inf]),
    )


def _bounds(expression: Expression) -> Iterator[Expression]:
    if expression.head == "and" or not expression:
        for item in expression[1:]:
            yield from _bounds(expression.bracket(item))
    elif expression[:2] == ["at", "start"]:
        yield from _bounds(expression.bracket(expression.arguments(2)[1]))
    elif expression[:2] == ["at", "end"]:
        expression.fail("a bound on a duration that is evaluated at the end is not supported")
    else:
        yield expression
