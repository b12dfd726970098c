"""The things that a request speaks of, and which of them each noun phrase means."""

import re
from dataclasses import dataclass

from msgspec.structs import replace

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.lexicon import singular
from hearth.services.interpreter.syntax import FIXED, Phrase, UnclearError
from hearth.services.interpreter.words import Words
from hearth.shared.model.goals import Role, Term

PORTABLE = "grabbable"
_RELATIONS = {"into": "in", "onto": "on", "at": "near", "with": "near", "to": "near"}
_FOUND_STATES = (
    "dirty",
    "on",
    "off",
    "open",
    "closed",
)  # these pick things out; others are to be made so


@dataclass(eq=False)
class Referent:
    name: str
    kinds: Term
    count: int = 1
    every: bool = False
    banned: bool = False  # it stands for any of its kind, in a prohibition
    states: tuple[str, ...] = ()
    relation: str = ""
    place: "Referent | Term" = ()
    portion: tuple[str, ...] = ()
    destination: "tuple[str, Referent] | None" = None

    def role(self) -> Role:
        place = (self.place.name,) if isinstance(self.place, Referent) else self.place
        role = Role(self.kinds, "every" if self.every else "one", self.states, self.relation, place)
        return replace(role, quantity="any") if self.banned else role


def _plain(phrase: Phrase) -> Role:
    return Role(phrase.kinds, place=phrase.where[1].kinds if phrase.where else ())


class Referents:
    """A `loose` reading drops what was said of where things are, in case that was mistaken."""

    def __init__(self, home: Home, words: Words, asides: list[Phrase], loose: bool) -> None:
        self.home = home
        self.words = words
        self.asides = asides
        self.loose = loose
        self.all: list[Referent] = []
        self.mentions: list[list[Referent]] = []  # the latest last
        self.in_hand: list[Referent] = []  # fetched, and with nowhere to go as yet
        self.whereabouts: Referent | None = None  # where the request last sent the agent
        self.target: tuple[str, Referent] | None = None  # where it last had things put
        self.notes: list[str] = []

    def add(self, kinds: Term) -> Referent:
        stem = re.sub(r"[^a-z]", "", str(kinds[0])).capitalize() or "Thing"
        namesakes = sum(each.name.rstrip("0123456789") == stem for each in self.all)
        self.all.append(Referent(f"{stem}{namesakes + 1}" if namesakes else stem, kinds))
        return self.all[-1]

    def mention(self, group: list[Referent]) -> None:
        if group:
            self.mentions.append(group)

    def latest(self, *kinds: str) -> Referent | None:
        recent = (each for group in reversed(self.mentions) for each in reversed(group))
        return next((each for each in recent if self.home.is_a(each.kinds, *kinds)), None)

    def is_fixed(self, referent: Referent | Phrase) -> bool:
        return self.home.is_a(referent.kinds, *FIXED)

    def is_settled(self, referent: Referent) -> bool:
        """Whether it stays where it is, or has been sent somewhere more exact than a room."""
        sent = referent.destination and not self.home.is_a(referent.destination[1].kinds, "room")
        return self.is_fixed(referent) or bool(sent)

    def things(
        self, phrase: Phrase, carried: bool = False, prefers: list[str] | None = None
    ) -> list[Referent]:
        """What a verb's object means. `carried` says that the verb moves it."""
        if phrase.pronoun == "things" and phrase.where and not self.portables():
            return [self._new(Phrase(phrase.text, (PORTABLE,), article="all", where=phrase.where))]
        if phrase.pronoun:
            return self._antecedent(phrase, carried, prefers or [])
        whole = self.latest("appliance", "storage", "garbagecan") or self.latest("container")
        if whole and phrase.part and (not phrase.kinds or phrase.part == "lid"):
            return [whole]
        if not phrase.kinds:
            return self._antecedent(phrase, carried, prefers or [])
        return self._earlier(phrase) or [self._new(phrase, carried)]

    def place(self, phrase: Phrase) -> Referent:
        """What the object of a preposition means."""
        if phrase.pronoun or not phrase.kinds:
            recent = (each for group in reversed(self.mentions) for each in reversed(group))
            places = [each for each in recent if each not in self.in_hand]
            if found := next(filter(self.is_fixed, places), next(iter(places), None)):
                return found
            raise UnclearError(f"can't tell where {phrase.text!r} is")
        phrase.plural &= phrase.article == "all"
        fresh = phrase.article == "another"
        return next(iter([] if fresh else self._alike(phrase)[-1:]), None) or self._new(phrase)

    def any_of(self, phrase: Phrase, prefers: list[str]) -> list[Referent]:
        """What a prohibition is about: whatever fits, wherever such things usually are."""
        named = [self._new(phrase, usual=False)] if phrase.kinds else []
        for each in [] if named else self.things(phrase, prefers=prefers):
            named.append(self.add(each.kinds))
        for each in named:
            each.banned, each.count = True, 1
        return named

    def load_for(self, place: Referent) -> Term:
        """What "everything" means on its way to a place: no juice goes in the dishwasher."""
        loads = (
            kinds for kind, kinds in self.words.loads.items() if self.home.is_a(place.kinds, kind)
        )
        return tuple(next(loads, [PORTABLE]))

    def portables(self) -> list[Referent]:
        return [each for each in self.all if not (self.is_fixed(each) or each.banned)]

    def _antecedent(self, phrase: Phrase, carried: bool, prefers: list[str]) -> list[Referent]:
        if preferred := phrase.pronoun in ("it", "") and self.latest(*prefers):
            return [preferred]
        if self.in_hand and (carried or phrase.pronoun != "it"):
            return list(self.in_hand)
        if phrase.pronoun == "things" and self.portables():
            return self.portables()
        groups = [g for g in self.mentions if not all(map(self.is_fixed, g))]
        if groups := groups or ([] if carried else self.mentions):
            return groups[-1]
        if spoken := self._spoken_of(carried, prefers):
            return spoken
        raise UnclearError(f"can't tell what {phrase.text!r} stands for")

    def _spoken_of(self, carried: bool, prefers: list[str]) -> list[Referent]:
        """What was named only in remarks: "the milk is sour, so bin it"."""
        named = [
            each for each in self.asides if each.kinds and not (carried and self.is_fixed(each))
        ]
        named = [each for each in named if self.home.is_a(each.kinds, *prefers)] or named
        vague = set(self.words.grammar["vague"])
        named = [each for each in named if vague.isdisjoint(each.kinds)] or named
        return [self._new(each, carried) for each in {p.kinds: p for p in named}.values()]

    def _alike(self, phrase: Phrase) -> list[Referent]:
        """Those named before that the phrase also fits."""
        where = phrase.where[1].kinds if phrase.where else ()
        return [
            each
            for each in self.all
            if not each.banned
            and self.home.is_a((*each.kinds, *each.portion), *phrase.kinds)
            and set(phrase.states) & set(_FOUND_STATES) <= {*each.states, "dirty"}
            and (
                not where or each in self.in_hand or self.home.is_a(self._place_kinds(each), *where)
            )
        ]

    def _place_kinds(self, referent: Referent) -> Term:
        return referent.place.kinds if isinstance(referent.place, Referent) else referent.place

    def _earlier(self, phrase: Phrase) -> list[Referent]:
        alike = self._alike(phrase)
        if phrase.article == "another" or phrase.without:
            return []
        if phrase.article == "a" or (phrase.count and phrase.article != "the"):
            alike = [r for r in alike if r in self.in_hand and r.count == (phrase.count or 1)]
            return alike[-1:] if self.mentions and alike else []
        alike = [each for each in alike if each in self.in_hand] or alike
        several = phrase.plural or phrase.article == "all" or self._is_mass(phrase, alike)
        return alike if several else alike[-1:]

    def _is_mass(self, phrase: Phrase, alike: list[Referent]) -> bool:
        """Whether it takes in several at once, as "the food" does."""
        return len({each.kinds for each in alike}) > 1 and not self.home.is_a(phrase.kinds, "dish")

    def _new(self, phrase: Phrase, carried: bool = False, usual: bool = True) -> Referent:
        if phrase.count == 0:
            raise UnclearError(f"{phrase.text!r} names no thing")
        other = phrase.otherwise if not self.home.things(phrase.kinds) else None
        if other and (self.loose or (self.home.whole and self.home.has(_plain(other)))):
            phrase = other
        place = self.place(phrase.where[1]) if phrase.where else None
        referent = self.add(self._kinds(phrase))
        referent.count, referent.portion = phrase.count or 1, phrase.portion
        plural = phrase.plural and phrase.article != "a" and not self._is_pair(phrase)
        several = plural or phrase.article == "all" or (carried and self._is_collective(phrase))
        # `every` may be none, and so would hide that the home has no such thing.
        absent = self.home.whole and not self.home.things(referent.kinds)
        referent.every = several and not phrase.count and not absent
        for state in (state for state in phrase.states if state in _FOUND_STATES):
            if state == "dirty" and not self.home.states & {"dirty", "clean"}:
                self.notes.append(f"can't tell what is {state!r}")
            else:
                referent.states += (state,)
        if phrase.where and place:
            self.locate(referent, phrase.where[0], place, firm=not carried)
        elif usual and self.whereabouts and self._may_be_at(referent, self.whereabouts):
            self.locate(referent, "from", self.whereabouts, firm=False, guess=True)
        if usual and not referent.place:
            self._prefer_usual(referent)
        return referent

    def _may_be_at(self, referent: Referent, place: Referent) -> bool:
        """Whether a thing named after "go to the kitchen" is likely to be there."""
        if self.home.is_a(referent.kinds, "room") or (self.target and self.target[1] is place):
            return False
        rooms = self.home.graph.inherited(str(referent.kinds[0]), "usually")
        return not (self.is_fixed(referent) and rooms) or self.home.is_a(place.kinds, *rooms)

    def _is_collective(self, phrase: Phrase) -> bool:
        """Whether it is like "the cutlery"."""
        grammar = self.words.grammar
        return phrase.article == "the" and {*phrase.kinds} <= {*grammar["vague"]} & {
            *grammar["mass"]
        }

    def _is_pair(self, phrase: Phrase) -> bool:
        """Trousers and keys are one thing, but bananas are several."""
        return all(singular(name) != name for name in map(self.home.graph.called, phrase.kinds))

    def _kinds(self, phrase: Phrase) -> Term:
        kinds = tuple(dict.fromkeys(phrase.kinds))
        present = tuple(kind for kind in kinds if self.home.things((kind,)))
        kinds = present if present and self.home.whole else kinds
        unwanted = [kind for other in phrase.without for kind in other.kinds]
        if any(not other.kinds or other.where or other.states for other in phrase.without):
            raise UnclearError(f"can't tell what is to be left out of {phrase.text!r}")
        if not unwanted or not (self.home.is_a(tuple(unwanted), *kinds) or PORTABLE in kinds):
            return kinds
        graph, home = self.home.graph, self.home
        seen = {home.beliefs.things[x].type for x in home.things(kinds)}
        known = seen if home.whole else seen | {k for k in graph.kinds if home.is_a((k,), *kinds)}
        rest = (
            k for k in known if not home.is_a((k,), *unwanted) and not home.is_a(tuple(unwanted), k)
        )
        names = set(rest)
        if not (kept := tuple(k for k in sorted(names) if names.isdisjoint(graph.lineage(k)[1:]))):
            raise UnclearError(f"nothing is left of {phrase.text!r}")
        return kept

    def locate(
        self, referent: Referent, preposition: str, place: Referent, firm: bool, guess: bool = False
    ) -> None:
        """Say where a thing is. A `guess` is kept only if the scene may bear it out."""
        relation = _RELATIONS.get(preposition, preposition)
        if relation in ("from", "in", "on"):
            relation = "on" if self.relation_to(place, relation) == "on" else "in"
        fits = self.home.has(Role(referent.kinds, place=place.kinds))
        firm = (referent.every and not guess) or (firm and relation not in ("near", "under"))
        if guess and not fits and (self.home.whole or not self.home.is_a(place.kinds, "room")):
            return
        if place is not referent and (firm or fits or not self.loose):
            referent.relation = relation
            # A room or a plain piece of furniture may be any of its kind.
            plain = not place.place or self.home.is_a(place.kinds, "room")
            referent.place = place.kinds if plain and not place.states else place

    def relation_to(self, place: Referent, preposition: str) -> str:
        """`inside` or `on`, by what the place is and then by what was said."""
        home = self.home
        if home.is_a(place.kinds, "room"):
            return "inside"
        known = home.is_a(place.kinds, "surface", "container")
        holds = home.is_a(place.kinds, "container") or (
            not known and home.can(place.kinds, "containers")
        )
        if preposition in ("on", "onto"):
            return "on"
        said_in = preposition in ("in", "into") and not home.is_a(place.kinds, "furniture", "plate")
        return "inside" if holds or said_in else "on"

    def _prefer_usual(self, referent: Referent) -> None:
        usual = self.words.usual.get(str(referent.kinds[0])) if len(referent.kinds) == 1 else None
        if not usual or (referent.every and usual.place):
            return
        if self.home.has(usual) or not (self.home.whole or self.loose):
            referent.kinds, referent.relation = usual.kinds, usual.relation
            referent.place = usual.place
