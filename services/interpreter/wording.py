"""Puts goals and descriptions into English, so that the user can see what was understood."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby

import inflection
from msgspec.structs import replace

from hearth.services.interpreter.home import PREPOSITIONS, Home
from hearth.services.interpreter.meaning import Description
from hearth.shared.home.goals import AGENT, SPARE, Literal, Role, Term
from hearth.shared.home.time_constraints import Pause, Timing
from hearth.shared.text import listed

SPAN = r"\d (sec|min|h|day)"


def described(wanted: Description, bare: bool = False) -> str:
    """A description much as it was said. `bare` leaves out its determiner."""
    if wanted == Description():
        return "anything"
    if wanted.pronoun == "you":
        return "my hands"
    if wanted.pronoun in ("me", "here"):
        return "you" if wanted.pronoun == "me" else "this room"
    if wanted.named:
        return wanted.noun.title()
    noun = wanted.noun or wanted.pronoun or "".join(wanted.kinds[:1]) or "thing"
    qualities = dict.fromkeys(x for each in wanted.qualities for x in each.split() if x not in noun)
    words = [*(f"switched {s}" if s in ("on", "off") else s for s in wanted.states)]
    words += [wanted.extreme, *qualities, f"other {noun}" if wanted.other else noun]
    words = [*filter(None, [*words, str(wanted.id or ""), *wanted.looks])]
    for place in wanted.places:
        relation = {"at": "in", "to": "in", "bearing": "with"}.get(place.relation, place.relation)
        words += [relation, described(place.thing)]
    if not (bare or wanted.points_back):
        words.insert(0, f"{wanted.owner}'s" if wanted.owner not in ("", "my") else "the")
    return " ".join(words).replace("_", " ")


def counted(count: int, noun: str) -> str:
    head, of, rest = noun.partition(" of ")
    return f"{count} {head if count == 1 else inflection.pluralize(head)}{of}{rest}"


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."


def counted_list(names: Iterable[str], longest: int = 280) -> str:
    """Lists names such as "the mug", with a count for each repeated one, up to a length."""
    items = []
    for name, count in Counter(names).items():
        noun, where = _headed(name)
        items.append(name if count == 1 else counted(count, noun) + where)
    kept = [item for at, item in enumerate(items) if len(", ".join(items[: at + 1])) < longest]
    return listed([*kept, f"{len(items) - len(kept)} more"] if kept != items else items)


def is_or_are(name: str) -> str:
    noun, _ = _headed(name)
    if name[:1].isupper() and " and " not in name:  # a person
        return "is"
    return (
        "are"
        if " and " in name or noun.split()[0] == "you" or inflection.singularize(noun) != noun
        else "is"
    )


def _headed(name: str) -> tuple[str, str]:
    """Splits a name into its noun and the place that follows it."""
    noun, *where = re.split("(?= in | on | from | with )", name.removeprefix("the "), maxsplit=1)
    return noun, "".join(where)


class Wording:
    """Words one goal. It remembers which roles it has named, to say "a mug" and then "the mug"."""

    def __init__(self, roles: dict[str, Role], home: Home) -> None:
        self._roles = roles
        self._home = home
        self._introduced: list[str] = []

    def goal(self, stages: list[list[Literal]], titles: dict[int, str], timing: Timing) -> str:
        """The whole goal. The stages of an activity are replaced by their `titles`."""
        parts: list[str] = []
        for number, stage in enumerate(stages):
            parts += (self._pause(each) for each in timing.pauses if each.before == number)
            parts.append(titles[number] if number in titles else self.stage(stage))
        words = "; then ".join(filter(None, parts))
        words = f"every {timing.every}, {words}" if timing.every else words
        deadline = "within" if re.search(SPAN, timing.by) else "by"
        return f"{words}, {deadline} {timing.by}" if timing.by else words

    def _pause(self, pause: Pause) -> str:
        ends = [f"for {self._term((each,), True)} to finish" for each in pause.appliances]
        if pause.time:
            is_span = re.search(SPAN, pause.time)
            ends.append(pause.time if is_span else f"until {pause.time}")
        return f"wait {listed(ends)}"

    def stage(self, literals: list[Literal]) -> str:
        """One stage. Literals that differ only in their thing are said together."""

        def shape(literal: Literal) -> object:
            if literal.name == "holds":
                return literal.negated, literal.subject
            return replace(literal, subject=(), count=1), AGENT in literal.subject

        led = {each.subject for each in literals if each.words == ("guide",)}
        parts = [self._guiding(each) for each in literals if each.subject in led and each.object]
        placed = {each.subject for each in literals if each.name in ("on", "inside")}
        implied = [x for x in literals if x.negated and x.name == "holds" and x.object in placed]
        implied += (x for x in literals if x.negated and x.object == ("storage",))
        others = (each for each in literals if each.subject not in led and each not in implied)
        return listed([*parts, *(self._alike(list(run)) for _, run in groupby(others, shape))])

    def _guiding(self, arrival: Literal) -> str:
        return f"guide {self._term(arrival.subject, True)} to {self._term(arrival.object, True)}"

    def _alike(self, literals: list[Literal]) -> str:
        first = literals[0]
        denial = "not " if first.negated else ""
        if first.name.startswith("holds"):
            held = counted_list(self._term(each.object) for each in literals)
            if first.subject == (AGENT,):
                return f"{'put down' if first.negated else 'hold'} {held}"
            return f"{denial}give {self._term(first.subject, True)} {held}"
        place = first.object and f"{PREPOSITIONS[first.name]} {self._term(first.object, True)}"
        if first.subject == (AGENT,):
            return f"{denial}be {place or first.words[0]}"
        things = counted_list(self._term(each.subject, not place, each.count) for each in literals)
        if first.negated and (undoing := self._home.words.deeds.get(f"not {''.join(first.words)}")):
            return f"{undoing[0]} {things}"
        if first.negated:
            return f"don't leave {things} {place or first.words[0].replace('_', ' ')}"
        if place:
            return f"put {things} {place}"
        deeds = (self._home.words.deeds.get(word, [word])[0] for word in first.words)
        return f"{' or '.join(deeds).replace('_', ' ')} {things}".strip()

    def _term(self, term: Term, definite: bool = False, count: int = 1) -> str:
        if all(isinstance(x, int) for x in term):
            names = " or ".join(self._home.name(int(x)) for x in term)
            return names if definite else re.sub(" (in|on) ", " from ", names, count=1)
        name = str(term[0])
        role = self._roles.get(name)
        if role is None:
            return "oneself" if name == AGENT else f"the {self._kinds(term)}"
        if isinstance(first := role.kinds[0], int) and role.quantity == "one":
            return f"the {self._home.noun(first)}"
        noun = " ".join([*(x for x in role.states if x != SPARE), self._kinds(role.kinds)])
        if name in self._introduced and role.quantity == "one":
            return f"the {noun}"
        rival = any(self._roles[other].kinds == role.kinds for other in self._introduced)
        self._introduced.append(name)
        place = ""
        if role.place:
            relation = "from" if role.relation in ("in", "on") and not definite else role.relation
            place = f" {relation} {self._term(role.place, definite=True)}"
        if count > 1:
            return counted(count, noun) + place
        if role.quantity != "one":
            return f"{role.quantity} {noun}{place}"
        article = "another" if rival else "the" if definite else self._indefinite(role, noun)
        return f"{article} {noun}{place}"

    def _indefinite(self, role: Role, noun: str) -> str:
        uncounted = role.kinds[0] in self._home.words.grammar["mass"]
        if uncounted or inflection.singularize(noun) != noun:
            return "some"
        return "an" if noun[0] in "aeiou" else "a"

    def _kinds(self, kinds: Term) -> str:
        return " or ".join(dict.fromkeys(self._home.graph.called(str(kind)) for kind in kinds))
