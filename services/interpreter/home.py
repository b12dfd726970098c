"""The interpreter's view of one set of beliefs: things by kind, their places, and their names."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.services.interpreter.reading.spelling import singular, split
from hearth.services.interpreter.told import Told
from hearth.shared.home.beliefs import HANDS, SPEAKER, Beliefs
from hearth.shared.home.goals import Role
from hearth.shared.home.kinds import graph
from hearth.shared.home.news import OUTSIDE
from hearth.shared.home.scene import CALLED
from hearth.shared.home.time_constraints import Listed
from hearth.shared.home.words import Sense, words
from hearth.shared.home.worlds import world

PORTABLE = "grabbable"
MINE = "my"  # the owner of the speaker's own things
PREPOSITIONS = {"on": "on", "inside": "in", "close": "next to", "facing": "facing"}


class Home:
    """The things that the words may be about, with what was told of them and the home's timers."""

    def __init__(self, beliefs: Beliefs) -> None:
        self.beliefs, self.things, self.room_of = beliefs, beliefs.things, beliefs.room_of
        self.graph, self.words = graph(), words()
        self.fully_seen = beliefs.visible is None  # so what is not seen is not there
        self.has_people = world(beliefs.world).has_supports  # who can be given things, or be led
        speakers = (x for x, thing in self.things.items() if SPEAKER in thing.attributes)
        self.speaker = next(speakers, None) if self.has_people else None
        # The room that "here" means.
        self.here = self.room_of(beliefs.agent if self.speaker is None else self.speaker)
        self.room_in_news: int | None = None  # where the words have just said that a mess is
        self.can_divide = False  # the world can take one thing out of a pack
        self.told: list[Told] = []
        self.timers: list[Listed] = []
        self.classes: dict[str, list[int]] = defaultdict(list)
        for x in self.things.keys() - {beliefs.agent}:
            self.classes[self.things[x].type].append(x)
        unknown = (x for x in self.classes if x not in self.graph.kinds or x in self.graph.added)
        self.unknown_classes = {
            k: (*self.graph.lineage(k), self.things[self.classes[k][0]].category)
            for k in sorted(unknown)
        }
        self._members: dict[str, list[int]] = defaultdict(list)  # the things of each kind
        for things in self.classes.values():
            for kind in self.kinds_of(things[0]):
                self._members[kind] += things
        self._namesakes = Counter(self.graph.called(each.type) for each in self.things.values())

    def of_kinds(self, kinds: Iterable[str | int]) -> list[int]:
        wanted = self._spelt_out(map(str, kinds))
        return sorted({x for kind in wanted for x in self._members.get(kind, ())})

    def classes_of(self, things: Iterable[int]) -> dict[int, str]:
        return {x: self.things[x].type for x in things}

    def is_a(self, x: int | None, *kinds: str) -> bool:
        """Whether a thing is of any of these kinds.

        Attributes and the traits in kb/words count as kinds, as does the category of an unknown
        class.
        """
        if x is None or x not in self.things:
            return False
        return not self._spelt_out(kinds).isdisjoint(self.kinds_of(x))

    def are(self, kinds: Iterable[str | int], *others: str) -> bool:
        """Whether any of `kinds` is a kind of any of `others`."""
        wanted = self._spelt_out(others)
        return any(not wanted.isdisjoint(self._lineage(str(kind))) for kind in kinds)

    def _spelt_out(self, kinds: Iterable[str]) -> set[str]:
        return {each for kind in kinds for each in self.words.traits.get(kind, [kind])}

    def _lineage(self, kind: str) -> tuple[str, ...]:
        return self.unknown_classes.get(kind) or self.graph.lineage(kind)

    def kinds_of(self, x: int) -> tuple[str, ...]:
        return self._lineage(self.things[x].type) + self.things[x].attributes

    def states(self, x: int) -> set[str]:
        """With those that go without saying in this world, such as `clean` for what isn't dirty."""
        shown, unless = self.things[x].states, world(self.beliefs.world).unless
        implied = {state for state, other in unless.items() if other not in shown}
        has_lock = self.is_a(x, "door", "window") and not self.beliefs.targets("between", x)
        return {*shown, *(implied if has_lock else implied - {"unlocked"})}

    def senses(self, verbs: Iterable[str]) -> list[Sense]:
        return list(filter(None, map(self.words.verbs.get, verbs)))

    def opposite(self, state: str) -> str:
        pairs = world(self.beliefs.world).unless.items()
        implied = (b if a == state else a for a, b in pairs if state in (a, b))
        return self.words.opposite(state) or next(implied, "")

    def fullest_holders(self, things: Iterable[int], *kinds: str) -> list[int]:
        """The places of these kinds that hold the things, the one with most of them first."""
        counts = Counter(y for x in things for y in self.holders(x) if self.is_a(y, *kinds))
        return [y for y, _ in counts.most_common()]

    def names_of(self, x: int) -> list[str]:
        """A person's name, and what else they are called, such as Mum."""
        thing = self.things[x]
        given = (each.removeprefix(CALLED) for each in thing.looks if each.startswith(CALLED))
        told = (each.name for each in self.told if thing.name and x in each.things)
        return [*filter(None, [thing.name, *given, *told])]

    def is_named(self, x: int, name: str) -> bool:
        return name.split() in map(split, self.names_of(x))

    def owner(self, word: str) -> str:
        """An owner as it is stored. "My" is the speaker's name, where they have one."""
        people = [self.speaker] if word == MINE else self.people_called(word)
        names = [self.things[x].name.lower() for x in people if x is not None]
        return singular(names[0] if len(names) == 1 and names[0] else word)

    def people_called(self, name: str) -> list[int]:
        return [x for x in self.of_kinds(["person"]) if name and self.is_named(x, name)]

    def kinds_called(self, word: str) -> list[str]:
        """With the class of a pet that goes by its name."""
        own = [x for x in (word, singular(word), f"{word}s") if x in self.classes]
        return lexicon().kinds([word]) or own[:1]

    def group_called(self, word: str) -> list[int]:
        """The people that a plural such as "kids" stands for.

        "The boys" are those who are said to be boys, or who have no room but the boys' room, or
        else the only two children. Failing that there are none, since Hearth can't tell.
        """
        people = [x for x in self.of_kinds(lexicon().kinds([word])) if self.is_a(x, "person")]
        gender = next((x for x in self.words.features["gender"] if word in self.words.looks[x]), "")
        if gender and any(self.things[x].looks for x in people):
            return [x for x in people if gender in self.things[x].looks]
        if word not in self.words.groups["some_children"]:
            return people
        sleepers = {name for x, name in self.owners().items() if self.beliefs.is_room(x)}
        if singular(word) in sleepers:
            return [x for x in people if singular(self.things[x].name.lower()) not in sleepers]
        return people if len(people) <= 2 else []

    def owners_called(self, word: str) -> set[str]:
        """The owners that a word stands for, as they are stored: "the kids" are each child."""
        names = [self.things[x].name.lower() for x in self.group_called(word)]
        pets = (x for x in self.of_kinds(self.kinds_called(word)) if self.is_a(x, "pet"))
        names += (self.things[x].type for x in pets)
        return {self.owner(each) for each in (word, *names) if each}

    def owners(self) -> dict[int, str]:
        """Whose each thing is, by what was told, by its states, or by its name: "Anna's room"."""
        found = {x: self.owner(each.owner) for each in self.told if each.owner for x in each.things}
        shared = self.words.groups["share_a_room"]
        for x, thing in self.things.items():
            for possessive in (state for state in thing.states if state.endswith("'s")):
                found[x] = self.owner(possessive.removesuffix("'s"))
            if "_s_" in thing.type and self.beliefs.is_room(x):
                found[x] = self.owner(thing.type.partition("_s_")[0])
            elif self.beliefs.is_room(x) and (first := thing.type.partition("_")[0]) in shared:
                found[x] = singular(first)
        return found

    def bedrooms_of(self, owner: str) -> list[int]:
        """The room that is named for someone, or else those that may be theirs at their age."""
        owners, bedrooms = self.owners(), self.of_kinds(["bedroom"])
        if named := [x for x in bedrooms if owners.get(x) == owner]:
            return named
        people = [
            x for x in self.of_kinds(["person"]) if self.owner(self.things[x].name.lower()) == owner
        ]
        is_child, groups = any(self.is_a(x, "child") for x in people), self.words.groups

        def is_fit(room: int) -> bool:
            words = {*split(self.noun(room)), *self.things[room].states}
            is_for_children = not words.isdisjoint(groups["childrens_room"])
            return is_for_children == is_child and words.isdisjoint(groups["nobodys_room"])

        shared = {None, *map(singular, groups["share_a_room"])}
        return [x for x in bedrooms if people and owners.get(x) in shared and is_fit(x)]

    def owners_rooms(self, x: int) -> list[int]:
        """The bedrooms of whoever a thing belongs to."""
        owner = self.owners().get(x) if self.has_people else None
        return self.bedrooms_of(owner) if owner else []

    def is_out(self, x: int) -> bool:
        """Whether it is someone who has gone out, or is with them."""
        return self.is_a(self.room_of(x), OUTSIDE)

    def carrier(self, x: int) -> int | None:
        """The person who has a thing."""
        holders = (y for hand in HANDS for y in self.beliefs.sources(hand, x))
        return next((y for y in holders if self.is_a(y, "person")), None)

    def is_beside(self, x: int, y: int) -> bool:
        targets = self.beliefs.targets
        return y in targets("close", x) or x in targets("close", y) or y in self.holders(x)

    def holders(self, x: int) -> list[int]:
        """Everything but rooms that a thing is on or in, the nearest first."""
        found = [x]
        for each in found:
            found += (y for y in self.beliefs.holders(each) if y not in found)
        return found[1:]

    def surroundings(self, x: int) -> set[int | None]:
        return {self.room_of(x), *self.holders(x)}

    def place_of(self, x: int) -> tuple[str, int] | None:
        """Where one would say that a thing is: on or in a piece of furniture, or else in a room."""
        is_room, stands_alone = self.beliefs.is_room, self.is_a(x, "freestanding")
        around = [(r, y) for r in ("inside", "on") for y in self.beliefs.targets(r, x)]
        around = [
            p for p in around if is_room(p[1]) or not (stands_alone or self.is_a(p[1], "ground"))
        ]
        return min(around, key=lambda p: (is_room(p[1]), self.is_a(p[1], PORTABLE)), default=None)

    def is_shut_away(self, x: int) -> bool:
        around = () if self.is_a(x, "freestanding") else self.beliefs.targets("inside", x)
        around = [y for y in around if self.is_a(y, "holder")]
        return any("closed" in self.things[y].states for y in around)

    def is_stored(self, x: int) -> bool:
        """Whether it is shut in a cupboard or a fridge, and not just in a machine."""
        return self.is_shut_away(x) and any(self.is_a(y, "store") for y in self.holders(x))

    def is_in_the_wash(self, x: int) -> bool:
        return any(self.is_a(y, "laundry_place") for y in self.holders(x))

    def is_pack(self, x: int) -> bool:
        """Whether one thing has a plural name, as "batteries" and "shoes" have."""
        return singular(self.things[x].type) != self.things[x].type

    def noun(self, x: int) -> str:
        return self.graph.called(self.things[x].type)

    def the(self, x: int) -> str:
        """A person's name, or a thing's noun with its article."""
        noun = self.noun(x)
        is_owned = "'s " in noun and self.beliefs.is_room(x)
        is_owned |= self.things[x].type in self.graph.added and self.is_a(x, "pet")  # its name
        named = self.things[x].name or (noun.capitalize() if is_owned else f"the {noun}")
        return "you" if x == self.speaker else named

    def name(self, x: int, placed: bool = False) -> str:
        """A thing's name, with its place if `placed` or if other things have the same name."""
        is_known = self.things[x].name or x == self.speaker
        placed = placed or (self._namesakes[self.noun(x)] > 1 and not is_known)
        where = self.whereabouts(x, briefly=True) if placed else ""
        return f"{self.the(x)} {where}".strip()

    def whereabouts(self, x: int, briefly: bool = False) -> str:
        """Where a thing is, in words. `briefly` stops at the first place whose name is unique."""
        if x in self.beliefs.held():
            return "in my hand"
        if self.is_out(x) and self.carrier(x) is None:
            return "out"
        if (carrier := self.carrier(x)) is not None:
            return f"with {self.the(carrier)}"
        parts, passed = [], {x}
        while place := self.place_of(x):
            relation, x = place if place[1] not in passed else ("inside", self.room_of(x) or x)
            if x in passed:
                break
            passed.add(x)
            parts.append(f"{PREPOSITIONS[relation]} {self.the(x)}")
            if briefly and self._namesakes[self.noun(x)] == 1:
                break
        return " ".join(parts)

    def fitting(self, role: Role) -> list[int]:
        """The things in sight that fit a role. The role's place must be given by kinds."""
        places = self.of_kinds(role.place)
        found = (x for x in self.of_kinds(role.kinds) if {*role.states} <= {*self.things[x].states})
        return [x for x in found if not role.place or self.surroundings(x).intersection(places)]

    def usual(self, kinds: Iterable[str]) -> list[int]:
        """The things that a noun means when nothing else is said."""
        role = next(filter(None, map(self.words.usual.get, kinds)), None)
        return self.fitting(role) if role else []

    def first_choice(self, role: Role) -> Role:
        """Narrows a role such as `fryingpan|pan` to the first of its kinds that the home has."""
        # A later choice is taken only when the earlier ones are known to be absent.
        choices = role.kinds if self.fully_seen else role.kinds[:1]
        present = (kind for kind in choices if self.fitting(Role((kind,), states=role.states)))
        first = next(present, None) if role.quantity == "one" else None
        return replace(role, kinds=(first,)) if first else role

    def hear(self, told: Iterable[Told]) -> None:
        """Takes in what was told, except what was told of things that this home doesn't have."""
        self.told += (each for each in told if not each.missing(self.beliefs))
