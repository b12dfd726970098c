"""Solvers for planning, loaded ahead of need.

A third of a small solve goes on reading the rules and on freeing them. clingo lets go of the GIL,
so another thread does both: the planner's own rules before a task comes, and each leg's while the
leg before it is solved.
"""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event

from clingo import Control

from hearth.services.reasoner.programs import control, encoding, statics
from hearth.shared.model.plans import Leg, Problem

YIELD_SECONDS = 0.004  # the plan just made has the cores to itself on its way to the executor

_wanted = Event()
_aside = ThreadPoolExecutor(1)
_spares: list[Future[Control]] = []
_spent: list[Control] = []


def solvers(problem: Problem) -> Iterator[Control]:
    """For each leg, a solver that lacks only the state in which the leg begins."""
    _wanted.set()
    solver = _spares.pop().result() if _spares else _planner()
    solver.add(statics(problem.rules, problem.legs[0]))
    try:
        for leg in problem.legs[1:]:
            following = _aside.submit(_loaded, problem, leg)
            yield solver
            _spent.append(solver)
            solver = following.result()
        yield solver
    finally:
        _spent.append(solver)
        keep_a_spare()


def keep_a_spare() -> None:
    def load() -> Control:
        _wanted.wait(YIELD_SECONDS)
        return _planner()

    _wanted.clear()
    _spares.append(_aside.submit(load))


def _planner() -> Control:
    solver = control(encoding("stops"), "--heuristic=Domain")
    solver.ground([])  # grounds nothing, but has the rules checked and rewritten
    del _spent[:-1]  # the last may still be in use, and would then be freed by its user
    return solver


def _loaded(problem: Problem, leg: Leg) -> Control:
    solver = _planner()
    solver.add(statics(problem.rules, leg))
    solver.ground([])
    return solver
