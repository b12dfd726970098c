"""Upgrades what format 2 stored of told rules: program text in, the model's formulas out."""

import re
from sqlite3 import Connection
from typing import Any

import msgspec

from hearth.shared.home.goals import GETS, MAY_GET, REQUEST, SPEAKER, TOLD, never
from hearth.shared.planning.model.domains import Constraint
from hearth.shared.planning.model.formulas import EQUAL, IS, Formula, any_of

_RULE = re.compile(r'never\("(.*)", (\w+)\((.*)\)\) :- (.*)\.')
_TEST = re.compile(r"(is|can)\((\w),(\w+)\)|(\w)=(\d+)")
_VARIABLES = {"X": "?x", "Y": "?y"}


def upgrade_rules(db: Connection, table: str, codec: Any = msgspec.msgpack) -> None:
    """Rewrites the rules in each `body` of a table. `codec` is how the bodies are encoded."""
    query = f"SELECT rowid, body FROM {table} WHERE instr(body, ?) OR instr(body, ?)"
    for row, body in db.execute(query, (b"never(", b"avoided")).fetchall():
        upgraded = codec.encode(
            msgspec.to_builtins(_upgraded(codec.decode(body)), builtin_types=[bytes])
        )
        db.execute(f"UPDATE {table} SET body = ? WHERE rowid = ?", (upgraded, row))


def _upgraded(stored: Any) -> Any:
    if isinstance(stored, list):
        return list(map(_upgraded, stored))
    if not isinstance(stored, dict):
        return stored
    record = {key: _upgraded(value) for key, value in stored.items()}
    if "stages" in record:  # a goal
        record["constraints"] = [_rule(text, REQUEST) for text in record.pop("rules", ())]
    elif "keep" in record:  # a goal's timing
        record["kept"] = [_rule(text, TOLD) for text in record.pop("keep")]
    elif "rules" in record:  # what was told, or a timer
        record["rules"] = [_rule(text, TOLD, record.get("kinds", [])) for text in record["rules"]]
    elif record.get("avoided"):  # it may have been an allergy, and it doesn't say whose
        food = any_of((IS, "?x", kind) for kind in record["kinds"])
        rules = (
            never(record["words"], TOLD, food, (MAY_GET, who, "?x")) for who in (SPEAKER, "person")
        )
        record |= {"sort": "rule", "rules": list(rules)}
    return record


def _rule(text: str, source: str, kinds: list[str] | None = None) -> Constraint:
    """An id is tied to the rule's `kinds`, so that it can't pass to another kind of thing."""
    match = _RULE.fullmatch(text)
    assert match, text
    name, predicate, arguments, body = match.groups()
    tests: dict[str, list[Formula]] = {"X": [], "Y": []}
    recipient = "person"
    for test, variable, word, numbered, number in _TEST.findall(body):
        if test:
            tests[variable].append(
                (IS, _VARIABLES[variable], word if test == "is" else f"can {word}")
            )
            recipient = word if variable == "Y" else recipient
        else:
            tests[numbered].append((EQUAL, _VARIABLES[numbered], int(number)))
            if kinds:
                tests[numbered].append(any_of((IS, _VARIABLES[numbered], kind) for kind in kinds))
                recipient = kinds[-1] if numbered == "Y" else recipient
    if predicate == "both":  # holding a thing while facing someone
        return never(name, source, *tests["X"], (GETS, recipient, "?x"))
    terms = (_VARIABLES.get(term, term) for term in arguments.split(","))
    return never(name, source, *tests["X"], *tests["Y"], (predicate, *terms))
