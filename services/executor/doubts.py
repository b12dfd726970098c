"""What is only remembered is a guess, which sight must settle before a plan relies on it."""

from msgspec.structs import replace

from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.kinds import graph
from hearth.shared.home.worlds import name_of, world
from hearth.shared.planning.model.plans import Action, Plan, Step


def up_to_first_doubt(plan: Plan, beliefs: Beliefs, names: dict[int, str]) -> Plan:
    """The plan, with its `probe` at the first approach to a remembered place.

    A step towards a remembered thing goes to where it is thought to be, since the thing itself
    may have gone anywhere. That place is added to `names`.
    """
    steps = plan.steps.copy()
    for at, step in enumerate(plan.steps[: plan.probe or None]):
        verb, things = step.action.verb, step.action.things
        if verb in world(beliefs.world).approaches and things and things[0] in beliefs.remembered:
            place = beliefs.fixture_of(things[0])
            if place is not None and place != things[0]:
                steps[at] = Step(Action(verb, (place,)), actor=step.actor, beside=step.beside)
                names.setdefault(place, name_of(place, beliefs, graph()))
            if place is None or place in beliefs.remembered or beliefs.is_room(place):
                return replace(plan, steps=steps, probe=at + 1)
    return replace(plan, steps=steps)
