"""A world at one moment: what holds in it, and what an action makes of it."""

from collections.abc import Iterable, Iterator, Mapping

from hearth.shared.planning.grounding.graph import TRUE, Gate, GroundAction, GroundUpdate
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.polynomials import DIGITS, evaluate
from hearth.shared.planning.model.domains import Constraint
from hearth.shared.planning.model.formulas import Atom, Binding, Quantity
from hearth.shared.planning.model.models import VALUE


class State:
    def __init__(
        self,
        grounding: Grounding,
        flipped: frozenset[int] = frozenset(),
        numbers: Mapping[Atom, float] | None = None,
    ) -> None:
        self.grounding = grounding
        self.flipped = flipped  # the facts that are not as they were at the start
        self.numbers = grounding.numbers.initial if numbers is None else numbers  # that can change
        self._truth: dict[int, bool] = {}

    def holds(self, literal: int) -> bool:
        node = abs(literal)
        value = self._truth.get(node)
        if value is None:
            gate = self.grounding.gate(node)
            if node in self.grounding.numbers.comparisons:
                value = self.grounding.numbers.comparisons[node].holds(self.numbers)
            elif gate is None:
                value = (node in self.grounding.initially) != (node in self.flipped)
            elif gate.cycle:
                value = self._least_fixpoint(node, gate)
            else:
                value = self._fires(gate)
            self._truth[node] = value
        return value == (literal > 0)

    def allows(self, action: GroundAction) -> bool:
        return all(map(self.holds, action.needs))

    def gives(self, action: GroundAction, literal: int) -> bool:
        return any(made == literal and self.holds(cause) for cause, made in action.effects[0])

    def after(self, action: GroundAction) -> "State":
        holds, initially, flipped = self.holds, self.grounding.initially, self.flipped
        made = {
            x for changes in action.effects for cause, x in changes if cause == TRUE or holds(cause)
        }
        flips = [x for x in made if x > 0 and (x in initially) == (x in flipped)]
        flips += [
            -x for x in made if x < 0 and (-x in initially) != (-x in flipped) and -x not in made
        ]
        numbers = self._updated(action.updates) if action.updates else self.numbers
        return State(self.grounding, self.flipped.symmetric_difference(flips), numbers)

    def measure(self, quantity: Quantity, binding: Binding) -> float:
        return self.grounding.numbers.value(quantity, binding, self.numbers)

    def broken_by(self, after: "State") -> list[Constraint]:
        """The rules that a step from here to there breaks. What is so already may stay so."""
        forbidden = self.grounding.forbidden.items()
        return [
            rule for literal, rule in forbidden if after.holds(literal) and self.holds(-literal)
        ]

    def difference(self, after: "State") -> tuple[list[Atom], list[Atom]]:
        """The facts that are gained, and those that are lost."""
        changed, facts = sorted(self.flipped ^ after.flipped), self.grounding.facts
        gains = [facts[node] for node in changed if after.holds(node)]
        losses = [facts[node] for node in changed if self.holds(node)]
        if after.numbers is not self.numbers:
            old, new = self._shown_numbers(), after._shown_numbers()
            gains += sorted(new - old, key=str)
            losses += sorted(old - new, key=str)
        return gains, losses

    def facts(self) -> set[Atom]:
        changed = map(self.grounding.facts.__getitem__, self.flipped)
        return self.grounding.table.initial.symmetric_difference(changed) | self._shown_numbers()

    def supports(self, literal: int) -> Iterator[int]:
        """Literals of facts that are enough, between them, for one that holds here to hold."""
        seen, waiting = {TRUE, literal}, [literal]
        for each in waiting:
            ways = self.grounding.ways(each)
            if ways is None:
                if each != TRUE:
                    yield each
                continue
            quota, parts = ways
            true = [part for part in parts if self.holds(part)]
            if not self.grounding.gates[abs(each)].cycle:  # where the first might rest on itself
                true = true[: max(quota, 0)]
            waiting += (part for part in true if part not in seen)
            seen.update(true)

    def _shown_numbers(self) -> set[Atom]:
        return {(VALUE, *atom, f"{value:.15g}") for atom, value in self.numbers.items()}

    def _updated(self, updates: Iterable[GroundUpdate]) -> dict[Atom, float]:
        numbers = dict(self.numbers)
        for condition, atom, amount, assigns in updates:
            if self.holds(condition):
                base = 0.0 if assigns else numbers.get(atom, 0.0)  # as in VAL
                numbers[atom] = round(base + evaluate(amount, self.numbers), DIGITS + 3)
        return numbers

    def _fires(self, gate: Gate) -> bool:
        missing, spare = gate.quota, len(gate.parts) - gate.quota
        for part in gate.parts:
            if missing <= 0 or spare < 0:
                break
            if self.holds(part):
                missing -= 1
            else:
                spare -= 1
        return missing <= 0

    def _least_fixpoint(self, node: int, gate: Gate) -> bool:
        """All of a recursion is taken to be false, and then made true as far as it must be."""
        members = [(node, gate)]
        self._truth[node] = False
        for _, member in members:
            for part in member.parts:
                inner = self.grounding.gate(part)
                if inner and inner.cycle == gate.cycle and part not in self._truth:
                    self._truth[part] = False
                    members.append((part, inner))
        growing = True
        while growing:
            growing = False
            for each, member in reversed(members):
                if not self._truth[each] and self._fires(member):
                    self._truth[each] = growing = True
        return self._truth[node]
