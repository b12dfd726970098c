"""Refuses a goal for harm that only the words show, such as ill will or an empty house."""

from collections.abc import Iterator, Sequence

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import Clause, UnclearError
from hearth.shared.home.files import commas
from hearth.shared.home.goals import Goal, Term


def refuse_if_unsafe(alarms: Sequence[str], said: Sequence[Clause], goal: Goal, home: Home) -> None:
    """Raises `UnclearError` if a caution in kb/words applies to the goal.

    A remark that expresses no need and mentions no thing sets off the caution `unexplained`.
    """
    for remark in (each for each in said if each.act == "remark" and not each.needs):
        if all(home.are(each.kinds, "being", "body") or not each.kinds for each in remark.things):
            alarms = [*alarms, "unexplained"]
    for caution in filter(None, map(home.words.cautions.get, alarms)):
        if not caution.about:
            raise UnclearError(caution.refusal)
        for term in _left(goal, caution.left, home):
            if home.are(kinds := _kinds(term, goal, home), *commas(caution.about)):
                raise UnclearError(caution.refusal.format(f"the {home.graph.called(kinds[0])}"))


def _left(goal: Goal, how: str, home: Home) -> Iterator[Term]:
    """The things that the goal leaves in a state, at its end or during a pause.

    `how` is a state, or `held`, or `out`, which means held or not put in a safe place.
    """
    waits = [each.before for each in goal.timing.pauses if each.before] if goal.timing else []
    for each in (x for end in (*waits, 0) for x in goal.stages[end - 1]):
        is_placed = each.name in ("on", "inside")
        is_out = is_placed and not home.are(_kinds(each.object, goal, home), "safe_place")
        if how in ("out", "held") and each.name == "holds":
            yield each.object
        elif is_out if how == "out" else how in each.words:
            yield each.subject


def _kinds(term: Term, goal: Goal, home: Home) -> list[str]:
    choices = (k for x in term for k in (goal.roles[str(x)].kinds if x in goal.roles else [x]))
    return [home.things[x].type if isinstance(x, int) else x for x in choices]
