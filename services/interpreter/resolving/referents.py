"""What a noun phrase stands for once it is resolved, alone and in groups."""

from collections.abc import Iterable

from msgspec import Struct

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import (
    Description,
)
from hearth.shared.home.goals import Term


class Referent(Struct, frozen=True, omit_defaults=True):
    """What one phrase stands for: known things, a role for unseen ones, or just its description."""

    description: Description
    things: tuple[int, ...] = ()
    role: str = ""


Group = tuple[Referent, ...]  # what one pronoun may stand for


def things_of(group: Iterable[Referent]) -> list[int]:
    return [x for referent in group for x in referent.things]


def terms_of(group: Iterable[Referent]) -> list[Term]:
    terms: list[Term] = []
    for referent in group:
        terms += [(referent.role,)] if referent.role else [(x,) for x in referent.things]
    return terms


def being(x: int, home: Home) -> Group:
    """A person or a pet, as what a pronoun may stand for."""
    kind = "person" if home.is_a(x, "person") else home.things[x].type
    return (Referent(Description(home.graph.called(kind), (kind,)), (x,)),)
