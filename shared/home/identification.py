"""Says what a thing is from its name: a class that no file of kinds knows in, an `Identity` out.

The name is read whole if it can be. Failing that, its last words say what it is. Where one
reading is dangerous and another is not, the dangerous one is taken, and the doubt is noted.
"""

import re
import tomllib
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

from hearth.shared.home import vocabulary
from hearth.shared.home.files import BUILT_IN, commas

DANGEROUS, FOOD = "unfit_for_children", "groceries"
PREPOSITIONS = {"under", "by", "in", "on", "with", "for", "near", "above", "over", "behind", "and"}
UNIDENTIFIED = "unidentified"  # the kind of a thing that may be anything, and so may be poison


class Identity(NamedTuple):
    kinds: tuple[str, ...] = ()  # of Hearth's own; there may be none
    sense: str = ""  # in the vocabulary
    is_guess: bool = False  # it rests on a part of the name
    is_blend: bool = False  # its name has another food in it, as "peanut sauce" has
    is_doubtful: bool = False  # it may be dangerous, and its kinds say that it is


UNKNOWN = Identity((UNIDENTIFIED,), is_doubtful=True)


def _is_among(word: str, words: str) -> bool:
    return not set(commas(words)).isdisjoint(vocabulary.spellings(word))


def only_describes(word: str) -> bool:
    """Whether a word, such as `blue`, tells things apart and says nothing of what they are."""
    return word in commas(vocabulary.links().qualities)


class Identifier:
    """`called` has the English for each of Hearth's kinds, and `lineage` gives all that one is."""

    def __init__(
        self, called: Mapping[str, str], lineage: Callable[[str], tuple[str, ...]]
    ) -> None:
        self._called, self._lineage = called, lineage

    def identify(self, name: str) -> Identity | None:
        """None if no part of the name means anything."""
        parts = [each for each in re.split(r"[_\s-]+", name) if each and not each.isdecimal()]
        found = (self.whole(parts) or self._by_parts(parts)) if parts else None
        return found if name in self._called else self._marked(found, parts[:-1])

    def whole(self, parts: list[str]) -> Identity | None:
        """What some words mean as one name."""
        name = "_".join(parts)
        for spelling in vocabulary.spellings(name):
            if kind := self._doubtful.get(spelling):
                return Identity((kind,), is_doubtful=True)
            if kind := self._names.get(spelling):
                return self._of_kind(spelling, kind)
        meanings = [Identity(self._kinds_of(x), x) for x in vocabulary.senses(name)]
        if not meanings:
            return None
        usual, abilities = meanings[0], vocabulary.abilities(meanings[0].sense)
        if not (vocabulary.is_usual(usual.sense) or self._is(usual, DANGEROUS)):
            for other in (each for each in meanings[1:] if self._is(each, DANGEROUS)):
                return other._replace(is_doubtful=True)
        if not usual.kinds and "cookable" in abilities:
            by_parts = self._by_parts(parts) or usual
            return usual._replace(kinds=by_parts.kinds if self._is(by_parts, FOOD) else ("food",))
        if not usual.kinds and "of" in parts and (packed := self._by_parts(parts)):
            usual = packed if self._is(packed, FOOD) else usual  # "a carton of eggs"
        is_stuff = "substance" in abilities or "substance.n.01" in vocabulary.lineage(usual.sense)
        if not usual.kinds and is_stuff:
            return UNKNOWN
        # A rare sense of no known kind may be a brand's namesake, as a castle's bailey is.
        return usual._replace(is_guess=not (usual.kinds or vocabulary.is_usual(usual.sense)))

    def _marked(self, found: Identity | None, modifiers: list[str]) -> Identity | None:
        """An electric blanket is also electrical, and cough sweets may be medicine."""
        for kind, marks in vocabulary.links().marks.items():
            if set(commas(marks)).isdisjoint(modifiers) or (found and self._is(found, kind)):
                continue
            found = found or Identity(is_guess=True)
            if DANGEROUS not in self._lineage(kind):
                found = found._replace(kinds=(*found.kinds, kind))
            elif not self._is(found, DANGEROUS, "furniture", "clothing"):
                found = found._replace(kinds=(*found.kinds, kind), is_doubtful=True)
        return found

    def _of_kind(self, name: str, kind: str) -> Identity:
        """A name whose kind is known keeps the vocabulary's sense only if that agrees."""
        sense = vocabulary.sense(name)
        if name in (kind, self._called[kind].lower().replace(" ", "_")):
            sense = vocabulary.sense(kind) or vocabulary.sense(self._called[kind])
            if sense:
                return Identity((kind,), sense)
        found = Identity(sense=sense) if sense else self._by_parts(name.split("_")) or Identity()
        above = vocabulary.kinds_of(found.sense)
        if above and {*self._lineage(kind)}.issuperset(above):
            return Identity((kind,), found.sense, is_blend=found.is_blend)
        return Identity((kind,))

    def _by_parts(self, parts: list[str]) -> Identity | None:
        links = vocabulary.links()
        if at := next((n for n, each in enumerate(parts) if n and each in PREPOSITIONS), 0):
            return self.identify("_".join(parts[:at]))  # "the cupboard under the sink"
        if "of" in parts[1:-1]:  # "a jar of honey", but "a photo of Anna"
            at = parts.index("of", 1)
            is_packet = _is_among(parts[at - 1], links.packets)
            return self.identify("_".join(parts[at + 1 :] if is_packet else parts[:at]))
        if parts[1:] and parts[0] in links.prefixes:
            return Identity((links.prefixes[parts[0]],), is_guess=True)
        if parts[1:] and _is_among(parts[-1], links.packets):
            contents, packet = self.identify("_".join(parts[:-1])), self.whole(parts[-1:])
            is_vague = contents in (None, UNKNOWN) and all(map(vocabulary.is_common, parts))
            if packet and is_vague and self._is(packet, "bag"):
                return packet._replace(is_guess=True)  # "a gift bag"
            if contents and self._is(contents, *commas(links.packed)):
                return contents._replace(is_guess=True)
            is_food = self._is(packet or Identity(), FOOD)  # as a loaf is
            if contents is None and not (is_food or only_describes(parts[-2])):
                return UNKNOWN
        for at in range(1, len(parts)):
            if head := self.whole(parts[at:]):
                return self._modified(head, parts[:at], parts[-1])._replace(is_guess=True)
        return None

    def _modified(self, head: Identity, modifiers: list[str], last: str) -> Identity:
        """An insulin pen may be medicine and lamp oil is no food, but a beer mug is only a mug."""
        links = vocabulary.links()
        plain = [each for each in modifiers if not only_describes(each)]
        meanings = [found for each in plain if (found := self.whole([each]))]
        is_rare = bool(head.sense) and not vocabulary.is_usual(head.sense)
        if self._is(head, DANGEROUS):  # a rare word for a danger may well be part of a brand
            return head._replace(is_doubtful=head.is_doubtful or is_rare)
        if is_rare and not self._is(head, *commas(links.rarely_mistaken)):
            return Identity(sense=head.sense)  # "sinus relief" is no sculpture
        if self._is(head, *commas(links.holders)):
            return head
        for each in (x for x in meanings if self._is(x, DANGEROUS) and not x.is_doubtful):
            return Identity((*head.kinds, *each.kinds), head.sense, is_doubtful=True)
        is_blend = any(self._is(each, FOOD) for each in meanings)
        if not self._is(head, FOOD):
            return head
        is_foreign = any(self._is(each, *commas(links.inedible)) for each in meanings)
        if is_foreign or (plain and not is_blend and _is_among(last, links.not_always_food)):
            return UNKNOWN
        return head._replace(is_blend=is_blend)

    def _is(self, identity: Identity, *kinds: str) -> bool:
        return any(each in kinds for kind in identity.kinds for each in self._lineage(kind))

    def _kinds_of(self, sense: str) -> tuple[str, ...]:
        """The kind that is named by another word for that very sense, and those that are above."""
        own = self._names.get(sense.partition(".n.")[0], "")
        is_same = own and vocabulary.sense(self._called[own]) == sense
        return tuple(dict.fromkeys([*([own] if is_same else []), *vocabulary.kinds_of(sense)]))

    @cached_property
    def _names(self) -> dict[str, str]:
        """The kind for each spelling. A later source overrides an earlier one.

        A single word of kb/words is left out: it says what a request may mean, not what a thing is.
        """
        synonyms = tomllib.loads((BUILT_IN / "words" / "things.toml").read_text("utf-8"))["things"]
        phrases = [(x, kind) for kind, some in synonyms.items() for x in commas(some) if " " in x]
        narrowest_first = sorted(self._called, key=lambda kind: -len(self._lineage(kind)))
        phrases += ((self._called[kind].lower(), kind) for kind in narrowest_first)
        phrases += ((kind, kind) for kind in self._called)
        phrases += (
            (x, kind) for kind, some in vocabulary.links().names.items() for x in commas(some)
        )
        return {name.replace(" ", "_"): kind for name, kind in phrases if kind in self._called}

    @cached_property
    def _doubtful(self) -> dict[str, str]:
        table = vocabulary.links().doubtful.items()
        return {name.replace(" ", "_"): kind for kind, some in table for name in commas(some)}
