"""clingo lays a team's plan into as few moments as it can.

Each character keeps the order of its own steps, and may wait or leave one out: a cupboard is not
shut just before another opens it. The model's needs, effects and rules bind the joint state.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, combinations

from hearth.shared.planning.effort import Effort, LimitError
from hearth.shared.planning.encoding.program import GroundProgram
from hearth.shared.planning.encoding.timeline import Timeline
from hearth.shared.planning.grounding.graph import FALSE, GroundAction
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.teams.ordering import (
    Item,
    at_the_earliest,
    clashes,
    is_sound,
    items_of,
)

LEFT_OUT = 3  # steps of one character, that may gain it time
CONFLICTS = 500
MOST_CHOICES = 5_000  # of a step at a moment


def lay_out(
    start: State, actions: Sequence[GroundAction], goal: int, effort: Effort
) -> list[list[GroundAction]]:
    """The steps and events of each moment, from a valid plan in which the characters take turns."""
    states = list(accumulate(actions, State.after, initial=start))
    items = items_of(actions, states)
    wanted = [goal, *(-x for x in list(start.grounding.untidy) if states[-1].holds(-x))]

    def stands(moments: Sequence[Sequence[Item]]) -> bool:
        sound = is_sound(start, [item.action for item in chain(*moments)], wanted)
        return sound and not any(clashes(start, moments))

    with effort.timing("moments"):
        best = next(filter(stands, [at_the_earliest(items), [[item] for item in items]]), None)
        if best is None:
            raise LimitError("the one that was found did not stand up to its check")
        actors = sorted({item.actor or 0 for item in items if item.is_step})
        lanes = [[x for x in items if x.is_step and x.actor == actor] for actor in actors]
        to_beat = sum(any(item.is_step for item in moment) for moment in best)
        for horizon in _horizons([len(lane) for lane in lanes], to_beat):
            moments = _Timetable(start, items, lanes, wanted, effort).solve(horizon)
            if moments is not None and stands(moments):
                best = moments
                break
    return [[item.action for item in moment] for moment in best]


def _horizons(lengths: list[int], last: int) -> Iterator[int]:
    """From the longest share's length, by ever longer strides."""
    horizon, more = max(lengths, default=0), 2
    while lengths and sum(n * (horizon - n + 2 * LEFT_OUT) for n in lengths) <= MOST_CHOICES:
        yield horizon
        if horizon >= last:
            return
        horizon, more = min(max(lengths) + more, last), 2 * more


class _Timetable:
    def __init__(
        self,
        start: State,
        items: Sequence[Item],
        lanes: Sequence[Sequence[Item]],
        wanted: Sequence[int],
        effort: Effort,
    ) -> None:
        self._start, self._lanes, self._wanted = start, lanes, wanted
        self._events = [item for item in items if not item.is_step]
        self._program = GroundProgram(effort)
        noted = (made for item in self._events for _, made in item.action.effects[0][:1])
        watched = [*wanted, *noted, *(guard for item in items for guard in item.guards)]
        actions, forbidden = (item.action for item in items), start.grounding.forbidden
        self._timeline = Timeline(self._program, start, actions, watched, forbidden)
        self._choices: dict[int, tuple[int, Item]] = {}  # in their order, with their moments
        self._atoms: dict[Item, dict[int, int]] = {item: {} for item in items}  # by moment

    def solve(self, horizon: int) -> list[list[Item]] | None:
        """Steps that turn out to depend on their order within a moment are kept apart."""
        self._encode(horizon)
        wanted = [self._timeline.value(literal) for literal in self._wanted]
        while FALSE not in wanted:
            true = self._program.solve(wanted, [*self._choices], CONFLICTS)
            if true is None:
                break
            moments: dict[int, list[Item]] = {}
            for moment, item in (each for atom, each in self._choices.items() if atom in true):
                moments.setdefault(moment, []).append(item)
            found = list(clashes(self._start, [*moments.values()]))
            if not found:
                return [*moments.values()]
            for clash in found:
                self._keep_apart(clash)
        return None

    def _encode(self, horizon: int) -> None:
        program, own = self._program, self._start.grounding.model.events
        deeds = [item for item in self._events if item.action.schema in own]
        passed = [[FALSE] * len(lane) for lane in self._lanes]
        times: dict[Item, list[int]] = {item: [] for item in self._events}

        def let_happen(events: Sequence[Item], moment: int) -> None:
            for event in events:
                times[event].append(self._offer(event, moment))

        let_happen(self._events, -1)
        for moment in range(horizon):
            taken = []
            for lane, behind in zip(self._lanes, passed, strict=True):
                taken += self._offer_a_step(lane, behind, moment, horizon)
                let_happen(deeds, moment)  # before another's step hides what was just done
            let_happen(self._events, moment)
            program.minimise(program.at_least(1, taken), 1, priority=2)
        for atoms in times.values():
            program.at_most_one([atom for atom in atoms if atom != FALSE])
            program.minimise(-program.at_least(1, atoms), 1, priority=1)
        for lane, other in combinations(self._lanes, 2):
            for pair in ((a, b) for a in lane for b in other if a.touches & b.touches):
                self._keep_apart(pair)

    def _offer_a_step(
        self, lane: Sequence[Item], behind: list[int], moment: int, horizon: int
    ) -> list[int]:
        """`behind` says of each step that it, or a later one, has been taken."""
        program, atoms = self._program, {}
        earliest = max(moment - (horizon - len(lane)) - LEFT_OUT, 0)
        for at in range(earliest, min(moment + LEFT_OUT + 1, len(lane))):
            if (atom := self._offer(lane[at], moment)) != FALSE:
                atoms[at] = self._atoms[lane[at]][moment] = atom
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

    def _offer(self, item: Item, moment: int) -> int:
        guards = [self._timeline.value(guard) for guard in item.guards]
        for atom in self._timeline.step([item.action]):
            self._choices[atom] = moment, item
            for guard in guards:
                self._program.forbid([atom, -guard])
            return atom
        return FALSE

    def _keep_apart(self, items: Sequence[Item]) -> None:
        times = [self._atoms[item] for item in items]
        for moment in times[0]:
            if all(moment in atoms for atoms in times):
                self._program.forbid([atoms[moment] for atoms in times])
