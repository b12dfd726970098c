"""Puts a plan's steps into a world's script, and into English.

A *moment* is the steps that a team takes at once. With one character, each has a single step.
"""

from collections.abc import Sequence

from hearth.shared.home.beliefs import HANDS, Beliefs, Fact
from hearth.shared.home.goals import AGENT, SUBSTANCES
from hearth.shared.home.pddl_problems import read_problem
from hearth.shared.home.scene_effects import Effects
from hearth.shared.home.worlds import HOME, brought_files, is_built_in, world
from hearth.shared.planning.grounding.happenings import plan_line
from hearth.shared.planning.model.actors import STEP_SEPARATOR, actor_name
from hearth.shared.planning.model.plans import Step

OBSERVED = (
    *("state", "on", "inside", *HANDS, "holds", "room", "stands", "close", "facing", "searched"),
    *SUBSTANCES,
)


def script_line(moment: Sequence[Step], beliefs: Beliefs) -> str:
    """A moment in the world's own script. A step that is only waited for has no text."""
    line = world(beliefs.world).line
    texts = (
        "" if step.awaited else plan_line(line(step.action, beliefs), step.at, step.lasts)
        for step in moment
    )
    return _joined(moment, list(texts), "<{}> {}", beliefs)


def in_words(moment: Sequence[Step], names: dict[int, str], beliefs: Beliefs) -> str:
    rules = world(beliefs.world)
    if not rules.has_kinds and (own := read_problem(*brought_files(beliefs)).names):
        # An activity has the actions of the world `home`, and English for its objects.
        rules, names = world(HOME), {x: own.get(name, name) for x, name in names.items()}
    texts = [rules.words(step.action, names) for step in moment]
    return _joined(moment, texts, "{}: {}", beliefs)


def _joined(moment: Sequence[Step], texts: list[str], with_actor: str, beliefs: Beliefs) -> str:
    if not beliefs.team:
        return STEP_SEPARATOR.join(texts)
    pairs = zip(moment, texts, strict=True)
    return STEP_SEPARATOR.join(
        with_actor.format(actor_name(step.actor), text) for step, text in pairs
    )


def actor_in_words(actor: int, beliefs: Beliefs) -> str:
    return actor_name(actor) if beliefs.team else "the agent"


def is_note(fact: Fact, beliefs: Beliefs) -> bool:
    """Whether a fact is the agent's own bookkeeping, which no observation shows."""
    rules = world(beliefs.world)
    if rules.observations == "facts":
        return False
    return fact[-1] in rules.notes if fact[0] == "state" else fact[0] not in OBSERVED


def is_observed(fact: Fact, beliefs: Beliefs) -> bool:
    """Whether the beliefs have a state or a link that is among a step's effects."""
    name, first, second = (beliefs.agent if part == AGENT else part for part in fact)
    if not isinstance(first, int) or first not in beliefs.things:
        return False
    if name == "state":
        return second in beliefs.things[first].states
    if name in SUBSTANCES:
        return second in getattr(beliefs.things[first], str(name))
    return second in beliefs.targets(str(name), first)


def own_effects(step: Step, beliefs: Beliefs) -> Effects | None:
    """The visible effects of an action that a user has added, since no simulator knows them."""
    if not world(beliefs.world).has_robot or is_built_in(step.action.verb, beliefs.world):
        return None
    gains, losses = ([x for x in xs if not is_note(x, beliefs)] for xs in (step.gains, step.losses))
    return Effects(gains, losses)
