"""Carries out one task's plan. In goes a decision, a percept or a halt; out come the messages.

`decided` takes up a plan, `perceived` takes in what came of a step, and `_proceed` sends the next.
"""

import time
from collections.abc import Iterator

from msgspec.structs import replace

from hearth.services.executor import (
    detour,
    ending,
    hidden_effects,
    monitor,
    pauses,
    routing,
    schedule,
    second_look,
    waiting,
)
from hearth.services.executor.episode import note_attempt
from hearth.services.executor.run import Run
from hearth.shared.home import battery, steps
from hearth.shared.home.beliefs import Beliefs, Fact, unpack
from hearth.shared.home.conditions import expanded, unmet
from hearth.shared.home.goals import AGENT, Goal, Literal, Term, is_role
from hearth.shared.home.phrases import assumption_in_words
from hearth.shared.home.timing import gone
from hearth.shared.home.worlds import goal_in_words, world
from hearth.shared.limits import STRIKES
from hearth.shared.planning.model.models import VALUE
from hearth.shared.planning.model.plans import Action, Plan, Problem, Step, as_one, moments
from hearth.shared.runtime.bus import messages as m
from hearth.shared.runtime.bus.messages import Message
from hearth.shared.text import listed

MOST_SETBACKS = 30
MOST_LOOKS = 8  # in a row, at one doubtful thing

# --- Decisions


def decided(run: Run, decision: m.Decision, problem: Problem) -> Iterator[Message]:
    is_first, beliefs = not run.opened, unpack(decision.case.beliefs)
    run.case, run.bindings, run.opened = decision.case, decision.bindings, True
    run.refused_at, run.rereading = None, False
    if run.result.plan_ms is None and (decision.plans or decision.conflict):
        run.result.plan_ms = round(1000 * (time.time() - run.case.observed_at), 2)
    run.episode.decided(beliefs, decision.recollection)
    if is_first:
        waiting.keep_the_worlds_time(run, beliefs)
        ending.inherit_changes(run, beliefs)
    if run.ending and not run.ending.is_ready:
        yield from ending.carry_on(run)
    elif is_first and (reason := gone(run.timetable.things, run.timetable.numbering, beliefs)):
        yield from ending.finish(run, "failed", reason, learn=False)
    else:
        if not (run.is_making_safe or run.timetable.is_revised):
            _describe(run, problem, beliefs)
        act_on = _with_a_plan if decision.plans else _without_a_plan
        yield from act_on(run, decision, problem, beliefs)


def halted(run: Run, halt: m.Halt) -> Iterator[Message]:
    result = run.result
    if not run.ending:
        result.answer, result.question, result.options = halt.answer, halt.question, halt.options
    if halt.status == "done" and run.timetable.asked:
        result.caveat = "The words asked for no chore, so the times that were given went unused."
    return ending.abort(run, halt.status, halt.reason)


def _describe(run: Run, problem: Problem, beliefs: Beliefs) -> None:
    """Put what was understood in the result."""
    result, goal = run.result, run.case.goal
    run.task_type = goal.task_type()
    roles = (f"{name} = {role}" for name, role in goal.roles.items())
    result.goal = [*map(str, goal.literals()), *roles]
    result.understood = goal.words or result.understood or goal_in_words(goal, beliefs)
    result.answer = goal.answer
    skipped = (f"a house rule was not read: {mistake}" for mistake in problem.mistakes)
    result.caveat = "; ".join(filter(None, [goal.caveat, *skipped]))


def _with_a_plan(
    run: Run, decision: m.Decision, problem: Problem, beliefs: Beliefs
) -> Iterator[Message]:
    run.names = monitor.things_used(decision.plans[0], beliefs)
    plan = monitor.until_memory_is_checked(decision.plans[0], beliefs, run.names)
    whole = problem.whole and not plan.probe
    instead = schedule.fit_to_times(run, plan, whole, beliefs)
    yield from _adopt(run, plan, whole, beliefs) if instead is None else instead


def _without_a_plan(
    run: Run, decision: m.Decision, problem: Problem, beliefs: Beliefs
) -> Iterator[Message]:
    case, conflict = run.case, decision.conflict
    if time.time() > run.deadline:
        yield from ending.interrupt(run, "failed", ending.OUT_OF_TIME)
    elif case.request.text and (goal := _handed_over(case.goal, beliefs)):
        run.revise(goal)
        yield run.lap(run.cause)
    elif decision.retry:
        yield run.lap(run.cause)
    elif run.suspended:
        yield detour.end(run)
    elif conflict and decision.is_proof:
        yield from ending.give_up(run, "impossible", conflict.reason)
    else:
        refusal = run.refusal if case.progress.banned else ""
        causes = refusal, case.strategy.obstacle, conflict.reason if conflict else decision.limit
        stuck = f"no plan was found by which {problem.goal or 'all is left tidy'}"
        yield from ending.give_up(run, "failed", f"{stuck}: {'; '.join(filter(None, causes))}")


def _handed_over(goal: Goal, beliefs: Beliefs) -> Goal | None:
    """Words speak to a whole team, so what they ask of a member that has stopped passes on."""
    team = beliefs.members()
    stopped = [team[actor] for actor in beliefs.stopped()]
    absent: list[Term] = [(AGENT,) if x == beliefs.agent else (x,) for x in stopped]
    heirs = {term: (x,) for x in reversed(team) if x not in stopped for term in absent}

    def passed_on(literal: Literal) -> Literal:
        terms = [literal.subject, literal.object]
        if literal.name == "close" and literal.object in heirs:
            terms.reverse()  # it is the character that comes near
        subject, place = (heirs.get(term, term) for term in terms)
        return replace(literal, subject=subject, object=place)

    stages = [[*map(passed_on, stage)] for stage in goal.stages]
    return None if stages == goal.stages else replace(goal, stages=stages)


def _adopt(run: Run, plan: Plan, whole: bool, beliefs: Beliefs) -> Iterator[Message]:
    guess, result, roles = plan.assumption, run.result, run.case.goal.roles
    try:
        run.plan = routing.with_routes(plan.steps[: plan.probe or None], run, beliefs)
    except routing.NoRouteError as error:
        run.refusal = str(error)
        _count_refusal(run, error.action, 1)
        yield from _setback(run, run.refusal)
        return
    run.whole, run.searching, run.is_looking_again = whole, bool(guess), False
    run.plan_length = len(run.plan)
    shown = [*run.plan, *plan.steps[plan.probe or len(plan.steps) :]]
    _update_notes(run, plan.given, [], beliefs)
    groups = {name: xs for name, xs in run.bindings.items() if roles[name].quantity != "one"}
    run.case.progress.bindings |= groups
    words = [steps.in_words(moment, run.names, beliefs) for moment in moments(shown)]
    yield m.Planned(
        task=run.key,
        turn=run.turn,
        understood=result.understood,
        goal=result.goal,
        done=len(result.steps),
        words=words,
        things=sorted({x for step in plan.steps for x in step.action.things if x >= 0}),
        cause=run.cause,
        assumption=assumption_in_words(guess, run.names) if guess else "",
    )
    if result.dry_run:
        result.steps = [steps.script_line(moment, beliefs) for moment in moments(run.plan)]
        result.words = words[: len(result.steps)]
        schedule.estimate(run, beliefs)
        yield from ending.finish(run, "done")
    else:
        run.setbacks += not run.plan  # or a plan that changes nothing would be made for ever
        yield from _proceed(run, beliefs)


# --- Sending the next step


def _proceed(run: Run, beliefs: Beliefs) -> Iterator[Message]:
    _pass_stages(run, beliefs)
    moment = _next_moment(run)
    if run.overdue and not run.is_making_safe:
        yield detour.begin(run, beliefs)
    elif moment and len(beliefs.stopped()) == len(beliefs.members()) == 1:
        yield from ending.finish(run, "failed", "the agent has stopped")
    elif look := second_look.needed(run, moment, beliefs):
        yield from _look_again(run, look, beliefs)
    elif moment and (objection := monitor.objection(moment, beliefs, run.case)):
        yield from _setback(run, objection)
    elif wait := waiting.needed(run, moment, beliefs):
        yield from waiting.wait(run, wait)
    elif moment:
        yield _send(run, moment, beliefs)
    elif not run.whole and run.setbacks <= MOST_SETBACKS:
        yield run.lap()
    elif (left := _unmet(run, beliefs)) or not run.whole:
        yield from _setback(run, f"{listed([str(each) for each in left[:3]])} was not seen to hold")
    elif run.ending:
        yield from ending.carry_on(run)
    elif run.suspended:
        yield detour.end(run)
    elif world(beliefs.world).judges_goal:
        reason = "the goal as understood holds, but the game is not won"
        yield from ending.give_up(run, "failed", reason)
    elif run.case.goal.looks:
        yield run.read_again()
    elif run.timetable.rest:
        yield from pauses.pause_or_fail(run, beliefs)
    elif late := schedule.lateness(run):
        yield from ending.finish(run, "failed", late)
    else:
        yield from ending.succeed(run, beliefs)


def _look_again(run: Run, look: Step, beliefs: Beliefs) -> Iterator[Message]:
    """Put a look in place of the plan, which is made anew from what that shows."""
    doubt = f"the senses left a doubt about {run.names[look.action.things[0]]}"
    progress = run.case.progress
    is_in_vain = progress.history[-MOST_LOOKS:].count(look.action) == MOST_LOOKS
    if is_in_vain or look.action in progress.banned or run.setbacks >= MOST_SETBACKS:
        yield from ending.finish(run, "failed", doubt)
        return
    try:
        run.plan = routing.with_routes([look], run, beliefs)
    except routing.NoRouteError as error:
        yield from ending.finish(run, "failed", f"{doubt}, and {error}")
        return
    run.whole, run.is_looking_again, run.setbacks = False, True, run.setbacks + 1
    run.plan_length = len(run.plan)
    yield from _proceed(run, beliefs)


def _next_moment(run: Run) -> list[Step]:
    plan = run.plan
    return plan[: next((at for at in range(1, len(plan)) if not plan[at].beside), len(plan))]


def _send(run: Run, moment: list[Step], beliefs: Beliefs) -> Message:
    if world(beliefs.world).has_clock:
        waiting.begin_step(run, moment, beliefs)
        gains = (fact for step in moment for fact in step.gains if fact[0] == "state")
        made = [(x, str(state)) for _, x, state in gains if isinstance(x, int)]
        ending.record_changes(run, made, beliefs)
    run.case.progress.last, run.line = moment[0].action, steps.script_line(moment, beliefs)
    parts = [m.MemberAction(x.actor, x.action, steps.own_effects(x, beliefs)) for x in moment]
    run.effects, run.parts = parts[0].effects, parts if beliefs.team else []
    return run.wait_for("percept")


def _setback(run: Run, cause: str) -> Iterator[Message]:
    """Plan again, unless that has been needed too often."""
    run.setbacks += 1
    if run.setbacks > MOST_SETBACKS:
        reason = f"gave up after {MOST_SETBACKS} setbacks, the last that {cause}"
        yield from ending.finish(run, "failed", reason)
    else:
        yield run.lap(cause)


# --- Taking in a percept


def perceived(run: Run, percept: m.Percept) -> Iterator[Message]:
    before, after = unpack(run.case.beliefs), unpack(percept.beliefs)
    position = run.plan_length - len(run.plan)
    moment = _next_moment(run) if run.case.progress.last and not percept.skipped else []
    del run.plan[: len(moment)]
    refusals = percept.refusals or [percept.refusal] * len(moment)
    if any(refusals):
        moment = [_without_events(step, after) for step in moment]
    outcomes = list(zip(moment, refusals, strict=True))
    taken = [step for step, refusal in outcomes if not refusal]
    step = as_one(taken)
    is_amended = monitor.restore_hidden_links(step, before, after)
    is_amended |= hidden_effects.assume(step, after)
    run.case.beliefs = after.pack() if is_amended else percept.beliefs
    missed: list[Fact] = []
    for each, refusal in outcomes:
        missed += _record(run, each, refusal, percept.tries, before, after)
    ending.forget_undone(run, after)
    if world(after.world).has_robot:
        run.result.battery = battery.level(run.case.progress.notes, after)
    yield from _report(run, outcomes, before)
    was_waiting = run.clock.wait is not None
    spoiled = waiting.advance(run, taken, after)
    limit = world(after.world).step_limit
    if run.ending and not run.ending.is_ready:
        yield from ending.carry_on(run)
    elif percept.won:
        yield from ending.finish(run, "done")
    elif len(run.result.steps) >= limit and not (run.ending and ending.harmful(run.changes)):
        yield from ending.finish(run, "failed", f"the limit of {limit} steps was reached")
    elif any(refusals):
        run.refused_at = position + next(n for n, refusal in enumerate(refusals) if refusal)
        if taken:
            _pass_stages(run, after)
        yield from _setback(run, run.refusal)
    elif spoiled:
        yield from _setback(run, spoiled)
    elif cause := monitor.surprise(step, missed, before, after, run.names):
        _pass_stages(run, after)
        yield from _setback(run, cause)
    elif (
        monitor.has_news(step, run.plan, run.searching, before, after) if step else not was_waiting
    ):
        _pass_stages(run, after)
        yield run.lap("" if step else "the world changed")
    else:
        yield from _proceed(run, after)


def _without_events(step: Step, beliefs: Beliefs) -> Step:
    """The effects of events are listed with a moment's last step, but may rest on a refused one."""
    noted = world(beliefs.world).notes
    return replace(step, gains=[fact for fact in step.gains if fact[-1] not in noted])


def _record(
    run: Run, step: Step, refusal: str, tries: int, before: Beliefs, after: Beliefs
) -> list[Fact]:
    """Add a step to the task's progress. Gives what it should have changed, and did not."""
    rules, action, progress = world(after.world), step.action, run.case.progress
    missed = [] if refusal else monitor.missed(step, after)
    if not (run.ending and not run.ending.is_ready):  # a step that was cut short teaches nothing
        run.episode.stepped(step, before, after, success=not (refusal or missed))
        if not tries:  # a failure by chance, or for good, has no precondition to learn
            note_attempt(run.case, f"{run.key}/{run.turn}", step, bool(refusal), before, after)
    if not refusal:
        progress.history.append(action)
        _update_notes(run, step.gains, step.losses, after)
    if refusal or missed:
        who, words = steps.actor_in_words(step.actor, after), rules.words(action, run.names)
        run.refusal = f"the world would not let {who} {words}: {refusal or 'nothing changed'}"
        # A game never relents, but it may have just shown that it wants another wording.
        wordings = 1 + (before.quirks != after.quirks)
        allowed = tries or (wordings if rules.typed_commands and refusal else STRIKES)
        _count_refusal(run, step.own_action, allowed)
        if action in progress.banned and routing.note_blocked(run, action, after):
            progress.banned.remove(action)  # the room may have another door
    elif action.verb not in rules.approaches:
        used = set(action.things)
        progress.bindings |= {name: xs for name, xs in run.bindings.items() if xs and used >= {*xs}}
    return missed


def _count_refusal(run: Run, action: Action, allowed: int) -> None:
    """An action that is refused too often is banned, and a role may then take another thing."""
    progress = run.case.progress
    run.refused.append(action)
    if run.refused.count(action) >= allowed:
        progress.banned.append(action)
        last = [*action.things[-1:]]
        progress.bindings = {name: xs for name, xs in progress.bindings.items() if xs != last}


def _report(run: Run, outcomes: list[tuple[Step, str]], beliefs: Beliefs) -> Iterator[m.Stepped]:
    """Tell the clients of each step that was refused, and then of those that were taken."""
    number = len(run.result.steps) + 1

    def stepped(moment: list[Step], refusal: str) -> m.Stepped:
        line, words = steps.script_line(moment, beliefs), steps.in_words(moment, run.names, beliefs)
        if not refusal or world(beliefs.world).typed_commands:
            run.result.steps.append(line)
            run.result.words.append(words)
        return m.Stepped(
            task=run.key, turn=run.turn, number=number, line=line, words=words, refusal=refusal
        )

    yield from (stepped([step], refusal) for step, refusal in outcomes if refusal)
    if taken := [step for step, refusal in outcomes if not (refusal or step.awaited)]:
        yield stepped(taken, "")


# --- Progress towards the goal


def _update_notes(run: Run, gains: list[Fact], losses: list[Fact], beliefs: Beliefs) -> None:
    progress = run.case.progress
    numbers = [fact[:-1] for fact in gains if fact[0] == VALUE]  # a new value replaces the old
    kept = (x for x in progress.notes if not (x in losses or x in gains or x[:-1] in numbers))
    progress.notes = [*kept, *(fact for fact in gains if steps.is_note(fact, beliefs))]


def _pass_stages(run: Run, beliefs: Beliefs) -> None:
    """Move past each stage that is seen to hold, except the last, and settle its roles."""
    stages, progress = run.case.goal.stages, run.case.progress
    while not run.searching and progress.stage + 1 < len(stages) and not _unmet(run, beliefs):
        if second_look.is_goal_in_doubt(run, beliefs):
            return
        named = {c for x in stages[progress.stage] for c in x.subject + x.object if is_role(c)}
        progress.bindings |= {name: xs for name, xs in run.bindings.items() if name in named and xs}
        progress.stage, progress.since = progress.stage + 1, len(progress.history)


def _unmet(run: Run, beliefs: Beliefs) -> list[Literal]:
    """What does not hold of the stage in hand."""
    goal, progress = run.case.goal, run.case.progress
    literals = list(expanded(goal.stages[progress.stage], goal.roles, run.bindings))
    history = progress.history[progress.since :]
    return unmet(literals, beliefs, run.bindings, progress.notes, history)
