"""Ends a task. In go its status and reason; out come the messages of its safe stop, if any.

A run records each thing that it turns on or opens (kb/states.toml) before the action is sent.
Before its result is given, each of those that is still so becomes a goal for the planner in turn,
the most harmful first. Such a goal may override the owner's rules. What can't be undone within
`executor.safe_stop` seconds is named in the result's caveat.
"""

import time
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from hearth.services.executor import monitor
from hearth.services.executor.run import Change, Ending, Run
from hearth.shared.home.beliefs import Beliefs, Fact, unpack
from hearth.shared.home.conditions import expanded, resolve, states_asked, unmet
from hearth.shared.home.goals import Goal, Literal, Term, is_role
from hearth.shared.home.kinds import graph
from hearth.shared.home.situations import situation, situation_of
from hearth.shared.home.states import states
from hearth.shared.home.worlds import world
from hearth.shared.limits import STRIKES
from hearth.shared.planning.model.actors import split_actor
from hearth.shared.runtime.bus.messages import Message, Status
from hearth.shared.runtime.settings import settings
from hearth.shared.text import listed

CANCELLED = "it was cancelled"
NOTHING_TO_DO = "I did nothing, since that was already so."
OUT_OF_TIME = "the deadline passed"

# --- What there is to undo


def record_changes(run: Run, made: Iterable[tuple[int, str]], beliefs: Beliefs) -> None:
    """Records each (thing, state) in `made` that a safe stop might have to undo."""
    for x, state in made:
        kind = beliefs.things[x].type
        change = Change(x, state, kind, beliefs.numbering)
        if states().undo_of(kind, state) and change not in run.changes:
            run.changes.append(change)


def inherit_changes(run: Run, beliefs: Beliefs) -> None:
    """Of the changes that a timer has passed on, keep those whose things are still here."""
    classes = {x: thing.type for x, thing in beliefs.things.items()} if run.changes else {}
    # A timer that an earlier release set has no record of their classes.
    known = (replace(x, kind=x.kind or classes.get(x.thing, "")) for x in run.changes)
    run.changes = [x for x in known if x.kind and beliefs.still_has(x.thing, x.kind, x.numbering)]
    forget_undone(run, beliefs)


def forget_undone(run: Run, beliefs: Beliefs) -> None:
    """Drop the changes that are seen to be undone, or never to have happened."""
    things = beliefs.things
    run.changes = [
        each
        for each in run.changes
        if each.thing not in things or each.state in things[each.thing].states
    ]


def harmful(changes: list[Change]) -> list[Change]:
    """The changes that must be undone, in the order of kb/states.toml and then latest first."""
    return [
        each
        for entry in states().undo
        for each in reversed(changes)
        if each.state == entry.state and not entry.is_harmless(each.kind)
    ]


def safe_literals(changes: list[Change]) -> list[Literal]:
    """The literals that hold once these changes are undone."""
    return [Literal("state", (x.thing,), words=(states().opposite(x.state),)) for x in changes]


# --- The ways in which a task ends


def succeed(run: Run, beliefs: Beliefs, learn: bool = True) -> Iterator[Message]:
    """Ends a task whose goal holds, first undoing any change that its plan left untidy."""
    if run.ending:
        return carry_on(run)
    goal, left = run.case.goal, []
    is_idle = goal.words and not (run.result.steps or goal.answer or goal.timing or run.remarks)
    if is_idle and world(beliefs.world).has_supports:
        run.remark(NOTHING_TO_DO)
    if run.changes:
        asked = states_asked(goal.stages[-1], beliefs, run.bindings)
        barred = (each.subject for each in goal.literals() if each.forbids)
        untouchable = {x for term in barred for x in resolve(term, beliefs, run.bindings)}
        left = [
            each
            for each in run.changes
            if (each.thing, each.state) not in asked
            and each.thing not in untouchable
            and _breaks_a_habit(each, run, beliefs)
        ]
    run.changes = left
    _settle(run, "done", "", Ending(learn, keep=_achieved(run) if left else []))
    return carry_on(run)


def finish(run: Run, status: Status, reason: str = "", learn: bool = True) -> Iterator[Message]:
    """End the task. If it is stopping already, only the present goal of its safe stop ends."""
    if run.ending:
        run.ending.trouble = reason
    else:
        _settle(run, status, reason, Ending(learn))
    return carry_on(run)


def give_up(run: Run, status: Status, reason: str) -> Iterator[Message]:
    """The current goal can't be reached. Try the next reading of the words, or else end."""
    case, table = run.case, run.timetable
    if run.ending:
        yield from finish(run, status, reason)
    elif case.goal.looks and status == "impossible":  # what was looked for is not there
        yield run.read_again()
    elif case.goals[1:]:
        if table.interleaved:  # the next goal is the same chores, in the order asked
            table.interleaved, table.to_beat = False, None
        else:
            table.rest, table.is_revised = None, False
        case.take_up(case.goals[1:], {})
        yield run.lap(reason)
    else:
        _settle(run, status, reason, Ending(learn=True, tidy=True))
        yield from carry_on(run)


def interrupt(run: Run, status: Status, reason: str) -> Iterator[Message]:
    """End the task from outside, whatever it is waiting for. A safe stop can't be cancelled."""
    if run.awaiting == "learned":  # its outcome is settled
        run.awaiting = "nothing"
        return
    was_stopping = run.ending is not None
    if not was_stopping:
        _settle(run, status, reason, Ending())
    assert run.ending
    if not harmful(run.changes):
        run.ending.learn = False
        yield from _conclude(run)
    elif was_stopping and reason == OUT_OF_TIME:
        run.ending.learn, run.ending.trouble = False, "there was no more time"
        yield from _conclude(run, is_sure=run.awaiting != "percept")
    elif not was_stopping and run.awaiting == "percept":
        run.ending.is_ready = False  # the action under way may yet turn something on
        yield run.outstanding()
    elif not was_stopping and run.awaiting == "decision":
        yield from carry_on(run)


def abort(run: Run, status: Status, reason: str) -> Iterator[Message]:
    """Another stage can take the task no further."""
    if not run.ending:
        _settle(run, status, reason, Ending())
    elif not run.ending.is_ready and not run.case.progress.last:  # the world can't even be seen
        run.ending.trouble = reason
        yield from _conclude(run, is_sure=False)
        return
    else:
        run.ending.trouble, run.setbacks = reason, run.setbacks + 1
        if run.ending.is_ready and run.awaiting == "percept" and run.setbacks < STRIKES:
            del run.ending.tried[-1:]  # so that it is tried again
    assert run.ending
    if run.awaiting == "percept" and harmful(run.changes):  # the action may have been done or not
        run.ending.is_ready = False
        yield run.look()
    else:
        yield from carry_on(run)


# --- The safe stop


def carry_on(run: Run) -> Iterator[Message]:
    """Take up the safe stop's next goal, or if there is none, give the result."""
    ending, case = run.ending, run.case
    assert ending
    untried = [each for each in harmful(run.changes) if each not in ending.tried]
    if untried and not run.opened:
        ask_only_for_beliefs(run)
        run.turn += 1  # the stage opens the world again
    elif untried:
        ending.tried.append(untried[0])
        yield _pursue(run, _undoing(run, untried[0]))
    elif ending.tidy and monitor.is_untidy(situation_of(case, unpack(case.beliefs))):
        yield _pursue(run, Goal([[]], rules=case.goal.rules))
    else:
        yield from _conclude(run)


def ask_only_for_beliefs(run: Run) -> None:
    """Give a task that has not yet seen its world an empty goal, so that its first lap returns."""
    assert run.ending
    run.ending.is_ready = False
    run.case.request.given = Goal([[]], overrides_rules=True)
    drop_habit_notes(run)


def allow_time(run: Run) -> None:
    run.case.request.deadline = time.time() + settings().executor.safe_stop
    run.timetable.is_patient = True


def _settle(run: Run, status: Status, reason: str, ending: Ending) -> None:
    run.result.status, run.result.reason, run.ending = status, reason, ending
    run.timetable.interleaved, run.suspended = False, None
    if harmful(run.changes):
        run.setbacks = 0
        run.case.request.deadline = None
        if run.awaiting != "start":
            allow_time(run)


def _breaks_a_habit(change: Change, run: Run, beliefs: Beliefs) -> bool:
    """Whether leaving a change as it is breaks a habit. A running dishwasher doesn't."""
    notes = [
        fact
        for fact in run.case.progress.notes
        if fact[1:] == (change.thing,) and is_habit_note(fact)
    ]
    return bool(notes) and monitor.is_untidy(situation(beliefs, notes, with_rules=False))


def is_habit_note(fact: Fact) -> bool:
    name, _ = split_actor(str(fact[0]))
    return any(entry.note == name for entry in states().undo)


def _undoing(run: Run, change: Change) -> Goal:
    """The goal to undo one change, without redoing any that has been undone."""
    assert run.ending
    undone = [each for each in run.ending.tried if each == change or each not in run.changes]
    literals = [*safe_literals(undone), *run.ending.keep]
    drop_habit_notes(run)
    entry = states().undo_of(change.kind, change.state)
    obeys = run.result.status == "done" and entry is not None and entry.obeys_rules_when_done
    return Goal([literals], rules=run.case.goal.rules, overrides_rules=not obeys)


def drop_habit_notes(run: Run) -> None:
    """Drops the facts that trigger habits, so that a goal needn't undo every change at once."""
    progress = run.case.progress
    progress.notes = [fact for fact in progress.notes if not is_habit_note(fact)]


def _pursue(run: Run, goal: Goal) -> Message:
    assert run.ending
    run.ending.is_ready, run.ending.tidy, run.rereading = True, False, False
    if goal.overrides_rules:  # what was refused until now is tried afresh
        run.case.progress.banned, run.refused = [], []
    run.case.take_up([goal], {})
    return run.lap(run.result.reason or "something was left on or open")


def _achieved(run: Run) -> list[Literal]:
    """The goal's last stage, with things in place of its roles."""

    def things(term: Term) -> Term:
        return tuple(x for c in term for x in (run.bindings.get(c, ()) if is_role(c) else [c]))

    goal = run.case.goal
    literals = (x for x in expanded(goal.stages[-1], goal.roles, run.bindings) if x.name != "did")
    return [replace(x, subject=things(x.subject), object=things(x.object)) for x in literals]


def _conclude(run: Run, is_sure: bool = True) -> Iterator[Message]:
    """Complete the result. If memory is to learn from the task, it does so first."""
    ending, result, case = run.ending, run.result, run.case
    assert ending
    if ending.keep and (lost := unmet(ending.keep, unpack(case.beliefs), {}, case.progress.notes)):
        result.status = "failed"
        result.reason = f"{listed([*map(str, lost)])} no longer holds after stopping safely"
    if left := harmful(run.changes):
        verb = "was left" if is_sure else "may have been left"
        said = listed([f"the {graph().called(x.kind)} {verb} {x.state}" for x in left])
        sentence = ": ".join(filter(None, [f"T{said[1:]}", ending.trouble]))
        result.caveat = " ".join(filter(None, [result.caveat, f"{sentence}."]))
    if run.remarks and result.status == "done":
        result.answer = " ".join(filter(None, [result.answer, *run.remarks]))
    has_news = run.opened and (result.steps or case.request.in_home)
    if ending.learn and has_news and not (case.request.frozen or result.dry_run):
        yield run.wait_for("learned")
    else:
        run.awaiting = "nothing"
