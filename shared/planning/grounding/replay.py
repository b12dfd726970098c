"""Steps through a model one action at a time, for code that executes, checks or explains a plan."""

from collections.abc import Iterable, Iterator
from functools import partial

from hearth.shared.planning.grounding.facts import patterns
from hearth.shared.planning.grounding.graph import Operator
from hearth.shared.planning.grounding.grounding import Grounding
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.definedness import implicit_preconditions
from hearth.shared.planning.model.domains import Schema
from hearth.shared.planning.model.formulas import Atom, Binding, Formula, Term, conjuncts, renamed
from hearth.shared.planning.model.models import Model
from hearth.shared.planning.model.plans import Rule


class Replay:
    """Actions are given as atoms: a schema's name, and then its things."""

    def __init__(self, model: Model) -> None:
        self.grounding = Grounding(model)
        self.state = State(self.grounding)
        # Each step and event, with the state before it.
        self.trail: list[tuple[Operator, State]] = []

    def holds(self, formula: Formula) -> bool:
        return self.state.holds(self.grounding.literal(formula, {}))

    def needs(self, action: Atom) -> list[Formula]:
        """The conjuncts of an action's precondition."""
        schema, binding = self._bound(action)
        return [renamed(part, binding) for part in conjuncts(schema.precondition)]

    def unmet(self, action: Atom) -> list[Formula]:
        """The conjuncts of its precondition that fail, or else the implicit ones that do."""
        schema, binding = self._bound(action)
        implicit = (
            renamed(x, binding) for x in implicit_preconditions(schema, self.grounding.domain)
        )
        unmet = [need for need in self.needs(action) if not self.holds(need)]
        return unmet or [need for need in implicit if not self.holds(need)]

    def broken(self, action: Atom) -> list[Rule]:
        """The rules that doing it would break."""
        ground = self.ground(action)
        after = self.state.after(ground) if ground else self.state
        return list(dict.fromkeys(each.rule for each in self.state.broken_by(after)))

    def do(self, action: Atom) -> tuple[list[Atom], list[Atom]]:
        """Apply an applicable action and any events. Gives the facts gained and those lost."""
        ground, before = self.ground(action), self.state
        assert ground, f"{action} can never be done"
        self.trail.append((ground, before))
        self.state = before.after(ground)
        self.let_events_happen(ground.arguments)
        return before.difference(self.state)

    def let_events_happen(self, things: Iterable[Term] = ()) -> None:
        named = (x for action in self.grounding.operators.values() for x in action.arguments)
        for event, after in events(self.state, [*things, *named], own=True):
            self.trail.append((event, self.state))
            self.state = after

    def ground(self, action: Atom) -> Operator | None:
        ground = self.grounding.operator(*self._bound(action))
        self.grounding.table.propagate()
        return ground

    def _bound(self, action: Atom) -> tuple[Schema, Binding]:
        schema = self.grounding.schemas[str(action[0])]
        return schema, dict(zip(schema.parameters, action[1:], strict=True))


def events(state: State, things: Iterable[Term], own: bool) -> Iterator[tuple[Operator, State]]:
    """Fire the events that are due for some things, each once, and give the state after each.

    With `own`, the model's events are included as well as its domain's.
    """
    grounding, things = state.grounding, list(dict.fromkeys(things))
    found: dict[Operator | None, None] = {}

    def keep(schema: Schema, binding: Binding) -> None:
        found[grounding.operator(schema, binding)] = None

    for schema in (grounding.schemas if own else grounding.domain.schemas).values():
        if schema.event and not schema.parameters:
            keep(schema, {})
        elif schema.event:
            first, atoms = schema.parameters[0], patterns(schema.parameters, schema.precondition)
            for thing in things:
                if (name := (schema.name, thing)) in grounding.named:
                    found[grounding.named[name]] = None
                else:
                    grounding.table.join(atoms, {first: thing}, partial(keep, schema))
    grounding.table.propagate()
    waiting = [event for event in found if event]
    while event := next((each for each in waiting if _is_due(each, state)), None):
        waiting.remove(event)
        state = state.after(event)
        yield event, state


def _is_due(event: Operator, state: State) -> bool:
    """Whether an event is applicable, and its first effect does not hold already."""
    return state.allows(event) and not all(state.holds(made) for _, made in event.effects[0][:1])
