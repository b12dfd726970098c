"""Turns statements into records of what Hearth was told: rules, beliefs, names and dislikes."""

from msgspec.structs import replace

from hearth.services.interpreter.home import MINE, PREPOSITIONS, Home
from hearth.services.interpreter.meaning import (
    Clause,
    Description,
    MisfitError,
    Place,
    UnclearError,
)
from hearth.services.interpreter.reading.spelling import quoted
from hearth.services.interpreter.resolving.choice import Use
from hearth.services.interpreter.resolving.formulas import pinned
from hearth.services.interpreter.resolving.prohibitions import allergy, prohibition
from hearth.services.interpreter.resolving.referents import Group, Referent, things_of
from hearth.services.interpreter.resolving.requests import RequestResolver
from hearth.services.interpreter.told import UNSEEN, Told
from hearth.services.interpreter.wording import is_or_are
from hearth.shared.home.files import commas
from hearth.shared.home.goals import Goal, Literal, is_role
from hearth.shared.text import listed

UNKNOWN_ALLERGEN = " I don't know which foods have that in them, so please name those too."


class Statements:
    """Collects what one meaning tells Hearth, and what it makes Hearth forget."""

    def __init__(self, requests: RequestResolver) -> None:
        self.requests, self.finder, self.home = requests, requests.finder, requests.home
        self.told: list[Told] = []
        self.forgotten: list[Told] = []

    def hear(self, clause: Clause) -> str:
        """Takes in one statement, and gives the words that read it back."""
        if clause.act == "never":
            told = prohibition(clause, self.requests)
        elif clause.act == "always" and not clause.place and clause.verbs:
            told = self._habit(clause)
        elif clause.act == "allergy":
            told = allergy(clause, self.finder)
        else:
            told = self._name(clause) if clause.act == "name" else self._about(clause)
        for old in (each for each in self.home.told if each.words == told.words and each.rules):
            # The same words may now mean another thing, and the first must stay forbidden.
            rules = tuple(dict.fromkeys(old.rules + told.rules))
            told = replace(told, rules=rules, things=old.things | told.things)
        self.told.append(replace(told, numbering=self.home.beliefs.numbering))
        if clause.act == "allergy":
            is_known = self.home.graph.kinds.keys() & told.kinds
            return f"Noted: {told.words}.{'' if is_known else UNKNOWN_ALLERGEN}"
        for x in told.things if told.sort == "belief" and self.home.fully_seen else ():
            if not told.place.keys() & self.home.surroundings(x):
                return f"Noted, though I see the {self.home.noun(x)} {self.home.whereabouts(x)}."
        return f"{'From now on' if told.sort == 'rule' else 'Noted'}: {told.words}."

    def _habit(self, clause: Clause) -> Told:
        """A state to restore ("always close it"), or to keep ("always keep it shut")."""
        sense = self.requests.senses(clause)[0]
        states = [each.words[0] for each in sense.literals()[-1] if each.name == "state"]
        reversible = self.home.words.groups["reversible"]
        if len(states) != 1 or states[0] not in reversible or sense.stages or not clause.things:
            raise UnclearError("for always, I can be told where things belong or how to leave them")
        if clause.keeping:
            hours = tuple(each for each in clause.times if each.relation != "keep")
            opposite = self.home.words.opposite(states[0])
            ban = replace(clause, act="never", states=(opposite,), times=hours)
            return prohibition(ban, self.requests)
        if clause.condition or clause.but:
            raise UnclearError("a habit can have no condition or exception")
        group = tuple(x for each in clause.things for x in pinned(each, self.finder))
        what = listed([self.finder.called((each,)) for each in group])
        words = f"always {commas(sense.say)[0]} {what} again after use"
        things = self.home.classes_of(things_of(group))
        return Told("rule", words, tuple(self.finder.kinds(group)), things, restores=states[0])

    def _about(self, clause: Clause) -> Told:
        """A statement of where things are, where they belong, or that they are not liked."""
        finder = self.finder
        if clause.words:
            return Told("fact", f"you said {quoted(clause.words)}")
        group = tuple(each for wanted in clause.things for each in finder.generic(wanted))
        kinds, what = tuple(finder.kinds(group)), listed([finder.called((r,)) for r in group])
        if clause.act == "avoid" and kinds:
            return Told("fact", f"{what} should not be chosen", kinds, avoided=True)
        if not (clause.place and kinds):
            raise UnclearError("only where things belong can be laid down for always")
        if clause.place.thing.states:
            raise UnclearError("can't tell whether that is so, or is to be made so")
        seen = things_of(group) or finder.matcher.match(group[0].description).things
        there = Description(kinds=kinds, quantity="all", places=(clause.place,))
        found = finder.matcher.match(there, seen).things
        if len(found) == 1:
            group = (Referent(group[0].description, tuple(found)),)
        place = self._place(clause.place, found, seen)
        finder.mention(group)
        relation = self.requests.finder.relation(clause.place.relation, place)
        where = f"{PREPOSITIONS[relation]} {finder.called(place)}"
        classes = self.home.classes_of(things_of(place)) or {UNSEEN: finder.kinds(place)[0]}
        if clause.act == "always" and (clause.condition or clause.but):
            raise UnclearError("where things belong can have no condition or exception")
        if clause.act == "always":
            return Told("rule", f"put {what} away {where}", kinds, place=classes)
        words = f"{what} {is_or_are(what)} {where}"
        return Told("belief", words, kinds, self.home.classes_of((found or seen)[:1]), classes)

    def _place(self, place: Place, found: list[int], seen: list[int]) -> Group:
        """The place that is meant. Of several alike, it is the one where the thing is found."""
        for y in self.finder.matcher.anchors(place.thing):
            if found and y in self.home.surroundings(found[0]):
                return (Referent(place.thing, (y,)),)
        return self.finder.find(place.thing, Use(is_place=True, serves=seen))

    def _name(self, clause: Clause) -> Told:
        """A statement of what a thing is called, or whose it is."""
        finder, title = self.finder, clause.than
        if title is None or not clause.things:
            raise MisfitError("no name is given")
        wanted, kinds = clause.things[0], title.kinds
        if wanted.pronoun == "one" and kinds:
            wanted = finder.spelt_out(wanted, title)
        is_at_hand = any(finder.suits(group, *kinds) for group in finder.focus[:1])
        if wanted.points_back and kinds and not is_at_hand:
            wanted = Description(title.noun, kinds, quantity="the")  # "this is my mug"
        if not wanted.pronoun and not finder.matcher.match(wanted).things:
            finder.unseen.look_for(wanted, every=False)
        group = finder.find(wanted, Use(final=True), in_sight=True)
        if kinds and not finder.suits(group, *kinds):
            raise MisfitError(f"that is no {title.noun}")
        finder.mention(group)
        name = " ".join([*title.qualities, title.noun]) if title.qualities or not kinds else ""
        whose = f"{title.owner.title()}'s" if title.owner else "called"
        if title.owner == MINE:
            whose = "your" if title.noun else "yours"
        what, things = finder.called(group), self.home.classes_of(things_of(group))
        words = f"{what} {is_or_are(what)} {whose} {name or title.noun}".strip()
        owner = self.home.owner(title.owner)
        return Told("fact", words, tuple(things.values()), things, owner=owner, name=name)


def with_habits(goal: Goal, home: Home) -> Goal:
    """Adds to the end of a goal the states that Hearth was told always to restore."""
    subjects = {x for each in goal.stages[-1] if each.name == "state" for x in each.subject}
    kinds = [k for x in subjects for k in (goal.roles[x].kinds if is_role(x) else [x])]
    asked = {*kinds, *home.of_kinds(kinds)}  # what the request says of a thing comes first
    restored = [
        Literal("state", (x,), words=(told.restores,))
        for told in home.told
        for x in (told.things or home.of_kinds(told.kinds) if told.restores else ())
        if x in home.things and told.restores in home.things[x].states and x not in asked
    ]
    if not restored or goal.looks:
        return goal
    return replace(goal, stages=[*goal.stages[:-1], [*goal.stages[-1], *restored]])
