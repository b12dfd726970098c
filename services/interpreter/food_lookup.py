"""The name of a food in, and out come the things of the home that it means, or its dish."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from hearth.services.interpreter.home import PORTABLE, Home
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.services.interpreter.reading.spelling import singular, split
from hearth.shared.home import vocabulary
from hearth.shared.home.case import Case
from hearth.shared.home.compilation.inventory import Inventory
from hearth.shared.home.files import commas
from hearth.shared.home.goals import SPARE
from hearth.shared.home.household import comes_in_portions
from hearth.shared.home.ingredients import is_of_kind
from hearth.shared.home.kinds import graph
from hearth.shared.home.menu import Dish, menu

LEFTOVERS, WATER = "leftovers", "water"

Name = tuple[str, ...]  # words in the singular


@lru_cache(maxsize=4096)
def name_of(phrase: str) -> Name:
    """Without what it comes in: a `tin_of_tomato_soup` is tomato soup, and `tea_bags` are tea."""
    packets = commas(vocabulary.links().packets)
    words = _words(graph().called(phrase))
    if "of" in words[1:-1]:
        words = words[words.index("of") + 1 :]
    if words[1:] and words[-1] in packets and not is_misnamed(phrase):
        words = words[:-1]
    return _aliases().get(words) or (*words[:-1], *_aliases().get(words[-1:], words[-1:])[-1:])


def dish_named(phrase: str) -> Dish | None:
    return _dishes().get(_words(phrase))


def dish_names() -> list[str]:
    return [x for name, dish in menu().dishes.items() for x in (name, *commas(dish.say))]


class Larder:
    """The food and drink that may be served: nobody has it, and it is not in the bin."""

    def __init__(self, home: Home) -> None:
        disliked = [kind for each in home.told if each.avoided for kind in each.kinds]
        self.home, self.inventory = home, Inventory(home.beliefs, Case(), home.of_kinds(disliked))
        self._stock = [
            x
            for x in home.of_kinds(["groceries"])
            if home.is_a(x, PORTABLE)
            and (self.inventory.is_in_state(x, SPARE) or self._is_a_packet_in_hand(x))
            and not (self._is_in_a_meal(x) or home.is_a(x, "rubbish"))
        ]
        self._stock = [x for x in self._stock if not home.beliefs.sources("inside", x)]  # a tin
        self.find = cache(self._find)

    def is_food(self, phrase: str) -> bool:
        """Whether the words, read whole, name a food, though the home may have none."""
        kinds = self.kinds_named(phrase)
        is_meal = self.home.are(kinds, "meal")
        return not is_meal and (self.home.are(kinds, "groceries") or _words(phrase) in _aliases())

    def kinds_named(self, phrase: str) -> list[str]:
        identity = self.home.graph.identifier.whole(phrase.split())
        return [*lexicon().kinds(phrase.split()), *(identity.kinds if identity else ())]

    def kinds(self, name: str) -> set[str]:
        """A class's kinds, its senses in the vocabulary, and the kinds of its name's last word."""
        known = self.home.graph
        head = () if is_misnamed(name) else known.lineage(name_of(name)[-1])
        head = head if "groceries" in head else head[:1]
        return {*known.lineage(name), *vocabulary.lineage(known.sense(name)), *head}

    def nouns(self, kind: str) -> list[str]:
        """What the foods of a kind are called."""
        foods = (x for x in self._stock if not self.home.is_a(x, "condiment"))
        things = (x for x in foods if kind in self.kinds(self.home.things[x].type))
        return [self.home.noun(x).rpartition(" of ")[2] for x in things]

    def flavoured(self, phrase: str) -> list[int]:
        """The drinks that "a glass of blackcurrant" or "of white" may mean."""
        drinks = (x for x in self._stock if self.home.is_a(x, "drink"))
        return [x for x in drinks if name_of(self.home.things[x].type)[:-1] == name_of(phrase)]

    def has_ready(self, phrase: str) -> bool:
        """Whether a dish is there already, under that very name."""
        names = (name_of(self.home.things[x].type) for x in self.find(phrase))
        return any(each[-len(name_of(phrase)) :] == name_of(phrase) for each in names)

    def can_be_shared(self, things: list[int]) -> bool:
        """Whether one of these gives many helpings, as a loaf does. Tap water has no things."""
        if not things or self.home.things[things[0]].contains:
            return True
        name = self.home.things[things[0]].type
        is_large = not self.kinds(name).isdisjoint(commas(menu().words["shared"]))
        return is_large or comes_in_portions(name, self.home.graph)

    def _find(self, phrase: str) -> list[int]:
        """The things that fit best, those with the plainest names first."""

        usual = {*commas(menu().usually_named.get(phrase, ""))}

        def rank(x: int) -> tuple[bool, bool, int, int]:
            name = self.home.things[x].type  # a loaf is plainer bread than a crumpet is
            depth = len(self.home.graph.lineage(name))
            is_substitute = not {*_words(name)}.isdisjoint(commas(menu().words["substitutes"]))
            is_substitute |= bool(usual) and usual.isdisjoint(_words(name))
            return x in self.inventory.avoided, is_substitute, len(name_of(name)), depth

        if not name_of(phrase):  # a pronoun has no noun
            return []
        left_out = self.home.words.left_out.get(phrase, ())  # a cracker is no bread to toast
        stock = [x for x in self._stock if not self.home.is_a(x, *left_out)]
        for fits in self._tests(phrase):
            if found := [x for x in stock if fits(self.home.things[x].type)]:
                return sorted(found, key=rank)
        first, _, rest = phrase.partition(" ")  # "diet coke" is a coke that is `diet`
        if rest and (found := [x for x in self.find(rest) if first in self.home.states(x)]):
            return found
        stand_in = menu().stand_ins.get(phrase)
        return self.find(stand_in) if stand_in else []

    def _tests(self, phrase: str) -> Iterator[Callable[[str], bool]]:
        """Of a class, from the strictest to the loosest."""
        home, said = self.home, name_of(phrase)

        def is_a_sort(name: str) -> bool:
            return is_misnamed(name) == is_misnamed(phrase)

        def has_its_words(name: str) -> bool:
            return {*said} <= {*name_of(name)} or {*_words(phrase)} <= {*_words(name)}

        def has_its_head(name: str) -> bool:
            return not {said[-1], _words(phrase)[-1]}.isdisjoint(name_of(name)[-1:])

        kinds = lexicon().kinds(phrase.split())
        kinds = [*(() if phrase.split()[1:] else kinds), "_".join(said), "".join(said)]
        if phrase == LEFTOVERS:
            yield lambda name: singular(phrase) in name_of(name)
            yield lambda name: "cooked_dish" in self.kinds(name)
            return
        yield lambda name: name_of(name) == said
        yield lambda name: has_its_words(name) and has_its_head(name) and is_a_sort(name)
        if self.is_food(phrase):
            yield lambda name: is_a_sort(name) and "_".join(phrase.split()) in self.kinds(name)
            yield lambda name: is_a_sort(name) and is_of_kind(name, tuple(kinds), home.graph)
            yield lambda name: phrase in home.words.things.get(name, ())
            yield lambda name: _words(name)[-1:] == _words(phrase)  # a roll is also a packet
        if said[1:] or not (kinds[2:] or self.is_food(phrase) or not lexicon().is_unknown(phrase)):
            yield lambda name: name_of(name)[: len(said)] == said  # "swiss" for swiss cheese
        heads = () if kinds[2:] else commas(menu().words["left_unsaid"])
        yield lambda name: name_of(name)[:-1] == said and name_of(name)[-1] in heads

    def _is_a_packet_in_hand(self, x: int) -> bool:
        """The carton that somebody was handed still has milk for the others."""
        home = self.home
        is_packet = home.things[x].contains and not home.is_a(x, "alcohol")
        return bool(is_packet) and home.carrier(x) is not None and not home.is_out(x)

    def _is_in_a_meal(self, x: int) -> bool:
        """It has been packed, or is under or on another food."""
        home = self.home
        is_topped = home.things[x].covered or home.beliefs.sources("on", x)
        below = [y for y in home.holders(x) if not home.is_a(y, "container")]
        is_packed = any(home.is_a(y, "lunch_box") for y in home.holders(x))
        return bool(is_topped) or is_packed or any(home.is_a(y, "groceries") for y in below)


@lru_cache(maxsize=4096)
def _words(phrase: str) -> Name:
    said = (word for word in split(phrase) if not word.isdecimal() and word != "'s")
    return tuple(map(_singular, said))


def _singular(word: str) -> str:
    """By the usual rule, cookies would be a "cooky"."""
    return word[:-1] if word.endswith("ies") and vocabulary.senses(word[:-1]) else singular(word)


@lru_cache(maxsize=4096)
def is_misnamed(name: str) -> bool:
    """Whether it is no sort of what its last word names, as peanut butter is no butter."""
    others = map(_words, commas(menu().words["not_as_named"]))
    return any(_words(graph().called(name))[-len(each) :] == each for each in others)


@cache
def _aliases() -> dict[Name, Name]:
    table = menu().aliases.items()
    return {_words(x): _words(name) for name, others in table for x in (name, *commas(others))}


@cache
def _dishes() -> dict[Name, Dish]:
    return {_words(x): y for name, y in menu().dishes.items() for x in (name, *commas(y.say))}
