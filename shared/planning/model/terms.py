"""Converts between facts and clingo's terms. Every name in a program is quoted here."""

import re
from functools import lru_cache
from typing import TypeAlias

import clingo

Nested: TypeAlias = int | str | tuple["Nested", ...]

_CONSTANT = re.compile(r"(?!not\Z)[a-z][a-z0-9_]*")


def term(value: Nested) -> str:
    """Write a value as a term. A tuple is one of Hearth's own predicates with its arguments."""
    if isinstance(value, int):
        return str(value)
    if isinstance(value, str):
        return _symbol(value)
    return f"{value[0]}({','.join(map(term, value[1:]))})" if value[1:] else str(value[0])


@lru_cache(maxsize=4096)
def _symbol(name: str) -> str:
    return name if _CONSTANT.fullmatch(name) else str(clingo.String(name))


@lru_cache(maxsize=20_000)
def nested(symbol: clingo.Symbol) -> Nested:
    """Read one of clingo's terms as a tuple, a name or a number."""
    if symbol.type == clingo.SymbolType.Number:
        return symbol.number
    if symbol.type == clingo.SymbolType.String:
        return symbol.string
    return (symbol.name, *map(nested, symbol.arguments)) if symbol.arguments else symbol.name
