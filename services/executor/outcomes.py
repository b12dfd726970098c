"""Handles a step's outcome: a `Percept` in, and the step's report and the next message out."""

from collections.abc import Iterator

from msgspec.structs import replace

from hearth.services.executor import (
    dispatch,
    ending,
    monitor,
    out_of_sight,
    routing,
    step_checks,
    waiting,
)
from hearth.services.executor.episode import note_attempt
from hearth.services.executor.progress import count_refusal, pass_stages, update_notes
from hearth.services.executor.run import Run, kept_beliefs
from hearth.shared.home import battery, steps
from hearth.shared.home.beliefs import Beliefs, Fact, unpack
from hearth.shared.home.worlds import world
from hearth.shared.limits import STRIKES
from hearth.shared.planning.model.plans import Step, as_one
from hearth.shared.runtime.bus import messages as m
from hearth.shared.runtime.bus.messages import Message


def perceived(run: Run, percept: m.Percept) -> Iterator[Message]:
    before, after = kept_beliefs.take(run.key, run.case.beliefs), unpack(percept.beliefs)
    position = run.plan_length - len(run.plan)
    moment = dispatch.next_moment(run) if run.case.progress.last and not percept.skipped else []
    del run.plan[: len(moment)]
    refusals = percept.refusals or [percept.refusal] * len(moment)
    if any(refusals):
        moment = [_without_events(step, after) for step in moment]
    outcomes = list(zip(moment, refusals, strict=True))
    taken = [step for step, refusal in outcomes if not refusal]
    step = as_one(taken)
    is_amended = out_of_sight.keep_links(step, before, after)
    is_amended |= out_of_sight.assume_effects(step, after)
    run.case.beliefs = after.pack() if is_amended else percept.beliefs
    kept_beliefs.keep(run.key, run.case.beliefs, after)
    run.is_as_planned = run.is_as_planned and step_checks.is_as_planned(step, before, after)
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
            pass_stages(run, after)
        yield from dispatch.setback(run, run.refusal)
    elif spoiled:
        yield from dispatch.setback(run, spoiled)
    elif cause := monitor.surprise(step, missed, before, after, run.names):
        pass_stages(run, after)
        yield from dispatch.setback(run, cause)
    elif (
        monitor.has_revealed_a_place(step, run.plan, run.searching, before, after)
        if step
        else not was_waiting
    ):
        pass_stages(run, after)
        yield run.lap("" if step else "the world changed")
    else:
        yield from dispatch.proceed(run, after)


def _without_events(step: Step, beliefs: Beliefs) -> Step:
    """The step without the facts that events add, since they may depend on a refused step."""
    noted = world(beliefs.world).notes
    return replace(step, gains=[fact for fact in step.gains if fact[-1] not in noted])


def _record(
    run: Run, step: Step, refusal: str, tries: int, before: Beliefs, after: Beliefs
) -> list[Fact]:
    """Adds a step to the task's progress, and returns what `monitor.missed` finds wrong."""
    rules, action, progress = world(after.world), step.action, run.case.progress
    missed = [] if refusal else monitor.missed(step, after)
    if not (run.ending and not run.ending.is_ready):  # a step that was cut short teaches nothing
        run.episode.stepped(step, before, after, success=not (refusal or missed))
        if not tries:  # a slip or a permanent failure reveals no precondition
            note_attempt(run.case, f"{run.key}/{run.turn}", step, bool(refusal), before, after)
    if not refusal:
        progress.history.append(action)
        update_notes(run, step.gains, step.losses, after)
    if refusal or missed:
        who, words = steps.actor_in_words(step.actor, after), rules.words(action, run.names)
        run.refusal = f"the world would not let {who} {words}: {refusal or 'nothing changed'}"
        # A game would refuse the same command again, so it is retried only in a new wording.
        wordings = 1 + (before.quirks != after.quirks)
        allowed = tries or (wordings if rules.typed_commands and refusal else STRIKES)
        count_refusal(run, step.own_action, allowed)
        if action in progress.banned and routing.note_blocked(run, action, after):
            progress.banned.remove(action)  # the room may have another door
    elif action.verb not in rules.approaches:
        used = set(action.things)
        progress.bindings |= {name: xs for name, xs in run.bindings.items() if xs and used >= {*xs}}
    return missed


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
