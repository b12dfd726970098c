"""Collects the literals of a series of requests into the stages of one goal."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from hearth.services.interpreter.meaning import UnclearError
from hearth.shared.home.beliefs import ME
from hearth.shared.home.goals import AGENT, Goal, Literal, Term
from hearth.shared.home.time_constraints import Pause
from hearth.shared.home.words import words

PLACINGS = ("on", "inside", "close")
FILLINGS = (("pour",), ("fill",))


@dataclass
class Agenda:
    """The literals asked for so far, stage by stage."""

    asked: list[list[Literal]] = field(default_factory=list)  # each stage's own literals
    titles: dict[int, str] = field(default_factory=dict)  # of the stages that belong to activities
    pauses: dict[int, Pause] = field(default_factory=dict)  # by the stage that waits

    def literals(self) -> list[Literal]:
        return [each for stage in self.asked for each in stage]

    def pause(self, pause: Pause) -> None:
        if self.pauses.setdefault(pause.before, pause) != pause:
            raise UnclearError("it gives two times for one thing")

    def chores(self) -> list[tuple[int, int]]:
        """The range of stages of each activity, if only activities were asked for."""
        starts = [number for number, title in self.titles.items() if title]
        is_all = len(self.titles) == len(self.asked)
        return list(pairwise([*starts, len(self.asked)])) if is_all else []

    def stages(self) -> list[list[Literal]]:
        """Each stage, with what still holds from earlier ones.

        Nothing is carried into or out of an activity, which may need any thing and either hand.
        But what one has just filled is still full when it is taken somewhere.
        """
        stages: list[list[Literal]] = [[]]
        for number, own in enumerate(self.asked):
            undone = {_aspect(each) for each in own}
            is_fresh = number in self.titles or number - 1 in self.titles
            lasting = [each for each in stages[-1] if _lasts(each, undone) and not is_fresh]
            if number - 1 in self.titles and number not in self.titles:
                moved = {x.object if x.name == "holds" else x.subject for x in own if _moves(x)}
                lasting = [x for x in stages[-1] if x.name == "contains" and x.subject in moved]
            if any(x.words in FILLINGS for x in own):  # nothing is tipped out to make room
                filled = {x.subject for x in own if x.name == "contains" and not x.negated}
                lasting += (x for x in stages[-1] if _is_in(x, filled) and x not in lasting + own)
            stages.append(lasting + own)
        return stages[1:] or stages

    def carried(self) -> list[Term]:
        """What has been fetched, and not yet put anywhere."""
        held = (each for each in self.stages()[-1] if each.name == "holds" and not each.negated)
        return [each.object for each in held if each.subject == (AGENT,)]

    def hand_over(self, thing: Term, person: Term) -> None:
        """Has a person get what the agent was to hold, once nothing more is to be done to it."""
        held, given = Literal("holds", (AGENT,), thing), Literal("holds", person, thing)
        first = next((at for at, stage in enumerate(self.asked) if held in stage), None)
        if first is None or any(
            each.subject == thing for stage in self.asked[first:] for each in stage
        ):
            self.add([given], then=True)
        else:
            self.asked = [[given if x == held else x for x in stage] for stage in self.asked]

    def add(self, literals: Sequence[Literal], then: bool = False) -> None:
        """Adds literals to the last stage, or to a new one if they follow it or change it."""
        self.drop(lambda old: any(_is_means(old, new) for new in literals))
        last = self.asked[-1] if self.asked else []
        changed = {each.subject for each in literals if each.name != "holds"}
        tangled = any(changed & {old.subject, old.object} for old in last if old not in literals)
        tangled |= not {*map(_aspect, last)}.isdisjoint(
            _aspect(x) for x in literals if x not in last
        )
        then |= len(self.asked) - 1 in self.titles or len(self.asked) in self.pauses
        if then or tangled or not last:
            self.asked.append([])
        self.asked[-1] += (each for each in dict.fromkeys(literals) if each not in self.asked[-1])

    def add_activity(self, stages: list[list[Literal]], title: str) -> None:
        self.drop(lambda each: each.subject == (AGENT,) and each.name in PLACINGS)
        start = len(self.asked)
        self.asked += stages
        self.titles |= dict.fromkeys(range(start, len(self.asked)), "") | {start: title}

    def drop(self, is_needless: Callable[[Literal], bool]) -> None:
        """Removes needless literals that were asked for since the last activity or pause."""
        needless = list(filter(is_needless, self.stages()[-1]))
        start = max([max(self.titles, default=-1) + 1, *self.pauses])
        kept = ([each for each in stage if each not in needless] for stage in self.asked[start:])
        self.asked[start:] = filter(None, kept)


def are_independent(chores: Sequence[Goal]) -> bool:
    """Whether activities may be interleaved, unlike "cook and wash up" or "read and go to bed"."""
    roles = [role for each in chores for role in each.roles.values()]
    if len(chores) < 2 or any(role.quantity == "every" for role in roles):
        return False
    literals = (x for each in chores for x in each.literals())
    if any(x.subject == (AGENT,) and x.name == "state" for x in literals):
        return False
    moved = [{x.subject for x in each.literals()} - {(AGENT,), (ME,)} for each in chores]
    return sum(map(len, moved)) == len(set().union(*moved))


def consumes(literal: Literal) -> bool:
    return any(word in words().groups["consuming"] for word in literal.words)


def _is_in(literal: Literal, vessels: set[Term]) -> bool:
    return literal.name == "contains" and not literal.negated and literal.subject in vessels


def _moves(literal: Literal) -> bool:
    return literal.name in (*PLACINGS, "holds") and not literal.negated


def _is_means(old: Literal, new: Literal) -> bool:
    """Whether `old` is only a step towards `new`, which the planner will find for itself."""
    if new.negated:
        return False
    if old.subject == (AGENT,) and old.name in ("inside", "close"):
        return new.subject != (AGENT,) or new.name in ("holds", "state")
    if old.name == "holds":
        is_passed_on = new.name == "holds" and old.subject == (AGENT,) != new.subject
        is_placed = new.name in PLACINGS and old.object == new.subject
        is_placed |= new.words == ("plugged_in",) and old.object == new.subject
        return is_placed or (is_passed_on and old.object == new.object)
    return old.words == ("open",) and new.name == "inside" and old.subject == new.object


def _aspect(literal: Literal) -> Hashable:
    """What a literal is about. Of two with the same aspect, the later undoes the earlier."""
    if literal.name == "holds":
        return literal.object
    is_moved = literal.name in PLACINGS or literal.words == ("follow",)
    if is_moved or literal.subject == (AGENT,) or consumes(literal):
        return literal.subject
    return literal.subject, frozenset([*literal.words, *map(words().opposite, literal.words)])


def _lasts(literal: Literal, undone: set[Hashable]) -> bool:
    """Whether a literal must still hold in the next stage."""
    if literal.name in ("did", "contains") or _aspect(literal) in {*undone, (AGENT,)}:
        return False
    return literal.name != "state" or bool(words().opposite(literal.words[0]))
