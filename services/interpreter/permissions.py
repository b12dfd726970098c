"""Enforces a task's `may` field.

`tell` only makes rules and never acts. `ask` does chores and adds rules, but never lifts a rule.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from hearth.services.interpreter.meaning import Clause, Meaning
from hearth.services.interpreter.resolving.resolver import Resolver
from hearth.services.interpreter.told import Told
from hearth.shared.home.goals import Goal

RULE_ACTS = ("never", "always", "avoid", "allergy")
ONLY_RULES = 'only a rule can be given here, such as "never put knives in the dishwasher"'


class NotPermittedError(Exception):
    """The words were understood, and this client may not ask for that."""


def only_rules(meanings: Sequence[Meaning]) -> list[Meaning]:
    """The readings that do nothing but make rules. A ban for one task becomes a lasting one."""
    rules = []
    for meaning in meanings:
        said = [replace(x, act="never") if x.act == "forbid" else x for x in meaning.clauses]
        said = [each for each in said if each.act not in ("greet", "remark")]
        if said and all(each.act in RULE_ACTS or _keeps(each) for each in said):
            rules.append(replace(meaning, clauses=tuple(said)))
    if not rules:
        raise NotPermittedError(ONLY_RULES)
    return rules


def without_acting(goal: Goal) -> Goal:
    """Keeps only the rule of a request such as "keep the fridge shut". Any other is refused."""
    if not (goal.timing and goal.timing.keep) or goal.timing.pauses or goal.timing.every:
        raise NotPermittedError(ONLY_RULES)
    return replace(goal, stages=[[]], roles={}, words=goal.timing.keep[0].rule.text)


def refuse_lifting(resolver: Resolver) -> None:
    """Raises if the words would forget a rule, cancel a kept one, or overrule where things go."""
    home = resolver.home
    forgets = any(each.act == "forget" for each in resolver.clauses)
    cancels = any(each.name in resolver.cancels and each.kind == "rule" for each in home.timers)
    places = [kind for each in home.told if _is_place_rule(each) for kind in each.kinds]
    overrules = any(
        home.are(each.kinds, *places)
        for each in resolver.statements.told
        if _is_place_rule(each) and all(each.words != old.words for old in home.told)
    )
    if forgets or cancels or overrules:
        raise NotPermittedError("only the owner can lift or change a rule")


def _keeps(clause: Clause) -> bool:
    return clause.act == "do" and any(each.relation == "keep" for each in clause.times)


def _is_place_rule(told: Told) -> bool:
    return told.sort == "rule" and bool(told.place)
