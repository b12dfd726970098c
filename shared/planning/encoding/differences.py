"""Passes difference constraints (`later - earlier >= gap`) to clingo-dl, by clingo's backend."""

from collections.abc import Iterator

import clingo
from clingodl import ClingoDLTheory


class Differences:
    def __init__(self, control: clingo.Control) -> None:
        self._theory = ClingoDLTheory()  # type: ignore[no-untyped-call]
        self._theory.configure("rdl", "yes")  # use reals, because its integers have only 32 bits
        self._theory.register(control)
        self._constraints: list[tuple[int, int, int, int]] = []
        self._loaded = 0

    def add(self, atom: int, earlier: int, later: int, gap: int) -> None:
        self._constraints.append((atom, earlier, later, gap))

    def load(self, backend: clingo.Backend) -> None:
        def moment(number: int) -> int:
            if not number:
                return backend.add_theory_term_number(0)
            return backend.add_theory_term_function("t", [backend.add_theory_term_number(number)])

        in_a_head = backend.add_theory_term_string("__diff_h")  # as clingo-dl rewrites `&diff`
        for atom, earlier, later, gap in self._constraints[self._loaded :]:
            difference = backend.add_theory_term_function("-", [moment(earlier), moment(later)])
            element = backend.add_theory_element([difference], [])
            bound = backend.add_theory_term_string(f'"{-gap}"')
            backend.add_theory_atom_with_guard(in_a_head, [element], "<=", bound, atom)
        self._loaded = len(self._constraints)

    def lines(self) -> Iterator[str]:
        for atom, earlier, later, gap in self._constraints:
            x, y = (f"t({number})" if number else "0" for number in (earlier, later))
            yield f'&diff {{ {x} - {y} }} <= "{-gap}" :- a({atom}).'
