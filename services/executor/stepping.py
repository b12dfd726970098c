"""Carries out a plan: sends its next step, and takes in what came of it."""

from collections.abc import Iterator

from hearth.services.executor import (
    arranging,
    attempts,
    monitor,
    progress,
    teamwork,
    waiting,
    wording,
)
from hearth.services.executor.run import MOST_SETBACKS, Run
from hearth.shared.home import battery
from hearth.shared.home.beliefs import Beliefs, Fact, unpack
from hearth.shared.home.worlds import world
from hearth.shared.limits import STRIKES
from hearth.shared.planning.model.plans import Action, Step, as_one
from hearth.shared.runtime.bus.messages import (
    Message,
    Percept,
    Stepped,
)
from hearth.shared.text import listed


def proceed(run: Run, beliefs: Beliefs) -> Iterator[Message]:
    rules = world(beliefs.world)
    left = progress.pass_stages(run.case, run.cast, run.searching, beliefs)
    moment = teamwork.first_moment(run.plan)
    if moment and beliefs.stopped() and not beliefs.team:
        yield from run.finish("failed", "the agent has stopped")
    elif moment and (objection := monitor.objection(moment, beliefs, run.case)):
        yield from run.setback(objection, beliefs)
    elif wait := waiting.needed(run, moment, beliefs):
        yield from waiting.wait(run, wait)
    elif moment:
        waiting.set_off(run, moment, beliefs)
        run.case.last, run.line = moment[0].action, teamwork.line(moment, beliefs)
        run.effects = monitor.own_effects(moment[0], beliefs)
        run.parts = teamwork.parts(moment, beliefs)
        yield run.wait_for("percept")
    elif not run.whole and run.setbacks <= MOST_SETBACKS:
        yield run.lap()
    elif left or not run.whole:
        yield from run.setback(
            f"{listed([str(each) for each in left[:3]])} was not seen to hold", beliefs
        )
    elif rules.game and not run.given_up:
        yield from run.give_up(
            "failed", "the goal as understood holds, but the game is not won", beliefs
        )
    elif run.case.goal.looks:
        yield run.read_again()
    else:
        yield from arranging.conclude(run, beliefs)


def perceived(run: Run, percept: Percept) -> Iterator[Message]:
    before, after = unpack(run.case.beliefs), unpack(percept.beliefs)
    rules, at = world(after.world), run.planned - len(run.plan)
    moment = teamwork.first_moment(run.plan) if run.case.last and not percept.skipped else []
    del run.plan[: len(moment)]
    refusals = percept.refusals or [percept.refusal] * len(moment)
    if any(refusals):
        moment = teamwork.without_events(moment, after)
    taken = [step for step, refusal in zip(moment, refusals, strict=True) if not refusal]
    step = as_one(taken)
    run.case.beliefs = after.pack() if monitor.fill_in(step, before, after) else percept.beliefs
    missed: list[Fact] = []
    for each, refusal in zip(moment, refusals, strict=True):
        missed += _record(run, each, refusal, percept.tries, before, after)
    run.result.battery = None if after.pddl else battery.level(run.case.notes, after)
    yield from _report(run, moment, refusals, before)
    waited = run.clock.wait is not None
    spoiled = waiting.passed(run, taken, after)
    if percept.won:
        yield from run.finish("done")
    elif len(run.result.steps) >= rules.step_limit:
        yield from run.finish("failed", f"the limit of {rules.step_limit} steps was reached")
    elif any(refusals):
        run.refused_at = at + next(n for n, refusal in enumerate(refusals) if refusal)
        if taken:
            progress.pass_stages(run.case, run.cast, run.searching, after)
        yield from run.setback(run.refusal, after)
    elif spoiled:
        yield from run.setback(spoiled, after)
    elif cause := _change(run, step, missed, before, after):
        progress.pass_stages(run.case, run.cast, run.searching, after)
        yield from run.setback(cause, after)
    elif monitor.brings_news(step, run.plan, run.searching, before, after) if step else not waited:
        progress.pass_stages(run.case, run.cast, run.searching, after)
        yield run.lap("" if step else "the world changed")
    else:
        yield from proceed(run, after)


def _change(
    run: Run, step: Step | None, missed: list[Fact], before: Beliefs, after: Beliefs
) -> str:
    """The first that the plan didn't foresee, in words."""
    if news := teamwork.change_of_hands(before, after):
        return news
    changes = [*map(monitor.negated, missed), *monitor.surprises(step, before, after, run.names)]
    return wording.change(changes[0], run.names, after) if changes else ""


def _record(
    run: Run, step: Step, refusal: str, tries: int, before: Beliefs, after: Beliefs
) -> list[Fact]:
    """Gives what the step should have changed, and did not."""
    rules, action = world(after.world), step.action
    missed = [] if refusal else monitor.missed(step, after)
    views = teamwork.as_seen_by(step.actor, before, after)
    run.diary.stepped(action, *views, not (refusal or missed))
    # A failure by chance or for good has no precondition to learn, and a moment has many causes.
    if not (tries or after.team) and step.at is None:
        attempts.note(run.case, f"{run.key}/{run.turn}", step, bool(refusal), before, after)
    if not refusal:
        run.case.history.append(action)
        progress.note(run.case, step.gains, step.losses, after)
    if refusal or missed:
        who, words = teamwork.name(step.actor, after), rules.words(action, run.names)
        run.refusal = f"the world would not let {who} {words}: {refusal or 'nothing changed'}"
        wordings = 1 + (before.quirks != after.quirks)
        _strike(run, step.own_action, tries or (wordings if rules.game and refusal else STRIKES))
    elif action.verb not in rules.approaches:
        run.case.cast |= {
            name: xs for name, xs in run.cast.items() if xs and set(xs) <= set(action.things)
        }
    return missed


def _report(
    run: Run, moment: list[Step], refusals: list[str], beliefs: Beliefs
) -> Iterator[Stepped]:
    """Each step that was refused, and then those that were taken, which are the result's line."""
    number = len(run.result.steps) + 1

    def stepped(steps: list[Step], refusal: str) -> Stepped:
        line, words = teamwork.line(steps, beliefs), teamwork.words(steps, run.names, beliefs)
        if not refusal or world(beliefs.world).game:  # a game counts every command
            run.result.steps.append(line)
            run.result.words.append(words)
        return Stepped(
            task=run.key, turn=run.turn, number=number, line=line, words=words, refusal=refusal
        )

    outcomes = list(zip(moment, refusals, strict=True))
    yield from (stepped([step], refusal) for step, refusal in outcomes if refusal)
    if taken := [step for step, refusal in outcomes if not (refusal or step.awaited)]:
        yield stepped(taken, "")


def _strike(run: Run, action: Action, allowed: int) -> None:
    run.strikes.append(action)
    if run.strikes.count(action) >= allowed:
        run.case.banned.append(action)
        run.case.cast = {
            name: xs for name, xs in run.case.cast.items() if xs != [*action.things[-1:]]
        }
