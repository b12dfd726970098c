"""The last check before a step is sent: steps and beliefs in, and any objection to them out.

The planner has proved that its plan keeps the rules, but only in the states that it predicted.
So the rules are checked again once anything else has happened or the user has edited them, and
always for a real robot.
"""

from collections.abc import Iterator, Sequence

from hearth.services.executor.run import Run
from hearth.shared.home import files
from hearth.shared.home.battery import BATTERY
from hearth.shared.home.beliefs import HANDS, Beliefs, Fact
from hearth.shared.home.conditions import symbol
from hearth.shared.home.house_rules import house_rules
from hearth.shared.home.situations import situation_of
from hearth.shared.home.supports import borne_by
from hearth.shared.home.worlds import Names, world
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.plans import Step
from hearth.shared.planning.model.regression import names_read
from hearth.shared.planning.pddl.domains import read_domain

# These links follow from where things are, so a step's effects don't list their changes.
SURROUNDINGS = ("close", "facing", "inside")


def objection(run: Run, moment: Sequence[Step], beliefs: Beliefs) -> str:
    """Why the next steps must not be taken, given the current beliefs. Empty if they may be."""
    if not world(beliefs.world).has_kinds:  # rules are about kinds of thing
        return ""
    things = (x for step in moment for x in step.action.things if x >= 0)
    if lost := [x for x in things if x not in beliefs.things]:
        name = Names(beliefs)[lost[0]] if lost[0] in beliefs.unseen else "a thing of the plan"
        return f"{name} is no longer to be seen"
    if not _may_break_a_rule(run, moment, beliefs):
        return ""
    replay = Replay(situation_of(run.case, beliefs))
    for action in (step.own_action for step in moment):
        atom: Fact = (action.verb, *action.things)
        if replay.state.numbers and any(BATTERY in names_read(x) for x in replay.unmet(atom)):
            return "the battery is too low for the next step"
        if broken := replay.broken(atom):
            return f"the next step would break the rule {broken[0].cited}"
        if moment[1:] and replay.ground(atom):
            replay.do(atom)
    return ""


def _may_break_a_rule(run: Run, moment: Sequence[Step], beliefs: Beliefs) -> bool:
    if run.is_as_planned and not files.has_changed_since(run.case.observed_at):
        return False
    if run.case.goal.rules or house_rules().statements:
        return True
    risky = read_domain(world(beliefs.world).domain).risky
    return any(step.actor or step.action.verb in risky for step in moment)


def can_be_predicted(beliefs: Beliefs) -> bool:
    """Whether a plan's states can be known ahead: one simulated agent, who sees everything."""
    is_alone_and_sees_all = not beliefs.team and beliefs.visible is None
    return is_alone_and_sees_all and world(beliefs.world).has_kinds and not beliefs.real_time


def is_as_planned(step: Step | None, before: Beliefs, after: Beliefs) -> bool:
    """Whether a step's own effects account for all that has changed."""
    if before.things.keys() != after.things.keys():
        return False
    expected = {*step.gains, *step.losses} if step else set()
    others = [fact for fact in _changes(before, after) if fact not in expected]
    if not (others and step):
        return not others
    moved = {symbol(after.agent, after)}
    if before.held() or after.held():
        moved |= {x for beliefs in (before, after) for x in borne_by([after.agent], beliefs)}
    return all(name in SURROUNDINGS and not moved.isdisjoint(terms) for name, *terms in others)


def _changes(before: Beliefs, after: Beliefs) -> Iterator[Fact]:
    """The facts that hold in just one of two beliefs about the same things."""
    for x, now in after.things.items():
        if (was := before.things[x]) != now:
            it = symbol(x, after)
            yield from (("state", it, each) for each in {*was.states} ^ {*now.states})
            yield from (("contains", it, each) for each in {*was.contains} ^ {*now.contains})
            yield from (("covered", it, each) for each in {*was.covered} ^ {*now.covered})
    for relation in before.links.keys() | after.links.keys():
        old, new = before.links.get(relation, {}), after.links.get(relation, {})
        for x in old.keys() | new.keys() if old != new else ():
            if old.get(x) != new.get(x):
                targets = {*old.get(x, ())} ^ {*new.get(x, ())}
                name = "holds" if relation in HANDS and x != after.agent else relation
                yield from ((name, symbol(x, after), symbol(y, after)) for y in targets)
