"""Compiles someone else's script for checking, in place of a goal for planning."""

from collections.abc import Iterator

from hearth.services.compiler.demands import Demand, Picker
from hearth.services.compiler.facts import Statement
from hearth.services.compiler.home import Home
from hearth.services.compiler.library import library
from hearth.services.compiler.scope import Grounder, Scope
from hearth.services.compiler.stage import link
from hearth.shared.bus.messages import Case
from hearth.shared.model.beliefs import Beliefs
from hearth.shared.model.goals import Goal, Literal
from hearth.shared.model.plans import Action, Problem


def compile_script(actions: list[Action], goal: Goal, beliefs: Beliefs) -> Problem:
    """Nothing is pruned that a step or the goal could turn on."""
    home = Home(beliefs, Case(readings=[goal]))
    demands = [Picker(goal, {}, home).unpicked(literal) for literal in goal.literals()]
    for demand in demands:
        demand.movers, demand.places = demand.subjects, demand.objects
    deeds = [
        Demand(Literal("did", action.things, words=(action.verb,)), [], [], list(action.things))
        for action in actions
    ]
    scope = Scope([*demands, *deeds], demands)
    Grounder(home, library().house_kinds, whole=True).ground(scope)
    scope.things |= {y for x in scope.things for y in beliefs.holders(x) if y != home.agent}
    scope.demands, scope.shelves, scope.clutter = demands, [], set()
    extras = [fact for action in actions for fact in _makes_possible(action)]
    names = {x: home.name(x) for x in beliefs.things}
    return Problem(*link([scope], extras, "replay", False, home), names)


def _makes_possible(action: Action) -> Iterator[Statement]:
    yield "action", ("do", action.verb, *action.things)
    yield "scripted", ("do", action.verb, *action.things)
    yield "asked", action.verb, action.things[0] if action.things else "agent"
