"""Compares what is observed with what the plan expects, and says in words where they differ."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from hearth.shared.home.beliefs import HANDS, Beliefs, Fact
from hearth.shared.home.conditions import symbol
from hearth.shared.home.goals import SUBSTANCES
from hearth.shared.home.steps import actor_in_words, is_note, is_observed
from hearth.shared.home.supports import borne_by
from hearth.shared.home.worlds import Names, world
from hearth.shared.planning.explanation.phrases import phrase
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.models import Model
from hearth.shared.planning.model.plans import Action, Plan, Step
from hearth.shared.text import listed

PLACES = ("on", "inside")
CHECKED = ("state", *PLACES, *HANDS, *SUBSTANCES)  # the effects that are checked after each step
NO = "no"  # ("no", *fact): the fact has stopped holding

# --- Before a step


def things_used(plan: Plan, beliefs: Beliefs) -> dict[int, str]:
    """The things that a plan acts on, with their names."""
    names = Names(beliefs)
    return {x: names[x] for step in plan.steps for x in step.action.things}


def with_memory_check(plan: Plan, beliefs: Beliefs, names: dict[int, str]) -> Plan:
    """Cut a plan short where it first reaches a remembered place, so that it is made anew.

    A step towards a remembered thing goes to where that is thought to be, since the thing itself
    may have gone anywhere. That place is added to `names`.
    """
    steps = plan.steps.copy()
    for at, step in enumerate(plan.steps[: plan.probe or None] if beliefs.remembered else ()):
        verb, things = step.action.verb, step.action.things
        if verb in world(beliefs.world).approaches and things and things[0] in beliefs.remembered:
            place = beliefs.fixture_of(things[0])
            if place is not None and place != things[0]:
                steps[at] = Step(Action(verb, (place,)), actor=step.actor, beside=step.beside)
                names.setdefault(place, Names(beliefs)[place])
            if place is None or place in beliefs.remembered or beliefs.is_room(place):
                return replace(plan, steps=steps, probe=at + 1)
    return replace(plan, steps=steps)


def is_untidy(model: Model) -> bool:
    """Whether one of the agent's habits is broken, as by holding what it only meant to move."""
    return bool(Replay(model).state.broken_habits())


# --- After a step


def missed(step: Step, after: Beliefs) -> list[Fact]:
    """The observed facts that contradict the step's expected effects."""
    if world(after.world).observations == "facts":
        true = set(after.facts)
        absent = [(NO, *fact) for fact in step.gains if fact not in true]
        return [*absent, *(fact for fact in step.losses if fact in true)]

    def in_sight(fact: Fact) -> bool:
        things = (x for x in fact[1:] if isinstance(x, int))
        is_shown = fact[0] in CHECKED and not is_note(fact, after)
        return is_shown and (after.visible is None or all(x in after.visible for x in things))

    return [
        *((NO, *fact) for fact in step.gains if in_sight(fact) and not is_observed(fact, after)),
        *(fact for fact in step.losses if in_sight(fact) and is_observed(fact, after)),
    ]


def surprise(
    step: Step | None, missed: list[Fact], before: Beliefs, after: Beliefs, used: Mapping[int, str]
) -> str:
    """The first thing that the plan didn't foresee, in words. `used` are the plan's things."""
    if after.team:
        was, now = before.stopped(), after.stopped()
        news = [f"{actor_in_words(x, after)} has stopped" for x in now if x not in was]
        news += (f"{actor_in_words(x, after)} has started again" for x in was if x not in now)
        if news:
            return listed(news)
    if before.passages != after.passages:
        return "the map has changed"
    changes = missed or _unexplained(step, before, after, used)
    return change_in_words(changes[0], used, after) if changes else ""


def has_revealed_a_place(
    step: Step, rest: list[Step], searching: bool, before: Beliefs, after: Beliefs
) -> bool:
    """Whether a step revealed a new place: any in a search, or else one that the plan uses."""
    new = after.looked_into() - before.looked_into()
    unforeseen = (x for x in new if ("searched", x) not in step.gains)
    used = {x for later in rest for x in later.action.things}
    return bool(new) if searching else not used.isdisjoint(unforeseen)


def change_in_words(change: Fact, known: Mapping[int, str], beliefs: Beliefs) -> str:
    """A change in English. `known` names things that may no longer be among the beliefs."""
    names = {**Names(beliefs), **known} if world(beliefs.world).has_kinds else None
    return phrase(change[1:], names, true=False) if change[0] == NO else phrase(change, names)


def _unexplained(
    step: Step | None, before: Beliefs, after: Beliefs, watched: Collection[int]
) -> list[Fact]:
    """What has changed about the team or the watched things, and not by the step's doing."""
    expected = {*step.gains, *step.losses} if step else set()
    if world(after.world).observations == "facts":
        was, now = before.lasting_facts(), after.lasting_facts()
        gained, lost = now - was - expected, was - now - expected
        return [*sorted(gained), *((NO, *fact) for fact in sorted(lost))]
    touched = set(step.action.things) if step else set()
    if world(after.world).has_supports:  # things move with what they are on or in
        touched |= borne_by([*before.members(), *touched], before) - {*before.members()}
    found: list[Fact] = []
    for x in (*before.members(), *watched):
        if x in before.things and x not in touched:
            was, now = _facts_of(x, before), _facts_of(x, after)
            changed = sorted(now - was, key=str) + [(NO, *f) for f in sorted(was - now, key=str)]
            found += (
                fact
                for fact in changed
                if fact[-3:] not in expected
                and touched.isdisjoint(fact[-1:])
                and (fact[-3] != "state" or x not in before.members() or not step)
            )
    return found


def _facts_of(x: int, beliefs: Beliefs) -> set[Fact]:
    """A thing's states and place, or a character's states and what it holds."""
    if x not in beliefs.things:
        return set()
    it = symbol(x, beliefs)
    facts: set[Fact] = {("state", it, state) for state in beliefs.things[x].states}
    is_member = x in beliefs.members()
    for relation in HANDS if is_member else PLACES:
        facts |= {(relation, it, y) for y in beliefs.targets(relation, x) if not beliefs.is_room(y)}
    if not (is_member or x in beliefs.carried()) and (room := beliefs.room_of(x)) is not None:
        facts.add(("room", it, room))
    return facts
