"""Turns an order for food or drink into stages, for each of its servings and each person."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from hearth.services.interpreter.food_lookup import dish_named
from hearth.services.interpreter.meaning import (
    CannotError,
    Clause,
    Description,
    MisfitError,
    Place,
    UnclearError,
)
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.chores import ChoreResolver, bound
from hearth.services.interpreter.resolving.referents import things_of
from hearth.services.interpreter.resolving.servings import TO_TASTE, WATER, Kitchen, Part, Serving
from hearth.shared.home.beliefs import ME
from hearth.shared.home.compilation.ways import lacking
from hearth.shared.home.files import commas
from hearth.shared.home.goals import AVAILABLE, SPARE, UNUSED, Goal, Literal, Role
from hearth.shared.home.household import comes_in_portions, substance
from hearth.shared.home.menu import menu, ways_of_method
from hearth.shared.text import listed

BASE = "Base"  # the role of the food that another is added to
IT, DISH, MUG = "It", "Dish", "Mug"  # a method's roles; the activities call a drink's dish a mug
UNCOOKED = commas("as_it_is, poured, dip, water, drink, wine, cold_drink, cold_cuts, cereal")
MOST_HELPINGS = 12


class MealResolver(ChoreResolver):
    """Handles orders. It inherits activities, and the verbs that move things."""

    taken: tuple[int, ...] = ()  # what is to be served; a loaf is here for each of its slices

    def order(self, order: Clause) -> None:
        if "suggest" in order.verbs:
            if not self.home.fully_seen:
                raise MisfitError("I can't tell that from what I see")
            found = listed([*self._choices(order.states[0])], "or")
            self.words.append(f"You could have {found}." if found else "I see nothing.")
            return
        if order.tool and "add" not in order.verbs and not self._is_packed_in(order.tool.thing):
            raise MisfitError("nothing is served in that")
        order = replace(order, things=tuple(map(self._by_its_name, order.things)))
        order = self._decided(order, people := self._diners(order))
        if self._is_for_a_thing_in_use(order):
            raise MisfitError("that is not an order for a new helping")
        self._kitchen = Kitchen(self.home, self._larder, order)
        if self._is_for_the_packet(order, people):
            raise MisfitError("nothing is to be made")
        try:
            servings = self._kitchen.servings()
        finally:
            for food in self._kitchen.lacking:
                self._look_for(food, self._larder.kinds_named(food))
        if self._is_only_poured(order, servings):
            raise MisfitError("nothing is to be made")
        if sum(x.count * x.parts[0].count for x in servings) * len(people) > MOST_HELPINGS:
            raise CannotError(f"I make no more than {MOST_HELPINGS} helpings at a time")
        if any(TO_TASTE in each.states for each in order.things):
            self.finder.notes.append("I can't judge strength or size")
        shared = 0 if "each" in order.verbs else len(people)  # "two eggs for the two kids"
        for person in people:
            for serving in servings:
                if serving.parts[0].count == shared:
                    serving.parts[0].count = 1
                for _ in range(1 if serving.count == shared else serving.count):
                    self._serve(serving, order, person)

    def shared_things(self) -> list[int]:
        """A thing for each helping of it after the first."""
        return [x for at, x in enumerate(self.taken) if x in self.taken[:at]]

    def _look_for(self, noun: str, kinds: Sequence[str]) -> None:
        """In a home that is seen in part, the order is read again once the thing is found."""
        self.finder.unseen.look_for(Description(noun, tuple(kinds)), every=False)

    def _choices(self, word: str) -> dict[str, Part]:
        """What can be made for a general word such as "breakfast", with the main part of each."""
        found = {}
        for choice in commas(menu().choices[word]):
            is_made = choice == WATER or dish_named(choice)
            for name in [choice] if is_made else self._larder.nouns(choice):
                kitchen = Kitchen(self.home, self._larder, Clause(things=(Description(name),)))
                with suppress(CannotError):
                    found[name] = kitchen.servings()[0].parts[0]
        return found

    def _decided(self, order: Clause, people: list[int]) -> Clause:
        """The order with a food for each general word: one that all can have, and is enough."""
        home, things = self.home, order.things
        if all(home.is_a(x, "child") for x in people):
            things = tuple(map(_as_a_childs, things))
        general = [x for x in things if singular(x.noun) in menu().choices]
        is_a_meal = all(home.are([x.noun], "meal") and not x.owner for x in things)
        is_open = all(x.owner or x.quantity not in ("the", "all") for x in general)
        if general and ((is_a_meal and not people[1:]) or not (is_open and home.fully_seen)):
            raise MisfitError("the activities and the verbs choose")

        def suits(part: Part) -> bool:
            is_safe = self._larder.inventory.avoided.isdisjoint(part.things)
            is_strong = any(self.home.is_a(x, "alcohol") for x in part.things)
            is_enough = len(part.things) >= len(people) or self._can_be_shared(part)
            return is_safe and is_enough and not is_strong

        def decided(said: Description) -> Description:
            word = singular(said.noun)
            narrower = (f"{state} {word}" for state in (*said.states, *order.states))
            word = next(filter(menu().choices.__contains__, narrower), word)
            for name, part in self._choices(word).items():
                if suits(part):
                    return replace(said, noun=name, kinds=(), owner="", quantity="a")
            raise CannotError(f"I see no {said.noun} that there is enough of")

        return replace(order, things=tuple(decided(x) if x in general else x for x in things))

    def _is_packed_in(self, said: Description) -> bool:
        found = self.finder.matcher.match(said).things
        return any(self.home.is_a(x, "food_box", "drinkware") for x in found)

    def _by_its_name(self, said: Description) -> Description:
        """ "Some of that" is of the food that was last spoken of."""
        if not said.pronoun:
            return said
        meant = things_of(self.finder.find(Description(pronoun="it")))
        if len({self.home.noun(x) for x in meant}) != 1:
            raise MisfitError("can't tell which food is meant")
        return replace(said, noun=self.home.noun(meant[0]), pronoun="", quantity="a")

    def _is_for_a_thing_in_use(self, order: Clause) -> bool:
        """ "Warm up my tea" and "cook the pizza", which is in the oven, are about those."""
        for said in (x for x in order.things if x.quantity == "the" and not x.portion):
            name, home = substance(said.noun), self.home
            if said.owner and any(name in home.things[x].contains for x in home.of_kinds(["dish"])):
                return True
            if not (self._larder.find(said.noun) or dish_named(said.noun)):
                return True
        return False

    def _is_for_the_packet(self, order: Clause, people: list[int]) -> bool:
        """ "Pass me the milk" asks for the carton, as does any fetching with no dishes at hand."""
        home, larder = self.home, self._larder
        if order.states or order.place or order.tool or "make" in order.verbs or people[1:]:
            return False

        def is_packet(said: Description) -> bool:
            if f"{said.portion}_of_{said.noun}" in home.classes:
                return True
            found, is_made = larder.find(said.noun), said.noun in home.words.grammar["brew"]
            if said.portion or said.states or said.places or is_made or not found:
                return False
            if dish_named(said.noun) and not larder.has_ready(said.noun):
                return False
            dish = "glass" if home.is_a(found[0], "drink") else "plate"
            is_served = "fetch" not in order.verbs or home.of_kinds([dish])
            return said.quantity in ("the", "all") or not is_served

        return all(map(is_packet, order.things))

    def _is_only_poured(self, order: Clause, servings: list[Serving]) -> bool:
        """ "Pour some milk into the mug" is no order: the mug is not washed, or handed over."""
        if not (order.tool and "pack" in order.verbs):
            return False
        is_made = any(x.parts[1:] or x.parts[0].method not in UNCOOKED for x in servings)
        return not (is_made or self.home.are(order.tool.thing.kinds, "food_box", "flask"))

    def _diners(self, order: Clause) -> list[int]:
        home, found = self.home, []
        everyone = home.of_kinds(["person"])
        owners = [
            x for x in everyone for y in order.things if y.owner and home.is_named(x, y.owner)
        ]
        unnamed = Description(pronoun="him" if owners else "me")
        for said in [each.thing for each in order.within] or [unnamed]:
            if said.count == 2 and said.kinds == ("person",):
                found += self._both_of_us(everyone)
            elif said.pronoun == "him" and owners:  # "heat Ben's curry and take it to him"
                found += owners
            elif (said.plural and not said.named) or said.quantity == "all":
                found += home.of_kinds(said.kinds)
            else:
                found += things_of(self.finder.find(said))
            if said.pronoun == "him" and not all(home.is_a(x, "being") for x in found):
                raise UnclearError("can't tell who that is for")
        if not found or not {*found} <= {*everyone}:
            raise MisfitError("an order is for people")
        return [*dict.fromkeys(found)]

    def _both_of_us(self, everyone: list[int]) -> list[int]:
        home = self.home
        here = [x for x in everyone if home.room_of(x) == home.here]
        adults = [x for x in everyone if not home.is_a(x, "child")]
        for pair in (everyone, here, adults):
            if len(pair) == 2 and home.speaker in pair:
                return pair
        raise UnclearError("can't tell who the other of you is")

    def _serve(self, serving: Serving, order: Clause, person: int) -> None:
        if order.tool and "add" in order.verbs:
            way = self._added(serving, order.tool.thing)
        elif self._needs_no_dish(serving, order):
            way = self._handed(serving.parts[0])
        else:
            way = self._dished_up(serving, order, person)
        tools = {name: role for name, role in way.roles.items() if not name.startswith(IT)}
        uses = [x for x in way.literals() if x.words == (AVAILABLE,) and x.subject[0] in tools]
        missing = lacking(Goal([uses], tools), self._larder.inventory)
        if missing and self.home.fully_seen and not self.passed_over:
            raise CannotError(f"there is no {listed(missing, 'or')} here")
        said = Description(self.home.the(person), ("person",), quantity="the", id=person)
        self.finder.settled[said] = (person,)
        place = None if person == self.home.speaker else Place("to", said)
        self.carry_out([way], Clause(place=place))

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
        if part.method not in UNCOOKED:
            return False
        if self._kitchen.is_for_one(part) and singular(name) == name:  # not a pack of yogurts
            return True
        if self._kitchen.is_poured(part):
            return not self.home.of_kinds(serving.dish.split("|"))
        return not (portion or comes_in_portions(name, self.home.graph))

    def _handed(self, part: Part) -> Goal:
        roles = {f"{IT}{n}": Role((self._take(part, is_handed=True),)) for n in range(part.count)}
        given = [Literal("holds", (ME,), (name,)) for name in roles]
        return Goal([given], roles, words=f"bring {self._amount(part, part.noun)}")

    def _dished_up(self, serving: Serving, order: Clause, person: int) -> Goal:
        home = self.home
        if order.tool:
            dishes = things_of(self.finder.find(order.tool.thing))[:1]
        else:
            dishes = self._dishes(serving, person)
        if not dishes:
            kinds = serving.dish.split("|")
            self._look_for(home.graph.called(kinds[0]), kinds)
            raise CannotError(f"there is no {home.graph.called(kinds[0])} here")
        is_packed = order.tool and self._is_packed(dishes[0])
        first = [] if is_packed else [Literal("state", (DISH,), words=(UNUSED,))]
        goal = self._filled(serving, Goal([first], {DISH: Role(tuple(dishes))}), dishes[0])
        where = "on" if home.is_a(dishes[0], "plate") else "in"
        words = f"{goal.words} {where} {'the' if order.tool else 'a clean'} {home.noun(dishes[0])}"
        if order.tool and not order.within and home.is_a(dishes[0], "food_box"):
            return replace(goal, words=f"pack {words}")
        goal.stages.append([*goal.stages[-1], Literal("holds", (ME,), (DISH,))])
        # Under its own name, so that tea and toast are seen to share nothing, and made together.
        name = "".join(filter(str.isalpha, home.things[dishes[0]].type.title()))
        stages = [bound(stage, {DISH: [(name,)]}) for stage in goal.stages]
        roles = {name if x == DISH else x: role for x, role in goal.roles.items()}
        return Goal(stages, roles, f"make {serving.said.noun}", f"serve {words}")

    def _is_packed(self, x: int) -> bool:
        """A lunch box may be added to."""
        return self.home.is_a(x, "food_box") and "dirty" not in self.home.things[x].states

    def _added(self, serving: Serving, said: Description) -> Goal:
        """ "Put some milk in my tea" and "jam on it" add to what somebody has been served."""
        home, dishes = self.home, self._served_dishes(said)
        if len(dishes) != 1 or self.agenda.asked:
            raise MisfitError("can't tell what that is to be added to")
        [dish], food = dishes, home.beliefs.sources("on", dishes[0])
        roles = {DISH: Role((dish,))} | ({BASE: Role((food[0],))} if food else {})
        goal = self._filled(serving, Goal([[]], roles), dish, BASE if food else "")
        given = Literal("holds", (home.carrier(dish) or ME,), (DISH,))
        goal.stages.append([*goal.stages[-1], given])
        return replace(goal, words=f"add {goal.words} to what is in {home.the(dish)}")

    def _served_dishes(self, said: Description) -> list[int]:
        """The full dishes in people's hands that "it" or "my tea" may mean."""
        home = self.home
        held = (x for x in home.of_kinds(["dish"]) if home.carrier(x) is not None)
        full = [x for x in held if home.things[x].contains or home.beliefs.sources("on", x)]
        if said.pronoun:
            latest = self.finder.focus[0] if self.finder.focus else ()
            if not latest or things_of(latest) or latest[0].role:
                return [x for x in things_of(latest) if x in full]
            said = latest[0].description  # of a remark: "this tea is too strong"
        people = [x for x in home.of_kinds(["person"]) if home.is_named(x, said.owner)]
        is_drink = any(home.is_a(x, "drink") for x in self._larder.find(said.noun))
        theirs = (x for x in full if home.carrier(x) in (people or [*filter(None, [home.speaker])]))
        return [x for x in theirs if home.is_a(x, "drinkware") == is_drink]

    def _dishes(self, serving: Serving, person: int) -> list[int]:
        """Those that it may be served in, the fittest first. An egg cup is not a cup."""
        home, special = self.home, {*commas(menu().words["special"])}
        asked = {*serving.dish.replace("|", "_").split("_"), *serving.parts[0].noun.split()}
        asked |= {"wine"} if "wineglass" in asked else set()
        name = home.things[person].name.lower()

        def is_unfit(x: int) -> bool:
            states = home.things[x].states
            is_anothers = any(each.endswith("'s") and each != f"{name}'s" for each in states)
            return is_anothers or bool({*home.noun(x).split(), *states} & special - asked)

        kinds = serving.dish.split("|")
        found = dict.fromkeys(x for kind in kinds for x in home.of_kinds([kind]))

        def drawbacks(x: int) -> tuple[bool, ...]:
            states = [not self._larder.inventory.is_in_state(x, each) for each in (SPARE, UNUSED)]
            in_a_wash = any(
                home.is_a(y, "washing") and "on" in home.things[y].states for y in home.holders(x)
            )
            may_be_dirty = "clean" not in home.things[x].states
            return in_a_wash, *states, not home.is_a(x, kinds[0]), may_be_dirty

        return sorted([x for x in found if not is_unfit(x)] or found, key=drawbacks)

    def _filled(self, serving: Serving, goal: Goal, dish: int, base: str = "") -> Goal:
        """The goal with the stages of each part. Its last stage has all that they are to leave."""
        kitchen, first = self._kitchen, serving.parts[0]
        is_stacked = kitchen.is_a(first, "bread") and not (base or kitchen.is_poured(first))
        relation = "on" if self.home.is_a(dish, "plate") else "inside"
        parts = serving.parts if is_stacked else sorted(serving.parts, key=self._turn)
        ends: list[Literal] = []
        words = {id(part): "" for part in serving.parts}
        for _ in range(first.count if is_stacked else 1):
            for part in parts:
                is_base = is_stacked and part is first
                for _ in range(1 if is_base else part.count):
                    way = self._way(part, goal)
                    role = f"{IT}{len(self.agenda.asked) + len(goal.stages)}"
                    stages = self._placed(
                        way, role, relation, "" if is_base or part.is_beside else base
                    )
                    goal.stages.extend(stages)
                    goal.roles.update({role if x == IT else x: y for x, y in way.roles.items()})
                    ends += (x for x in stages[-1] if x.words != (AVAILABLE,) and x.name != "did")
                    base = role if is_base else base
                words[id(part)] = self._amount(part, way.words)
        if serving.then:
            way = self._way(Part("", [], serving.then), goal)
            goal.stages.extend(way.stages)
            goal.roles.update(way.roles)
            ends = [x for x in ends if x.words != ("hot",)] + way.stages[-1]
        goal.stages.append([*dict.fromkeys(ends)])
        goal.stages[:] = filter(None, goal.stages)
        head, *rest = words.values()
        title = f"{head} with {listed(rest)}" if rest else head
        return replace(goal, words=f"{title}, {way.words}," if serving.then else title)

    def _turn(self, part: Part) -> bool:
        """What is heated in its dish goes first, so that the rest stays cool."""
        stages = ways_of_method(part.method)[0].stages
        is_heated = any(
            x.subject in ((DISH,), (MUG,)) and x.name != "contains" for y in stages for x in y
        )
        return not is_heated

    def _way(self, part: Part, goal: Goal) -> Goal:
        """The way of a part's method that suits the home, with its food and dish as roles."""
        given = {DISH: goal.roles[DISH]}
        given |= {IT: Role((self._take(part),))} if part.things else {}

        food = part.noun.rpartition(" of ")[2]

        def adapted(way: Goal) -> Goal:
            stages = [bound(stage, {MUG: [(DISH,)]}) for stage in way.stages]
            stages = [
                x
                for x in stages
                if not any(y.subject == (DISH,) and y.words == (UNUSED,) for y in x)
            ]
            roles = {x: role for x, role in way.roles.items() if x not in (MUG, IT)} | given
            words = way.words.partition(": ")[2] or way.words
            return replace(way, stages=stages, roles=roles, words=words.replace("{It}", food))

        return self._best([*map(adapted, ways_of_method(part.method))])

    def _placed(self, way: Goal, role: str, relation: str, base: str) -> list[list[Literal]]:
        """A way's stages, with its food going on the bread, if any, or else in the dish."""

        def placed(literal: Literal) -> Literal:
            if (literal.name, literal.object) == ("on", (DISH,)):
                return replace(literal, object=(base,)) if base else replace(literal, name=relation)
            if base and (literal.name, literal.subject) == ("contains", (DISH,)) and literal.object:
                return replace(literal, name="covered", subject=(base,))
            return literal

        return [bound([*map(placed, stage)], {IT: [(role,)]}) for stage in way.stages]

    def _take(self, part: Part, is_handed: bool = False) -> int:
        """One of its things that no other helping has, unless it can be shared."""
        if self._kitchen.is_poured(part) and not is_handed:
            return part.things[0]
        free = [x for x in part.things if x not in self.taken]
        if not (free or (self._can_be_shared(part) and not is_handed)):
            raise CannotError(f"there is not enough {part.noun}: I have only {len(part.things)}")
        self.taken += (x := (free or part.things)[0],)
        return x

    def _can_be_shared(self, part: Part) -> bool:
        if not part.things or self.home.things[part.things[0]].contains or part.method == "sliced":
            return True
        name = self.home.things[part.things[0]].type
        is_large = not self._larder.kinds(name).isdisjoint(("pizza", "dish.n.02"))
        return is_large or comes_in_portions(name, self.home.graph)

    def _amount(self, part: Part, words: str) -> str:
        return f"{words} ({part.count})" if part.count > 1 else words


def _as_a_childs(said: Description) -> Description:
    """The children's tea is their dinner. A tea, or a cup of it, is the drink."""
    is_bare = said.quantity != "a" and not (said.portion or said.places or said.states)
    return replace(said, noun=menu().for_children.get(said.noun, said.noun)) if is_bare else said
