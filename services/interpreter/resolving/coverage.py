"""A request and the goal so far go in. An error comes out if the goal has lost a part of it.

The check compares only the two ends, so it holds for every way of resolving a clause. It needs a
home with people that is seen whole, where what a phrase may mean is known.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE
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
        # The compiler will say what the home lacks, which is more use than any error here.
        self._is_lacking = any(
            not xs and roles[x].quantity == "one" for x, xs in self._bound.items()
        )
        self._switched = [y for x in literals if x.words in (("on",), ("off",)) for y in x.subject]
        self._places = self.things_in(literals[-1].object) if literals else set()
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
        if self._is_lacking or not self.things:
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
        """A loose reading may ask for a shirt or a person to be turned on."""
        for x in self._switched:
            if isinstance(x, int) and self._home.is_a(x, "being", "never_has_switch"):
                raise MisfitError(f"{self._home.name(x)} can't be turned on or off")

    def _check_that_it_moves(self, clause: Clause) -> None:
        """In "put the mug from the desk in it", "it" is not the desk."""
        sources = (place.thing for each in clause.things for place in each.places)
        is_pronoun = clause.place and clause.place.thing.points_back
        if is_pronoun and any(self._places & self._fitting(each) for each in sources):
            raise MisfitError("can't tell where that is to go")

    def _owned_in_name(self, clause: Clause) -> list[Description]:
        """An activity is matched without its possessives, as in "hang up my coat"."""
        if not (clause.activity and {"my", "his", "her"}.intersection(clause.words.split())):
            return []
        phrases = reader.noun_phrases(clause.words.partition(" ")[2], self._home.nouns())
        return [each for each in phrases if each.owner or each.his]

    def _fitting(self, phrase: Description) -> set[int]:
        """The things that a phrase's noun may mean, whatever else is said of them."""
        if phrase in self._finder.settled:
            return {*self._finder.settled[phrase]}
        is_part = self._finder.is_lid(phrase.noun) or self._finder.with_inner_part(phrase.noun)
        if phrase.pronoun or is_part or not phrase.kinds or phrase.noun in self._finder.vacant:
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
        if fitting and not (fitting & around or is_substance):
            raise MisfitError(f"can't follow {quoted(described(phrase))}")

    def _check_owner(self, phrase: Description, clause: Clause, implied: str = "") -> None:
        """A thing that is called someone's must not be known to be another's."""
        home, owner = self._home, phrase.owner or implied
        is_to_wear = phrase.quantity == "a" and home.are(phrase.kinds, "clothing")
        if (phrase.his or is_to_wear) and not owner and clause.place and clause.place.thing.named:
            owner = clause.place.thing.noun
        used, owners = self._fitting(phrase) & self.things, home.owners()
        if not (owner and used) or phrase in self._finder.settled:
            return
        if all(x in owners and owners[x] not in home.owners_called(owner) for x in used):
            reason = f"{home.name(min(used))} is {owners[min(used)].title()}'s"
            raise MisfitError(reason) if clause.activity else self._offer(phrase, used, reason)

    def _check_adjectives(self, phrase: Description) -> None:
        """What is said of a thing must be true of it, or be in the goal, or be reported."""
        home, notes = self._home, " ".join(self._finder.notes)
        if phrase.pronoun or phrase in self._finder.settled:
            return
        used = self._fitting(phrase) & self.things
        if not (used or home.are(self._words, *phrase.kinds)):
            return
        for state in {*phrase.states}.intersection(home.words.groups["evident"]) - self._words:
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
