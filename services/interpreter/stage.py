"""The interpreter's stage: takes a task's first beliefs, and gives its goals or ends the task.

A task ends here if its words are a question, a statement, unclear, or not permitted.
"""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from hearth.services.interpreter import games, permissions, told
from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import (
    QUESTIONS,
    AbsentError,
    CannotError,
    NothingAskedError,
    UnclearError,
)
from hearth.services.interpreter.news import NewsReader, focus_of
from hearth.services.interpreter.permissions import NotPermittedError
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving import (
    conversation,
    exploration,
    focus,
    handover,
    shopping,
)
from hearth.services.interpreter.resolving.clearing import meals_ended
from hearth.services.interpreter.resolving.conversation import LastRequest
from hearth.services.interpreter.resolving.resolver import Resolver
from hearth.services.interpreter.resolving.statements import with_habits
from hearth.services.interpreter.resolving.unseen import LookFirstError
from hearth.services.interpreter.understanding import Understanding
from hearth.shared.home.beliefs import PEOPLE, unpack
from hearth.shared.home.goals import REQUEST, Goal, parse_goal
from hearth.shared.home.news import Change, News
from hearth.shared.runtime.bus.messages import (
    NOTHING,
    Case,
    Halt,
    Message,
    Perceived,
    Result,
    Situation,
)

FOCUS = 6  # how many groups of things a later turn may refer to
ADVICE = 'try other words, or ask "what can you do?"'

_earlier = msgspec.msgpack.Decoder(Result | None).decode


class Reply(NamedTuple):
    """The outcome of words that ask for no chore."""

    words: str
    cancels: list[str]  # the names of timers that are to end
    news: News | None = None  # for the world, which is then looked at again


def handle(message: Message) -> Iterator[Message]:
    assert isinstance(message, Perceived)
    case, halt = message.case, Halt(task=message.task, turn=message.turn, status="done", reason="")
    try:
        if case.request.may == "tell" and not case.request.text:
            raise NotPermittedError(permissions.ONLY_RULES)
        if case.request.literals and case.request.earlier == NOTHING and not case.request.in_home:
            outcome: list[Goal] | Reply = [parse_goal(case.request.literals)]
        else:
            outcome = Turn(message.task, case).outcome()
    except NotPermittedError as error:
        yield replace(halt, status="rejected", reason=str(error))
        return
    except CannotError as error:
        yield replace(halt, status="impossible", reason=str(error))
        return
    except UnclearError as error:
        question, options = error.question.text, list(error.question.options)
        reason = str(error) if question else f"{error}; {ADVICE}"
        yield replace(halt, status="unclear", reason=reason, question=question, options=options)
        return
    if isinstance(outcome, Reply):
        yield replace(halt, answer=outcome.words, cancels=outcome.cancels, news=outcome.news)
    else:
        yield Situation(task=message.task, turn=message.turn, case=replace(case, readings=outcome))


class Turn:
    """Gives one task's goals or reply, and stores what the next task may refer to."""

    def __init__(self, task: str, case: Case) -> None:
        beliefs = unpack(case.beliefs)
        if beliefs.remembered:  # words are resolved against people, and what this task has seen
            beliefs.drop({x for x in beliefs.remembered if beliefs.things[x].category != PEOPLE})
        exploration.recall_people(case.request.text, beliefs)
        self._task, self._request, self._home = task, case.request, Home(beliefs)
        self._looked = case.goal.looks if case.readings else []  # what has been looked for
        self._past = conversation.resume(_earlier(case.request.earlier), self._home)
        self._next = replace(self._past, asked=None, focus_when_asked=[])
        self._home.hear([*(told.remembered() if case.request.in_home else ()), *self._past.told])
        self._home.timers = case.request.timers
        is_simulated = case.request.in_home and self._home.fully_seen and not beliefs.real_time
        self._home.can_divide = is_simulated and not case.request.news
        if self._home.has_people:
            text = case.request.text
            self._past.focus = focus.with_who_comes_first(self._past.focus, text, self._home)
        self._is_guessing = False  # the words weren't understood, and a part of them is offered

    def outcome(self) -> list[Goal] | Reply:
        """The goals to try, the likeliest first, or else the reply."""
        request, home = self._request, self._home
        if games.shapes(home.beliefs.world) and not request.literals and request.may != "tell":
            return games.readings(request.text, home)
        try:
            outcome = [self._given(request.given)] if request.given else self._asked()
        except LookFirstError as look:
            outcome = [look.args[0]]
        except UnclearError as error:
            is_strange = exploration.has_strange_word(request.text, home)
            if not ((is_strange or isinstance(error, AbsentError)) and (looks := self._explore())):
                asked = None if self._is_guessing else self._next.asked
                if home.has_people:
                    was_reply = self._past.asked and self._past.focus_when_asked
                    self._next.focus_when_asked = (asked and was_reply) or self._past.focus
                    self._next.focus = focus.after_a_failure(self._past.focus, request.text, home)
                    self._next.clauses = ()  # so "too" or "no, ..." doesn't reach past these words
                raise
            outcome, self._next.asked = looks, None
        finally:
            if home.has_people:
                now, earlier = self._next.focus, self._past.focus
                self._next.focus = focus.with_who_is_named(now, earlier, request.text, home)
            conversation.save(self._task, self._next)
        if isinstance(outcome, Reply):
            return outcome
        if request.may == "tell":
            outcome = [permissions.without_acting(outcome[0])]
        elif exploration.lacks_speaker(request.text, outcome[0], home):
            outcome = self._explore() or [replace(x, caveat=handover.TO_NOBODY) for x in outcome]
        elif request.text:
            outcome = [*outcome, *handover.instead_of_giving(outcome[0], home)]
        return list(map(self._with_standing_rules, outcome))

    def _explore(self) -> list[Goal]:
        look = self._request.may != "tell" and exploration.next_look(self._home, self._looked)
        return [look] if look else []

    def _with_standing_rules(self, goal: Goal) -> Goal:
        """Adds the told rules and habits that bind now. Those of the request itself are kept."""
        home, goal = self._home, with_habits(goal, self._home)
        own = [each for each in goal.rules if each.rule.file == REQUEST]
        binding = [each for each in home.told if each.binds_now()]
        told = [rule for each in binding for rule in each.rules]
        kept = [rule for each in home.timers if each.applies(home.beliefs) for rule in each.rules]
        avoided = [*goal.avoided, *(k for each in binding if each.avoided for k in each.kinds)]
        return replace(goal, rules=[*told, *kept, *own], avoided=tuple(dict.fromkeys(avoided)))

    def _given(self, goal: Goal) -> Goal:
        """A goal that came with the task. If it approves a preview, "it" refers to that."""
        if self._request.approves:
            shown, state = conversation.stored(self._request.approves), self._next
            state.clauses, state.focus = shown.clauses, shown.focus
            before = conversation.facts_to_restore(goal, self._home)
            state.deed = shown.deed and replace(shown.deed, task=self._task, before=before)
        return goal

    def _asked(self) -> list[Goal] | Reply:
        """The goals or the reply for the task's own words or literals."""
        request, state = self._request, self._next
        if not request.text:
            goals, state.clauses = [parse_goal(request.literals)], ()
        else:
            if reply := self._hear_news():
                return reply
            request = self._request
            noted = f"Noted: {request.news.words}." if request.news and request.news.words else ""
            try:
                resolver = self._understood()
            except NothingAskedError:
                if not noted:
                    raise
                return Reply(noted, [])  # "we're out of eggs, I used the last one"
            if request.may != "anything":
                permissions.refuse_lifting(resolver)
            asked = resolver.requests.agenda.literals()
            if self._home.can_divide and (
                ended := meals_ended(resolver.clauses, asked, self._home)
            ):
                self._next.asked = self._past.asked
                return Reply("", [], News(ended, "", request.text))
            if shared := resolver.requests.shared_things():
                return self._divided(shared)
            if (packs := resolver.finder.packs) and self._home.can_divide:
                return self._divided(packs, singly=True)
            answer = f"{noted} {self._concluded(resolver)}".strip()
            if not resolver.goals:
                return Reply(answer, resolver.cancels)
            goals = [self._to_read_anew(goal, resolver) for goal in resolver.goals]
            goals = [replace(x, answer=f"{noted} {x.answer}".strip()) for x in goals]
        before = conversation.facts_to_restore(goals[0], self._home)
        state.deed = LastRequest(
            self._task, request.text or ", ".join(request.literals), state.clauses, before
        )
        return goals

    def _hear_news(self) -> Reply | None:
        """News is read once to change the world, and then the rest of the text is read there.

        A scene is changed only by news that is said alone. Otherwise it is a hint for the search.
        """
        request, home = self._request, self._home
        if news := request.news:
            self._past.focus = self._next.focus = [*focus_of(news, home), *self._past.focus]
            spills = (home.room_of(x.place) for x in news.changes if x.verb == "spill")
            home.room_in_news = next(spills, None)
            self._request = replace(request, text=news.rest)
            return None if news.rest else Reply(f"Noted: {news.words}.", [])
        is_kept = not (request.in_home and request.frozen)
        if not (home.has_people and is_kept) or request.may == "tell":
            return None
        heard = NewsReader(home)
        news = heard.read(request.text) or heard.implied(request.text)
        if not news or (news.rest and not request.in_home):
            return None
        for belief in heard.beliefs(news) if request.in_home else ():
            told.remember(belief)
        bought = [home.graph.called(x.name) for x in news.changes if x.verb == "add"]
        for entry in shopping.entries_for(bought, tuple(home.told)) if request.in_home else ():
            told.forget(entry.number)
        return Reply(f"Noted: {news.words}.", [], news)

    def _divided(self, shared: list[int], singly: bool = False) -> Reply:
        """A loaf that is to give two slices is divided first, and the words are then read again.

        So is a pack of plasters, from which one is taken `singly`.
        """
        request, home = self._request, self._home
        if not home.can_divide:
            raise CannotError(f"I can serve only one helping of {home.the(shared[0])} now")
        self._next.asked = self._past.asked
        names = [singular(home.things[x].type) if singly else "" for x in shared]
        changes = [Change("divide", x, name=name) for x, name in zip(shared, names, strict=True)]
        return Reply("", [], News(changes, "", request.text))

    def _to_read_anew(self, goal: Goal, resolver: Resolver) -> Goal:
        """Marks a timed request to be read again when due, unless it refers to earlier turns."""
        if not (goal.timing and resolver.stands_alone):
            return goal
        return replace(goal, timing=replace(goal.timing, request=self._request.text))

    def _understood(self) -> Resolver:
        text, may_act = self._request.text, self._request.may != "tell"
        understanding = Understanding(text, self._home, self._past, self._looked, may_act)
        try:
            return understanding.resolver()
        finally:
            self._next.asked, self._is_guessing = understanding.asked, understanding.is_guessing

    def _concluded(self, resolver: Resolver) -> str:
        """Stores what was told or forgotten, updates the conversation, and gives the answer."""
        state, statements, answers = self._next, resolver.statements, resolver.answers
        state.focus, state.asked = resolver.finder.focus[:FOCUS], resolver.doubt
        if resolver.goals or any(x.act in (*QUESTIONS, "shop") for x in resolver.clauses):
            state.clauses = tuple(each for each in resolver.clauses if each.act != "undo")
        ended = {each.words for each in (*statements.forgotten, *statements.told)}
        self._home.told = [x for x in self._home.told if x.words not in ended] + statements.told
        if any(each.act != "recall" for each in resolver.clauses):
            state.just_told = [each.words for each in statements.told]
            if any(goal.timing and goal.timing.keep for goal in resolver.goals):
                state.just_told.append(self._request.text)
        if not self._request.in_home:
            state.told = self._home.told
        elif not self._request.frozen:
            for each in statements.forgotten:
                told.forget(each.number)
            for each in statements.told:
                told.remember(each)
        elif statements.told or statements.forgotten:
            answers.append("That is not kept, since this task may learn nothing.")
        return " ".join(answers)
