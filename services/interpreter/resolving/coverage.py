"""A request and the goal so far go in. An error comes out if the goal has lost a part of it.

The check compares only the two ends, so it holds for every way of resolving a clause. What is out
of sight is compared by its kind.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE
from hearth.services.interpreter.home_nouns import own_nouns
from hearth.services.interpreter.meaning import (
    ORDER,
    Clause,
    Description,
    MisfitError,
    Question,
    UnclearError,
)
from hearth.services.interpreter.reading import reader
from hearth.services.interpreter.reading.spelling import quoted, singular
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.wording import described
from hearth.shared.home.beliefs import ME
from hearth.shared.home.case import Case
from hearth.shared.home.compilation.binding import bind_roles
from hearth.shared.home.compilation.inventory import Inventory
from hearth.shared.home.goals import Goal, Literal, Term, is_role
from hearth.shared.home.household import substance


class Coverage:
    """What a goal's literals are about, with each role bound as the compiler would bind it."""

    def __init__(self, literals: Sequence[Literal], finder: Finder) -> None:
        self._finder, self._home = finder, finder.home
        self._bound: dict[str, list[int]] = {}
        if roles := finder.unseen.roles:
            inventory = Inventory(self._home.beliefs, Case())
            self._bound = bind_roles(Goal([[*literals]], roles), {}, 0, inventory)[0]
        terms = [*(x.subject + x.object for x in literals), *(x.place for x in roles.values())]
        self.things = {x for term in terms for x in self.things_in(term)}
        sought = (x for term in terms for x in term if isinstance(x, str))
        self._kinds = {str(k) for x in sought for k in (roles[x].kinds if x in roles else [x])}
        # The compiler will say what the home lacks, which is more use than any error here.
        self._is_lacking = self._home.fully_seen and any(
            not xs and roles[x].quantity == "one" for x, xs in self._bound.items()
        )
        self._switched = [y for x in literals if x.words in (("on",), ("off",)) for y in x.subject]
        self._place = literals[-1].object if literals else ()
        self._words = {word for each in literals for word in each.words}

    def things_in(self, term: Term) -> set[int]:
        found: set[int] = set()
        for x in term:
            if x == ME:
                found.update(filter(None, [self._home.speaker]))
            elif isinstance(x, int):
                found.add(x)
            else:
                found.update(self._bound.get(x, ()) if is_role(x) else self._home.of_kinds([x]))
        return found

    def check(self, clause: Clause) -> None:
        """Raises `MisfitError` for a part that is lost, and asks about a thing that won't do."""
        if self._is_lacking or not (self.things or self._finder.unseen.roles):
            return
        self._check_switches()
        self._check_that_it_moves(clause)
        home, place = self._home, clause.place
        is_benefit = place and place.relation == "to" and home.are(place.thing.kinds, "being")
        is_moved = any(sense.frame for sense in home.senses(clause.verbs))
        # Then `within` is where someone is said to be, or whom a meal is for.
        is_hint = self._finder.are_people(clause.things) or ORDER in clause.verbs
        places = [*(() if is_hint else clause.within), *filter(None, [clause.tool])]
        if place and place.relation != "near" and (is_moved or not is_benefit):
            places += [] if "follow" in clause.verbs else [place]
        for phrase in (each.thing for each in places):
            self._check_use(phrase)
        if ORDER not in clause.verbs:  # the foods of an order are matched with the menu
            for phrase in (*clause.things, *self._owned_in_name(clause)):
                self._check_use(phrase)
                self._check_owner(phrase, clause)
            if place and place.thing.his and clause.things:  # "put Mia's book in her bag"
                self._check_owner(place.thing, clause, clause.things[0].owner)
            for phrase in (*clause.things, *(each.thing for each in places)):
                self._check_adjectives(phrase)

    def _check_switches(self) -> None:
        """Refuses a goal that turns on or off what can have no switch, such as a shirt."""
        for x in self._switched:
            if isinstance(x, int) and self._home.is_a(x, "being", "never_has_switch"):
                raise MisfitError(f"{self._home.name(x)} can't be turned on or off")

    def _check_that_it_moves(self, clause: Clause) -> None:
        """Refuses to take "it" for the desk in "put the mug from the desk in it"."""
        sources = (place.thing for each in clause.things for place in each.places)
        is_pronoun = clause.place and clause.place.thing.points_back
        roles, places = self._finder.unseen.roles, self.things_in(self._place)
        kinds = [kind for x in self._place if x in roles for kind in roles[x].kinds]
        for each in sources if is_pronoun else ():
            if places & self._fitting(each) or self._home.are(kinds, *each.kinds):
                raise MisfitError("can't tell where that is to go")

    def _owned_in_name(self, clause: Clause) -> list[Description]:
        """The owned things in an activity's words, which are matched without their "my"."""
        if not (clause.activity and {"my", "his", "her"}.intersection(clause.words.split())):
            return []
        phrases = reader.noun_phrases(clause.words.partition(" ")[2], own_nouns("", self._home))
        return [each for each in phrases if each.owner or each.his]

    def _fitting(self, phrase: Description) -> set[int]:
        """The things that a phrase's noun may mean, whatever else is said of them."""
        if phrase in self._finder.settled:
            return {*self._finder.settled[phrase]}
        if not self._names_a_thing(phrase) or phrase.noun in self._finder.vacant:
            return set()
        home, matcher, said = self._home, self._finder.matcher, (phrase, *phrase.alternatives)
        nouns = (Description(x.noun, x.kinds, named=x.named, quantity="all") for x in said)
        found = {x for each in nouns for x in matcher.match(each).things}
        if found:  # "a treat" may also be the dog treats
            noun = singular(phrase.noun)
            found.update(x for x in self.things if singular(home.noun(x)).endswith(noun))
        return found.union(matcher.servings(phrase))

    def _check_use(self, phrase: Description) -> None:
        """A thing must be in the goal, or be where something in the goal is."""
        home = self._home
        around = {y for x in self.things for y in (x, *home.surroundings(x))}
        fitting = self._fitting(phrase)
        is_substance = home.are(self._words, *phrase.kinds)
        is_substance |= any(substance(phrase.noun) in home.things[x].covered for x in self.things)
        is_of_a_pet = home.are(phrase.kinds, "pet") or phrase.noun in home.words.groups["feeds"]
        if is_of_a_pet and any(home.is_a(x, "pets_own") for x in around):
            return  # it is fed from its bowl
        is_due = fitting or (self._names_a_thing(phrase) and not home.fully_seen)
        if is_due and not (fitting & around or is_substance or self._is_sought(phrase)):
            raise MisfitError(f"can't follow {quoted(described(phrase))}")

    def _is_sought(self, phrase: Description) -> bool:
        """Whether the goal has something of a phrase's kind that may yet come into sight."""
        home, kinds = self._home, [k for x in (phrase, *phrase.alternatives) for k in x.kinds]
        is_akin = home.are(self._kinds, *kinds) or home.are(kinds, *self._kinds)
        return is_akin and not home.fully_seen

    def _names_a_thing(self, phrase: Description) -> bool:
        is_part = self._finder.is_lid(phrase.noun) or self._finder.with_inner_part(phrase.noun)
        is_vessel = any(phrase.noun == each.portion for each in self._finder.named)
        return bool(phrase.kinds) and not (phrase.pronoun or is_part or is_vessel)

    def _check_owner(self, phrase: Description, clause: Clause, implied: str = "") -> None:
        """A thing that is called someone's must not be known to be another's."""
        home, owner = self._home, phrase.owner or implied
        is_to_wear = phrase.quantity == "a" and home.are(phrase.kinds, "clothing")
        if (phrase.his or is_to_wear) and not owner and clause.place and clause.place.thing.named:
            owner = clause.place.thing.noun
        used, owners = self._fitting(phrase) & self.things, home.owners()
        if not (owner and used) or phrase in self._finder.settled or self._is_sought(phrase):
            return
        if all(x in owners and owners[x] not in home.owners_called(owner) for x in used):
            reason = f"{home.name(min(used))} is {owners[min(used)].title()}'s"
            raise MisfitError(reason) if clause.activity else self._offer(phrase, used, reason)

    def _check_adjectives(self, phrase: Description) -> None:
        """What is said of a thing must be true of it, or be in the goal, or be reported."""
        home, notes = self._home, " ".join(self._finder.notes)
        if phrase.pronoun or phrase in self._finder.settled or self._is_sought(phrase):
            return  # a role keeps its states, and any other adjective is settled by a look
        used = self._fitting(phrase) & self.things
        if not (used or home.are(self._words, *phrase.kinds)):
            return
        evident = home.words.groups["evident"] if home.has_people else []  # others report none
        for state in {*phrase.states}.intersection(evident) - self._words:
            if not any(state in home.things[x].states for x in used):
                reason = f"I see no {described(replace(phrase, places=()), bare=True)}"
                if used and all(home.is_a(x, PORTABLE) for x in used):
                    raise self._offer(phrase, used, reason)
                raise MisfitError(f"can't follow {quoted(described(phrase, bare=True))}")
        for quality in phrase.qualities:
            sort = Description(phrase.noun, phrase.kinds, quantity="all", qualities=(quality,))
            match = self._finder.matcher.match(sort, used)
            if repr(quality) in notes or (match.things and not match.untested):
                continue
            if quality not in home.words.grammar["quality"]:
                raise MisfitError(f"can't follow {quoted(quality)}")
            self._finder.notes.append(f"can't tell what is {quality!r}")

    def _offer(self, phrase: Description, things: set[int], reason: str) -> UnclearError:
        choices = {x: self._home.name(x, placed=True) for x in sorted(things)}
        options = tuple(dict.fromkeys(choices.values()))
        question = Question(f"Will {' or '.join(options)} do?", options, phrase, choices)
        return UnclearError(reason, question)
