"""What is only remembered is a guess, which sight must settle before a plan relies on it."""

from msgspec.structs import replace

from hearth.shared.knowledge.kinds import graph
from hearth.shared.knowledge.worlds import name_of
from hearth.shared.model.beliefs import Beliefs
from hearth.shared.model.plans import Action, Plan, Step


def up_to_first_doubt(plan: Plan, beliefs: Beliefs, names: dict[int, str]) -> Plan:
    """The plan, with its `probe` at the first approach to a remembered thing.

    That step goes to where the thing is thought to be: a simulator would lead the agent to the
    thing itself, wherever it has gone. That place is added to `names`.
    """
    for at, step in enumerate(plan.steps[: plan.probe or None]):
        verb, things = step.action.verb, step.action.things
        if len(things) == 1 and things[0] in beliefs.remembered:
            place = beliefs.fixture_of(things[0])
            if place is not None and place != things[0]:
                step = Step(Action(verb, (place,)), step.leg)
                names.setdefault(place, name_of(place, beliefs, graph()))
            return replace(
                plan, steps=[*plan.steps[:at], step, *plan.steps[at + 1 :]], probe=at + 1
            )
    return plan
