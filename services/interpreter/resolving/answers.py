"""Answers questions about the home, and tests the claims in conditions, from beliefs alone."""

import operator
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from hearth.services.interpreter.meaning import Clause, Description, MisfitError, UnclearError
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.choice import Use
from hearth.services.interpreter.resolving.contents import about_contents, about_topic
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.looks import look_of
from hearth.services.interpreter.resolving.noun_senses import narrowed
from hearth.services.interpreter.resolving.referents import Group, Referent, things_of
from hearth.services.interpreter.wording import (
    counted,
    counted_list,
    described,
    is_or_are,
    sentence,
)
from hearth.shared.home import embeddings
from hearth.shared.planning.explanation.phrases import is_plural
from hearth.shared.text import listed

MOST_PLACES = 4
COMPARISONS = {"more": operator.gt, "fewer": operator.lt, "least": operator.ge}
UNSURE = "I haven't seen the whole home, so I can't be sure."


class Verdict(NamedTuple):
    """Whether a claim holds, and the facts that show it, in words."""

    holds: bool
    grounds: str


def _is_some(wanted: Description, claim: Clause) -> bool:
    """Whether a claim asks if any such thing exists, as "is a mug in it?" does."""
    is_bare = wanted.is_anything or (wanted.noun and claim.place and not wanted.named)
    return wanted.quantity == "a" or bool(is_bare and not wanted.quantity)


class Answers:
    def __init__(self, finder: Finder) -> None:
        self.finder, self.home = finder, finder.home

    def answer(self, question: Clause) -> str:
        """The answer in words. It says so if it rests on a home that is only partly seen."""
        if question.act == "chat":
            now = datetime.now().astimezone()
            reply = self.home.words.topics[question.topic].reply
            return reply.format(now=now, tomorrow=now + timedelta(days=1))
        if words := about_topic(question, self.finder) or about_contents(question, self.finder):
            return sentence(words)
        is_claim = question.act == "whether"
        for person in (each for each in question.things if each.named and is_claim):
            if out := [x for x in self.finder.matcher.match(person).things if self.home.is_out(x)]:
                verdict = "yes" if question.comparison == "out" else "no"
                return sentence(f"{verdict}, {self.whereabouts(out)}")
        question = self._with_its_place(question)
        if question.act != "where" and not question.within:
            located = (self.finder.at_site(each, is_claim) for each in question.things)
            question = replace(question, things=tuple(located))
        has_looked = self._look_for(question)
        if question.act == "who":
            return self._about_person(question)
        things = self._matching(replace(question, states=(), place=None) if is_claim else question)
        if not (things or self.home.fully_seen or has_looked):
            return self._about_unseen(question.things[0])
        if is_claim:
            holds, grounds = self.verdict(question)
            words = grounds if question.either else f"{'yes' if holds else 'no'}, {grounds}"
        elif question.act == "count":
            words = self._count_in_words(things, question)
        else:
            words = self._account(things, question) if things else self._none(question)
        is_one = len(question.things) == 1 and question.things[0].quantity == "the"
        is_sure = self.home.fully_seen or (is_one and question.act in ("where", "whether"))
        return sentence(words) if is_sure or has_looked else f"{sentence(words)} {UNSURE}"

    def _look_for(self, question: Clause) -> bool:
        """Looks for all that a count or a list would include. True if it is such a question."""
        if question.act not in ("count", "what", "who"):
            return self.home.beliefs.real_time and self._go_and_see(question)
        for said in question.things:
            if not said.points_back:
                wanted = self._restricted(said, question)
                if not any(place.thing.pronoun == "you" for place in wanted.places):
                    self.finder.unseen.look_for(wanted, every=True)
        return True

    def _go_and_see(self, question: Clause) -> bool:
        """A robot answers from what it sees now, since anything may have moved or changed."""
        beliefs = self.home.beliefs
        for said in (each for each in question.things if not each.pronoun):
            wanted = self._restricted(said, replace(question, states=(), place=None))
            found = self.finder.matcher.match(wanted).things
            is_one = wanted.quantity == "the" and not wanted.plural
            is_sure = all(x not in beliefs.remembered and x not in beliefs.chances for x in found)
            if not (is_one and found and is_sure):
                self.finder.unseen.look_for(wanted, every=not is_one)
        return not any(each.pronoun for each in question.things)

    def _about_person(self, question: Clause) -> str:
        """Someone's name, or their look of one feature, such as their pose."""
        home, features = self.home, self.home.words.features
        offered = (name for name, looks in features.items() if {*looks} & {*question.looks})
        feature = question.topic or next(offered)
        wanted = replace(self._restricted(question.things[0], question), quantity="the")
        people, parts = self.finder.find(wanted), []
        self.finder.mention(people)
        for x in things_of(people):
            thing = home.things[x]
            known = thing.name if feature == "name" else look_of(thing, feature)
            if not known:
                raise UnclearError(f"can't tell the {feature} of {home.name(x)}")
            who = f"the person {home.whereabouts(x)}"
            parts.append(f"{thing.name if wanted.named and feature != 'name' else who} is {known}")
            if len(question.looks) == 1:
                parts[-1] = f"{'yes' if known in question.looks else 'no'}, {parts[-1]}"
        return sentence(listed(parts))

    def verdict(self, claim: Clause) -> Verdict:
        """Whether a claim holds. Raises `UnclearError` if the world doesn't report such things."""
        claim = self._with_its_place(claim)
        is_about_some = all(_is_some(each, claim) for each in claim.things)
        if claim.comparison in COMPARISONS:
            holds, grounds = self._compared(claim)
        elif claim.comparison or ((claim.states or claim.place) and not is_about_some):
            verdicts = [self._of_each(wanted, claim) for wanted in claim.things]
            holds, grounds = all(v.holds for v in verdicts), listed([v.grounds for v in verdicts])
        else:
            holds, grounds = self._existence(claim)
        return Verdict(holds != claim.negated, grounds)

    def _with_its_place(self, claim: Clause) -> Clause:
        """Resolves the place first, so that in "is the tray in it?", "it" is not the tray."""
        if not (claim.place and claim.place.thing.points_back):
            return claim
        subject = self.finder.focus[:1] if any(t.points_back for t in claim.things) else []
        company = [kind for group in subject for kind in self.finder.kinds(group)]
        place = self.finder.find(claim.place.thing, Use(company=company, is_place=True))
        named = replace(place[0].description, pronoun="one", kinds=tuple(self.finder.kinds(place)))
        self.finder.settled[named] = tuple(things_of(place))
        return replace(claim, place=replace(claim.place, thing=named))

    def _account(self, things: list[int], question: Clause) -> str:
        """The answer to a question that asks where, whose or what."""
        home = self.home
        if question.act == "where":
            return self.whereabouts(things)
        if question.act == "whose":
            facts = [each.words for each in home.told if each.owner and each.things.keys() & things]
            return f"you told me that {listed(facts)}" if facts else "I haven't been told"
        if question.within or question.things[0].places:
            return counted_list(map(home.the, things))
        return counted_list(map(home.name, things))

    def _about_unseen(self, wanted: Description) -> str:
        """What was told or is remembered of a thing that is not in sight."""
        home = self.home
        for told in reversed(home.told):
            if told.sort == "belief" and home.are(told.kinds, *wanted.kinds):
                return f"You told me that {told.words}. I can't see that from here."
        for kind, where in home.beliefs.last_seen.items():
            if home.are([kind], *wanted.kinds):
                thing, place = home.graph.called(kind), home.graph.called(where)
                return (
                    f"I can't see the {thing} from here. The last place I knew of was the {place}."
                )
        return f"I don't know: I have seen no {described(wanted, bare=True)} yet."

    def _none(self, clause: Clause) -> str:
        wanted = described(self._restricted(clause.things[0], clause), bare=True)
        return f"I know of no {wanted}".replace("no thing", "nothing")

    def _existence(self, claim: Clause) -> Verdict:
        things: list[int] = []
        for wanted in claim.things:
            part = replace(claim, things=(wanted,))
            found = self._matching(part)
            if len(found) < max(wanted.count, 1):
                return Verdict(
                    False, self._count_in_words(found, part) if found else self._none(part)
                )
            things += found
        if claim.states:
            names, how = counted_list(map(self.home.name, things)), self._worded(claim.states)
            return Verdict(True, f"{names} {is_or_are(names)} {how}")
        return Verdict(True, self.whereabouts(things))

    def _worded(self, states: Sequence[str]) -> str:
        return listed([self.home.words.states.get(state, [state])[0] for state in states])

    def _compared(self, claim: Clause) -> Verdict:
        sides = [claim, replace(claim, things=(claim.than,))] if claim.than else [claim]
        found = [self._matching(side) for side in sides]
        bound = len(found[1]) if claim.than else claim.count
        grounds = listed(list(map(self._count_in_words, found, sides)))
        return Verdict(COMPARISONS[claim.comparison](len(found[0]), bound), grounds)

    def _of_each(self, wanted: Description, claim: Clause) -> Verdict:
        """Tests a claim of the things that a phrase means.

        Where "the lamp" may be any of several, it asks which only if they differ.
        """
        finder, bare = self.finder, Clause(things=(wanted,), within=claim.within)
        if wanted.points_back:  # prefer an antecedent that the claim can be tested of
            apt = (g for g in finder.focus[:3] if self._is_testable(g, claim))
            finder.said[:0] = islice(apt, 1)
        wanted, things = self._restricted(wanted, bare), self._matching(bare)
        if not things:
            raise finder.absence(wanted)
        known = {x: verdict for x in things if (verdict := self._of_one(x, claim))}
        if not known:
            raise UnclearError(f"can't tell what is {listed(list(claim.states)) or 'empty'!r}")
        is_many = finder.matcher.is_many(wanted) or wanted.pronoun
        if wanted.quantity == "the" and is_many and claim.states:
            in_the_wash = {x: v for x, v in known.items() if self.home.is_in_the_wash(x)}
            in_sight = {x: v for x, v in known.items() if not self.home.is_shut_away(x)}
            known = in_the_wash or in_sight or known  # "the sheets" aren't the spare ones
        if len({verdict.holds for verdict in known.values()}) > 1 and not is_many:
            chosen = finder.find(wanted, Use(but=[x for x in things if x not in known]))
            known = {x: known[x] for x in things_of(chosen)}
        # The lights are on if any is, and off only if all are.
        is_any = (
            wanted.quantity != "all"
            and " ".join(claim.states) in self.home.words.groups["true_if_any"]
        )
        holds = (any if is_any else all)(verdict.holds for verdict in known.values())
        telling = [x for x, verdict in known.items() if verdict.holds == holds]
        if len(telling) == 1 or is_many:
            finder.said[:1] = [(Referent(wanted, tuple(telling)),)]
        if how := known[telling[0]].grounds:
            names = counted_list(map(self.home.name, telling))
            return Verdict(holds, f"{names} {is_or_are(names)} {how}")
        return Verdict(holds, self.whereabouts(telling))

    def _is_testable(self, group: Group, claim: Clause) -> bool:
        things = things_of(group) or self.finder.matcher.match(group[0].description).things
        return any(self._of_one(x, claim) for x in things)

    def _of_one(self, x: int, claim: Clause) -> Verdict | None:
        """Tests a claim of one thing. None if it can't be tested of that thing."""
        home, states = self.home, self.home.states(x)
        if claim.comparison == "empty":
            held = home.beliefs.sources("inside", x) or home.beliefs.sources("on", x)
            loose = (y for y in held if not home.is_a(y, "freestanding"))
            things = counted_list(f"the {home.noun(y)}" for y in loose)
            contents = listed([things, *map(home.graph.called, home.things[x].contains)])
            verdict = Verdict(not contents, f"holding {contents}" if contents else "empty")
            return verdict if home.is_a(x, "holder") or contents else None
        if claim.comparison == "out":
            is_out = home.is_out(x) if home.is_a(x, "person") else not home.is_shut_away(x)
            return Verdict(is_out, "")
        if claim.place:
            there = Description(kinds=(home.things[x].type,), quantity="all", places=(claim.place,))
            is_in_room = home.room_of(x) in self.finder.matcher.anchors(claim.place.thing)
            return Verdict(is_in_room or x in self.finder.matcher.match(there).things, "")
        shown = [state if state in states else home.opposite(state) for state in claim.states]
        verdict = Verdict(shown == list(claim.states), self._worded(shown))
        return verdict if {*shown} <= {*states} else None

    def _restricted(self, said: Description, clause: Clause) -> Description:
        """A description with the clause's places and states added to it."""
        wanted = narrowed(self.finder.spelt_out(said), self.finder.home)
        places = (*wanted.places, *clause.within, *filter(None, [clause.place]))
        return replace(wanted, places=places, states=wanted.states + clause.states)

    def _matching(self, clause: Clause) -> list[int]:
        """All the things that fit a clause. A later "it" will refer to them."""
        finder = self.finder
        if not clause.things:
            raise MisfitError("no thing is named")
        excluded = {x for each in clause.but for x in finder.matcher.match(each).things}
        found = (x for said in clause.things for x in self._fitting(said, clause))
        excluded.update(self.home.beliefs.remembered)  # a person who was not found
        things = [x for x in dict.fromkeys(found) if x not in excluded]
        first = self._restricted(clause.things[0], clause)
        for room in filter(finder.matcher.is_room, (place.thing for place in first.places)):
            finder.room = next(iter(finder.matcher.anchors(room)), None)
        if clause.things[1:] and all(each.kinds for each in clause.things):
            finder.mention(tuple(map(Referent, clause.things)))  # for "them"
        elif not first.pronoun:
            is_settled = len(things) == 1 or first.plural or finder.matcher.is_many(first)
            finder.mention((Referent(first, tuple(things) if is_settled else ()),))
        elif finder.focus:
            finder.said.insert(0, finder.focus[0])
        return things

    def _fitting(self, said: Description, clause: Clause) -> list[int]:
        finder, wanted = self.finder, self._restricted(said, clause)
        self._check(wanted)
        found = finder.matcher.match(wanted, self._pointed_at(said))
        if self.home.has_people and finder.names_another_sort(wanted, found):
            return []
        if found.untested and len(found.things) > (1 if wanted.quantity == "the" else 0):
            raise UnclearError(f"can't tell what is {found.untested[0].replace('_', ' ')!r}")
        if wanted.extreme:
            return found.things
        if wanted.is_anything and found.things:
            found.keep(lambda x: not (self.home.has_people and self.home.is_a(x, "person")))
            every = replace(wanted, quantity="all") if wanted.states else wanted  # "anything on"
            found.things = list(finder.choice(every).all_of(found))
            if not any(finder.matcher.is_room(place.thing) for place in wanted.places):
                found.prefer(lambda x: not self.home.is_a(x, "freestanding"))
        elif wanted.quantity == "the" and not wanted.plural:
            finder.matcher.prefer_usual_sort(found, wanted)
        elif wanted.quantity == "the" and singular(wanted.noun) not in self.home.graph.kinds:
            found.prefer(lambda x: self.home.noun(x) == wanted.noun)  # trainers, not all shoes
        return found.things

    def _pointed_at(self, said: Description) -> Sequence[int] | None:
        """The things that a pronoun refers to, which may be none, as in "is there any?"."""
        finder = self.finder
        if said.pronoun in ("you", "me"):
            return finder.matcher.anchors(said)
        if not said.points_back:
            return finder.settled.get(said)
        if not finder.focus:
            raise MisfitError(f"can't tell what is meant by {said.pronoun!r}")
        is_known = things_of(finder.focus[0]) or said.pronoun == "him"
        group = finder.find(said) if is_known else finder.focus[0]
        return things_of(group) or finder.matcher.match(group[0].description).things

    def _check(self, wanted: Description) -> None:
        """Refuses to answer about a missing place, or an unknown word that may be a synonym."""
        is_lost = not all(self.finder.matcher.anchors(place.thing) for place in wanted.places)
        if is_lost and self.home.fully_seen:
            raise self.finder.absence(wanted)
        if wanted.named and not self.finder.matcher.match(wanted).things and self.home.fully_seen:
            raise self.finder.absence(wanted)
        if wanted.noun and not (wanted.kinds or self.finder.matcher.match(wanted).things):
            absence = self.finder.absence(wanted)
            if absence.question.options or wanted.places or embeddings.embed([wanted.noun]) is None:
                raise absence

    def whereabouts(self, things: list[int]) -> str:
        if things == [self.home.beliefs.agent]:
            return f"I am {self.home.whereabouts(things[0])}"
        places, parts = defaultdict(list), []
        for x in things:
            places[self.home.whereabouts(x) or "here"].append(self.home.the(x))
        for where, names in list(places.items())[:MOST_PLACES]:
            subject = counted_list(names, 200 // min(len(places), MOST_PLACES))
            parts.append(f"{subject} {is_or_are(subject)} {where}")
        return listed([*parts, "there are more elsewhere" if len(places) > MOST_PLACES else ""])

    def _count_in_words(self, things: list[int], clause: Clause) -> str:
        nouns = set(map(self.home.noun, things))
        said = " and ".join(each.noun or "things" for each in clause.things)
        if self.home.has_people and len(things) == 1 and is_plural(self.home.the(things[0])):
            return f"there are some {said}, but I can't tell how many"
        if clause.topic == "amount" and any(self.home.things[x].contains for x in things):
            return f"there is some {said}, but I can't tell how much"
        is_of_people = self.home.has_people and self.finder.are_people(clause.things)
        amount = counted(len(things), *nouns) if len(nouns) == 1 else f"{len(things)} {said}"
        if is_of_people and things:
            amount = counted(len(things), singular(said))
        return f"there {'is' if len(things) == 1 else 'are'} {amount}{'' if things else ': none'}"
