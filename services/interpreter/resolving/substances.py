"""Turns requests about substances, heat and dirt into literals, in the world `home`.

kb/worlds/home/requests.toml has their goals. This finds the entry that fits a clause, and the
things that it is about.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE
from hearth.services.interpreter.meaning import (
    ORDER,
    CannotError,
    Clause,
    Description,
    MisfitError,
    Place,
)
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.choice import Use
from hearth.services.interpreter.resolving.food_idioms import as_order, spelt_out
from hearth.services.interpreter.resolving.meals import MealResolver
from hearth.services.interpreter.resolving.referents import (
    Group,
    Referent,
    terms_of,
    things_of,
)
from hearth.services.interpreter.resolving.soiling import with_what_is_soiled
from hearth.services.interpreter.resolving.sorts import POURED, VESSEL, is_of
from hearth.services.interpreter.wording import described
from hearth.shared.home.activities import activities
from hearth.shared.home.beliefs import HANDS
from hearth.shared.home.files import commas
from hearth.shared.home.goals import AGENT, SPARE, UNUSED, Goal, Literal, Role
from hearth.shared.home.substance_verbs import Request, RequestEntry, requests
from hearth.shared.home.words import OBJECT, TOOL

NO_PORTION = "none"


class SubstanceResolver(MealResolver):
    """It inherits orders, activities, and the verbs that move things."""

    def rest_of(self, clause: Clause) -> Clause | None:
        """Handles what requests.toml has a goal for. Returns the rest of the clause."""
        self.redirect(clause)
        clause = as_order(clause, self.following, self.finder) if self.home.speaker else clause
        if ORDER in clause.verbs:
            self.order(clause)
            return None
        if clause.activity:
            return clause
        if not self.has_substances:
            others = {*clause.verbs}.difference(self.home.words.groups["only_at_home"])
            return replace(clause, verbs=tuple(x for x in clause.verbs if x in others))
        if clause.things[1:] and clause.place and is_of(clause.place.thing, "pet", self.finder):
            rests = (self.rest_of(replace(clause, things=(each,))) for each in clause.things)
            unfed = tuple(x for each in rests if each for x in each.things)
            return replace(clause, things=unfed) if unfed else None
        clause = with_what_is_soiled(spelt_out(clause, self.following, self.finder), self.finder)
        left = []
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

    def _dish_to_make(self, clause: Clause) -> str:
        """The activity for "bring me some toast", or for a sandwich where the home has none."""
        [wanted], home = clause.things, self.home
        is_there = home.of_kinds(wanted.kinds) and wanted.noun not in home.words.groups["made"]
        is_fetched = not {"bring", "fetch", "take"}.isdisjoint(clause.verbs)
        if is_there or wanted.qualities or wanted.places or not is_fetched:
            return ""
        asked = {f"make {article}{singular(wanted.noun)}" for article in ("", "a ", "an ")}
        return next((name for name, each in activities().items() if asked & {*each.names}), "")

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
        if clause.place and is_of(
            clause.place.thing, f"{VESSEL}, bathtub, sink, plant", self.finder
        ):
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
        if place and not is_of(place.thing, "being, furniture, room, tray", self.finder, *pronouns):
            return False
        said = wanted, tool.thing if tool else None, place.thing if place else None
        pairs = zip(said, (entry.takes, entry.using, entry.whom), strict=True)
        return all(x and is_of(x, kinds, self.finder) for x, kinds in pairs if kinds)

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
        if wanted.pronoun == "him" or is_of(wanted, "pet", self.finder):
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
        if {OBJECT, TOOL} <= given.keys() and is_of(wanted, POURED, self.finder):
            self.finder.packed[given[OBJECT]] = given[TOOL]
        if OBJECT in given and not terms_of(given[OBJECT]):
            return  # there are no such things, as a note says
        ways = [_worded(way, names) for way in self._using(clause.tool, request.ways)]
        if clause.tool and not request.entry.using:
            ways = [next(way for way in ways if self._role_of(clause.tool, way))]
            ways[0] = replace(ways[0], words=f"{ways[0].words} with {names[TOOL]}")
            given[self._role_of(clause.tool, ways[0])] = self.finder.find(clause.tool.thing)
        if is_of(wanted, "being", self.finder):  # "feed Anna" says whom it is for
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
        is_helping = entry.portion or is_of(wanted, POURED, self.finder)
        return wanted.noun if is_helping and wanted.noun else described(wanted)

    def _object(self, wanted: Description, clause: Clause, entry: RequestEntry) -> Group:
        """Food that is not pointed out is left to the compiler, which takes it from its store."""
        is_plain = not (wanted.places or wanted.qualities or wanted.owner or wanted.states)
        is_one = entry.portion or not (wanted.count > 1 or self.finder.matcher.is_many(wanted))
        if is_plain and is_one and wanted.kinds and is_of(wanted, "groceries", self.finder):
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
        if wanted.quantity == "a" and not wanted.places and is_of(wanted, VESSEL, self.finder):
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


def _worded(way: Goal, names: dict[str, str]) -> Goal:
    return replace(way, activity="", words=way.words.partition(": ")[2].format_map(names))
