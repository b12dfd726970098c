"""An order's foods in, and out come its servings: what goes in each dish, and by which method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final

from msgspec.structs import replace

from hearth.services.interpreter.food_lookup import WATER, Larder, dish_named, name_of
from hearth.services.interpreter.meaning import (
    CannotError,
    Clause,
    Description,
    NoOrderError,
    Place,
)
from hearth.services.interpreter.reading.spelling import singular
from hearth.shared.home.files import commas
from hearth.shared.home.kinds import graph
from hearth.shared.home.menu import Method, menu, ways_of_method
from hearth.shared.text import listed

NOT_ASKED = "none"
# States that ask for one more food.
IMPLIED = {"buttered": "butter", "milky": "milk", "sweet": "sugar"}
PLAIN, RAW, TO_TASTE = "plain", "raw", "to_taste"
FILLING: Final = "bearing"  # the relation of the ham to a ham sandwich


@dataclass
class Part:
    noun: str
    things: list[int]  # any one will do; there are none for tap water
    method: str
    count: int = 1
    is_whole: bool = False  # it stays in its pot or packet, as a yogurt does in a lunch box
    is_beside: bool = False  # it is not put on the bread

    @property
    def entry(self) -> Method:
        return menu().methods[self.method]

    @property
    def is_cooked(self) -> bool:
        return self.method not in commas(menu().words["uncooked"])


@dataclass
class Serving:
    """What one person gets in one dish."""

    said: Description
    parts: list[Part] = field(default_factory=list)
    dish: str = ""  # kinds, between `|`
    then: str = ""  # the method that finishes it
    count: int = 1


class Kitchen:
    """Makes up the servings of one order. Raises `CannotError`, with all that is `lacking`."""

    def __init__(self, larder: Larder, order: Clause) -> None:
        self._home, self.larder, self._order = larder.home, larder, order
        self._declined = [each.noun for each in order.but]
        self._is_packed = bool(order.tool) or "pack" in order.verbs
        self.lacking: list[str] = []

    def servings(self) -> list[Serving]:
        made: list[Serving] = []
        for said in self._with_their_base(self._order.things):
            if made and self._goes_with(made[-1], said):
                before = len(made[-1].parts)
                is_spread = said.noun in self._home.words.groups["spreads"]
                self._add(made[-1], said, () if is_spread else self._order.states)
                for part in made[-1].parts[before:]:
                    is_a_topping = self.is_a(part, "dairy") and said.quantity != "a"
                    part.is_beside = not (self.is_poured(part) or is_a_topping)
            else:
                made.append(Serving(said))
                self._add(made[-1], said, self._order.states, is_strict=len(made) == 1)
        for serving in made:
            self._finish(serving)
        made += [apart for serving in made for apart in self._sides(serving)]
        lacking, named = [*dict.fromkeys(self.lacking)], self._order.things[0].noun
        if lacking == [named] and "make" in self._order.verbs and not self._order.states:
            raise CannotError(f"there is no {named} here, and I don't know how to make {named}")
        if lacking:
            raise CannotError(f"there is no {listed(lacking, 'or')} here")
        return made

    def is_a(self, part: Part, *kinds: str) -> bool:
        """A kind may also be a sense in the vocabulary, or the last word of the food's name."""
        name = self._home.things[part.things[0]].type if part.things else WATER
        return not self.larder.kinds(name).isdisjoint(kinds)

    def is_for_one(self, part: Part) -> bool:
        return any(self._is_of(x, "single_serving") for x in part.things[:1])

    def _is_of(self, x: int, group: str) -> bool:
        kinds = self.larder.kinds(self._home.things[x].type)
        return not kinds.isdisjoint(commas(menu().words[group]))

    def is_poured(self, part: Part) -> bool:
        is_packet = bool(part.things and self._home.things[part.things[0]].contains)
        return not part.things or (is_packet and not part.is_whole)

    def _with_their_base(self, foods: Sequence[Description]) -> list[Description]:
        """ "Beans on toast" is toast with beans. What is named after the order is added too."""
        *others, last = foods
        if last.ordinal and others:  # the grammar marks a base as the first
            foods = [each for each in others if self._is_drink(each)]
            toppings = (Place(FILLING, each) for each in others if each not in foods)
            foods.append(replace(last, places=(*toppings, *last.places)))
        *others, last = foods
        return [*others, replace(last, places=(*last.places, *filter(None, [self._order.place])))]

    def _is_drink(self, said: Description) -> bool:
        things = self.larder.find(said.noun)[:1]
        return said.noun == WATER or any(self._home.is_a(x, "drink") for x in things)

    def _goes_with(self, serving: Serving, said: Description) -> bool:
        """Fish and chips share a plate, and gin and tonic a glass. Tea and toast don't."""
        if not serving.parts or self._home.are([singular(said.portion)], "dish"):
            return False
        first, things = serving.parts[0], self.larder.find(said.noun)[:1]
        if self.is_a(first, "drink"):
            is_mixed = self.is_a(first, "spirits") and self._is_drink(said)
            is_added = any(self._is_of(x, "in_drinks") for x in things)
            return (is_mixed or is_added) and not (said.quantity and self._is_drink(said))
        if self._is_drink(said):
            return (
                self.is_a(first, "cereal")
                and not said.quantity
                and name_of(said.noun)[-1] == "milk"
            )
        is_apart = any(self._is_of(x, "by_itself") for x in things) or dish_named(said.noun)
        is_a_side = first.is_cooked and not (is_apart or self.is_poured(first))
        return not said.quantity or is_a_side or bool(self._order.states) or self._is_packed

    def _add(
        self, serving: Serving, said: Description, states: Sequence[str], is_strict: bool = False
    ) -> None:
        """`states` are the verb's. Unless it `is_strict`, they are dropped where they don't fit."""
        if not said.noun:
            raise NoOrderError("can't tell which food is meant")
        states = [*states, *said.states]
        added = [each.thing for each in said.places]
        if any(_is_a_meal(each.noun) for each in added):
            raise NoOrderError("a meal is no filling")
        added += (Description(food) for state, food in IMPLIED.items() if state in states)
        self._declined += ["milk"] * (PLAIN in states)
        asked = [x for x in states if x not in (*IMPLIED, PLAIN, TO_TASTE)][-1:]
        dish, is_first = dish_named(said.noun), not serving.parts
        is_filled = any(each.relation == FILLING for each in said.places)
        if dish and (is_filled or not self.larder.has_ready(said.noun)):
            serving.dish, serving.then = serving.dish or dish.dish, dish.then or serving.then
            parts = [self._listed(each, serving) for each in dish.parts]
            foods = (x for each in added for x in self.larder.find(each.noun)[:1])
            has_filling = is_filled or any(self._is_of(x, "fillings") for x in foods)
            if dish.usual and not has_filling:
                added.insert(0, self._listed(dish.usual, serving))
            if (is_strict or said.states) and not parts[0].states:
                parts[0] = replace(parts[0], states=tuple(asked))
            for each in parts:
                self._add_food(serving, replace(each, count=said.count), each.states, True)
        else:
            self._add_food(serving, said, asked, is_strict or bool(said.states))
        if is_first and serving.parts:
            self._count(serving, said, is_whole=bool(dish and dish.usual))
        for each in added:
            self._add(serving, each, ())
        for side in (self._listed(each, serving) for each in (dish.sides if dish else ())):
            used = {x for each in serving.parts for x in each.things}
            if {*self.larder.find(side.noun)} - used - self.larder.inventory.avoided:
                self._add_food(serving, side, side.states, False)
                serving.parts[-1].is_beside = True

    def _listed(self, part: str, serving: Serving) -> Description:
        """A part of a dish on the menu: the first of its foods that is there, and not yet used."""
        first, _, rest = part.partition(" ")
        is_state = any(first in commas(each.asked) for each in menu().methods.values())
        foods = (rest if is_state else part).split("|")
        used = {x for each in serving.parts for x in each.things}
        there = (x for x in foods if {*self.larder.find(x)} - used and x not in self._declined)
        return Description(next(there, foods[0]), states=(first,) * is_state)

    def _add_food(
        self, serving: Serving, said: Description, asked: Sequence[str], is_strict: bool
    ) -> None:
        things = [] if said.noun == WATER else self._owned(said)
        if not (things or said.noun == WATER):
            self.lacking.append(said.noun)
            return
        used = [x for each in serving.parts for x in each.things]
        is_cooked = asked and asked[0] not in ("sliced", "cold")
        is_cooked = is_cooked or any(each.method != "as_it_is" for each in serving.parts)
        main = {*serving.parts[0].noun.split()} if serving.parts else set()
        things.sort(key=lambda x: main.isdisjoint(self._home.noun(x).split()))  # the pasta sauce
        things.sort(key=lambda x: (x in used, bool(is_cooked) and self._home.is_a(x, "snack")))
        things = [x for x in things if self._home.noun(x) == self._home.noun(things[0])]
        part = Part(self._home.noun(things[0]) if things else WATER, things, "")
        if self._is_packed or "food_box" in serving.dish:
            part.is_whole = self.is_for_one(part) and not self.is_a(part, "drink", "condiment")
        if self.is_poured(part) and not {*things}.isdisjoint(used):
            return  # it has been named twice
        if self._home.are([singular(said.portion)], "glass") and not self.is_poured(part):
            raise CannotError(f"I can't pour a glass of {part.noun}")
        part.count = 1 if self.is_poured(part) or said.portion == "spoonful" else said.count or 1
        tried = [*asked, *[NOT_ASKED] * (not (asked and is_strict))]
        part.method = next((name for each in tried for name in self._methods(part, each)), "")
        if not part.method or part.entry.cannot:
            cannot = part.entry.cannot if part.method else f"I can't make {tried[0]} {{It}}"
            raise CannotError(cannot.replace("{It}", part.noun))
        if part.is_cooked and {*asked} <= {RAW} and RAW in (*said.states, *said.noun.split()):
            raise CannotError(f"I don't serve {part.noun} raw")
        serving.parts.append(part)

    def _owned(self, said: Description) -> list[int]:
        """Those of the owner who was named; and otherwise first those of nobody else."""
        home = self._home
        owner = home.owner(said.owner or "my")

        def is_anothers(x: int) -> bool:
            owners = [singular(each[:-2]) for each in home.things[x].states if each.endswith("'s")]
            return owner not in owners if said.owner or owners else False

        drinks = self.larder.flavoured(said.noun) if home.are([said.portion], "glass") else []
        return sorted(drinks or self.larder.find(said.noun), key=is_anothers)

    def _methods(self, part: Part, asked: str) -> Iterator[str]:
        home, is_poured = self._home, self.is_poured(part)
        places = [y for x in part.things[:1] for y in home.holders(x)]
        named = {*part.noun.split(), *(y for x in part.things[:1] for y in home.things[x].states)}
        for name, method in menu().methods.items():
            is_for_solids = not (method.is_poured or method.takes)
            if (
                (method.cannot or asked in commas(method.asked))
                and (not method.takes or self._takes(method, part))
                and (not method.named or {*commas(method.named)} & named)
                and (not method.kept or any(home.is_a(y, method.kept) for y in places))
                and (is_poured if method.is_poured else not (is_poured and is_for_solids))
                and (not is_poured or name == "water" or not self._moves_it(name))
            ):
                yield name

    def _takes(self, method: Method, part: Part) -> bool:
        if method.takes == WATER:
            return not part.things
        return self.is_a(part, *commas(method.takes))

    def _moves_it(self, method: str) -> bool:
        """Whether it puts the thing itself in the dish, which is not done with a tin or a jar."""
        ways = ways_of_method(method)
        return any(x.name == "on" and x.subject == ("It",) for way in ways for x in way.literals())

    def _count(self, serving: Serving, said: Description, is_whole: bool) -> None:
        """Two eggs share a plate. Two teas, two sandwiches or two bowls of fruit don't."""
        first, portion = serving.parts[0], singular(said.portion)
        is_in_a_dish = self._home.are([portion], "dish")
        if portion != "spoonful" and (is_whole or is_in_a_dish or self.is_poured(first)):
            serving.count = said.count or 1
            for part in serving.parts:
                part.count = 1
        serving.dish = serving.dish or first.entry.dish
        if "pack" in self._order.verbs and not self.is_a(first, "drink"):
            serving.dish = "lunch_box|food_box"
        elif portion == "pot" and self.is_a(first, "tea", "coffee"):
            serving.dish = "teapot|coffeepot" if self.is_a(first, "tea") else "coffeepot|mug"
        elif is_in_a_dish and portion not in serving.dish:
            serving.dish = f"{portion}|{serving.dish}"

    def _finish(self, serving: Serving) -> None:
        """Adds what its first part usually comes with, and leaves out what was declined."""
        if not serving.parts:
            return
        usual = serving.parts[0].entry
        serving.then = serving.then or usual.then
        is_there = any(self.is_a(each, usual.adds, "drink") for each in serving.parts[1:])
        if usual.adds and not (is_there or usual.adds in self._declined):
            self._add_food(serving, Description(usual.adds), (), True)
        elif usual.adds and usual.then and not is_there:
            self._add_food(serving, Description(WATER), (), True)
        declined = {x for each in self._order.but for x in self.larder.find(each.noun)}
        serving.parts[1:] = (x for x in serving.parts[1:] if declined.isdisjoint(x.things))
        own = name_of(serving.parts[0].noun)
        for each in (x for x in self._order.but if {*name_of(x.noun)} <= {*own}):
            raise CannotError(f"I can't take the {each.noun} out of the {serving.parts[0].noun}")

    def _sides(self, serving: Serving) -> list[Serving]:
        """The biscuit in "tea with a biscuit" does not go in the mug, nor juice on the toast."""
        apart: list[Serving] = []
        for part in serving.parts[1:]:
            if apart and self.is_a(apart[-1].parts[0], "bread") and self.is_a(part, "butter"):
                serving.parts.remove(part)
                apart[-1].parts.append(part)
                continue
            if self.is_a(serving.parts[0], "drink"):
                belongs = self.is_a(part, "drink") or self._is_of(part.things[0], "in_drinks")
            elif self.is_a(serving.parts[0], "soup"):
                belongs = not self.is_a(part, "drink", *commas(menu().words["beside_soup"]))
            else:
                is_splash = self.is_a(part, "milk", WATER) and self.is_poured(serving.parts[0])
                belongs = is_splash or self.is_a(part, "cream") or not self.is_a(part, "drink")
            if not belongs:
                serving.parts.remove(part)
                side = Description(part.noun, quantity="a")
                apart.append(Serving(side, [part], part.entry.dish, count=serving.count))
        return apart


def _is_a_meal(noun: str) -> bool:
    dish = dish_named(noun)
    return "meal" in graph().lineage(singular(noun)) or bool(dish and dish.sides)
