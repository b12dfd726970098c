"""Turns a clause that names an activity into literals, in the way that suits the home."""

from collections.abc import Mapping, Sequence
from itertools import product

from msgspec.structs import replace

from hearth.services.interpreter.food_lookup import Larder
from hearth.services.interpreter.home import PORTABLE
from hearth.services.interpreter.meaning import (
    CannotError,
    Clause,
    Description,
    MisfitError,
    Place,
    UnclearError,
)
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.agenda import consumes
from hearth.services.interpreter.resolving.choice import Use
from hearth.services.interpreter.resolving.people import PeopleResolver
from hearth.services.interpreter.resolving.pets import with_its_own_bowls
from hearth.services.interpreter.resolving.referents import Group, Referent, terms_of, things_of
from hearth.services.interpreter.wording import described
from hearth.shared.home.activities import activities
from hearth.shared.home.beliefs import ME
from hearth.shared.home.compilation.ways import ways_to_try
from hearth.shared.home.goals import AGENT, UNUSED, Goal, Literal, Role, Term
from hearth.shared.home.worlds import world

Bindings = dict[str | int, list[Term]]


class ChoreResolver(PeopleResolver):
    """Handles activities. It inherits the verbs for people, and those that move things."""

    chores: tuple[Goal, ...] = ()  # the way that was chosen for each
    passed_over = 0  # how many of each activity's best ways to skip, for a fallback goal
    has_other_ways = False
    _dish: Group = ()  # what the clause before this one handed to people

    def activity(self, clause: Clause) -> None:
        home, known = self.home, activities(self.home.beliefs.world).get(clause.activity)
        if clause.but and not clause.within and all(map(self.finder.matcher.is_room, clause.but)):
            clause = replace(clause, within=self._other_rooms(clause.but), but=())
        if clause.within[1:] and all(self.finder.matcher.is_room(p.thing) for p in clause.within):
            for room in clause.within:
                self.activity(replace(clause, within=(room,)))
            return
        if (room_meant := self._room_meant(clause)) is not None:
            there = Description(home.noun(room_meant), ("room",), quantity="the")
            self.finder.settled[there] = (room_meant,)
            clause = replace(clause, within=(Place("in", there),))
        is_in_view = home.has_people and home.fully_seen
        if is_in_view and clause.activity in home.words.groups["tidying"]:
            places = clause.within or (
                Place("in", Description("rooms", ("room",), quantity="all")),
            )
            self._stow(Clause(things=(Description(quantity="all", places=places),)), back=False)
            return
        if is_in_view and clause.activity in home.words.groups["unpacking"]:
            self._unpack()
            return
        if known and known.cannot:
            raise CannotError(known.cannot)
        if not (known and self._allows(known.ways[0], clause)):
            raise MisfitError(f"{clause.activity!r} can't be done in that way")
        if is_in_view and clause.activity in home.words.groups["for_everyone"] and not clause.count:
            clause = replace(clause, count=self._places_to_lay(known.ways[-1]))
        helpings = clause.count if _served(known.ways[0]) and clause.count else 1
        for _ in range(helpings):
            self.carry_out(known.ways, clause)

    def _places_to_lay(self, way: Goal) -> int:
        """One for everybody who is at home, as far as the spare things go, and at least two."""
        home = self.home
        people = [
            x for x in home.of_kinds(["person"]) if not (home.is_out(x) or home.is_a(x, "baby"))
        ]
        laid = (way.roles[str(x.subject[0])] for x in way.literals() if x.count > 1)
        is_in_state = self._larder.inventory.is_in_state
        stocks = (
            [x for x in home.of_kinds(role.kinds) if all(is_in_state(x, y) for y in role.states)]
            for role in laid
        )
        if (places := max(min(len(people), *map(len, stocks)), 2)) < len(people):
            self.words.append(f"There are plates and forks for only {places}.")
        return places

    def _room_meant(self, clause: Clause) -> int | None:
        """The room of "in here" or "in there", or the bedroom of whoever the chore is for."""
        home, finder = self.home, self.finder
        is_mine = "my" in clause.words.split() and home.speaker and home.of_kinds(["bed"])[1:]
        whose = Description(pronoun="me") if is_mine else clause.place and clause.place.thing
        pronouns = {place.thing.pronoun for place in clause.within}
        if "here" in pronouns:
            return home.here
        if "there" in pronouns:
            meant = (
                things_of(group) or finder.matcher.match(group[0].description).things
                for group in finder.focus
            )
            found = [home.room_of(x) or x for x in next(meant, [])]
        elif whose and clause.activity in home.words.groups["in_a_bedroom"]:
            people = things_of(finder.find(whose))
            found = [
                y for x in people for y in home.bedrooms_of(home.owner(home.things[x].name.lower()))
            ]
        elif clause.activity.split()[0] in home.words.groups["of_floors"] and not clause.within:
            return finder.room if home.speaker else None  # "there's mud in the hall. Mop, please"
        else:
            return None
        if len({*found}) != 1:
            raise UnclearError("can't tell which room is meant")
        return found[0]

    def _other_rooms(self, but: Sequence[Description]) -> tuple[Place, ...]:
        home, left_out = self.home, {x for each in but for x in things_of(self.finder.find(each))}
        rooms = sorted({*filter(None, map(home.room_of, home.of_kinds(["floor"])))} - left_out)
        named: dict[Description, tuple[int, ...]] = {}
        for x in rooms:
            room = Description(home.noun(x), ("room",), quantity="the")
            named[room] = (*named.get(room, ()), x)
        self.finder.settled |= named
        return tuple(Place("in", each) for each in named)

    def _unpack(self) -> None:
        """Puts away what is in the bags that have food in them, or else the food that lies out."""
        home = self.home
        out = [x for x in home.of_kinds(["groceries"]) if not home.is_shut_away(x)]
        bags = {y for x in out for y in home.holders(x) if home.is_a(y, "bag")}
        things = [x for y in sorted(bags) for x in home.beliefs.sources("inside", y)] or [
            x for x in out if not any(home.is_a(y, "container", "dish") for y in home.holders(x))
        ]
        if not things:
            raise CannotError("I see no shopping to put away")
        shopping = Description("shopping", ("groceries",), quantity="all")
        self.finder.settled[shopping] = tuple(things)
        self._stow(Clause(things=(shopping,)), back=False)

    def carry_out(
        self, ways: Sequence[Goal], clause: Clause, given: Mapping[str, Group] = {}
    ) -> None:
        """Adds the stages of the best way to the agenda. Some roles may be `given` already."""
        if clause.things:
            raise MisfitError(f"I can't add {described(clause.things[0])} to that")
        ways = [self._about(way, given) for way in ways]
        if clause.place and self.home.are(clause.place.thing.kinds, "pet"):
            for pet in things_of(self.finder.find(clause.place.thing))[:1]:
                ways = [with_its_own_bowls(way, pet, self.home) for way in ways]
        ways = [self._for_someone(_ready_before_served(way), clause) for way in ways]
        finder, way = self.finder, self._best(ways)
        roles = {name: role for name, role in way.roles.items() if name not in given}
        if not self.has_substances:
            roles = {name: self.home.first_choice(role) for name, role in roles.items()}
        stages = [[_with_count(each, clause.count) for each in stage] for stage in way.stages]
        for place in clause.within:
            next(filter(None, reversed(stages))).extend(self._held_at(place.thing, roles))
        for number, stage in enumerate(stages if clause.place else ()):
            if meals := [each.subject for each in stage if consumes(each)]:
                # What is made for someone is brought to them, and not eaten.
                stages[number:] = [[Literal("holds", (AGENT,), meal) for meal in meals]]
        bindings: Bindings = {name: terms_of(group) for name, group in given.items()}
        groups = dict(given)
        for name, role in roles.items():
            places = tuple(bindings[x][0][0] if x in bindings else x for x in role.place)
            new = finder.unseen.add(replace(role, place=places), name)
            kinds = tuple(self.home.things[x].type if isinstance(x, int) else x for x in role.kinds)
            bindings[name] = [(new,)]
            groups[name] = (Referent(Description(kinds[0], kinds), role=new),)
            if not self.home.are(kinds, "tap"):  # "it" is never the tap that a chore uses
                finder.said.append(groups[name])
        handed = (x.object for x in way.stages[-1] if x.name == "holds" and x.subject != (AGENT,))
        self._dish = tuple(each for name, *_ in handed for each in groups.get(str(name), ()))
        if self._dish:  # "it" is the food if that was named, and else what was served
            finder.said.insert(len(given), self._dish)
        title = way.words
        for site in (place.thing for place in clause.within):
            name = finder.called(finder.find(site, Use(is_place=True)))
            if finder.matcher.is_room(site):
                title += f", in {name}"
            elif any(role.quantity == "every" for role in way.roles.values()):
                title += f", but only {name}"
        self.agenda.add_activity([bound(stage, bindings) for stage in stages], title)
        self.chores += (way,)

    def redirect(self, clause: Clause) -> None:
        """In "make tea and put it on the desk", the mug is not first handed to the speaker."""
        dish, self._dish = self._dish, ()
        is_moved = any(sense.frame for sense in self.home.senses(clause.verbs))
        if dish and is_moved and clause.things and all(each.points_back for each in clause.things):
            last = self.agenda.asked[-1]
            last[:] = [x for x in last if not (x.name == "holds" and x.object in terms_of(dish))]
            self.finder.said.insert(0, dish)

    @property
    def has_substances(self) -> bool:
        return world(self.home.beliefs.world).has_supports

    @property
    def _larder(self) -> Larder:
        return self.finder.matcher.larder

    def _best(self, ways: list[Goal]) -> Goal:
        possible = ways_to_try(ways, self._larder.inventory)
        self.has_other_ways |= self.passed_over + 1 < len(possible)
        return possible[min(self.passed_over, len(possible) - 1)]

    def _about(self, way: Goal, given: Mapping[str, Group]) -> Goal:
        """The way, with each given role described by its things."""
        roles = dict(way.roles)
        for name in roles.keys() & given.keys():
            known, unseen = things_of(given[name]), self.finder.unseen.roles
            roles[name] = Role(tuple(known), "every") if known else unseen[given[name][0].role]
        return replace(way, roles=roles)

    def _for_someone(self, way: Goal, clause: Clause) -> Goal:
        """What an activity gives to `me` goes to whoever it is for, or to the place that is named.

        In a home where nobody speaks, it is left on a table.
        """
        home, place = self.home, clause.place
        if not _served(way):
            return way
        relation, roles, words = "holds", way.roles, way.words
        if place and place.thing.pronoun != "me":
            found = self.finder.find(place.thing, Use(is_place=True))
            target, *others = terms_of(found)
            if others and self.finder.suits(found, "person"):
                raise MisfitError("say what each of them is to have")
            words += f", for {self.finder.called(found)}"
            if self.finder.suits(found, "pet"):
                relation = "close"
            elif place.relation == "near" and not self.finder.suits(found, "person"):
                relation, target = self._beside(target)
            elif not self.finder.suits(found, "person"):
                relation = self.finder.relation(place.relation, found)
        elif home.fully_seen and not any(x.is_called(ME) for x in home.things.values()):
            relation, target = "on", ("Table",)
            roles = {"Table": Role(("kitchentable", "table", "counter"))} | roles
        else:
            return way

        def served(literal: Literal) -> Literal:
            if literal.subject != (ME,) or literal.name != "holds":
                return literal
            if relation == "holds":
                return replace(literal, subject=target)
            return Literal(relation, literal.object, target)

        stages = [[*map(served, stage)] for stage in way.stages]
        return replace(way, roles=roles, stages=stages, words=words)

    def _allows(self, activity: Goal, clause: Clause) -> bool:
        """Whether the clause can mean the activity: "open the door" may be of the fridge."""
        if clause.but or clause.within[1:] or self.finder.is_lid(clause.activity.split()[-1]):
            return False
        if self._is_of_a_certain_one(clause):
            return False
        roles = activity.roles.values() if self.home.speaker is not None else ()
        if any((role.quantity, role.relation) == ("every", "near") for role in roles):
            return False  # a description needn't say what is near what, and then nothing would fit
        if self.in_hand() and any(role.quantity == "every" for role in activity.roles.values()):
            return False
        return (
            not clause.count
            or bool(_served(activity))
            or any(each.count > 1 for each in activity.literals())
        )

    def _is_of_a_certain_one(self, clause: Clause) -> bool:
        """Whether the words name one thing, where the activity would take any of its kind."""
        home, (*_, noun) = self.home, clause.activity.split()
        if home.speaker and any(self._picks_some(x, clause) for x in clause.words.split()[1:]):
            return True
        if f"{noun}s" in clause.words.split() and home.are([noun], "pet"):
            return len(home.of_kinds([noun])) > 1  # "feed the cats" is for each of them
        is_named = noun in clause.words.split() and f"a {noun}" not in clause.words
        is_definite = clause.activity.endswith(f" a {noun}") and is_named
        things = [x for x in home.of_kinds([noun]) if home.is_a(x, PORTABLE)]
        return is_definite and home.speaker is not None and len(things) > 1

    def _picks_some(self, word: str, clause: Clause) -> bool:
        """Whether a word that stands in for one of an activity's own is narrower: "the fern"."""
        home, names = self.home, activities()[clause.activity].names
        is_own = any(singular(word) in map(singular, name.split()) for name in names)
        things = home.of_kinds(lexicon().kinds([word]))
        return not is_own and any(singular(word) in home.noun(x).split() for x in things)

    def _held_at(self, where: Description, roles: dict[str, Role]) -> list[Literal]:
        """Ties an activity's roles to a named place. If none fits, the agent is to go there."""
        site, are = tuple(things_of(self.finder.find(where, Use(is_place=True)))), self.home.are
        is_room, before = self.finder.matcher.is_room(where), dict(roles)
        for name, role in before.items():
            is_anywhere = role.quantity == "every" or are(role.kinds, "bed")
            if is_room and (are(role.place, "room") if role.place else is_anywhere):
                roles[name] = replace(role, relation=role.relation or "in", place=site)
            elif not is_room and are(where.kinds, *map(str, role.kinds)):
                roles[name] = Role(site or where.kinds, role.quantity, role.states)
        if roles != before:
            return []
        if not (site and are(where.kinds, "room", "ground")):
            raise MisfitError(f"that is not done at the {where.noun}")
        return [Literal("inside" if is_room else "close", (AGENT,), site)]


def _served(way: Goal) -> str:
    """The role of the first thing that a way hands to the speaker, if there is one."""
    given = (x.object for x in way.stages[-1] if x.name == "holds" and x.subject == (ME,))
    return str(next(given, ("",))[0])


def _ready_before_served(way: Goal) -> Goal:
    """A dish is taken out before it is filled, and is filled before it is handed over.

    It must still be full then, or a rule against serving it would be kept by tipping it out.
    """
    dish = (_served(way),)
    fit, out = Literal("state", dish, words=(UNUSED,)), Literal("holds", (AGENT,), dish)

    def taken_out(stage: list[Literal]) -> list[Literal]:
        is_placed = out in stage or any(x.name == "on" and x.subject == dish for x in stage)
        return [*stage, out] if fit in stage and not is_placed else stage

    *earlier, last = map(taken_out, way.stages)
    made = [each for each in last if each.subject != (ME,)]
    is_new = any(dish in (x.subject, x.object) and x not in earlier[-1] for x in made if earlier)
    if earlier and not is_new:
        last = [*(x for x in earlier[-1] if _is_helping(x, dish) and x not in last), *last]
    return replace(way, stages=[*earlier, *[made] * is_new, last])


def _is_helping(literal: Literal, dish: Term) -> bool:
    """Whether it says what is in the dish, or that this is hot."""
    return literal.subject == dish and (literal.name == "contains" or literal.words == ("hot",))


def _with_count(literal: Literal, people: int) -> Literal:
    return replace(literal, count=people) if people and literal.count > 1 else literal


def bound(stage: list[Literal], bindings: Bindings) -> list[Literal]:
    """Each literal, once for each thing that is bound to its roles."""

    def players(term: Term) -> list[Term]:
        choices = (bindings.get(choice, [(choice,)]) for choice in term)
        return [sum(each, ()) for each in product(*choices)]

    return [
        replace(literal, subject=subject, object=place)
        for literal in stage
        for subject, place in product(players(literal.subject), players(literal.object))
    ]
