"""Records of learned rules: preconditions and effects that an action's schema was found to lack."""

from collections.abc import Sequence

from msgspec import Raw, Struct
from msgspec.structs import replace

from hearth.shared.home.beliefs import Fact
from hearth.shared.planning.model.models import Model, Text
from hearth.shared.planning.model.plans import Action

SOURCE = "learned rules"


class Attempt(Struct):
    """A step that may teach something, with the beliefs on either side of it."""

    key: str
    action: Action
    refused: bool
    before: Raw
    after: Raw
    notes: list[Fact] = []


class Amendment(Struct, frozen=True):
    verb: str
    part: str  # `precondition` or `effect`
    literal: str  # in PDDL, over the schema's parameters
    words: str


def as_pddl(amendments: Sequence[Amendment]) -> str:
    """Part of a domain, which can only add to what its actions need and do."""
    literals: dict[str, dict[str, list[str]]] = {}
    for each in amendments:
        literals.setdefault(each.verb, {}).setdefault(each.part, []).append(each.literal)
    lines = []
    for verb, parts in literals.items():
        added = " ".join(f":{part} (and {' '.join(each)})" for part, each in parts.items())
        lines.append(f"(:action {verb} :like {verb} {added})\n")
    return "".join(lines)


def amended(model: Model, amendments: Sequence[Amendment]) -> Model:
    if not amendments:
        return model
    return replace(model, domain=(*model.domain, Text(SOURCE, as_pddl(amendments))))
