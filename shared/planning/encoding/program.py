"""Builds a ground logic program rule by rule, and solves it with clingo.

The rules go straight to clingo's backend, so clingo has nothing to parse or ground.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

import clingo

from hearth.shared.planning.effort import Effort
from hearth.shared.planning.grounding.graph import FALSE, TRUE, without_constants

SHORT_SEARCH = 10**7  # rules times conflicts: a smaller search is too short to need interrupting
POLL_SECONDS = 0.05  # how often a longer search checks the deadline
# With equivalence preprocessing, clingo 5.8 can answer wrongly once more rules have been added.
OPTIONS = ("--eq=0", "--heuristic=Domain", "--opt-strategy=bb,lin")


class GroundProgram:
    """Atoms are integers, and `-a` is `not a`. Atom 1 is a fact, so TRUE and FALSE are literals."""

    def __init__(self, effort: Effort, timed: bool = False) -> None:
        self._effort = effort
        self._control = clingo.Control(OPTIONS)
        self._differences = None
        if timed:  # most processes never need clingo-dl, and are smaller without it
            from hearth.shared.planning.encoding.differences import Differences

            self._differences = Differences(self._control)
        self._atoms = count(TRUE + 1)
        self._defined: dict[tuple[int, ...], int] = {}
        self._rules: list[tuple[list[int], Sequence[int], bool]] = [([TRUE], [], False)]
        self._counts: list[tuple[list[int], int, Sequence[tuple[int, int]]]] = []
        self._weights: list[tuple[int, int, int]] = []
        self._hints: list[int] = []
        self._loaded = 0, 0, 0, 0
        self.exhausted = False  # the last search ended by itself, and not at its limit

    def atom(self) -> int:
        return next(self._atoms)

    def choice(self, body: Sequence[int] = ()) -> int:
        """A new atom that the solver may make true if the body holds."""
        atom = next(self._atoms)
        self._rules.append(([atom], body, True))
        return atom

    def rule(self, head: int, body: Sequence[int]) -> None:
        self._rules.append(([head], body, False))

    def forbid(self, body: Sequence[int]) -> None:
        self._rules.append(([], body, False))

    def at_most_one(self, atoms: Sequence[int]) -> None:
        if len(atoms) > 1:
            self._counts.append(([], 2, [(atom, 1) for atom in atoms]))

    def define(self, head: int, threshold: int, parts: Sequence[int]) -> None:
        """Make the head true when at least `threshold` of the parts are."""
        if threshold == len(parts):
            self.rule(head, parts)
        elif threshold == 1:
            self._rules += [([head], [part], False) for part in parts]
        else:
            self._counts.append(([head], threshold, [(part, 1) for part in parts]))

    def at_least(self, threshold: int, literals: Sequence[int]) -> int:
        """A literal that holds when at least `threshold` of these do."""
        threshold, parts = without_constants(threshold, literals, len(literals))
        if not parts:
            return TRUE if threshold <= 0 else FALSE
        if len(parts) == 1:
            return parts[0]
        key = threshold, *parts
        if key not in self._defined:
            self._defined[key] = next(self._atoms)
            self.define(self._defined[key], threshold, parts)
        return self._defined[key]

    def weight_rule(self, least: int, weights: Mapping[int, int]) -> int:
        """A literal that holds when the weights of the true literals add up to at least `least`."""
        parts = [(x, w) if w > 0 else (-x, -w) for x, w in weights.items() if w]
        least -= sum(w for w in weights.values() if w < 0)
        least -= sum(w for x, w in parts if x == TRUE)
        parts = [(x, w) for x, w in parts if abs(x) != TRUE]
        if least <= 0 or sum(w for _, w in parts) < least:
            return TRUE if least <= 0 else FALSE
        self._counts.append(([head := self.atom()], least, parts))
        return head

    def apart(self, literal: int, earlier: int, later: int, gap: int) -> None:
        """If the literal holds, require that `later - earlier >= gap`. Point 0 is time 0."""
        assert self._differences
        if literal != FALSE:
            self.rule(atom := self.atom(), [literal])
            self._differences.add(atom, earlier, later, gap)

    def minimise(self, literal: int, weight: int, priority: int) -> None:
        if weight and literal != FALSE:
            self._weights.append((priority, literal, weight))

    def try_first(self, atom: int) -> None:
        self._hints.append(atom)

    def solve(
        self, assumed: Sequence[int], asked: Sequence[int], conflicts: int
    ) -> set[int] | None:
        """The atoms of `asked` that are true in the best answer, or None if no answer was found.

        The budget counts conflicts and not time, so that the same input gives the same plan.
        """
        self._effort.check()
        self._load()
        self._control.configuration.solve.solve_limit = str(conflicts)  # type: ignore[union-attr]
        best: set[int] | None = None

        def keep(model: clingo.Model) -> None:
            nonlocal best
            best = set(filter(model.is_true, asked))

        if len(self._rules) * conflicts < SHORT_SEARCH and not self._differences:
            result = self._control.solve(assumed, on_last=keep)
            self.exhausted = result.exhausted
            return best
        with self._control.solve(assumed, on_model=keep, async_=True) as handle:
            while not handle.wait(POLL_SECONDS):
                self._effort.check()
            self.exhausted = handle.get().exhausted
        return best

    def text(self, assumed: Sequence[int], shown: dict[int, str]) -> str:
        """The program as text for plain clingo. It shows a term for each true atom of `shown`."""
        return "\n".join(self._lines(assumed, shown)) + "\n"

    def _lines(self, assumed: Sequence[int], shown: dict[int, str]) -> Iterator[str]:
        def written(literal: int) -> str:
            return f"a({literal})" if literal > 0 else f"not a({-literal})"

        for head, body, choice in self._rules:
            atoms = "".join(map(written, head))
            yield f"{f'{{{atoms}}}' if choice else atoms} :- {', '.join(map(written, body))}."
        for head, threshold, parts in self._counts:
            elements = "; ".join(f"{w},{at}: {written(x)}" for at, (x, w) in enumerate(parts))
            yield f"{''.join(map(written, head))} :- {threshold} #sum {{ {elements} }}."
        for at, (priority, literal, weight) in enumerate(self._weights):
            yield f":~ {written(literal)}. [{weight}@{priority},{at}]"
        yield from self._differences.lines() if self._differences else ()
        yield from (f":- {written(-literal)}." for literal in assumed)
        yield "#show."
        yield from (f"#show {term} : {written(atom)}." for atom, term in shown.items())

    def _load(self) -> None:
        rules, counts, weights, hints = self._loaded
        self._loaded = len(self._rules), len(self._counts), len(self._weights), len(self._hints)
        if self._loaded == (rules, counts, weights, hints):
            return
        self._effort.rules += len(self._rules) - rules
        with self._control.backend() as backend:
            add = backend.add_rule
            for head, body, choice in self._rules[rules:]:
                add(head, body, choice)
            for head, threshold, parts in self._counts[counts:]:
                backend.add_weight_rule(head, threshold, parts)
            new = self._weights[weights:]
            for level in {priority for priority, _, _ in new}:
                backend.add_minimize(level, [(x, weight) for at, x, weight in new if at == level])
            for atom in self._hints[hints:]:
                backend.add_heuristic(atom, clingo.HeuristicType.Sign, 1, 0, [])
            if self._differences:
                self._differences.load(backend)
