"""clingo lays a team's plan into as few moments as it can.

Each character keeps the order of its own steps, and may wait or leave one out: a cupboard is not
shut just before another opens it. The model's needs, effects and rules bind the joint state.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, combinations, permutations

from hearth.services.reasoner.dependencies import leaves
from hearth.services.reasoner.effort import Effort, LimitError
from hearth.services.reasoner.ground_program import GroundProgram
from hearth.services.reasoner.timeline import Timeline
from hearth.shared.model.actors import owner
from hearth.shared.model.formulas import Term
from hearth.shared.model.models import REACHED
from hearth.shared.model.nodes import FALSE, GroundAction
from hearth.shared.model.states import State

Moment = list[GroundAction]  # a step of each of some characters, in their order, and events

LEFT_OUT = 3  # steps of one character, that may gain it time
CONFLICTS = 500
MOST_CHOICES = 5_000  # of a step at a moment
EVERY_ORDER = 4  # of so many steps at one moment is tried


@dataclass(eq=False)
class _Item:
    action: GroundAction
    guards: list[int]  # held when it was taken in turn, and must again
    touches: set[Term]
    atoms: dict[int, int] = field(default_factory=dict)  # by moment: that it happens then


def lay_out(
    start: State, actions: Sequence[GroundAction], goal: int, effort: Effort
) -> list[Moment]:
    """`actions` are a valid plan. If nothing better is found, they are taken one at a time."""
    grounding, states = start.grounding, list(accumulate(actions, State.after, initial=start))
    items = list(_items(actions, states))
    wanted = [goal, *(-x for x in list(grounding.untidy) if states[-1].holds(-x))]
    lanes: dict[int, list[_Item]] = {}
    for item in (item for item in items if not item.action.schema.event):
        lanes.setdefault(owner(item.action.schema.name)[1], []).append(item)
    moments = None
    with effort.timing("moments"):
        for horizon in _horizons([len(lane) for lane in lanes.values()]):
            timetable = _Timetable(start, items, [lanes[x] for x in sorted(lanes)], wanted, effort)
            if (moments := timetable.solve(horizon)) is not None:
                break
    moments = [[action] for action in actions] if moments is None else moments
    if not _is_sound(start, [*chain(*moments)], wanted):
        raise LimitError("the one that was found did not stand up to its check")
    return moments


def _horizons(lengths: list[int]) -> Iterator[int]:
    horizon, more = max(lengths, default=0), 2
    while lengths:
        if sum(n * (horizon - n + 2 * LEFT_OUT) for n in lengths) > MOST_CHOICES + 20 * horizon:
            return
        yield horizon
        if horizon >= sum(lengths):
            return
        horizon, more = min(max(lengths) + more, sum(lengths)), 2 * more


def _items(actions: Sequence[GroundAction], states: Sequence[State]) -> Iterator[_Item]:
    """A step stays as usual as it was, and one that meets a later stage waits for its turn."""
    grounding, stage = states[0].grounding, 0
    model = grounding.model
    assert model.team
    for action, state, after in zip(actions, states, states[1:], strict=False):
        usual = grounding.literal(action.schema.usually, action.binding)
        guards = [usual] if state.holds(usual) else []
        asked = leaves(grounding, grounding.literal(model.stages[stage].formula, {}))
        if stage and any(after.holds(x) and not state.holds(x) for x in asked):
            guards.append(grounding.fluent((REACHED, stage - 1)))
        is_walk = owner(action.schema.name)[0] in model.team.walks
        yield _Item(action, guards, set() if is_walk else set(action.arguments))
        stage += action.schema in grounding.milestones


class _Timetable:
    def __init__(
        self,
        start: State,
        items: Sequence[_Item],
        lanes: Sequence[Sequence[_Item]],
        wanted: Sequence[int],
        effort: Effort,
    ) -> None:
        self._start, self._lanes, self._wanted = start, lanes, wanted
        self._events = [item for item in items if item.action.schema.event]
        self._program = GroundProgram(effort)
        noted = (made for item in self._events for _, made in item.action.effects[0][:1])
        watched = [*wanted, *noted, *(guard for item in items for guard in item.guards)]
        actions, forbidden = (item.action for item in items), start.grounding.forbidden
        self._timeline = Timeline(self._program, start, actions, watched, forbidden)
        self._choices: dict[int, tuple[int, _Item]] = {}  # in their order, with their moments
        for item in items:
            item.atoms = {}

    def solve(self, horizon: int) -> list[Moment] | None:
        """Steps that turn out to depend on their order within a moment are kept apart."""
        self._encode(horizon)
        wanted = [self._timeline.value(literal) for literal in self._wanted]
        while FALSE not in wanted:
            true = self._program.solve(wanted, [*self._choices], CONFLICTS)
            if true is None:
                break
            moments: dict[int, list[_Item]] = {}
            for moment, item in (each for atom, each in self._choices.items() if atom in true):
                moments.setdefault(moment, []).append(item)
            clashes = list(_clashes(self._start, [*moments.values()]))
            if not clashes:
                return [[item.action for item in items] for items in moments.values()]
            for clash in clashes:
                self._keep_apart(clash)
        return None

    def _encode(self, horizon: int) -> None:
        program, own = self._program, self._start.grounding.model.events
        deeds = [item for item in self._events if item.action.schema in own]
        passed = [[FALSE] * len(lane) for lane in self._lanes]
        times: dict[_Item, list[int]] = {item: [] for item in self._events}

        def let_happen(events: Sequence[_Item], moment: int) -> None:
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
        self, lane: Sequence[_Item], behind: list[int], moment: int, horizon: int
    ) -> list[int]:
        """`behind` says of each step that it, or a later one, has been taken."""
        program, atoms = self._program, {}
        earliest = max(moment - (horizon - len(lane)) - LEFT_OUT, 0)
        for at in range(earliest, min(moment + LEFT_OUT + 1, len(lane))):
            if (atom := self._offer(lane[at], moment)) != FALSE:
                atoms[at] = lane[at].atoms[moment] = atom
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

    def _offer(self, item: _Item, moment: int) -> int:
        guards = [self._timeline.value(guard) for guard in item.guards]
        for atom in self._timeline.step([item.action]):
            self._choices[atom] = moment, item
            for guard in guards:
                self._program.forbid([atom, -guard])
            return atom
        return FALSE

    def _keep_apart(self, items: Sequence[_Item]) -> None:
        for moment in items[0].atoms:
            if all(moment in item.atoms for item in items):
                self._program.forbid([item.atoms[moment] for item in items])


def commute(state: State, steps: Sequence[GroundAction]) -> bool:
    """Steps are truly at one moment only if they could be taken in any order."""
    turns = [[*steps[at:], *steps[:at]] for at in range(len(steps))]
    orders = permutations(steps) if len(steps) <= EVERY_ORDER else [*turns, steps[::-1]]
    return all(_is_sound(state, order) for order in orders)


def _clashes(state: State, moments: Sequence[Sequence[_Item]]) -> Iterator[Sequence[_Item]]:
    for items in moments:
        steps = [item for item in items if not item.action.schema.event]
        if len(steps) > 1 and not commute(state, [item.action for item in steps]):
            able = combinations((item for item in steps if state.allows(item.action)), 2)
            pairs = [[a, b] for a, b in able if not commute(state, [a.action, b.action])]
            yield from pairs or [steps]
        for item in items:
            state = state.after(item.action)


def _is_sound(state: State, actions: Sequence[GroundAction], wanted: Sequence[int] = ()) -> bool:
    for action in actions:
        before, state = state, state.after(action)
        if not before.allows(action) or before.broken_by(state):
            return False
    return all(map(state.holds, wanted))
