"""The interpreter: a task's words to its goal, an answer, or a question back."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from hearth.services.interpreter import conversation, games, permissions, told
from hearth.services.interpreter.conversation import Deed
from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import (
    QUESTIONS,
    AbsentError,
    Meaning,
    MisfitError,
    UnclearError,
)
from hearth.services.interpreter.permissions import NotPermittedError
from hearth.services.interpreter.reading import model_reader, reader
from hearth.services.interpreter.resolving.resolver import Resolver
from hearth.services.interpreter.resolving.unseen import LookError
from hearth.shared.home.activities import activities
from hearth.shared.home.beliefs import unpack
from hearth.shared.home.goals import REQUEST, Goal, parse_goal
from hearth.shared.home.kinds import graph
from hearth.shared.home.words import words
from hearth.shared.runtime import language_model
from hearth.shared.runtime.bus.messages import (
    NOTHING,
    Case,
    Halt,
    Message,
    Perceived,
    Result,
    Situation,
)
from hearth.shared.runtime.settings import settings

FOCUS = 6  # groups of things that a later turn may point back to
ADVICE = 'try other words, or ask "what can you do?"'

_earlier = msgspec.msgpack.Decoder(Result | None).decode


class Reply(NamedTuple):
    words: str
    cancels: list[str]  # timers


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
    except UnclearError as error:
        question, options = error.question.text, list(error.question.options)
        reason = str(error) if question else f"{error}; {ADVICE}"
        yield replace(halt, status="unclear", reason=reason, question=question, options=options)
        return
    if isinstance(outcome, Reply):
        yield replace(halt, answer=outcome.words, cancels=outcome.cancels)
    else:
        yield Situation(task=message.task, turn=message.turn, case=replace(case, readings=outcome))


class Turn:
    """One task's part in its conversation."""

    def __init__(self, task: str, case: Case) -> None:
        beliefs = unpack(case.beliefs)
        if beliefs.remembered:  # after a look; what is only remembered settles nothing
            beliefs.drop(set(beliefs.remembered))
        self._task, self._case, self._home = task, case, Home(beliefs, case.request.in_home)
        self._past = conversation.taken_up(_earlier(case.request.earlier), self._home)
        self._next = replace(self._past, asked=None)
        self._home.hear([*(told.remembered() if case.request.in_home else ()), *self._past.told])
        self._home.timers = case.request.timers

    def outcome(self) -> list[Goal] | Reply:
        """The goals to try, the likeliest first; or else the answer."""
        case, home = self._case, self._home
        if (
            games.shapes(home.beliefs.world)
            and not case.request.literals
            and case.request.may != "tell"
        ):
            return games.readings(case.request.text, home)
        try:
            outcome = [case.request.given] if case.request.given else self._asked()
        except LookError as look:
            outcome = [look.args[0]]
        finally:
            conversation.keep(self._task, self._next)
        if isinstance(outcome, Reply):
            return outcome
        if case.request.may == "tell":
            outcome = [permissions.without_acting(outcome[0])]
        return list(map(self._with_standing_rules, outcome))

    def _with_standing_rules(self, goal: Goal) -> Goal:
        """A timer's goal keeps its own rules, and gets the others as they stand when it is due."""
        home = self._home
        own = [each for each in goal.rules if each.rule.file == REQUEST]
        told = [rule for each in home.told for rule in each.rules]
        kept = [rule for each in home.timers if each.applies(home.beliefs) for rule in each.rules]
        avoided = [*goal.avoided, *(k for each in home.told if each.avoided for k in each.kinds)]
        return replace(goal, rules=[*told, *kept, *own], avoided=tuple(dict.fromkeys(avoided)))

    def _asked(self) -> list[Goal] | Reply:
        case, state = self._case, self._next
        if not case.request.text:
            goals, state.clauses = [parse_goal(case.request.literals)], ()
        else:
            resolver = self._understood()
            if case.request.may != "anything":
                permissions.refuse_lifting(resolver)
            answer = self._concluded(resolver)
            if not resolver.goals:
                return Reply(answer, resolver.cancels)
            goals = [self._to_read_anew(goal, resolver) for goal in resolver.goals]
        before = conversation.present_facts(goals[0], self._home)
        state.deed = Deed(
            self._task, case.request.text or ", ".join(case.request.literals), state.clauses, before
        )
        return goals

    def _to_read_anew(self, goal: Goal, resolver: Resolver) -> Goal:
        """Words that stand alone are read again when they are due, of things as they then are."""
        if not (goal.timing and resolver.stands_alone):
            return goal
        return replace(goal, timing=replace(goal.timing, request=self._case.request.text))

    def _understood(self) -> Resolver:
        """The language model is asked only where the grammar has left no question to answer."""
        text, home = self._case.request.text, self._home
        try:
            if language_model.enabled() and settings().language_model.alone:
                raise UnclearError("the grammar is switched off")
            return self._first_that_resolves(reader.read(text, home.nouns()))
        except RecursionError:
            raise UnclearError("its phrases nest too deep") from None
        except UnclearError as error:
            if self._next.asked:
                raise
            reason, question = str(error), error.question
        if language_model.enabled():
            try:
                return self._first_that_resolves([model_reader.read(text, home)])
            except UnclearError as error:
                if self._next.asked:
                    raise
                reason += f"; and by the language model, {error}"
        if broken := [*activities.mistakes(), *words.mistakes(), *graph.mistakes()]:
            reason += f" (a file was left out for a mistake: {broken[0]})"
        raise UnclearError(reason, question)

    def _first_that_resolves(self, meanings: Sequence[Meaning]) -> Resolver:
        """A reading is passed over if it makes no sense here, or asks for what is so already."""
        looked = self._case.goal.looks if self._case.readings else []
        idle: list[Resolver] = []
        failures: list[tuple[UnclearError, Resolver]] = []
        if self._case.request.may == "tell":
            meanings = permissions.only_rules(meanings)
        elif self._past.asked:
            meanings = sorted(meanings, key=lambda each: not conversation.replies(each.clauses))
        for meaning in meanings:
            resolver = Resolver(self._home, self._past, looked)
            try:
                resolver.resolve(meaning)
            except UnclearError as error:
                failures.append((error, resolver))
                if isinstance(error, MisfitError | AbsentError):
                    continue
                break
            if resolver.requests.is_idle:
                idle.append(resolver)
            elif idle:
                if resolver.goals and not resolver.requests.in_hand():  # it is put elsewhere
                    return resolver
            elif resolver.goals or not any(isinstance(e, AbsentError) for e, _ in failures):
                return resolver
        if idle:
            return idle[0]
        failure, resolver = min(failures, key=lambda pair: isinstance(pair[0], MisfitError))
        if (question := failure.question).text and not isinstance(failure, MisfitError):
            clauses, settled = question.clauses or resolver.clauses, resolver.finder.settled.items()
            self._next.asked = replace(
                question, clauses=tuple(clauses), settled=tuple(settled), alarms=resolver.alarms
            )
        raise failure

    def _concluded(self, resolver: Resolver) -> str:
        """Keeps what the words have left behind, and gives what there is to say."""
        state, tellings, answers = self._next, resolver.tellings, resolver.answers
        state.focus = resolver.finder.focus[:FOCUS]
        if resolver.goals or any(each.act in QUESTIONS for each in resolver.clauses):
            state.clauses = tuple(each for each in resolver.clauses if each.act != "undo")
        ended = {each.words for each in (*tellings.forgotten, *tellings.told)}
        self._home.told = [x for x in self._home.told if x.words not in ended] + tellings.told
        if any(each.act != "recall" for each in resolver.clauses):
            keeps = any(goal.timing and goal.timing.keep for goal in resolver.goals)
            state.just_told = [each.words for each in tellings.told] + [
                self._case.request.text
            ] * keeps
        if not self._case.request.in_home:
            state.told = self._home.told
        elif not self._case.request.frozen:
            for each in tellings.forgotten:
                told.forget(each.number)
            for each in tellings.told:
                told.remember(each)
        elif tellings.told or tellings.forgotten:
            answers.append("That is not kept, since this task may learn nothing.")
        return " ".join(answers)
