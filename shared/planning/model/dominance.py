"""Finds dominated action schemas: those that do exactly what another does, at a higher cost.

Such a schema is marked as never usual. Relevance analysis then grounds it only as a last resort, as
when the goal asks for that very action, or the robot lacks the cheaper one.
"""

from msgspec.structs import replace

from hearth.shared.planning.model.domains import Schema
from hearth.shared.planning.model.formulas import NEVER


def with_dominated_demoted(schemas: dict[str, Schema]) -> dict[str, Schema]:
    alike: dict[Schema, dict[str, float]] = {}
    for name, schema in schemas.items():
        constants = [term for term in schema.costs if isinstance(term, int | float)]
        if len(constants) == len(schema.costs) and not (schema.event or schema.ends):
            behaviour = replace(schema, name="", costs=(), words="", source="", duration=None)
            alike.setdefault(behaviour, {})[name] = sum(constants or [1])
    dominated = (x for costs in alike.values() for x in costs if costs[x] > min(costs.values()))
    return schemas | {name: replace(schemas[name], usually=NEVER) for name in dominated}
