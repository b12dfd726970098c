"""Turns an order for food or drink into the stages that serve it to each person.

diners.py says who is served, meal_choices.py and servings.py what with, dishes.py what in, and
cooking.py how it gets there.
"""

from collections.abc import Sequence
from itertools import cycle

from msgspec.structs import replace

from hearth.services.interpreter.food_lookup import dish_named
from hearth.services.interpreter.meaning import CannotError, Clause, Description, NoOrderError
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.chores import ChoreResolver
from hearth.services.interpreter.resolving.cooking import IT, Cook, Spot
from hearth.services.interpreter.resolving.diners import diners
from hearth.services.interpreter.resolving.dishes import cutlery_for, dishes_for, served_dishes
from hearth.services.interpreter.resolving.meal_choices import choices, with_foods_chosen
from hearth.services.interpreter.resolving.referents import things_of
from hearth.services.interpreter.resolving.servings import TO_TASTE, Kitchen, Part, Serving
from hearth.shared.home.beliefs import ME
from hearth.shared.home.compilation.ways import lacking
from hearth.shared.home.files import commas
from hearth.shared.home.goals import AGENT, AVAILABLE, UNUSED, Goal, Literal, Role
from hearth.shared.home.household import comes_in_portions, substance
from hearth.shared.home.menu import menu
from hearth.shared.text import listed

MOST_HELPINGS = 12


class MealResolver(ChoreResolver):
    """Handles orders. It inherits activities, and the verbs that move things.

    Where the words are better taken as a plain verb's, it raises `NoOrderError`, so that the next
    reading is tried.
    """

    taken: tuple[int, ...] = ()  # what is to be served; a loaf is here for each of its slices
    _in_use: tuple[int, ...] = ()  # the dishes that it is served in

    def order(self, order: Clause) -> None:
        if self.home.speaker is None:
            raise NoOrderError("there is nobody to serve")
        if "suggest" in order.verbs:
            self._suggest(order.states[0])
            return
        if order.tool and self.home.here in self.finder.matcher.anchors(order.tool.thing):
            order = replace(order, tool=None)  # "a coffee in the office, please"
        if order.tool and "add" not in order.verbs and not self._packing(order.tool.thing):
            raise NoOrderError("nothing is served in that")
        order = replace(order, things=tuple(map(self._by_its_name, order.things)))
        order = with_foods_chosen(order, people := diners(order, self.finder), self._larder)
        if self._is_for_a_thing_in_use(order) or self._is_for_the_packet(order, people):
            raise NoOrderError("that is not an order for a new helping")
        self._kitchen = Kitchen(self._larder, order)
        try:
            servings = self._kitchen.servings()
        finally:
            for food in self._kitchen.lacking:
                self._look_for(food, self._larder.kinds_named(food))
        if self._is_only_poured(order, servings):
            raise NoOrderError("that is not an order for a new helping")
        if sum(x.count * x.parts[0].count for x in servings) * len(people) > MOST_HELPINGS:
            raise CannotError(f"I make no more than {MOST_HELPINGS} helpings at a time")
        if any(TO_TASTE in each.states for each in order.things):
            self.finder.notes.append("I can't judge strength or size")
        shared = 0 if "each" in order.verbs else len(people)  # "two eggs for the two kids"
        for serving in servings:
            if serving.parts[0].count == shared:
                serving.parts[0].count = 1
            self._serve(serving, order, people * (1 if serving.count == shared else serving.count))

    def shared_things(self) -> list[int]:
        """A thing for each helping of it after the first."""
        return [x for at, x in enumerate(self.taken) if x in self.taken[:at]]

    def _suggest(self, meal: str) -> None:
        if not self.home.fully_seen:
            raise NoOrderError("I can't tell that from what I see")
        found = listed([*choices(meal, self._larder)], "or")
        self.words.append(f"You could have {found}." if found else "I see nothing.")

    def _look_for(self, noun: str, kinds: Sequence[str]) -> None:
        """In a home that is seen in part, the order is read again once the thing is found."""
        self.finder.unseen.look_for(Description(noun, tuple(kinds)), every=False)

    def _packing(self, said: Description) -> bool:
        """Whether a phrase names something that food or drink may be served or packed in."""
        found = self.finder.matcher.match(said).things
        return any(self.home.is_a(x, "food_box", "dish", "teapot") for x in found)

    def _by_its_name(self, said: Description) -> Description:
        """Gives "some of that" the name of the food that was last spoken of."""
        if not said.pronoun:
            return said
        meant = things_of(self.finder.find(Description(pronoun="it")))
        nouns = {self.home.noun(x) for x in meant}
        if len(nouns) != 1 or self.agenda.asked or {*meant}.isdisjoint(self._larder.find(*nouns)):
            raise NoOrderError("can't tell which food is meant")
        return replace(said, noun=self.home.noun(meant[0]), pronoun="", quantity="a")

    def _is_for_a_thing_in_use(self, order: Clause) -> bool:
        """As are "warm up my tea", and "cook the pizza" when that is on a plate already."""
        for said in (x for x in order.things if x.quantity == "the" and not x.portion):
            name, home = substance(said.noun), self.home
            if said.owner and any(name in home.things[x].contains for x in home.of_kinds(["dish"])):
                return True
            if not (self._larder.find(said.noun) or dish_named(said.noun)):
                return True
        return False

    def _is_for_the_packet(self, order: Clause, people: list[int]) -> bool:
        """As is "pass me the milk", and any fetching in a home that has no dishes."""
        home, larder = self.home, self._larder
        is_made = not {"make", "pack"}.isdisjoint(order.verbs)
        if order.states or order.place or order.tool or is_made or people[1:]:
            return False

        def is_packet(said: Description) -> bool:
            if f"{said.portion}_of_{said.noun}" in home.classes:
                return True
            found, is_brewed = larder.find(said.noun), said.noun in home.words.grammar["brew"]
            if said.portion or said.states or said.places or is_brewed or not found:
                return False
            if "fetch" not in order.verbs and home.is_a(found[0], "baked"):
                return False  # "I'll have the pizza" is not for a frozen one
            if dish_named(said.noun) and not larder.has_ready(said.noun):
                return False
            dish = "glass" if home.is_a(found[0], "drink") else "plate"
            is_served = "fetch" not in order.verbs or home.of_kinds([dish])
            return said.quantity in ("the", "all") or not is_served

        return all(map(is_packet, order.things))

    def _is_only_poured(self, order: Clause, servings: list[Serving]) -> bool:
        """As is "pour some milk into the mug", where the mug is not washed or handed over."""
        if not (order.tool and "pack" in order.verbs):
            return False
        is_made = any(x.parts[1:] or x.parts[0].is_cooked for x in servings)
        return not (is_made or self.home.are(order.tool.thing.kinds, "food_box", "flask"))

    def _serve(self, serving: Serving, order: Clause, people: list[int]) -> None:
        """A person is among the `people` once for each helping that they are to have."""
        if order.tool and "add" in order.verbs:
            way = self._added(serving, order.tool.thing)
        elif self._needs_no_dish(serving, order):
            way = self._handed(serving.parts[0], people)
        else:
            way = self._dished_up(serving, order, people)
        tools = {name: role for name, role in way.roles.items() if not name.startswith(IT)}
        uses = [x for x in way.literals() if x.words == (AVAILABLE,) and x.subject[0] in tools]
        missing = lacking(Goal([uses], tools), self._larder.inventory)
        if missing and self.home.fully_seen and not self.passed_over:
            raise CannotError(f"there is no {listed(missing, 'or')} here")
        if (each := people.count(people[0])) > 1:
            way = replace(way, words=f"{way.words}, {each} times")
        if {*people} != {self.home.speaker}:
            names = listed([*map(self.home.the, dict.fromkeys(people))])
            way = replace(way, words=f"{way.words}, for {names}")
        self.carry_out([way], Clause())
        if order.tool and self.home.are(order.tool.thing.kinds, "food_box"):
            self.finder.mention(self.finder.find(order.tool.thing))  # "put an apple in too"

    def _needs_no_dish(self, serving: Serving, order: Clause) -> bool:
        """An apple, a can of beer or a pot of yogurt is handed over as it is."""
        [part, *others], said = serving.parts, serving.said
        if others or order.tool or not part.things:
            return False
        portion, name = singular(said.portion), self.home.things[part.things[0]].type
        if self.home.are([portion], "dish") or "make" in order.verbs:
            return False
        if portion in commas(menu().words["packets"]):
            return portion != "pot" or not self._kitchen.is_a(part, "drink")
        if part.is_cooked:  # a bottle of sauce is not heated unless that is asked for
            return self._kitchen.is_a(part, "condiment") and not (order.states or said.states)
        if self._kitchen.is_for_one(part) and singular(name) == name:  # not a pack of yogurts
            return True
        if self._kitchen.is_poured(part):
            return not self.home.of_kinds(serving.dish.split("|"))
        return not (portion or comes_in_portions(name, self.home.graph))

    def _handed(self, part: Part, people: list[int]) -> Goal:
        things = [(x, self._take(part, is_whole=True)) for x in people for _ in range(part.count)]
        given = [self._has(person, f"{IT}{x}") for person, x in things]
        amount = f" ({part.count})" if part.count > 1 else ""
        roles = {f"{IT}{x}": Role((x,)) for _, x in things}
        return Goal([given], roles, words=f"bring {part.noun}{amount}")

    def _dished_up(self, serving: Serving, order: Clause, people: list[int]) -> Goal:
        home, dishes = self.home, self._dishes(serving, order, people)
        goal, spots = Goal([], {}, f"make {serving.said.noun}"), []
        for x, person in zip(dishes, cycle(people)):
            # Each has its own role, so that tea and toast are seen to share nothing.
            name = "".join(filter(str.isalpha, home.things[x].type.title())) + str(x)
            goal.roles[name] = Role((x, *(() if order.tool else self._spares(x, serving, person))))
            spots.append(Spot(name, "on" if home.is_a(x, "plate") else "inside"))
            if not home.is_a(x, "food_box") or "dirty" in home.things[x].states:
                is_clean = Literal("state", (name,), words=(UNUSED,))
                goal.stages.append([is_clean, self._taken_out(name, goal, len(dishes))])
        food = Cook(goal, self._kitchen, self._take, self._best).fill(serving, spots)
        where = "on" if home.is_a(dishes[0], "plate") else "in"
        if home.is_a(dishes[0], "food_box"):
            out = (Literal("inside", (x.dish,), ("storage",), negated=True) for x in spots)
            goal.stages[-1] += out
            return replace(goal, words=f"pack {food} in {listed([*map(home.the, dishes)])}")
        served = [*zip(people, (spot.dish for spot in spots), strict=True)]
        self._let_cool(goal, [dish for x, dish in served if home.is_a(x, "infant")])
        goal.stages.append([*goal.stages[-1], *(self._has(x, dish) for x, dish in served)])
        if not home.is_a(dishes[0], "drinkware"):
            self._add_cutlery(goal, serving, people)
        nouns = listed([*dict.fromkeys(home.noun(x).split()[-1] for x in dishes)], "or")
        nouns = nouns if dishes[1:] else home.noun(dishes[0])
        dish = f"{'the' if order.tool else 'a clean'} {nouns}"
        return replace(goal, words=f"serve {food} {where} {dish}")

    def _let_cool(self, goal: Goal, dishes: list[str]) -> None:
        """What is for a baby or a toddler is handed over only once it is no longer hot."""
        heat = [x for x in goal.literals() if x.words in (("hot",), ("cooked",))]
        if dishes and heat and not heat[-1].negated:
            ready = [x for x in goal.stages[-1] if x.words != ("hot",)]
            goal.stages.append([*ready, *(Literal("did", (x,), words=("cool",)) for x in dishes)])
            cool = (Literal("state", (x,), words=("hot",), negated=True) for x in dishes)
            goal.stages.append([*ready, *cool])

    def _add_cutlery(self, goal: Goal, serving: Serving, people: list[int]) -> None:
        for person in dict.fromkeys(people):
            fit = cutlery_for(serving, person, self._kitchen)
            for x in [x for x in fit if x not in self._in_use][:1]:
                self._in_use += (x,)
                goal.roles[name := f"Cutlery{x}"] = Role((x,))
                goal.stages[-1].append(self._has(person, name))
                if "dirty" in self.home.things[x].states:
                    goal.stages.insert(0, [Literal("did", (name,), words=("wash",))])

    def _taken_out(self, dish: str, goal: Goal, dishes: int) -> Literal:
        """One dish is kept in hand until it is filled. Several are set out on the counter."""
        if dishes == 1 or not self.home.of_kinds(["counter"]):
            return Literal("holds", (AGENT,), (dish,))
        goal.roles["Counter"] = Role(("counter",), relation="near", place=("kitchen",))
        return Literal("on", (dish,), ("Counter",))

    def _dishes(self, serving: Serving, order: Clause, people: list[int]) -> list[int]:
        """One for each helping, or else those that the order names."""
        home, kinds = self.home, serving.dish.split("|")
        if order.tool:
            named = [*things_of(self.finder.find(order.tool.thing))]
            if len(named) != len(people) and not home.is_a(named[0], "food_box"):
                raise NoOrderError("can't tell which of them is to have which")
            return named
        found: list[int] = []
        for person in people:
            fit = dishes_for(serving, person, self._larder)
            found += [x for x in fit if x not in (*found, *self._in_use)][:1]
        if len(found) < len(people):
            self._look_for(called := home.graph.called(kinds[0]), kinds)
            if not home.of_kinds(kinds):
                raise CannotError(f"there is no {called} here")
            amount = f"only {len(found)}" if found else "none"
            raise CannotError(f"that needs a {called} for each helping, and {amount} can be spared")
        self._in_use += (*found,)
        return found

    def _spares(self, dish: int, serving: Serving, person: int) -> list[int]:
        """Others like it, in case the world won't let that one be used."""
        alike = self.home.classes[self.home.things[dish].type]
        fit = dishes_for(serving, person, self._larder)
        return [x for x in fit if x in alike and x not in self._in_use]

    def _added(self, serving: Serving, said: Description) -> Goal:
        """The goal of "put some milk in my tea", which adds to what somebody has been served."""
        home, dishes = self.home, served_dishes(said, self.finder, self._larder)
        if len(dishes) != 1 or self.agenda.asked:
            raise NoOrderError("can't tell what that is to be added to")
        [dish], bases = dishes, home.beliefs.sources("on", dishes[0])
        goal = Goal([], {"Dish": Role((dish,))} | {f"Base{x}": Role((x,)) for x in bases})
        spots = [Spot("Dish", "on", f"Base{x}") for x in bases] or [Spot("Dish", "inside")]
        food = Cook(goal, self._kitchen, self._take, self._best).fill(serving, spots)
        goal.stages.append([*goal.stages[-1], self._has(home.carrier(dish), "Dish")])
        return replace(goal, words=f"add {food} to what is in {home.the(dish)}")

    def _has(self, person: int | None, role: str) -> Literal:
        return Literal("holds", (ME if person in (None, self.home.speaker) else person,), (role,))

    def _take(self, part: Part, is_whole: bool = False) -> int:
        """One of its things that no other helping has, unless that can be shared."""
        if self._kitchen.is_poured(part) and not is_whole:
            return part.things[0]
        free = [x for x in part.things if x not in self.taken]
        is_shared = part.method == "sliced" or self._larder.can_be_shared(part.things)
        if not free and (is_whole or not is_shared):
            raise CannotError(f"there is not enough {part.noun}: I have only {len(part.things)}")
        self.taken += (x := (free or part.things)[0],)
        return x
