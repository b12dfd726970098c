"""Holds what was observed against what the plan expected."""

from collections.abc import Collection, Sequence

from hearth.shared.home.battery import BATTERY
from hearth.shared.home.beliefs import HANDS, Beliefs, Fact
from hearth.shared.home.goals import AGENT
from hearth.shared.home.house_rules import house_rules
from hearth.shared.home.situations import situation_of
from hearth.shared.home.truth import holds
from hearth.shared.home.worlds import Names, is_built_in, world
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.plans import Plan, Step
from hearth.shared.planning.model.regression import names_read
from hearth.shared.planning.pddl.domains import read_domain
from hearth.shared.runtime.bus.messages import Case, Effects

PLACES = ("on", "inside")
CHECKED = ("state", *PLACES, *HANDS)  # after each step
OBSERVED = (*CHECKED, "holds", "room", "close", "facing", "searched")


def is_note(fact: Fact, beliefs: Beliefs) -> bool:
    """Whether a fact is the agent's own bookkeeping, which no observation shows."""
    if beliefs.pddl:
        return False
    return fact[-1] in world(beliefs.world).notes if fact[0] == "state" else fact[0] not in OBSERVED


def own_effects(step: Step, beliefs: Beliefs) -> Effects | None:
    """A simulator has no rules for an action that a user has added, so it is told what to show."""
    if beliefs.pddl or is_built_in(step.action.verb, beliefs.world):
        return None
    gains, losses = ([x for x in xs if not is_note(x, beliefs)] for xs in (step.gains, step.losses))
    return Effects(gains, losses)


def counted_on(plan: Plan, beliefs: Beliefs) -> dict[int, str]:
    """The things that a plan acts on, with their names."""
    names = Names(beliefs)
    return {x: names[x] for step in plan.steps for x in step.action.things}


def objection(moment: Sequence[Step], beliefs: Beliefs, case: Case) -> str:
    """The rule that the next steps would break, by all that is believed now."""
    if beliefs.pddl:
        return ""
    has_own_rules = case.goal.rules or house_rules().statements
    risky = read_domain(world(beliefs.world).domain).risky
    if not (has_own_rules or any(step.action.verb in risky for step in moment)):
        return ""
    replay = Replay(situation_of(case, beliefs))
    for action in (step.own_action for step in moment):
        atom: Fact = (action.verb, *action.things)
        if replay.state.numbers and any(BATTERY in names_read(x) for x in replay.unmet(atom)):
            return "the battery is too low for the next step"
        if broken := replay.broken(atom):
            return f"the next step would break the rule that {broken[0].text}"
        if moment[1:] and replay.ground(atom):
            replay.do(atom)
    return ""


def is_untidy(beliefs: Beliefs, case: Case) -> bool:
    replay = Replay(situation_of(case, beliefs))
    return any(map(replay.state.holds, list(replay.grounding.broken_habits)))


def fill_in(step: Step | None, before: Beliefs, after: Beliefs) -> bool:
    """No observation ties a thing to one that is shut away, so there the model's word stands."""
    if after.visible is None or world(after.world).game:
        return False
    hidden = after.things.keys() - after.visible
    facts: list[Fact] = [
        (relation, AGENT if x == after.agent else x, y)
        for relation in ("on", "close")
        for x in (after.visible if relation == "on" else after.members())
        for y in before.targets(relation, x)
        if y in hidden and (x in after.members() or not after.targets("on", x))
    ]
    if step:
        facts = [fact for fact in facts if fact not in step.losses]
        facts += (x for x in step.gains if x[0] in ("on", "close") and x[2] in hidden)
    for relation, x, y in facts:
        source = after.agent if x == AGENT else int(x)
        if y not in (known := after.targets(str(relation), source)):
            after.links.setdefault(str(relation), {})[source] = [*known, int(y)]
    return bool(facts)


def missed(step: Step, after: Beliefs) -> list[Fact]:
    """What the step should have changed, and in plain sight did not."""
    if after.pddl:
        true = set(after.facts)
        kept = (("no", *fact) for fact in step.losses if fact in true)
        return [*(fact for fact in step.gains if fact not in true), *kept]

    def in_sight(fact: Fact) -> bool:
        things = (x for x in fact[1:] if isinstance(x, int))
        shown = fact[0] in CHECKED and not is_note(fact, after)
        return shown and (after.visible is None or all(x in after.visible for x in things))

    return [
        *(fact for fact in step.gains if in_sight(fact) and not holds(fact, after)),
        *(("no", *fact) for fact in step.losses if in_sight(fact) and holds(fact, after)),
    ]


def surprises(
    step: Step | None, before: Beliefs, after: Beliefs, watched: Collection[int]
) -> list[Fact]:
    """What changed, of the things that the plan counts on, though the step doesn't explain it."""
    expected = {*step.gains, *step.losses} if step else set()
    if after.pddl:
        gained, lost = {*after.facts} - {*before.facts}, {*before.facts} - {*after.facts}
        return [*sorted(gained - expected), *(("no", *fact) for fact in sorted(lost - expected))]
    touched = set(step.action.things) if step else set()
    found: list[Fact] = []
    for x in (*before.members(), *watched):
        if x in before.things and x not in touched:
            was, now = _facts(x, before), _facts(x, after)
            changed = sorted(now - was, key=str) + [("no", *f) for f in sorted(was - now, key=str)]
            found += (
                fact
                for fact in changed
                if fact[-3:] not in expected
                and touched.isdisjoint(fact[-1:])
                and (fact[-3] != "state" or x not in before.members() or not step)
            )
    return found


def _facts(x: int, beliefs: Beliefs) -> set[Fact]:
    if x not in beliefs.things:
        return set()
    it = AGENT if x == beliefs.agent else x
    facts: set[Fact] = {("state", it, state) for state in beliefs.things[x].states}
    is_member = x in beliefs.members()
    for relation in HANDS if is_member else PLACES:
        facts |= {(relation, it, y) for y in beliefs.targets(relation, x) if not beliefs.is_room(y)}
    if not (is_member or x in beliefs.carried()) and (room := beliefs.room_of(x)) is not None:
        facts.add(("room", it, room))
    return facts


def brings_news(
    step: Step, rest: list[Step], searching: bool, before: Beliefs, after: Beliefs
) -> bool:
    """A search has had its answer, or a place that the plan uses is not as it was assumed."""
    new = set(after.searched).difference(before.searched)
    unforeseen = (x for x in new if ("searched", x) not in step.gains)
    used = {x for later in rest for x in later.action.things}
    return bool(new) if searching else not used.isdisjoint(unforeseen)


def negated(change: Fact) -> Fact:
    return change[1:] if change[0] == "no" else ("no", *change)
