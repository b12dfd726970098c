"""Refuses readings that would act on words which forbid.

In the grammar, a wildcard never matches a negation, so a rule has to name each one that it uses.
Only a remark may hold one, as in "get the remote, I can't find it". This module tells such a remark
from one that takes the request back. It also checks a language model's reading.
"""

import re
from collections.abc import Sequence

from hearth.services.interpreter.meaning import Clause, UnclearError, descriptions
from hearth.services.interpreter.reading.spelling import quoted
from hearth.shared.home.words import words

ACTING = ("do", "undo", "again", "likewise", "bare", "yes")
BANS = ("forbid", "never", "allergy")


def without_forbidden_acts(readings: Sequence[Sequence[Clause]]) -> list[tuple[Clause, ...]]:
    """The readings that are safe, the likeliest first. Raises `UnclearError` if none is."""
    safe: list[tuple[Clause, ...]] = []
    fault = ""
    for clauses in readings:
        if safe and _acts(clauses) and _bans(safe[0]) > _bans(clauses):
            continue  # a ban that can't be made a rule must not fall back on being an order
        if unused := _unused_negation(clauses):
            if not safe:  # nor may a worse reading stand in for one that takes the request back
                fault = fault or unused
        elif not (fault and _acts(clauses)):
            safe.append(tuple(clauses))
    if not safe:
        raise UnclearError(f"can't tell what is ruled out by {quoted(fault)}")
    return safe


def is_negated(text: str) -> bool:
    return _has_any(text, words().grammar["negation"])


def denies(said: Sequence[str], start: int, needs: Sequence[tuple[int, int]]) -> bool:
    """Whether the need that starts at a word shares its part of a remark with a negation.

    `needs` are the spans of all the remark's needs, whose own negations don't count: "can't sleep".
    """
    breaks = [at for at, word in enumerate(said) if word in (",", "and", "but")]
    first = max((at for at in breaks if at < start), default=0)
    last = min((at for at in breaks if at > start), default=len(said))
    negations = (at for at in range(first, last) if is_negated(said[at]))
    return any(all(at not in range(*need) for need in needs) for at in negations)


def left_out(said: Sequence[str], clauses: Sequence[Clause]) -> str:
    """A negation among the words that a language model's reading would act in spite of, if any.

    A negation reaches to the next comma or "but". What it reaches must be something that the
    reading forbids or leaves out, and nothing that the reading acts on.
    """
    if not _acts(clauses):
        return ""
    acted_on = {x.noun.lower() for each in clauses if each.act in ACTING for x in each.things}
    denied = [x for each in clauses if each.act in (*BANS, "spare") for x in descriptions(each)]
    denied += (x for each in clauses for x in each.but)
    denied += (x for c in clauses for claim in c.condition if claim.negated for x in claim.things)
    for at, word in enumerate(said):
        if is_negated(word) or word in words().grammar["warning"]:
            reach = re.split(r" (?:[,.?]|but)(?: |$)", " ".join(said[at:]))[0]
            is_used = any(x.noun and x.noun.lower() in reach for x in denied)
            if not is_used or any(noun and noun in reach for noun in acted_on):
                return word
    return ""


def _unused_negation(clauses: Sequence[Clause]) -> str:
    """The words of a remark or an interjection that may forbid what the other clauses ask for."""
    may_act = _acts(clauses) or any(each.needs for each in clauses)
    for at, clause in enumerate(clauses):
        if clause.act == "stop" and clause.negated and _acts(clauses[at:]):
            return "not"
        if clause.act == "remark" and is_negated(clause.words) and may_act:
            # "Cook dinner, Tom can't stomach fish" would be cooked with no thought for the fish.
            is_lost = any(x.kinds for x in clause.things) and any(map(_chooses_food, clauses))
            if is_lost or _forbids(clause.words):
                return clause.words
    return ""


def _chooses_food(clause: Clause) -> bool:
    is_open = any(each.noun in words().grammar["summary"] for each in clause.things)
    return bool(clause.activity) or (is_open and clause.act == "do")


def _forbids(remark: str) -> bool:
    """Whether a remark with a negation is about the request, and not about something of its own."""
    remark = re.sub(r"want (it|them) (?=\w+ing\b)", "", remark)  # "...them lying about" is a reason
    grammar, said = words().grammar, remark.split()
    if _has_any(remark, grammar["forbidding"]):
        return True
    last = max((at for at, word in enumerate(said) if is_negated(word)), default=len(said))
    return all(word in grammar["hollow"] or word == "," for word in said[last + 1 :])


def _has_any(text: str, phrases: Sequence[str]) -> bool:
    return any(f" {phrase} " in f" {text} " for phrase in phrases)


def _acts(clauses: Sequence[Clause]) -> bool:
    return any(each.act in ACTING for each in clauses)


def _bans(clauses: Sequence[Clause]) -> int:
    return sum(each.act in BANS for each in clauses)
