"""Turns a dry run's decision into a `Preview`, and a preview into the task that carries it out.

What is approved is what is done. So the words are not read again: the preview keeps their goal,
with each description replaced by the things that its plan used, and each time of day by its date.
"""

import time

from msgspec import Struct
from msgspec.structs import replace

from hearth.services.executor.admission import new_run
from hearth.services.executor.run import Run
from hearth.shared.errors import BadInputError
from hearth.shared.home import dates
from hearth.shared.home.beliefs import Beliefs, unpack
from hearth.shared.home.case import Bindings
from hearth.shared.home.conditions import expanded, resolve
from hearth.shared.home.goals import AGENT, REQUEST, Goal, Literal, Term, is_role
from hearth.shared.home.news import News
from hearth.shared.home.time_constraints import Timing
from hearth.shared.home.worlds import Names
from hearth.shared.planning.model.actors import split_actor
from hearth.shared.planning.model.plans import Plan, Problem
from hearth.shared.runtime.bus import messages as m
from hearth.shared.text import listed

OWN_FIELDS = ("task", "turn", "id", "client", "approves", "deadline", "dry_run", "frozen", "may")
NO_LONGER_FITS = "the plan that was shown no longer fits"


class Preview(Struct, omit_defaults=True):
    task: m.Task
    goal: Goal | None = None  # none if the agent must look round before it can understand the words
    things: dict[int, str] = {}  # the class of each id that the goal names
    numbering: str = ""  # of those ids
    picked_up: set[int] | None = None  # by the plan, if that reaches the goal and is for now
    news: News | None = None  # the portions that were set out for it


def preview_of(task: m.Task, decision: m.Decision, problem: Problem) -> Preview:
    goal, plan, beliefs = decision.case.goal, decision.plans[0], unpack(decision.case.beliefs)
    if goal.looks:
        return Preview(task)
    # A dry run stores nothing, so a rule that was told with the request travels in its goal.
    rules = [replace(x, rule=replace(x.rule, file=REQUEST, line=0)) for x in goal.rules]
    goal = replace(goal, rules=rules)
    if task.every or (goal.timing and goal.timing.every):  # each turn chooses its own things
        return Preview(task, goal, numbering=beliefs.numbering)
    goal = _with_things(goal, decision.bindings, plan, beliefs)
    goal = replace(goal, timing=goal.timing and _with_dates(goal.timing))
    named = {x for each in goal.literals() for x in each.subject + each.object}
    things = {x: thing.type for x, thing in beliefs.things.items() if x in named}
    is_whole = problem.whole and not (plan.assumption or beliefs.remembered)
    dated = replace(task, at=_dated(task.at), by=_dated(task.by))
    picked_up = _picked_up(plan) if is_whole else None
    return Preview(dated, goal, things, beliefs.numbering, picked_up, decision.case.request.news)


def check_fields(task: m.Task) -> None:
    """Refuse a task that approves a preview and also says what to do."""
    bare = m.Task(**{name: getattr(task, name) for name in OWN_FIELDS})
    if task != bare:
        raise BadInputError("a task that approves a preview has no words, goal, world or times")


def carrying_out(task: m.Task, preview: Preview) -> tuple[m.Task, Run]:
    """The task as if it had been sent with the preview's fields, and its run."""
    whole = replace(preview.task, after="", **{name: getattr(task, name) for name in OWN_FIELDS})
    run = new_run(whole)
    run.case.request.given, run.case.request.approves = preview.goal, task.approves
    run.case.request.news = preview.news
    return whole, run


def mismatch(preview: Preview, decision: m.Decision) -> str:
    """Why an approved task's first plan differs from its preview. Empty if it doesn't."""
    beliefs = unpack(decision.case.beliefs)
    if preview.numbering not in ("", beliefs.numbering):
        return f"{NO_LONGER_FITS}: another home has been loaded"
    if not all(beliefs.still_has(x, kind, "") for x, kind in preview.things.items()):
        return f"{NO_LONGER_FITS}: one of its things is no longer in the home"
    if preview.picked_up is None or not decision.plans:
        return ""
    others = sorted(_picked_up(decision.plans[0]) - preview.picked_up - preview.things.keys())
    names = listed([Names(beliefs)[x] for x in others])
    return f"{NO_LONGER_FITS}: it would now mean picking up {names}" if others else ""


def _picked_up(plan: Plan) -> set[int]:
    gains = (fact for step in plan.steps for fact in step.gains)
    held = (fact[-1] for fact in gains if split_actor(str(fact[0]))[0] == "holds")
    return {x for x in held if isinstance(x, int)}


def _with_things(goal: Goal, bindings: Bindings, plan: Plan, beliefs: Beliefs) -> Goal:
    """The goal with the plan's things in place of its roles. Unbound roles are left alone."""
    bound = {name: things for name, things in bindings.items() if things}
    acted_on = {x for step in plan.steps for x in step.action.things}
    changed = {x for step in plan.steps for fact in step.gains for x in fact[1:]}

    def unnamed(term: Term) -> Term:
        return tuple(
            x for each in term for x in (bound.get(each, [each]) if is_role(each) else [each])
        )

    def narrowed(term: Term, least: int) -> Term:
        choices = resolve(term, beliefs, bound)
        for used in (acted_on & changed, acted_on):
            if AGENT not in term and len(things := [x for x in choices if x in used]) >= least:
                return tuple(things)
        return unnamed(term)

    def pinned(each: Literal) -> Literal:
        if each.negated:
            return replace(each, subject=unnamed(each.subject), object=unnamed(each.object))
        subject, place = narrowed(each.subject, each.count), narrowed(each.object, 1)
        return replace(each, subject=subject, object=place)

    stages = [[*map(pinned, expanded(stage, goal.roles, bindings))] for stage in goal.stages]
    roles = {
        name: replace(role, place=unnamed(role.place))
        for name, role in goal.roles.items()
        if name not in bound
    }
    timing = goal.timing
    if timing:
        pauses = (replace(each, appliances=unnamed(each.appliances)) for each in timing.pauses)
        timing = replace(timing, pauses=tuple(pauses), request="")
    return replace(goal, stages=stages, roles=roles, timing=timing)


def _with_dates(timing: Timing) -> Timing:
    """A later pause is counted from the one before it, so only the first is given a date."""
    pauses = [*(replace(x, time=_dated(x.time)) for x in timing.pauses[:1]), *timing.pauses[1:]]
    return replace(timing, pauses=tuple(pauses), by=_dated(timing.by), until=_dated(timing.until))


def _dated(when: str) -> str:
    """A time of day with its date, so that a late approval doesn't move it to tomorrow."""
    if not when or dates.span(when) is not None:
        return when
    return dates.stamp(dates.moment(when, time.time()))
