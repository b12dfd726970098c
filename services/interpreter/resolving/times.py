"""Turns words for time into a goal's pauses, deadline and routine. The executor keeps the clock."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from hearth.services.interpreter.meaning import (
    ORDER,
    Clause,
    Description,
    UnclearError,
    descriptions,
)
from hearth.services.interpreter.resolving.choice import Use
from hearth.services.interpreter.resolving.referents import terms_of, things_of
from hearth.services.interpreter.resolving.requests import RequestResolver
from hearth.shared.home.goals import REQUEST, TOLD, Literal, never
from hearth.shared.home.time_constraints import Pause, Timing
from hearth.shared.home.words import words
from hearth.shared.planning.model.domains import Constraint
from hearth.shared.planning.model.formulas import EQUAL


def waits(clause: Clause) -> bool:
    return not _spelt(clause).keys().isdisjoint(("at", "after", "every"))


def spread(clauses: list[Clause]) -> list[Clause]:
    """Moves a final time to the first request: in "make tea and lay the table at six", both wait.

    It stays where it is if the last request follows from the earlier ones.
    """
    clauses = [*map(_without_mealtime, clauses)]
    deeds = [at for at, each in enumerate(clauses) if each.act == "do"]
    if len(deeds) < 2 or any(clauses[at].times for at in deeds[:-1]):
        return clauses
    first, last = clauses[deeds[0]], clauses[deeds[-1]]
    earlier = {each.noun for at in deeds[:-1] for each in descriptions(clauses[at])}
    follows = last.order or any(each.pronoun or each.noun in earlier for each in last.things)
    if follows or not waits(last) or "until" in _spelt(last):
        return clauses
    moved = {deeds[0]: replace(first, times=last.times), deeds[-1]: replace(last, times=())}
    return [moved.get(at, each) for at, each in enumerate(clauses)]


def _without_mealtime(clause: Clause) -> Clause:
    """In "let's have pasta tonight", the time says which meal it is, and not when to cook it."""
    if ORDER not in clause.verbs or [each.relation for each in clause.times] != ["part"]:
        return clause
    return replace(clause, times=())


class TimeResolver:
    """Resolves each request, with the pauses and kept rules that its times call for."""

    def __init__(self, requests: RequestResolver) -> None:
        self._requests, self._agenda, self._finder = requests, requests.agenda, requests.finder
        self._timing = Timing()
        self.kept: list[Constraint] = []  # the rules of clauses such as "keep the fridge shut"

    def do(self, clause: Clause) -> None:
        said, earlier = _spelt(clause), self._agenda.literals()
        if "vague" in said:
            raise UnclearError('can\'t tell when that is; say "at 7" or "in ten minutes"')
        if "every" in said and earlier:
            raise UnclearError("a routine must be asked for by itself")
        self._timing = replace(self._timing, **{k: said[k] for k in ("by", "every") if k in said})
        machines = [each.machine for each in clause.times if each.machine]
        running = tuple(x for each in machines for x in self._awaited(each))
        if said.get("at") or running:
            self._agenda.pause(Pause(len(self._agenda.asked), said.get("at", ""), running))
        self._requests.do(clause)
        asked = [each for each in self._agenda.literals() if each not in earlier]
        if "keep" in said:
            self._keep(clause, earlier)
            self._timing = replace(self._timing, until=said.get("until", ""))
        elif "until" in said:
            self._end(asked, said["until"])

    def _awaited(self, machine: Description) -> list[str | int]:
        """With "when it's done" there may be nothing to wait for, as the last chore has ended."""
        finder, home = self._finder, self._finder.home
        if not (machine.pronoun and home.speaker is not None):
            return [x for x, *_ in terms_of(finder.find(machine, Use("has_switch", state="on")))]
        meant = (x for group in finder.focus[:2] for x in things_of(group))
        started = {x.subject[0] for x in self._agenda.stages()[-1] if x.words == ("on",)}
        around = dict.fromkeys(y for x in meant for y in (x, *home.holders(x)))
        return [x for x in around if x in started or "on" in home.things[x].states]

    def timing(self, clauses: Sequence[Clause]) -> Timing | None:
        """The goal's timing. A "keep" among other requests binds only those, if it has no end."""
        deeds = [each for each in clauses if each.act == "do"]
        lasts = self._timing.until or all("keep" in _spelt(each) for each in deeds)
        pauses = tuple(self._agenda.pauses.values())
        keep = (never(each.rule.text, TOLD, each.condition) for each in self.kept if lasts)
        timing = replace(self._timing, pauses=pauses, keep=tuple(keep))
        return None if timing == Timing() else timing

    def _keep(self, clause: Clause, earlier: list[Literal]) -> None:
        """Makes a rule of each kept state, except of a thing that an earlier request has to use."""
        in_use = {each.object for each in earlier}
        for wanted in clause.things:
            self._finder.unseen.look_for(wanted, every=True)
        for each in _switchings(self._agenda.asked[-1]):
            [x], [state] = each.subject, each.words
            if isinstance(x, int) and each.subject not in in_use and x in self._finder.latest():
                name = f"keep {self._finder.home.name(x)} {state}"
                self.kept.append(
                    never(name, REQUEST, (EQUAL, "?x", x), ("state", "?x", words().opposite(state)))
                )

    def _end(self, asked: list[Literal], time: str) -> None:
        """Undoes what was switched, after a time. A verb such as "microwave" already ends with
        that.
        """
        undoing = [replace(x, words=(words().opposite(x.words[0]),)) for x in _switchings(asked)]
        if not undoing:
            raise UnclearError("only what is switched or opened can be left so for a time")
        last = len(self._agenda.asked) - 1
        if {*undoing} & {*self._agenda.asked[last]}:
            self._agenda.pause(Pause(last, time))
        else:
            self._agenda.pause(Pause(last + 1, time))
            self._agenda.add(undoing)


def _switchings(literals: list[Literal]) -> list[Literal]:
    states = (each for each in literals if each.name == "state" and not each.negated)
    return [each for each in states if each.words[0] in words().groups["reversible"]]


def _spelt(clause: Clause) -> dict[str, str]:
    """The time for each relation, as the executor reads it, such as "tomorrow 6:45pm"."""
    said: dict[str, str] = {each.relation: in_digits(each.value) for each in clause.times}
    if len(said) < len(clause.times):
        raise UnclearError("it gives two times for one thing")
    day, part = said.pop("day", ""), said.pop("part", "")
    if said.get("every", "")[:1].isalpha() and not (part or "at" in said):
        part = "morning"
    if day or part:
        relation = next((each for each in ("at", "by") if each in said), "at")
        if said.get("until") == "":
            relation = "until"
        time = said.get(relation, "")
        if part and (hour := re.fullmatch(r"([1-9]|1[0-2])([:.]\d\d)?", time)):
            is_early = part == "morning" or (
                part == "night" and hour[1] in words().groups["small_hours"]
            )
            time += "am" if is_early else "pm"
        said[relation] = f"{day} {time or part}".strip()
    return said


def in_digits(pieces: Sequence[str]) -> str:
    match pieces:
        case [minutes, "past" | "to" as side, hour, *half] if (minutes + hour).isdecimal():
            at = int(hour) * 60 + int(minutes) * (1 if side == "past" else -1)
            if at // 60 == 11 and side == "to" and half:  # ten to twelve pm is before noon
                half = ["am" if half == ["pm"] else "pm"]
            pieces = [f"{at // 60 or 12}:{at % 60:02}", *half]
    return " ".join(pieces).replace(" : ", ":")
