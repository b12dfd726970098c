"""What the executor says of a goal, and of a change in the world."""

from hearth.shared.home.beliefs import Beliefs, Fact
from hearth.shared.home.goals import Goal
from hearth.shared.home.worlds import Names, goal_in_words, world
from hearth.shared.planning.explanation.phrases import phrase
from hearth.shared.planning.grounding.happenings import plan_line
from hearth.shared.planning.model.plans import Problem, Step
from hearth.shared.runtime.bus.messages import Result


def describe(result: Result, goal: Goal, problem: Problem, beliefs: Beliefs) -> None:
    roles = (f"{name} = {role}" for name, role in goal.roles.items())
    result.goal = [*map(str, goal.literals()), *roles]
    result.understood = goal.words or result.understood or goal_in_words(goal, beliefs)
    result.answer = goal.answer
    skipped = (f"a house rule was not read: {mistake}" for mistake in problem.mistakes)
    result.caveat = "; ".join(filter(None, [goal.caveat, *skipped]))


def line(step: Step, beliefs: Beliefs) -> str:
    """What the agent only waits for has none."""
    action = world(beliefs.world).line(step.action, beliefs)
    return "" if step.awaited else plan_line(action, step.at, step.lasts)


def change(fact: Fact, known: dict[int, str], beliefs: Beliefs) -> str:
    """A fact that begins with `no` has stopped holding. `known` names things that may be gone."""
    names = None if beliefs.pddl else {**Names(beliefs), **known}
    return phrase(fact[1:], names, true=False) if fact[0] == "no" else phrase(fact, names)
