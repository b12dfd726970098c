"""Picks out the steps from which a rule may be learned."""

from hearth.shared.home.amendments import Attempt
from hearth.shared.home.beliefs import Beliefs, Fact
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.plans import Step
from hearth.shared.runtime.bus.messages import Case

MOST_OF_A_VERB = 3  # successes between two laps, since each carries its beliefs


def note(case: Case, key: str, step: Step, refused: bool, before: Beliefs, after: Beliefs) -> None:
    """A refusal, a surprise, or a use of an action that has had one. A game's rules are known."""
    if case.frozen or world(after.world).game:
        return
    verb = step.action.verb
    noted = sum(attempt.action.verb == verb for attempt in case.attempts)
    wanted = verb in case.watched and (noted < MOST_OF_A_VERB or bool(case.set_aside))
    if refused or wanted or _surprises(step, before, after):
        attempt = Attempt(key, step.action, refused, before.pack(), after.pack(), case.notes)
        case.attempts.append(attempt)


def _surprises(step: Step, before: Beliefs, after: Beliefs) -> bool:
    def facts(beliefs: Beliefs) -> set[Fact]:
        both = (x for x in step.action.things if x in before.things and x in after.things)
        states = (("state", x, state) for x in both for state in beliefs.things[x].states)
        return {*beliefs.facts, *states}

    return bool((facts(before) ^ facts(after)).difference(step.gains, step.losses))
