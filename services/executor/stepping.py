"""Carries out a plan: sends its next step, and takes in what came of it."""

from collections.abc import Iterator

from hearth.services.executor import arranging, attempts, monitor, progress, waiting, wording
from hearth.services.executor.run import MOST_SETBACKS, Run
from hearth.shared.bus.messages import (
    Message,
    Percept,
    Stepped,
)
from hearth.shared.knowledge.phrases import listed
from hearth.shared.knowledge.worlds import world
from hearth.shared.model.beliefs import Beliefs, Fact, unpack
from hearth.shared.model.plans import STRIKES, Action, Step


def proceed(run: Run, beliefs: Beliefs) -> Iterator[Message]:
    rules = world(beliefs.world)
    left = progress.pass_stages(run.case, run.cast, run.searching, beliefs)
    if run.plan and (objection := monitor.objection(run.plan[0].action, beliefs, run.case)):
        yield from run.setback(objection, beliefs)
    elif wait := waiting.needed(run, run.plan[:1], beliefs):
        yield from waiting.wait(run, wait)
    elif run.plan:
        waiting.set_off(run, run.plan[:1], beliefs)
        run.case.last = run.plan[0].action
        run.line = rules.line(run.case.last, beliefs)
        run.effects = monitor.own_effects(run.plan[0], beliefs)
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
    rules = world(after.world)
    step = run.plan.pop(0) if run.case.last and not percept.skipped else None
    filled_in = monitor.fill_in(None if percept.refusal else step, before, after)
    run.case.beliefs = after.pack() if filled_in else percept.beliefs
    missed = monitor.missed(step, after) if step and not percept.refusal else []
    if step:
        yield _record(run, step, percept, missed, before, after)
    waited = run.clock.wait is not None
    spoiled = waiting.passed(run, [step] if step and not percept.refusal else [], after)
    if percept.won:
        yield from run.finish("done")
    elif len(run.result.steps) >= rules.step_limit:
        yield from run.finish("failed", f"the limit of {rules.step_limit} steps was reached")
    elif percept.refusal and step:
        run.refused_at = run.planned - len(run.plan) - 1
        yield from run.setback(run.refusal, after)
    elif spoiled:
        yield from run.setback(spoiled, after)
    elif changes := [
        *map(monitor.negated, missed),
        *monitor.surprises(step, before, after, run.names),
    ]:
        progress.pass_stages(run.case, run.cast, run.searching, after)
        yield from run.setback(wording.change(changes[0], run.names, after), after)
    elif monitor.brings_news(step, run.plan, run.searching, before, after) if step else not waited:
        progress.pass_stages(run.case, run.cast, run.searching, after)
        yield run.lap("" if step else "the world changed")
    else:
        yield from proceed(run, after)


def _record(
    run: Run, step: Step, percept: Percept, missed: list[Fact], before: Beliefs, after: Beliefs
) -> Stepped:
    rules, action, refusal = world(after.world), step.action, percept.refusal
    words = rules.words(action, run.names)
    run.diary.stepped(action, before, after, not (refusal or missed))
    if not percept.tries:  # a failure by chance, or for good, has no precondition to learn
        attempts.note(run.case, f"{run.key}/{run.turn}", step, bool(refusal), before, after)
    if not refusal or rules.game:  # a game counts every command
        run.result.steps.append(run.line)
        run.result.words.append(words)
    if not refusal:
        run.case.history.append(action)
        progress.note(run.case, step.gains, step.losses, after)
    if refusal or missed:
        run.refusal = f"the world would not let the agent {words}: {refusal or 'nothing changed'}"
        wordings = 1 + (before.quirks != after.quirks)
        _strike(run, action, percept.tries or (wordings if rules.game and refusal else STRIKES))
    elif action.verb not in rules.approaches:
        run.case.cast |= {
            name: xs for name, xs in run.cast.items() if xs and set(xs) <= set(action.things)
        }
    number = len(run.result.steps) + bool(refusal and not rules.game)
    return Stepped(
        task=run.key,
        turn=run.turn,
        number=number,
        line=run.line,
        words=words,
        refusal=refusal,
    )


def _strike(run: Run, action: Action, allowed: int) -> None:
    run.strikes.append(action)
    if run.strikes.count(action) >= allowed:
        run.case.banned.append(action)
        run.case.cast = {
            name: xs for name, xs in run.case.cast.items() if xs != [*action.things[-1:]]
        }
