"""Updates beliefs in a PDDL world: earlier beliefs and the changed facts in, new beliefs out."""

from hearth.shared.home.beliefs import Beliefs
from hearth.shared.runtime.bus.messages import Observation


def perceive(earlier: Beliefs | None, seen: Observation) -> Beliefs:
    beliefs = earlier or Beliefs(seen.world, seen.agent, seen.things, {}, pddl=seen.pddl)
    lost = set(seen.losses)
    beliefs.facts = [fact for fact in beliefs.facts if fact not in lost] + seen.gains
    return beliefs
