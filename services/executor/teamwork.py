"""A *moment*: the steps that a team takes at once. One character's has just one."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from hearth.services.executor import monitor, wording
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.goals import AGENT, Goal, Literal, Term
from hearth.shared.home.worlds import world
from hearth.shared.planning.model.actors import STEP_SEPARATOR, actor_name
from hearth.shared.planning.model.plans import Step
from hearth.shared.runtime.bus.messages import Part
from hearth.shared.text import listed


def first_moment(plan: Sequence[Step]) -> list[Step]:
    end = next((at for at in range(1, len(plan)) if not plan[at].beside), len(plan))
    return list(plan[:end])


def line(moment: Sequence[Step], beliefs: Beliefs) -> str:
    lines = ((step, wording.line(step, beliefs)) for step in moment)
    return STEP_SEPARATOR.join(
        f"<{actor_name(x.actor)}> {text}" if beliefs.team else text for x, text in lines
    )


def words(moment: Sequence[Step], names: dict[int, str], beliefs: Beliefs) -> str:
    told = ((step, world(beliefs.world).words(step.action, names)) for step in moment)
    return STEP_SEPARATOR.join(
        f"{actor_name(x.actor)}: {text}" if beliefs.team else text for x, text in told
    )


def parts(moment: Sequence[Step], beliefs: Beliefs) -> list[Part]:
    """For the world."""
    steps = moment if beliefs.team else ()
    return [Part(step.actor, step.action, monitor.own_effects(step, beliefs)) for step in steps]


def without_events(moment: Iterable[Step], beliefs: Beliefs) -> list[Step]:
    """What follows of itself is told with a moment's last step, though it may rest on any."""
    earned = world(beliefs.world).notes
    return [replace(x, gains=[fact for fact in x.gains if fact[-1] not in earned]) for x in moment]


def as_seen_by(actor: int, before: Beliefs, after: Beliefs) -> tuple[Beliefs, Beliefs]:
    """For memory, which can't tell whose look it was that found a thing."""
    if not before.team:
        return before, after
    agent = before.team[actor]
    return replace(before, agent=agent, searched=after.searched), replace(after, agent=agent)


def change_of_hands(before: Beliefs, after: Beliefs) -> str:
    """Who has stopped, or started again, in words."""
    was, now = before.stopped(), after.stopped()
    news = [f"{name(actor, after)} has stopped" for actor in now if actor not in was]
    news += (f"{name(actor, after)} has started again" for actor in was if actor not in now)
    return listed(news)


def name(actor: int, beliefs: Beliefs) -> str:
    return actor_name(actor) if beliefs.team else "the agent"


def handed_over(goal: Goal, beliefs: Beliefs) -> Goal | None:
    """Words speak to the whole team, so what they ask of one that has stopped passes on."""
    team, stopped = beliefs.team, [beliefs.team[actor] for actor in beliefs.stopped()]
    gone: list[Term] = [(AGENT,) if x == beliefs.agent else (x,) for x in stopped]
    heirs = {term: (x,) for x in reversed(team) if x not in stopped for term in gone}

    def recast(literal: Literal) -> Literal:
        terms = [literal.subject, literal.object]
        if literal.name == "close" and literal.object in heirs:
            terms.reverse()  # it is the character that comes near
        subject, place = (heirs.get(term, term) for term in terms)
        return replace(literal, subject=subject, object=place)

    stages = [[*map(recast, stage)] for stage in goal.stages]
    return None if stages == goal.stages else replace(goal, stages=stages)
