"""A goal in English, so that the user can see what was understood."""

from itertools import groupby

import inflection
from msgspec.structs import replace

from hearth.services.interpreter.words import words
from hearth.shared.knowledge.kinds import Graph
from hearth.shared.model.goals import AGENT, Literal, Role, Term

_RELATIONS = {"on": "on", "inside": "in", "close": "next to", "facing": "facing"}


class Wording:
    def __init__(self, roles: dict[str, Role], graph: Graph) -> None:
        self._roles = roles
        self._graph = graph
        self._words = words()
        self._introduced: list[str] = []

    def stage(self, literals: list[Literal]) -> str:
        """Literals that differ only in their thing are said as one."""
        runs = groupby(
            literals, lambda each: (replace(each, subject=(), count=1), AGENT in each.subject)
        )
        return _listed([self._alike(list(run)) for _, run in runs])

    def _alike(self, literals: list[Literal]) -> str:
        first = literals[0]
        deeds = [self._words.deeds.get(word, [word.replace("_", " ")])[0] for word in first.words]
        if first.name.startswith("holds"):
            return f"{'not ' * first.negated}hold {self._term(first.object)}"
        if first.subject == (AGENT,):
            place = first.object and f"{_RELATIONS[first.name]} {self._term(first.object, True)}"
            return f"{'not ' * first.negated}be {place or first.words[0]}"
        definite = not first.object
        things = _listed([self._term(each.subject, definite, each.count) for each in literals])
        if first.object:
            place = f"{_RELATIONS[first.name]} {self._term(first.object, definite=True)}"
            return f"don't leave {things} {place}" if first.negated else f"put {things} {place}"
        if first.negated and first.name == "state":
            return f"don't leave {things} {first.words[0].replace('_', ' ')}"
        things = things or "anything" * first.negated
        return f"{'never ' * first.negated}{' or '.join(deeds)} {things}".strip()

    def _term(self, term: Term, definite: bool = False, count: int = 1) -> str:
        name = str(term[0]) if term else ""
        role = self._roles.get(name)
        if role is None:
            return "oneself" if name == AGENT else name and f"the {self._kinds(term)}"
        noun = " ".join([*role.states, self._kinds(role.kinds)])
        if name in self._introduced and role.quantity == "one":
            return f"the {noun}"
        rival = any(self._roles[other].kinds == role.kinds for other in self._introduced)
        self._introduced.append(name)
        place = ""
        if role.place:
            relation = "from" if role.relation in ("in", "on") and not definite else role.relation
            place = f" {relation} {self._term(role.place, definite=True)}"
        if count > 1:
            return f"{count} {inflection.pluralize(noun)}{place}"
        if role.quantity != "one":
            return f"{role.quantity} {noun}{place}"
        article = "another" if rival else "the" if definite else self._indefinite(role, noun)
        return f"{article} {noun}{place}"

    def _indefinite(self, role: Role, noun: str) -> str:
        uncounted = role.kinds[0] in self._words.grammar["mass"]
        if uncounted or inflection.singularize(noun) != noun:
            return "some"
        return "an" if noun[0] in "aeiou" else "a"

    def _kinds(self, kinds: Term) -> str:
        return " or ".join(dict.fromkeys(self._graph.called(str(kind)) for kind in kinds))


def _listed(items: list[str]) -> str:
    *first, last = items or [""]
    return f"{', '.join(first)} and {last}" if first else last
