"""A serving and its dishes in, and out come the stages that fill those dishes.

Each part of a serving has a method in menu.toml, which gets one thing into one dish. Helpings are
made side by side, so that a kettle is boiled once for three mugs, and one pan fries every egg.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from hearth.services.interpreter.resolving.chores import bound
from hearth.services.interpreter.resolving.servings import Kitchen, Part, Serving
from hearth.shared.home.goals import AGENT, AVAILABLE, UNUSED, Goal, Literal, Role
from hearth.shared.home.menu import menu, ways_of_method
from hearth.shared.text import listed

IT, DISH, MUG = "It", "Dish", "Mug"  # a method's roles; the activities call a drink's dish a mug

Stage = list[Literal]


class Spot(NamedTuple):
    """Where one helping of a food goes."""

    dish: str  # a role
    relation: str  # of a thing to that dish
    base: str = ""  # the role of the bread in the dish, if the food goes on that


class Cook:
    """Adds stages and roles to `goal`, whose roles must already include the dishes."""

    def __init__(
        self,
        goal: Goal,
        kitchen: Kitchen,
        take: Callable[[Part], int],
        best: Callable[[list[Goal]], Goal],
    ) -> None:
        """`take` chooses a thing for one helping, and `best` the way that suits the home."""
        self._goal, self._kitchen, self._take, self._best = goal, kitchen, take, best
        self._outcome: Stage = []

    def fill(self, serving: Serving, spots: list[Spot]) -> str:
        """Adds the stages that fill the dishes, and returns what they then hold, in words."""
        kitchen, first, words = self._kitchen, serving.parts[0], {}
        is_stacked = kitchen.is_a(first, "bread") and not (
            spots[0].base or kitchen.is_poured(first)
        )
        on_top = spots
        for part in serving.parts if is_stacked else sorted(serving.parts, key=_is_added_cold):
            places = [x for x in (spots if part.is_beside else on_top) for _ in range(part.count)]
            means, foods = self._prepare(part, places)
            words[id(part)] = f"{means} ({part.count})" if part.count > 1 else means
            if is_stacked and part is first:
                on_top = [x._replace(base=food) for x, food in zip(places, foods, strict=True)]
        head, *rest = (words[id(part)] for part in serving.parts)
        title = f"{head} with {listed(rest)}" if rest else head
        if serving.then:
            self._outcome = [x for x in self._outcome if x.words != ("hot",)]
            title += f" ({self._prepare(Part('', [], serving.then), spots)[0]})"
        self._goal.stages.append([*dict.fromkeys(self._outcome)])
        return title

    def _prepare(self, part: Part, spots: list[Spot]) -> tuple[str, list[str]]:
        """Gets a helping of one food to each spot. Gives the words, and each helping's role."""
        foods = [self._role_for(part) if part.things else "" for _ in spots]
        way = self._way(part, foods[0], spots[0].dish)
        self._goal.roles.update({x: y for x, y in way.roles.items() if x not in (IT, DISH)})
        helpings = [_helping(way, food, spot) for food, spot in zip(foods, spots, strict=True)]
        at_once = min(menu().room.get(name, len(spots)) for name in way.roles)
        for start in range(0, len(spots), at_once):
            self._goal.stages.extend(_side_by_side(helpings[start : start + at_once]))
        ends = (x for stages in helpings for x in stages[-1])
        self._outcome += (x for x in ends if x.words != (AVAILABLE,) and x.name != "did")
        means = way.words.partition(": ")[2] or way.words
        return means.replace("{It}", part.noun.rpartition(" of ")[2]), foods

    def _role_for(self, part: Part) -> str:
        """The role of a helping. Helpings that are poured from one carton share one."""
        roles, x = self._goal.roles, self._take(part)
        name = f"{IT}{x}"
        while name in roles and not self._kitchen.is_poured(part):
            name += "x"
        roles[name] = Role((x,))
        return name

    def _way(self, part: Part, food: str, dish: str) -> Goal:
        """The way of a part's method that suits the home. Its dish has been made clean already."""
        given = {DISH: self._goal.roles[dish]} | ({IT: self._goal.roles[food]} if food else {})
        is_clean = Literal("state", (DISH,), words=(UNUSED,))

        def adapted(way: Goal) -> Goal:
            stages = (bound(stage, {MUG: [(DISH,)]}) for stage in way.stages)
            roles = {x: role for x, role in way.roles.items() if x not in (MUG, IT)} | given
            return replace(way, stages=[x for x in stages if is_clean not in x], roles=roles)

        return self._best([*map(adapted, ways_of_method(part.method))])


def _is_added_cold(part: Part) -> bool:
    """Whether a part must be added after another has been heated in the dish."""
    literals = ways_of_method(part.method)[0].literals()
    return not any(x.subject in ((DISH,), (MUG,)) and x.name != "contains" for x in literals)


def _helping(way: Goal, food: str, spot: Spot) -> list[Stage]:
    """A way's stages for one helping, which goes on the bread, if any, or else in the dish."""

    def placed(literal: Literal) -> Literal:
        if (literal.name, literal.object) == ("on", (DISH,)):
            if spot.base:
                return replace(literal, object=(spot.base,))
            return replace(literal, name=spot.relation)
        if spot.base and (literal.name, literal.subject) == ("contains", (DISH,)):
            return replace(literal, name="covered", subject=(spot.base,))
        return literal

    return [bound([*map(placed, x)], {IT: [(food,)], DISH: [(spot.dish,)]}) for x in way.stages]


def _side_by_side(helpings: Sequence[list[Stage]]) -> Iterator[Stage]:
    """Takes each stage for all the helpings at once, or in turn if each needs the agent's hand."""
    for stages in zip(*helpings, strict=True):
        merged = [*dict.fromkeys(x for stage in stages for x in stage)]
        own = (x for x in merged if not all(x in stage for stage in stages))
        if any(x.name == "did" or x.subject == (AGENT,) for x in own):
            yield from stages
        elif merged:
            yield merged
