"""Works out where a thing belongs: where it was told to go, or where similar things are kept."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

import numpy as np
from inflection import singularize

from hearth.shared.home import embeddings
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.embeddings import Vectors
from hearth.shared.home.groupings import Description, Grouping, groupings
from hearth.shared.home.kinds import graph
from hearth.shared.home.words import words
from hearth.shared.text import listed

# A likeness is about 1 for two things of one kind, and about 0.1 for two at random.
NAME_WEIGHT = 0.45  # the weight of the names' cosine; the guessed groups share the rest
FINE_TO_COARSE = 3  # each grouping of `alike` counts this many times the next
NAMED_WEIGHT = 0.6  # the weight of a grouping such as colour, if it explains every example
USUAL = 0.2  # the least score of the place that the knowledge graph lists first
FALLS_BY = 0.8  # that is multiplied by this for each later place in the list
BESIDE_EXAMPLES = 0.5  # the share of it that is added to what the home's own examples score
LONE = 0.8  # multiplies the score of a place that has only one example
PASSING = 0.7  # multiplies the score of a place that things only pass through
SHUT_AWAY = 1.3  # multiplies the score of a cupboard
LUCK, FEW_PLACES = 0.06, 6  # among many places, one holds something a little alike by chance
LEAST = 0.15  # a score under this is too little evidence
WEAK = 0.4  # a score under this is a guess
STRAY = 0.25  # a thing is out of place if another place scores this much more
MOST_OPTIONS = 4


class ToldPlace(NamedTuple):
    """Where someone said that a kind of thing goes. A later one overrules an earlier."""

    kind: str  # a class such as `peach`, or a kind such as `fruit`
    place: int
    place_kind: str  # the place's class, to check that the id is still the same thing


class Belonging(NamedTuple):
    place: int
    relation: Literal["on", "inside"]
    reason: str  # "fruit goes in the basket, like the apple and the banana"
    is_weak: bool = False  # nothing much like it is kept there


class _Example(NamedTuple):
    thing: int | None  # None for an example that was told
    row: int  # the index of its description
    place: int


class StorageModel:
    """How one home keeps its things. `strays` are out of place, and are not used as examples."""

    def __init__(
        self, beliefs: Beliefs, told: Sequence[ToldPlace] = (), strays: Collection[int] = ()
    ) -> None:
        self._beliefs, self._kinds = beliefs, graph()
        self._building = words().groups["building"]
        self._told = {each.kind: each for each in told if self._is_here(each)}
        self._memberships: dict[tuple[str, int], Vectors] = {}
        self._rows: dict[Description, int] = {}
        self._examples = [
            _Example(None, self._row(kind), each.place) for kind, each in self._told.items()
        ]
        for x, thing in beliefs.things.items():
            if "grabbable" in thing.attributes and x not in strays:
                place = self.place_of(x)
                if place is not None:
                    self._examples.append(_Example(x, self._row_of(x), place))

    def belongs(self, x: int, leaving: bool = True, but: Collection[int] = ()) -> Belonging | None:
        """Where a thing belongs, or None if there is too little evidence.

        `leaving` means that someone asked for it to be put away. It then stays where it is only if
        that is a cupboard, or is where it was told to go.
        """
        if told := self._told_of(x):
            name = self._called(told.kind)
            return self._belonging(told.place, f"you said that {name} {_goes(name)}")
        scores = {place: score for place, score in self._scores(x).items() if place not in but}
        present = self.place_of(x)
        if present is not None and leaving and not self._is_cupboard(present):
            scores.pop(present, None)
        elif present is not None:
            scores[present] = scores.get(present, 0) + STRAY
        place = max(scores, key=scores.__getitem__, default=None)
        if place is None or scores[place] < LEAST:
            return None
        is_weak = scores[place] < WEAK and place not in self._usual_places(x)
        return self._explained(x, place)._replace(is_weak=is_weak)

    def options(self, x: int) -> list[int]:
        """Places to offer in a question, the likeliest first and one of each kind."""
        scores = self._scores(x)
        scores.pop(self.place_of(x) or -1, None)
        by_kind: dict[str, int] = {}
        for place in sorted(scores, key=scores.__getitem__, reverse=True):
            by_kind.setdefault(self._beliefs.things[place].type, place)
        return list(by_kind.values())[:MOST_OPTIONS]

    def place_of(self, x: int) -> int | None:
        """The furniture or container that a thing is kept at: for a fork on a plate, the table."""
        passed = {x}
        while (holder := next(self._beliefs.holders(x), None)) not in (None, *passed):
            assert holder is not None
            thing = self._beliefs.things[holder]
            if thing.category in self._building:
                return None
            if "grabbable" not in thing.attributes or "containers" in thing.attributes:
                return holder
            passed.add(x := holder)
        return None

    def _told_of(self, x: int) -> ToldPlace | None:
        """What was last told of the thing's nearest kind."""
        lineage = self._kinds.lineage(self._beliefs.things[x].type)
        return next((self._told[kind] for kind in lineage if kind in self._told), None)

    def _scores(self, x: int) -> dict[int, float]:
        row = self._row_of(x)
        likeness = self._likeness(row, self._others(x))
        kept: defaultdict[int, list[float]] = defaultdict(list)
        for example in self._others(x):
            kept[example.place].append(float(likeness[example.row]))
        luck = LUCK * np.log(max(len(kept) / FEW_PLACES, 1))
        scores = {place: self._score(place, values) - luck for place, values in kept.items()}
        for place, rank in self._usual_places(x).items():
            usual = USUAL * FALLS_BY**rank
            scores[place] = max(usual, scores.get(place, 0) + BESIDE_EXAMPLES * usual)
        scores.pop(x, None)
        return scores

    def _score(self, place: int, likenesses: list[float]) -> float:
        """How well a place suits a thing, from its likeness to each thing that is kept there.

        The two best likenesses let a full cupboard score well, and the mean marks down a jumble.
        """
        score = float(2 * np.mean(sorted(likenesses)[-2:]) + np.mean(likenesses)) / 3
        if len(likenesses) == 1:
            score *= LONE
        if self._is_waystation(place):
            return score * PASSING
        return score * SHUT_AWAY if self._is_cupboard(place) else score

    def _is_waystation(self, place: int) -> bool:
        return "waystation" in self._kinds.lineage(self._beliefs.things[place].type)

    def _is_cupboard(self, place: int) -> bool:
        opens = "can_open" in self._beliefs.things[place].attributes
        return opens and not self._is_waystation(place)

    def _likeness(self, row: int, examples: list[_Example]) -> Vectors:
        """Every description's likeness to one, by the groupings that this home is seen to use."""
        things = list(self._rows)
        total = np.zeros(len(things), np.float32)
        if (names := embeddings.embed([thing.name for thing in things])) is not None:
            total += NAME_WEIGHT * (names @ names[row])
        else:
            total += NAME_WEIGHT * np.array([t.name == things[row].name for t in things])
        for grouping, weight in self._weights(examples):
            members = self._members(grouping)
            total += weight * (members @ members[row])
        return total

    def _weights(self, examples: list[_Example]) -> list[tuple[Grouping, float]]:
        weights = []
        left = 1 - NAME_WEIGHT
        for grouping in groupings():
            if grouping.named:
                weight = NAMED_WEIGHT * _explains(self._members(grouping), examples)
            else:
                weight = left * FINE_TO_COARSE / (FINE_TO_COARSE + 1)
                left -= weight
            weights.append((grouping, weight))
        return weights

    def _members(self, grouping: Grouping) -> Vectors:
        key = grouping.name, len(self._rows)
        if key not in self._memberships:
            self._memberships[key] = grouping.members(list(self._rows))
        return self._memberships[key]

    def _explained(self, x: int, place: int) -> Belonging:
        row, examples = self._row_of(x), self._others(x)
        likeness = self._likeness(row, examples)
        rows = {each.row for each in examples if each.place == place and likeness[each.row] > LEAST}
        like = sorted(rows, key=lambda each: -likeness[each])[:2]
        name = self._called(self._beliefs.things[x].type)
        goes = _goes(name)
        if not like:
            return self._belonging(place, f"{name} usually {goes}")
        shared = {}
        for grouping, weight in self._weights(examples):
            members = self._members(grouping)
            common = members[[row, *like]].min(axis=0)
            if weight > LEAST / 2 and common.max() > 0.5:
                shared[list(grouping.groups)[common.argmax()]] = weight
        things = list(self._rows)
        fellows = listed(list(dict.fromkeys(f"the {things[each].name}" for each in like)))
        if not shared:
            return self._belonging(place, f"{name} {goes}", f", with {fellows}")
        group = max(shared, key=shared.__getitem__)
        return self._belonging(place, f"{group} {_goes(group)}", f", like {fellows}")

    def _belonging(self, place: int, before: str, after: str = "") -> Belonging:
        thing = self._beliefs.things[place]
        there = [each.thing for each in self._examples if each.place == place and each.thing]
        if "containers" in thing.attributes and "surfaces" in thing.attributes:
            spellings = (thing.type, thing.type.replace("_", ""), *thing.type.split("_"))
            inside = any("container" in self._kinds.lineage(kind) for kind in spellings)
            inside |= any(place in self._beliefs.targets("inside", x) for x in there)
        else:
            inside = "containers" in thing.attributes
        reason = f"{before} {'in' if inside else 'on'} {self._called(thing.type)}{after}"
        return Belonging(place, "inside" if inside else "on", reason)

    def _usual_places(self, x: int) -> dict[int, int]:
        usual = self._kinds.inherited(self._beliefs.things[x].type, "usually")
        found = {}
        for place, thing in self._beliefs.things.items():
            if "containers" in thing.attributes or "surfaces" in thing.attributes:
                lineage = self._kinds.lineage(thing.type)
                if ranks := [rank for rank, kind in enumerate(usual) if kind in lineage]:
                    found[place] = ranks[0]
        return found

    def _others(self, x: int) -> list[_Example]:
        return [each for each in self._examples if each.thing != x]

    def _is_here(self, told: ToldPlace) -> bool:
        place = self._beliefs.things.get(told.place)
        return place is not None and place.type == told.place_kind

    def _row_of(self, x: int) -> int:
        thing = self._beliefs.things[x]
        return self._row(thing.type, thing.states)

    def _row(self, kind: str, states: tuple[str, ...] = ()) -> int:
        name = " ".join(word for word in self._kinds.called(kind).split() if not word.isdigit())
        description = Description(name or kind, self._kinds.lineage(kind), states)
        return self._rows.setdefault(description, len(self._rows))

    def _called(self, kind: str) -> str:
        return f"the {self._kinds.called(kind)}"


def _goes(subject: str) -> str:
    several = {"and", "things"}.intersection(subject.split()) or singularize(subject) != subject
    return "go" if several else "goes"


def _explains(members: Vectors, examples: list[_Example]) -> float:
    """How well a grouping predicts which things share a place, from 0 to 1."""
    distinct = {(each.row, each.place) for each in examples if members[each.row].any()}
    if len(distinct) < 2:
        return 0
    rows, places = np.array(list(distinct)).T
    pairs = np.triu_indices(len(rows), 1)
    alike = (members[rows] @ members[rows].T)[pairs] > 0
    together = (places[:, np.newaxis] == places)[pairs]
    agreeing, disagreeing = np.sum(alike & together), np.sum(alike != together)
    return float(agreeing / (agreeing + disagreeing + 1))
