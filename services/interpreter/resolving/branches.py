"""Tests the conditions of "if ... otherwise ...", and says which clauses are to be acted on."""

from msgspec.structs import replace

from hearth.services.interpreter.meaning import (
    Clause,
    Description,
    MisfitError,
    descriptions,
)
from hearth.services.interpreter.resolving.agenda import Agenda
from hearth.services.interpreter.resolving.answers import Answers
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.referents import Referent


class Branches:
    """Takes the clauses of one meaning in turn."""

    def __init__(self, finder: Finder, agenda: Agenda) -> None:
        self.finder, self.agenda = finder, agenda
        self.held: list[bool] = []  # whether each condition so far was true
        self._is_taken = True  # whether the current branch is the one that applies

    def applies(self, clause: Clause) -> bool:
        """Whether a clause's condition holds, or its branch of the previous condition is taken."""
        if clause.branch and not self.held:
            raise MisfitError("there is no condition for 'otherwise' to answer")
        if clause.branch != "same":
            self._is_taken = not (clause.branch and self.held[-1])
        if self._is_taken and clause.condition:
            is_named = clause.things and not _points_back(*clause.things)
            if is_named and _points_back(*clause.condition) and not self.finder.said:
                self.finder.mention(tuple(map(Referent, clause.things)))
            self._is_taken = (any if clause.either else all)(map(self._holds, clause.condition))
            self.held.append(self._is_taken)
        if self._is_taken:
            return True
        if _points_back(*clause.things):
            if not any(self.held):  # no branch uses the thing, so it needn't be fetched
                self.agenda.drop(lambda each: each.name == "holds")
        elif clause.things:  # "otherwise put it away"
            self.finder.said.insert(1, tuple(map(Referent, clause.things)))
        return False

    def _holds(self, claim: Clause) -> bool:
        """Tests a claim, after a look for its things if they are out of sight."""
        finder = self.finder
        if _points_back(claim) and finder.focus:
            finder.topics.difference_update(finder.focus[0])
        for said in claim.things:
            wanted = finder.focus[0][0].description if said.pronoun and finder.focus else said
            wanted = replace(wanted, places=wanted.places + claim.within)
            is_one = wanted.quantity == "the" and not wanted.plural
            if not (is_one and finder.matcher.match(wanted).things):
                finder.unseen.look_for(wanted, every=not is_one)
        holds, grounds = Answers(finder).verdict(claim)
        if claim.place and claim.place.thing.kinds:  # "if it isn't in the box, put it in"
            finder.said.insert(1, (Referent(claim.place.thing),))
        finder.notes.append(grounds)
        return holds


def _points_back(*parts: Clause | Description) -> bool:
    return any(thing.pronoun for part in parts for thing in descriptions(part))
