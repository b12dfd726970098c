"""Turns a team's sequential plan into a parallel one with as few moments as it can.

The scheduler first gives each step its earliest moment. That keeps every step, and the order of any
two that interfere. So clingo then searches for a shorter parallel plan, in which each member keeps
the order of its own steps but may drop some: a cupboard is not shut just before another opens it.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, combinations

from hearth.shared.planning.effort import Effort, LimitError
from hearth.shared.planning.encoding.program import GroundProgram
from hearth.shared.planning.encoding.timeline import Timeline
from hearth.shared.planning.grounding.graph import FALSE, Operator
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.teams.ordering import (
    Occurrence,
    at_the_earliest,
    clashes,
    occurrences_of,
)

LEFT_OUT = 3  # how many dropped steps may move a member's later ones forward
CONFLICTS = 500
MOST_CHOICES = 5_000  # pairs of a step and a moment, in one program


def parallelise(
    start: State, operators: Sequence[Operator], goal: int, effort: Effort
) -> list[list[Operator]]:
    """The steps and events of each moment, from a valid plan in which the members take turns."""
    states = list(accumulate(operators, State.after, initial=start))
    items = occurrences_of(operators, states)
    wanted = [goal, *(-x for x in list(start.grounding.broken_habits) if states[-1].holds(-x))]

    def is_valid(moments: Sequence[Sequence[Occurrence]]) -> bool:
        sound = start.accepts([occurrence.operator for occurrence in chain(*moments)], wanted)
        return sound and not any(clashes(start, moments))

    with effort.timing("parallelise"):
        best = next(
            filter(is_valid, [at_the_earliest(items), [[occurrence] for occurrence in items]]), None
        )
        if best is None:
            raise LimitError("the one that was found did not stand up to its check")
        actors = sorted({occurrence.actor or 0 for occurrence in items if occurrence.is_step})
        shares = [[x for x in items if x.is_step and x.actor == actor] for actor in actors]
        to_beat = sum(any(occurrence.is_step for occurrence in moment) for moment in best)
        for horizon in _horizons([len(share) for share in shares], to_beat):
            moments = _ParallelEncoding(start, items, shares, wanted, effort).solve(horizon)
            if moments is not None and is_valid(moments):
                best = moments
                break
    return [[occurrence.operator for occurrence in moment] for moment in best]


def _horizons(lengths: list[int], last: int) -> Iterator[int]:
    """The numbers of moments to try: from the longest share's length, in ever larger strides."""
    horizon, more = max(lengths, default=0), 2
    while lengths and sum(n * (horizon - n + 2 * LEFT_OUT) for n in lengths) <= MOST_CHOICES:
        yield horizon
        if horizon >= last:
            return
        horizon, more = min(max(lengths) + more, last), 2 * more


class _ParallelEncoding:
    """A program that drops each step or chooses its moment, keeping the joint state valid."""

    def __init__(
        self,
        start: State,
        items: Sequence[Occurrence],
        shares: Sequence[Sequence[Occurrence]],
        wanted: Sequence[int],
        effort: Effort,
    ) -> None:
        self._start, self._shares, self._wanted = start, shares, wanted
        self._events = [occurrence for occurrence in items if not occurrence.is_step]
        self._program = GroundProgram(effort)
        noted = (
            made for occurrence in self._events for _, made in occurrence.operator.effects[0][:1]
        )
        watched = [*wanted, *noted, *(guard for occurrence in items for guard in occurrence.guards)]
        operators, forbidden = (
            (occurrence.operator for occurrence in items),
            start.grounding.forbidden,
        )
        self._timeline = Timeline(self._program, start, operators, watched, forbidden)
        self._choices: dict[int, tuple[int, Occurrence]] = {}  # in their order, with their moments
        self._atoms: dict[Occurrence, dict[int, int]] = {
            occurrence: {} for occurrence in items
        }  # by moment

    def solve(self, horizon: int) -> list[list[Occurrence]] | None:
        """The shortest plan in a horizon. It separates steps that don't commute, and retries."""
        self._encode(horizon)
        wanted = [self._timeline.value(literal) for literal in self._wanted]
        while FALSE not in wanted:
            true = self._program.solve(wanted, [*self._choices], CONFLICTS)
            if true is None:
                break
            moments: dict[int, list[Occurrence]] = {}
            for moment, occurrence in (
                each for atom, each in self._choices.items() if atom in true
            ):
                moments.setdefault(moment, []).append(occurrence)
            found = list(clashes(self._start, [*moments.values()]))
            if not found:
                return [*moments.values()]
            for clash in found:
                self._keep_apart(clash)
        return None

    def _encode(self, horizon: int) -> None:
        program, own = self._program, self._start.grounding.model.events
        deeds = [occurrence for occurrence in self._events if occurrence.operator.schema in own]
        passed = [[FALSE] * len(share) for share in self._shares]
        times: dict[Occurrence, list[int]] = {occurrence: [] for occurrence in self._events}

        def let_happen(events: Sequence[Occurrence], moment: int) -> None:
            for event in events:
                times[event].append(self._offer(event, moment))

        let_happen(self._events, -1)
        for moment in range(horizon):
            taken = []
            for share, behind in zip(self._shares, passed, strict=True):
                taken += self._offer_a_step(share, behind, moment, horizon)
                let_happen(deeds, moment)  # record the deed before another's step clears `did`
            let_happen(self._events, moment)
            program.minimise(program.at_least(1, taken), 1, priority=2)
        for atoms in times.values():
            program.at_most_one([atom for atom in atoms if atom != FALSE])
            program.minimise(-program.at_least(1, atoms), 1, priority=1)
        for share, other in combinations(self._shares, 2):
            for pair in ((a, b) for a in share for b in other if a.touches & b.touches):
                self._keep_apart(pair)

    def _offer_a_step(
        self, share: Sequence[Occurrence], behind: list[int], moment: int, horizon: int
    ) -> list[int]:
        """Let a member take a step at a moment. `behind` says which steps it is too late for."""
        program, atoms = self._program, {}
        earliest = max(moment - (horizon - len(share)) - LEFT_OUT, 0)
        for at in range(earliest, min(moment + LEFT_OUT + 1, len(share))):
            if (atom := self._offer(share[at], moment)) != FALSE:
                atoms[at] = self._atoms[share[at]][moment] = atom
                program.forbid([atom, behind[at]])
                program.minimise(atom, 1, priority=1)
                program.minimise(atom, moment - at + LEFT_OUT, priority=0)
                if at == moment:
                    program.try_first(atom)
        program.at_most_one([*atoms.values()])
        later = FALSE
        for at in reversed(range(earliest, max(atoms, default=0) + 1)):
            behind[at] = later = program.at_least(1, [atoms.get(at, FALSE), behind[at], later])
        return [*atoms.values()]

    def _offer(self, occurrence: Occurrence, moment: int) -> int:
        guards = [self._timeline.value(guard) for guard in occurrence.guards]
        for atom in self._timeline.step([occurrence.operator]):
            self._choices[atom] = moment, occurrence
            for guard in guards:
                self._program.forbid([atom, -guard])
            return atom
        return FALSE

    def _keep_apart(self, items: Sequence[Occurrence]) -> None:
        times = [self._atoms[occurrence] for occurrence in items]
        for moment in times[0]:
            if all(moment in atoms for atoms in times):
                self._program.forbid([atoms[moment] for atoms in times])
