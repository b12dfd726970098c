"""Turns requests about substances, heat and dirt into literals, in the world `home`.

kb/worlds/home/requests.toml has their goals. This finds the entry that fits a clause, and the
things that it is about.
"""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE
from hearth.services.interpreter.meaning import (
    IT,
    ORDER,
    CannotError,
    Clause,
    Description,
    MisfitError,
    Place,
    Question,
    UnclearError,
    descriptions,
)
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.choice import Use
from hearth.services.interpreter.resolving.meals import MealResolver
from hearth.services.interpreter.resolving.referents import (
    Group,
    Referent,
    terms_of,
    things_of,
)
from hearth.services.interpreter.resolving.soiling import with_what_is_soiled
from hearth.services.interpreter.wording import described
from hearth.shared.home.activities import activities
from hearth.shared.home.beliefs import HANDS
from hearth.shared.home.files import commas
from hearth.shared.home.goals import AGENT, SPARE, UNUSED, Goal, Literal, Role
from hearth.shared.home.household import usual_contents
from hearth.shared.home.substance_verbs import Request, RequestEntry, requests
from hearth.shared.home.words import OBJECT, TOOL

POURED, VESSEL, WATER = "poured", "vessel", "water"
NO_PORTION = "none"
LIKED = {"black": "plain", "white": "milky"}
THEM = Description(pronoun="them")
A_BITE = Description("bite", quantity="a")
SOME_WATER = Description(WATER, (WATER,), quantity="a")


class SubstanceResolver(MealResolver):
    """It inherits orders, activities, and the verbs that move things."""

    def rest_of(self, clause: Clause) -> Clause | None:
        """Handles what requests.toml has a goal for. Returns the rest of the clause."""
        self.redirect(clause)
        clause = self._as_order(clause) if self.home.speaker else clause
        if ORDER in clause.verbs:
            self.order(clause)
            return None
        if clause.activity:
            return clause
        if not self.has_substances:
            others = {*clause.verbs}.difference(self.home.words.groups["only_at_home"])
            return replace(clause, verbs=tuple(x for x in clause.verbs if x in others))
        if clause.things[1:] and clause.place and self._is_of(clause.place.thing, "pet"):
            rests = (self.rest_of(replace(clause, things=(each,))) for each in clause.things)
            unfed = tuple(x for each in rests if each for x in each.things)
            return replace(clause, things=unfed) if unfed else None
        clause = self._as_baking(self._as_feeding(self._with_what_is_topped_up(clause)))
        clause, left = (
            with_what_is_soiled(self._with_what_it_is_filled_with(clause), self.finder),
            [],
        )
        for said in clause.things:
            if " of " in said.noun and said.noun.replace(" ", "_") in self.home.classes:
                left.append(said)  # this home has "a glass of water" as a thing of its own
                continue
            wanted = self._as_portion(said)
            part = self._with_its_tool(replace(clause, things=(wanted,)))
            if dish := self._dish_to_make(part):
                self.activity(replace(part, activity=dish, things=(), count=wanted.count))
            elif request := self._request_for(part):
                self._grant(request, part)
            else:
                left.append(wanted)
        if left and "pour" in clause.verbs:
            raise MisfitError(f"{described(left[0])} can't be poured in that way")
        if len(left) == len(clause.things):
            return clause
        return replace(clause, things=tuple(left)) if left else None

    def _as_order(self, clause: Clause) -> Clause:
        """To feed a baby, or to put tea or coffee in a mug, is to make that."""
        if "feed" in clause.verbs and clause.things and self.finder.are_people(clause.things):
            fed = (x for each in clause.things for x in things_of(self.finder.find(each)))
            if all(self.home.is_a(x, "baby") for x in fed):
                diners = tuple(Place("to", each) for each in clause.things)
                return Clause(verbs=(ORDER, "make"), things=(A_BITE,), within=diners)
        if ORDER in clause.verbs and not clause.tool:
            clause = replace(clause, things=tuple(map(_as_bottled, clause.things)))
        if clause.place and self._is_dishing_up(clause, dish := clause.place.thing):
            helpings = (replace(x, portion=dish.noun, count=0) for x in clause.things)
            return Clause(verbs=(ORDER, "make"), things=tuple(helpings))
        brewed = self.home.words.grammar["brew"]
        is_brewed = [x.noun in brewed and x.quantity != "the" for x in clause.things] == [True]
        cup = clause.place or clause.tool
        is_own_cup = cup and (cup.thing.owner or cup.thing.his) and not self.following
        is_brewed |= bool(is_own_cup) and all(self._is_a_helping(x) for x in clause.things)
        if is_brewed and cup and ORDER not in clause.verbs and self._is_of(cup.thing, "drinkware"):
            verb = "fetch" if is_own_cup else "pack"
            return Clause(verbs=(ORDER, verb), things=(*map(_as_liked, clause.things),), tool=cup)
        return clause

    def _is_dishing_up(self, clause: Clause, dish: Description) -> bool:
        """ "Put some biscuits on a plate" is not about a plate that stays in the cupboard."""
        home, [food, *others] = self.home, clause.things or [IT]
        is_any = dish.quantity == "a" and not dish.places and home.are(dish.kinds, "plate", "bowl")
        is_some = food.plural and food.quantity == "a" and not (others or food.places)
        return "put" in clause.verbs and is_any and is_some and bool(self._larder.find(food.noun))

    def _is_a_helping(self, said: Description) -> bool:
        return said.quantity != "the" and self.home.are(said.kinds, "drink")

    def _dish_to_make(self, clause: Clause) -> str:
        """The activity for "bring me some toast", or for a sandwich where the home has none."""
        [wanted], home = clause.things, self.home
        is_there = home.of_kinds(wanted.kinds) and wanted.noun not in home.words.groups["made"]
        is_fetched = not {"bring", "fetch", "take"}.isdisjoint(clause.verbs)
        if is_there or wanted.qualities or wanted.places or not is_fetched:
            return ""
        asked = {f"make {article}{singular(wanted.noun)}" for article in ("", "a ", "an ")}
        return next((name for name, each in activities().items() if asked & {*each.names}), "")

    def _as_feeding(self, clause: Clause) -> Clause:
        """ "Give the dog his breakfast" asks for its own food."""
        if len(clause.things) != 1 or not (clause.place and self._is_of(clause.place.thing, "pet")):
            return clause
        [food], groups = clause.things, self.home.words.groups
        is_some = food.pronoun == "one" and self._is_of(IT, "water_dish")  # "give him some"
        is_water = food.noun == WATER and not food.portion and self.home.of_kinds(["water_dish"])
        if is_some or is_water:
            return replace(clause, verbs=("water",), things=(clause.place.thing,), place=None)
        if food.noun in groups["feeds"]:
            return replace(clause, verbs=("feed",), things=(clause.place.thing,), place=None)
        if singular(food.noun) in groups["treats"]:
            return replace(clause, things=(replace(food, kinds=("pet_treat",)),))
        return clause

    def _as_baking(self, clause: Clause) -> Clause:
        """A pizza that is put in the oven is to be cooked, unless later words say what then."""
        place, home = clause.place, self.home
        if not (place and place.relation == "in" and "put" in clause.verbs and home.speaker):
            return clause
        later = (x for each in self.following if each.act == "do" for x in descriptions(each))
        if any(x.points_back or x.kinds == place.thing.kinds for x in later):
            return clause
        is_baked = all(self._is_of(x, "baked") for x in clause.things)
        if clause.things and is_baked and self._is_of(place.thing, "oven, stove"):
            return replace(clause, verbs=("leave_to_bake",), place=None, tool=place)
        return clause

    def _with_what_is_topped_up(self, clause: Clause) -> Clause:
        """ "Top up my glass" means with the cold drink that is in it."""
        if "top_up" not in clause.verbs or len(clause.things) != 1:
            return clause
        [vessel], home = clause.things, self.home
        if not self._is_of(vessel, "drinkware") or self._is_of(vessel, "flask"):
            return replace(clause, verbs=("load",), things=(THEM,), place=Place("to", vessel))
        if clause.tool:
            return replace(clause, things=(clause.tool.thing,), tool=Place("in", vessel))
        found = [home.things[x] for x in things_of(self.finder.find(vessel))]
        drinks = [name for x in found if "hot" not in x.states for name in x.contains]
        if len(drinks) != 1:
            raise UnclearError(f"say what to top up {described(vessel)} with")
        drink = Description(home.graph.called(drinks[0]), (drinks[0],), quantity="a")
        return replace(clause, things=(drink,), tool=Place("in", vessel))

    def _with_what_it_is_filled_with(self, clause: Clause) -> Clause:
        """A kettle is filled with water, and a pet's bowl with its food."""
        is_bare = all(each.pronoun == "them" for each in clause.things)
        place = clause.place.thing if clause.place and "load" in clause.verbs else None
        is_for_water = place and (WATER in place.noun or self._is_of(place, "holds_water"))
        if is_bare and place and not is_for_water and (pet := self._whose_bowl(place)):
            return Clause(verbs=("feed",), things=(pet,))
        if is_bare and place and self._is_of(place, "dish") and not is_for_water:
            example = f'"fill {described(place)} with water"'
            raise UnclearError(f"nothing says what to fill it with, as in {example}")
        if is_bare and place and self._is_of(place, f"{VESSEL}, bathtub"):
            return replace(clause, things=(SOME_WATER,))
        if is_bare and place and not (self.finder.said or self._is_a_load_for(place)):
            question = Question(f"What shall I put in {described(place)}?")
            raise MisfitError(f"nothing says what goes in {described(place)}", question)
        return clause

    def _whose_bowl(self, bowl: Description) -> Description | None:
        """The pet of "the cat's dish" or "the dog bowl"."""
        noun = bowl.owner or bowl.noun.partition(" ")[0]
        kinds = tuple(self.home.kinds_called(noun))
        return Description(noun, kinds, quantity="the") if self.home.are(kinds, "pet") else None

    def _is_a_load_for(self, place: Description) -> bool:
        """Whether what an earlier turn spoke of is of the sort that a machine or a rack is for."""
        loads = [load for kind in place.kinds for load in self.home.words.loads.get(kind, ())]
        return bool(loads) and any(self.finder.suits(x, *loads) for x in self.finder.focus[:1])

    def _as_portion(self, wanted: Description) -> Description:
        """Reads "a glass of water", which is also a name of the glass, as the water."""
        portion, of, content = wanted.noun.partition(" of ")
        if of and wanted.quantity != "the" and self.home.are([content], "drink"):
            return replace(wanted, noun=content, kinds=(content,), portion=portion)
        return wanted

    def _with_its_tool(self, clause: Clause) -> Clause:
        """A place that things are poured into is the tool, as is the oven that "it" was put in."""
        ovens = [x for x in self.finder.said[1:2] if self.finder.suits(x, "heater")]
        if ovens and "heat_in" in clause.verbs and clause.things[0].points_back and not clause.tool:
            return replace(clause, tool=Place("in", ovens[0][0].description))
        if clause.place and self._is_of(clause.place.thing, f"{VESSEL}, bathtub, sink, plant"):
            vessel, home = clause.place.thing, self.home
            if home.are([singular(vessel.owner)], "pet") and home.of_kinds(["pet_bowl"]):
                vessel = replace(vessel, kinds=("pet_bowl",), owner="")  # "the dog's bowl"
            return replace(clause, tool=Place("in", vessel), place=None)
        return clause

    def _request_for(self, clause: Clause) -> Request | None:
        """One that is about the named tool comes before one that could merely use it."""
        ranked = sorted(requests(), key=lambda each: not each.entry.using)
        return next((each for each in ranked if self._is_for(each, clause)), None)

    def _is_for(self, request: Request, clause: Clause) -> bool:
        [wanted], tool, place, entry = clause.things, clause.tool, clause.place, request.entry
        if tool and not entry.using and any(self._role_of(tool, way) for way in request.ways):
            tool = None
        if not entry.has_verb(clause.verbs) or bool(tool) != bool(entry.using):
            return False
        if entry.state and entry.state not in wanted.states:
            return False
        if entry.portion and not self._is_portion(wanted, commas(entry.portion)):
            return False
        pronouns = "me", "him", "there"
        if place and not self._is_of(place.thing, "being, furniture, room, tray", *pronouns):
            return False
        said = wanted, tool.thing if tool else None, place.thing if place else None
        pairs = zip(said, (entry.takes, entry.using, entry.whom), strict=True)
        return all(x and self._is_of(x, kinds) for x, kinds in pairs if kinds)

    def _is_portion(self, wanted: Description, portions: list[str]) -> bool:
        """Whether a new helping is meant, and not a glass, bottle or packet that is there."""
        if wanted.quantity == "the" or wanted.pronoun:
            return False
        if wanted.portion:
            return any(wanted.portion in (x, f"{x}s", f"{x}es") for x in portions)
        noun, home = singular(wanted.noun), self.home
        is_packed = noun in home.classes and noun not in home.words.grammar["brew"]
        is_the_drink = (noun,) == wanted.kinds[:1]  # unlike "a tea bag"
        return NO_PORTION in portions and bool(wanted.states or (is_the_drink and not is_packed))

    def _is_of(self, wanted: Description, kinds: str, *pronouns: str) -> bool:
        home, named = self.home, commas(kinds)
        if wanted.pronoun in pronouns or (wanted.pronoun == "me" and "person" in named):
            return True
        group = self._named(wanted)
        own = self.finder.kinds(group)[: None if things_of(group) else 1]
        if POURED in named and any(usual_contents(kind, home.graph) for kind in own):
            return True
        return bool(own) and all(home.are([x], *named) for x in own)

    def _named(self, wanted: Description) -> Group:
        """What a phrase is about, without choosing among the things that fit it."""
        if wanted.pronoun == "him":
            with suppress(UnclearError):
                return self.finder.find(wanted)
        if wanted.points_back:
            things = (
                group for group in self.finder.focus if not self.finder.suits(group, "person")
            )
            return next(iter(self.finder.said[:1] or things), ())
        if wanted.named:
            return self.finder.find(wanted)
        return (Referent(wanted, tuple(self.finder.matcher.servings(wanted))),)

    def _grant(self, request: Request, clause: Clause) -> None:
        if not request.ways:
            raise CannotError(request.cannot.replace("{It}", described(clause.things[0])))
        [wanted], roles = clause.things, request.ways[0].roles
        states = {*wanted.states}.intersection(self.home.words.groups["prepared"])
        if states - {request.entry.state} or any(p.relation == "with" for p in wanted.places):
            raise MisfitError(f"I can't make {described(wanted)} in that way")
        for place in wanted.places if request.entry.portion else ():
            # A new helping is nowhere yet, so a place can only be where it is to come from.
            is_source = place.relation == "from" or "pour" not in clause.verbs
            if not (is_source and (place.thing.kinds or place.thing.pronoun)):
                raise MisfitError(f"I can't serve {described(wanted)}")
        wanted = replace(wanted, states=tuple(x for x in wanted.states if x not in states))
        given, names = {}, {OBJECT: self._called(wanted, request.entry), TOOL: ""}
        if wanted.pronoun == "him" or self._is_of(wanted, "pet"):
            names[OBJECT] = self.finder.called(self.finder.find(wanted))
        if clause.tool and TOOL in roles and clause.tool.thing.points_back:
            given[TOOL] = self._tool(clause.tool, wanted)  # "fill it with milk": "it" is no milk
        if OBJECT in roles:
            given[OBJECT] = self._object(wanted, clause, request.entry)
            # In "round up the socks and wash them", they needn't all be held at once.
            held = [Literal("holds", (AGENT,), term) for term in terms_of(given[OBJECT])]
            self.agenda.drop(lambda x: x in held and len(held) > len(HANDS))
            if things_of(given[OBJECT]) and not request.entry.portion:
                names[OBJECT] = self.finder.called(given[OBJECT])
        if clause.tool:
            names[TOOL] = described(clause.tool.thing)
        if TOOL in given:
            self.finder.mention(given[TOOL])
        elif clause.tool and TOOL in roles:
            given[TOOL] = self._tool(clause.tool, wanted)
        if {OBJECT, TOOL} <= given.keys() and self._is_of(wanted, POURED):
            self.finder.packed[given[OBJECT]] = given[TOOL]
        if OBJECT in given and not terms_of(given[OBJECT]):
            return  # there are no such things, as a note says
        ways = [_worded(way, names) for way in self._using(clause.tool, request.ways)]
        if clause.tool and not request.entry.using:
            ways = [next(way for way in ways if self._role_of(clause.tool, way))]
            ways[0] = replace(ways[0], words=f"{ways[0].words} with {names[TOOL]}")
            given[self._role_of(clause.tool, ways[0])] = self.finder.find(clause.tool.thing)
        if self._is_of(wanted, "being"):  # "feed Anna" says whom it is for
            clause = replace(clause, place=Place("to", wanted))
        helpings = wanted.count if request.entry.portion and wanted.count else 1
        rest = replace(clause, things=(), within=(), count=0)
        for _ in range(helpings):
            self.carry_out(ways, rest, given)

    def _role_of(self, tool: Place, way: Goal) -> str:
        """The role that a named implement can play, as the broom does in sweeping; or ""."""
        kinds = tool.thing.kinds[:1] if tool.relation == "with" else ()
        roles = ((name, map(str, role.kinds)) for name, role in way.roles.items() if name != OBJECT)
        is_handy = self.finder.suits((Referent(tool.thing),), PORTABLE)
        return next((name for name, fit in roles if is_handy and self.home.are(kinds, *fit)), "")

    def _using(self, tool: Place | None, ways: list[Goal]) -> list[Goal]:
        """The ways that need the tool that was named; or else those that may use it; or all."""
        if not tool or TOOL in ways[0].roles:
            return ways

        def fits(way: Goal) -> Iterator[list[bool]]:
            for role in way.roles.values():
                yield [self.home.are(tool.thing.kinds[:1], str(kind)) for kind in role.kinds]

        needing = [way for way in ways if any(map(all, fits(way)))]
        return needing or [way for way in ways if any(map(any, fits(way)))] or ways

    def _called(self, wanted: Description, entry: RequestEntry) -> str:
        is_helping = entry.portion or self._is_of(wanted, POURED)
        return wanted.noun if is_helping and wanted.noun else described(wanted)

    def _object(self, wanted: Description, clause: Clause, entry: RequestEntry) -> Group:
        """Food that is not pointed out is left to the compiler, which takes it from its store."""
        is_plain = not (wanted.places or wanted.qualities or wanted.owner or wanted.states)
        is_one = entry.portion or not (wanted.count > 1 or self.finder.matcher.is_many(wanted))
        if is_plain and is_one and wanted.kinds and self._is_of(wanted, "groceries"):
            found = self._larder.find(wanted.noun) if self.home.fully_seen else []
            kinds = tuple(dict.fromkeys(self.home.classes_of(found).values()))
            if " " in wanted.noun and self.home.fully_seen and self.home.speaker and not found:
                raise CannotError(f"there is no {wanted.noun} here")
            return self._role(wanted, Role(kinds or wanted.kinds, states=(SPARE,)))
        sense = self.home.words.verbs[clause.verbs[-1]]
        use = Use(state=sense.likelier or ("wet" if "wipe+" in entry.verbs else ""))
        return self.objects(replace(clause, things=(wanted,)), use)

    def _tool(self, tool: Place, used_on: Description) -> Group:
        """ "A bowl" that is to be filled is a clean and empty one."""
        wanted = tool.thing
        if wanted.quantity == "a" and not wanted.places and self._is_of(wanted, VESSEL):
            group = self._role(wanted, Role(wanted.kinds[:1]))
            self.agenda.add_activity([[Literal("state", (group[0].role,), words=(UNUSED,))]], "")
        else:
            group = self.finder.find(wanted, Use(company=used_on.kinds, is_place=True))
        self.finder.mention(group)
        return group

    def _role(self, wanted: Description, role: Role) -> Group:
        group = (Referent(wanted, role=self.finder.unseen.add(role)),)
        self.finder.mention(group)
        return group


def _as_liked(drink: Description) -> Description:
    """Black and white are no colours of a coffee, but say whether it has milk."""
    states = (LIKED[each] for each in drink.qualities if each in LIKED)
    qualities = (each for each in drink.qualities if each not in LIKED)
    return replace(drink, states=(*drink.states, *states), qualities=tuple(qualities))


def _as_bottled(drink: Description) -> Description:
    """A bottle of water doesn't come from the tap."""
    is_bottled = (drink.noun, singular(drink.portion)) == (WATER, "bottle")
    return replace(drink, noun="bottled water", kinds=()) if is_bottled else drink


def _worded(way: Goal, names: dict[str, str]) -> Goal:
    return replace(way, activity="", words=way.words.partition(": ")[2].format_map(names))
