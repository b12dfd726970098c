"""An activity's goal: its BDDL in, and a formula over the world's own predicates out."""

from collections.abc import Collection, Mapping

from hearth.shared.home.vocabulary import plain_name
from hearth.shared.planning.model.formulas import (
    AGENT,
    ALWAYS,
    Atom,
    Formula,
    Not,
    Or,
    all_of,
    any_of,
    negation,
)
from hearth.shared.planning.pddl.conditions import non_negative, unknown
from hearth.shared.planning.pddl.expressions import Expression, Item

PERSON = "agent.n.01"  # the kind of whoever acts
# BDDL's predicates, by the world's names for them.
STATES = {"toggled_on": "on"} | {
    name: name
    for name in ("open", "cooked", "hot", "frozen", "on_fire", "folded", "unfolded", "broken")
}
SUBSTANCES = {"filled": "contains"} | {x: x for x in ("contains", "covered", "saturated")}
RELATIONS = {"ontop": "on-top", "inside": "within", "nextto": "next-to"} | {
    name: name for name in ("under", "touching", "attached", "draped", "overlaid")
}
# The word for each, by which the world's rules know that it was asked for.
ASKED = {"ontop": "on", "touching": "on", "nextto": "close", "overlaid": "draped"}


class GoalReader:
    """Quantifiers are written out over the objects, with the meanings of bddl's evaluator."""

    def __init__(
        self, kinds: Mapping[str, str], substances: Collection[str], transient: Collection[str]
    ) -> None:
        """`kinds` has each object's. `transient` are the things that may not always exist."""
        self._kinds, self._substances, self._transient = kinds, substances, transient
        self.asked: dict[Atom, None] = {}

    def read(self, goal: Expression, scope: Mapping[str, str]) -> Formula:
        def inner(item: Item, **bound: str) -> Formula:
            return self.read(goal.bracket(item), {**scope, **bound})

        match goal.head:
            case "and":
                return all_of(map(inner, goal[1:]))
            case "or":
                return any_of(map(inner, goal[1:]))
            case "not":
                return negation(inner(goal.arguments(1)[0]))
            case "imply":
                premise, conclusion = map(inner, goal.arguments(2))
                return any_of([negation(premise), conclusion])
            case "forall" | "exists" | "forn" as quantifier:
                *number, declared, body = goal.arguments(3 if quantifier == "forn" else 2)
                name, objects = self._range(goal.bracket(declared))
                cases = tuple(inner(body, **{name: x}) for x in objects)
                if not number:
                    return all_of(cases) if quantifier == "forall" else any_of(cases)
                exactly = _number(goal.bracket(number[0]))
                return all_of([Or(cases, exactly), Not(Or(cases, exactly + 1))])
            case "forpairs" | "fornpairs" as quantifier:
                *number, one, other, body = goal.arguments(3 if quantifier == "forpairs" else 4)
                (first, xs), (second, ys) = (self._range(goal.bracket(x)) for x in (one, other))
                pairs = {
                    (x, y): inner(body, **{first: x, second: y}) for x in xs for y in ys if x != y
                }
                least = min(len(xs), len(ys) - (xs == ys))
                return _paired(pairs, _number(goal.bracket(number[0])) if number else least)
        return self._atom(goal, scope)

    def _range(self, declared: Expression) -> tuple[str, list[str]]:
        typed = list(declared.typed())
        if len(typed) != 1:
            declared.fail("one variable and its kind should stand here")
        name, [kind, *_] = typed[0]
        return name.lstrip("?"), [x for x, each in self._kinds.items() if each == kind]

    def _atom(self, atom: Expression, scope: Mapping[str, str]) -> Formula:
        name = atom.head
        if name not in (known := {"real", *STATES, *SUBSTANCES, *RELATIONS}):
            unknown(atom, name, "predicate", known)
        words = [atom.word(x).lstrip("?") for x in atom.arguments(2 - (name in {"real", *STATES}))]
        objects = [scope.get(word, word) for word in words]
        for each in objects:
            if each not in self._kinds:
                unknown(atom, each, "object", self._kinds)
        x, y = (self._term(each) for each in (objects[0], objects[-1]))
        real = [Not(("absent", each)) for each in objects if each in self._transient]
        if name == "real":
            return ("somewhere", x) if objects[0] in self._substances else all_of(real)
        if name in STATES:
            return all_of([*real, ("state", x, STATES[name])])
        if name in RELATIONS:
            self.asked |= dict.fromkeys([("asked", x, ASKED.get(name, name)), ("asked-at", x, y)])
        return all_of([*real, ((SUBSTANCES | RELATIONS)[name], x, y)])

    def _term(self, name: str) -> str:
        if name in self._substances:
            return plain_name(self._kinds[name])
        return AGENT if self._kinds[name] == PERSON else name


def _number(bracket: Expression) -> int:
    if len(bracket) != 1:
        bracket.fail("one number should stand here")
    return int(non_negative(bracket, bracket[0]))


def _paired(pairs: dict[tuple[str, str], Formula], least: int) -> Formula:
    """So many of the first kind each have a partner, and so many of the second."""
    sides = []
    for side in 0, 1:
        partners: dict[str, list[Formula]] = {}
        for pair, formula in pairs.items():
            partners.setdefault(pair[side], []).append(formula)
        sides.append(Or(tuple(map(any_of, partners.values())), least))
    return all_of(sides) if least else ALWAYS
