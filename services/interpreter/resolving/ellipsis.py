"""Clauses in, and out come complete ones: corrections and fragments are merged into the rest."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from hearth.services.interpreter.meaning import (
    IT,
    ORDER,
    QUESTIONS,
    THEM,
    Clause,
    Description,
    MisfitError,
    Place,
    Question,
)
from hearth.services.interpreter.resolving.exceptions import with_exceptions
from hearth.services.interpreter.resolving.matching import Matcher
from hearth.services.interpreter.resolving.sequence import arranged

COMPLETE = ("do", "shop", *QUESTIONS)  # the acts that a fragment may complete
FRAGMENTS = ("likewise", "bare")
UNDO = Clause("undo")


class EllipsisResolver:
    """`before` are the previous turn's clauses, which complete a fragment that stands alone."""

    def __init__(self, matcher: Matcher, before: Sequence[Clause]) -> None:
        self._matcher, self._home = matcher, matcher.home
        self._before = [c for c in before if c.act in COMPLETE and (c.things or c.place)]

    def completed(self, said: Sequence[Clause]) -> list[Clause]:
        """The clauses in the order in which they are to be done, each complete in itself."""
        clauses: list[Clause] = []
        for previous, clause in pairwise([Clause(), *arranged(said, self._home)]):
            if previous.act == "no":
                clause = replace(clause, correcting=True)
            elif (
                previous.act == "forbid"
                and clause.act == "likewise"
                and clause.correcting
                and previous.things
                and clause.things
            ):
                clause = self._applied(replace(previous, act="do"), clause)
            elif previous.act in ("spare", "mention") and previous.things:
                clause = replace(clause, things=_like(previous.things[-1], clause.things))
            is_added = clause == said[-1] and self._adds_to(previous, clause)
            if clause.act == "mention" and (is_added or (clause.correcting and len(said) == 1)):
                clause = replace(clause, act="likewise")
            at = max((n for n, each in enumerate(clauses) if each.act in COMPLETE), default=None)
            is_retracted = clause.act == "remark" and clause.correcting  # "no, I'll do it"
            is_retracted &= at is not None or not clause.needs  # unlike "no light in here"
            if clause.act == "stop" or (
                clause == said[-1] and (clause.act == "no" or is_retracted)
            ):
                clauses = [*(c for c in clauses if c.act not in ("do", "stop")), Clause("stop")]
            elif UNDO in clauses and any(t.points_back and t.other for t in clause.things):
                clauses.insert(0, clause)  # "I meant the other; put this one back"
            elif at is not None:
                clauses[at:] = self._joined(clauses[at], clauses[at + 1 :], clause)
            elif clause.act == "bare" and self._is_only_an_exclamation(clause, said):
                raise MisfitError("that is only part of a request")
            else:
                clauses += self._taken_up(clause, clauses) if clause.act in FRAGMENTS else [clause]
        if any(each.act in COMPLETE for each in clauses):
            return with_exceptions([each for each in clauses if each.act != "stop"], self._matcher)
        if any(each.act == "spare" for each in clauses):
            raise MisfitError("it says only what to leave alone", Question("What shall I do?"))
        return clauses

    def _is_only_an_exclamation(self, part: Clause, said: Sequence[Clause]) -> bool:
        """As is the first part of "This kitchen! Do the dishes", which repeats no earlier chore."""
        is_a_room = any(map(self._matcher.is_room, part.things))
        return is_a_room and any(each.things or each.activity for each in said if each is not part)

    def _adds_to(self, errand: Clause, rest: Clause) -> bool:
        """In "take a pear to the desk and a plum", the plum goes there too."""
        are = self._home.are
        are_loose = all(are(x.kinds, "alike") and not x.places for x in rest.things)
        return self._moves(errand) and bool(errand.place) and are_loose and not rest.order

    def _joined(self, last: Clause, since: list[Clause], new: Clause) -> list[Clause]:
        """Works a new clause into the last complete one, `last`, and those that came `since`."""
        first = new.things[0] if new.things else Description()
        if new.act == "tell" and first.points_back and new.place:  # "get the pen, it's on the desk"
            there = Description(places=(new.place,))
            if last.place and first.pronoun != "it" and self._is_person(last.place.thing):
                return [
                    replace(
                        last, place=replace(last.place, thing=_narrower(last.place.thing, there))
                    ),
                    *since,
                ]
            is_of_a_diner = first.pronoun == "him" and ORDER in last.verbs
            return [last if is_of_a_diner else _refined(last, there), *since]
        if new.act == "what" and first.points_back and (last.act in QUESTIONS or last.message):
            return [last, *since]  # "count the mugs and let me know"
        if new.act == "do" and new.correcting and not first.pronoun:
            return [*since, new]
        if new.act in FRAGMENTS and new.branch and last.act == "whether":  # "if so, one of those"
            new = replace(new, act="do", verbs=("bring",))
        if new.act in FRAGMENTS and new.states and last.act == "do":
            if new.states != ("on",):  # "a towel, dry"
                return [_refined(last, Description(states=new.states)), *since]
            new = Clause(verbs=("switch_on",), things=(IT,))  # "I want it loaded and turned on"
        if new.act in FRAGMENTS:
            if not (new.branch or new.condition) and (amended := self._amended(last, new, first)):
                return [amended, *since]
            new = self._applied(last, new)
        if last.act == "whether" and new.branch and not new.condition:  # "is it on? if so..."
            claim = replace(last, negated=last.negated != (new.branch == "otherwise"))
            return [*since, replace(new, condition=(claim,), branch="")]
        if last.condition or last.branch:
            return [last, *since, new]
        if _is_fallback(new, last):
            last = replace(last, condition=(Clause("whether", things=last.things),))
            new = replace(new, condition=(), branch="otherwise")
        elif new.condition and new.branch == "otherwise":  # "tea, or coffee if it is early"
            return [*since, replace(new, branch=""), replace(last, branch="otherwise")]
        return [last, *since, new]

    def _amended(self, last: Clause, part: Clause, first: Description) -> Clause | None:
        """The clause as a fragment changes it. None if the fragment asks for one more like it."""
        if part.tool:
            return replace(last, tool=part.tool)
        if first.pronoun == "one" and not first.other and len(last.things) == len(part.things) == 1:
            return _refined(replace(last, but=last.but + part.but), first)
        if part.correcting or (self._moves(last) and not last.place and self._place(part)):
            return self._applied(last, replace(part, correcting=True))
        if first.points_back and part.but:  # "all of them but that one"
            return replace(last, but=last.but + part.but)
        if part.place or (part.act == "bare" and not self._matcher.is_room(first)):
            raise MisfitError("can't tell what its last words add")
        return None

    def _taken_up(self, part: Clause, said: list[Clause]) -> list[Clause]:
        """Completes a fragment from a thing that was just mentioned, or from the previous turn."""
        place, before = self._place(part), self._before
        if place and any(each.things for each in said):
            return [Clause(verbs=("put",), things=(IT,), place=place)]
        goes_on = place or (before and (part.correcting or before[-1].act != "do"))
        if part.act == "bare" and not goes_on and all(each.kinds for each in part.things):
            return [replace(part, act="do", verbs=("bring",))]  # "a towel, please"
        if part.things == (IT,) and before and (deed := self._as_deed(before[-1])):
            return [deed]
        if not before or part.states or part.things == (IT,):
            raise MisfitError("that is only part of a request", Question("What shall I do?"))
        own = (n for n, c in enumerate(before) if not any(t.points_back for t in c.things))
        model, *rest = before[max(own, default=len(before) - 1) :]
        if part.correcting and (recounted := _with_count(model, part)):
            return [recounted]
        if len(part.things) == 1 and not part.things[0].plural:
            rest = [replace(x, things=(IT,)) if x.things == (THEM,) else x for x in rest]
        again = [self._applied(model, part), *(replace(c, condition=(), branch="") for c in rest)]
        if model.act == "do" and model.things and again[0].things == model.things:
            return [replace(again[0], things=(THEM,), but=())]
        return [UNDO, *again] if part.correcting and model.act == "do" else again

    def _as_deed(self, question: Clause) -> Clause | None:
        """After "have you locked the door?", "do it now" asks for what was asked about."""
        goals = tuple(f"state(It, {state})" for state in question.states)
        verbs = self._home.words.verbs.items()
        meant = question.verbs or tuple(x for x, sense in verbs if goals and sense.goal == goals)
        is_plain = question.act == "whether" and meant and not question.negated
        return Clause(verbs=meant, things=question.things) if is_plain else None

    def _applied(self, model: Clause, part: Clause) -> Clause:
        """The `model` clause, with the things, room or place that the fragment gives."""
        but = part.but or model.but
        model = replace(model, condition=part.condition, branch=part.branch, but=but)
        place = self._place(part)
        is_instead = part.place or part.correcting or part.branch or not model.things
        if place and self._moves(model) and is_instead:
            return replace(
                model, place=place, verbs=model.verbs if model.place else ("put",), within=()
            )
        asks_of_place = model.act != "do" and any(each.is_anything for each in model.things)
        are_rooms = part.things and all(map(self._matcher.is_room, part.things))
        if are_rooms or (place and (part.place or asks_of_place)):
            places = [part.place] if part.place else [Place("in", each) for each in part.things]
            if model.activity:
                return replace(model, within=tuple(places), correcting=False)
            moved = (replace(each, places=(p,)) for p in places for each in model.things)
            return replace(model, things=tuple(moved), within=(), correcting=False)
        if ORDER in model.verbs and part.things and not part.correcting:
            # After "heat the soup", "and a coke" is not to be heated.
            if any(x.kinds and not self._home.are(x.kinds, "groceries") for x in part.things):
                return Clause(verbs=("bring",), things=part.things)
            return Clause(verbs=(ORDER, "fetch"), things=part.things, within=model.within)
        if not model.things or not part.things or (model.message and part.things[0].pronoun):
            raise MisfitError("the same can't be done to other things")
        return replace(model, things=_like(model.things[-1], part.things), within=(), but=part.but)

    def _place(self, part: Clause) -> Place | None:
        """The destination that a fragment gives, as "on the desk" or just "the desk" does."""
        if len(part.things) == 1 and self._home.are(part.things[0].kinds, "destination"):
            return Place("to", part.things[0])
        return part.place

    def _is_person(self, wanted: Description) -> bool:
        return self._home.are(wanted.kinds, "person")

    def _moves(self, clause: Clause) -> bool:
        return clause.act == "do" and any(sense.frame for sense in self._home.senses(clause.verbs))


def _with_count(done: Clause, part: Clause) -> Clause | None:
    """After "make it four", the clause that fetches or takes back the difference."""
    match done.things, part.things:
        case [old], [new] if new.pronoun == "one" and new.count and old.quantity == "a":
            more = new.count - (old.count or 1)
            if more > 0:
                return replace(done, things=(replace(old, count=more),))
            if more < 0:
                return Clause(verbs=("restore",), things=(replace(THEM, count=-more),))
    return None


def _is_fallback(clause: Clause, first: Clause) -> bool:
    """Whether a clause is a second choice, as in "get me a pear; if there are none, a plum"."""
    if not clause.condition:
        return clause.branch == "otherwise"
    claim = clause.condition[0]
    is_of_another = {t.kinds for t in claim.things if t.noun} - {t.kinds for t in first.things}
    return claim.negated and not (claim.states or claim.place or claim.within or is_of_another)


def _like(model: Description, things: Sequence[Description]) -> tuple[Description, ...]:
    """Replaces each "one" by another thing of the model's kind."""

    def spelt_out(one: Description) -> Description:
        states = one.states or model.states
        return replace(one, pronoun="", noun=model.noun, kinds=model.kinds, states=states)

    return tuple(spelt_out(t) if t.pronoun == "one" and model.kinds else t for t in things)


def _refined(clause: Clause, more: Description) -> Clause:
    """The clause with more said of each of its things."""
    return replace(clause, things=tuple(_narrower(each, more) for each in clause.things))


def _narrower(thing: Description, more: Description) -> Description:
    fields = ("places", "states", "qualities", "looks")
    added = {field: getattr(thing, field) + getattr(more, field) for field in fields}
    return replace(thing, count=more.count or thing.count, **added)
