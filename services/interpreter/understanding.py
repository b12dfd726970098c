"""Words in, and out comes the resolver of their best reading, or an error that says why not."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from hearth.services.interpreter import model_reader, permissions
from hearth.services.interpreter.food_words import nouns_with_foods
from hearth.services.interpreter.home import Home
from hearth.services.interpreter.home_nouns import own_nouns
from hearth.services.interpreter.meaning import (
    ORDER,
    AbsentError,
    CannotError,
    Clause,
    Meaning,
    MisfitError,
    NoOrderError,
    NothingAskedError,
    Question,
    RefusedError,
    UnclearError,
    UnreadError,
)
from hearth.services.interpreter.plausibility import plausible
from hearth.services.interpreter.reading import asides, lenient, reader
from hearth.services.interpreter.reading.spelling import quoted
from hearth.services.interpreter.resolving import conversation
from hearth.services.interpreter.resolving.conversation import Conversation
from hearth.services.interpreter.resolving.headings import without_heading
from hearth.services.interpreter.resolving.resolver import Resolver
from hearth.services.interpreter.resolving.unseen import LookFirstError
from hearth.shared.home.activities import by_folder
from hearth.shared.home.kinds import graph
from hearth.shared.home.words import words
from hearth.shared.runtime import language_model
from hearth.shared.runtime.settings import settings

TELLING = (AbsentError, NothingAskedError)  # the errors that the stage acts on


class Understanding:
    """Tries each reader in turn, and each of its readings."""

    def __init__(
        self, text: str, home: Home, past: Conversation, looked: Sequence[str], may_act: bool
    ) -> None:
        self._text, self._home, self._past = text, home, past
        self._looked, self._may_act = looked, may_act
        self.asked: Question | None = None  # after a failure, the question that awaits a reply
        self.is_guessing = False  # that question offers to do a part of the words

    def resolver(self) -> Resolver:
        """Tries the grammar, and then the language model unless there is a question to ask."""
        text, home = self._text, self._home
        try:
            if language_model.enabled() and settings().language_model.alone:
                raise UnclearError("the grammar is switched off")
            return self._by_the_grammar()
        except RecursionError:
            raise UnclearError("its phrases nest too deep") from None
        except UnclearError as error:
            if self.asked or isinstance(error, CannotError | RefusedError):
                raise
            reason, question = str(error), error.question
            is_unread = isinstance(error, UnreadError | MisfitError)
            failure = type(error) if isinstance(error, TELLING) else UnclearError
        if language_model.enabled():
            try:
                return self._first_that_resolves([model_reader.read(text, home)])
            except UnclearError as error:
                if self.asked:
                    raise
                reason += f"; and by the language model, {error}"
        if is_unread and self._may_act:
            reason, question = self._best_guess(reason, question)
        if broken := [*by_folder.mistakes(), *words.mistakes(), *graph.mistakes()]:
            reason += f" (a file was left out for a mistake: {broken[0]})"
        raise failure(reason, question)

    def _by_the_grammar(self) -> Resolver:
        """Reads the words whole, or else with their asides set apart."""
        names = nouns_with_foods(self._text, self._home)
        try:
            return self._best_of(reader.read(self._text, names))
        except RefusedError:
            raise
        except UnclearError as error:
            failure, asked = error, self.asked
        for meanings in asides.readings(self._text, names):
            self.asked = None
            try:
                return self._best_of(meanings)
            except RefusedError:
                raise
            except UnclearError as error:
                if _says_more(error, failure):
                    failure, asked = error, self.asked
        self.asked = asked
        raise failure

    def _best_of(self, meanings: list[Meaning]) -> Resolver:
        """Where foods may be out of sight, a plain verb is better than an order at finding them."""
        if self._home.speaker is not None:
            meanings = plausible(meanings, self._text, self._home)
        if not self._home.fully_seen:
            meanings.sort(key=lambda each: any(ORDER in clause.verbs for clause in each.clauses))
        return self._first_that_resolves(
            [without_heading(each, self._text, self._home) for each in meanings]
        )

    def _best_guess(self, reason: str, question: Question) -> tuple[str, Question]:
        """Says what skill is lacking, or offers to do the part of the words that makes sense."""
        text, names = self._text, own_nouns(self._text, self._home)
        deed = lenient.unknown_deed(text, names)
        for left_out, meanings in () if deed or question.options else lenient.readings(text, names):
            try:
                resolver = self._first_that_resolves(meanings)
            except CannotError as error:
                return str(error), question
            except (UnclearError, LookFirstError):
                self.asked = None
                continue
            # A guess is not offered if it may do damage, or also depends on earlier turns.
            if resolver.goals and not resolver.doubt and resolver.stands_alone:
                offer = f"Shall I {resolver.goals[0].words}?"
                self.is_guessing = True
                self.asked = Question(offer, ("yes", "no"), clauses=tuple(resolver.clauses))
                is_named = not left_out or left_out.split()[-1] in reason
                return reason if is_named else f"can't follow {quoted(left_out)}", self.asked
        return (f"I don't know how to {deed}", Question()) if deed else (reason, question)

    def _first_that_resolves(self, meanings: Sequence[Meaning]) -> Resolver:
        """The first meaning that makes sense in this home and asks for something not yet so.

        If none resolves, this raises the most useful error and remembers its question.
        """
        idle: list[Resolver] = []
        failures: list[tuple[UnclearError, Resolver]] = []
        if not self._may_act:
            meanings = permissions.only_rules(meanings)
        elif self._past.asked:
            meanings = _replies_first(meanings, self._past.asked)
        for meaning in meanings:
            refused = [_ordered(x.meaning) for e, x in failures if isinstance(e, NoOrderError)]
            if _ordered(meaning) and _ordered(meaning) in refused:
                continue  # it differs from a failed order only in its other words
            resolver = Resolver(self._home, self._past, self._looked)
            try:
                resolver.resolve(meaning)
            except UnclearError as error:
                failures.append((error, resolver))
                if isinstance(error, MisfitError | AbsentError):
                    continue
                break
            if resolver.requests.is_idle or (resolver.finder.vacant and self._home.speaker):
                idle.append(resolver)
            elif idle:
                if resolver.goals and not resolver.requests.in_hand():  # this one moves it
                    return resolver
            elif resolver.goals or not any(isinstance(e, AbsentError) for e, _ in failures):
                return resolver
        if idle:
            return idle[0]
        failures = [x for x in failures if not isinstance(x[0], NoOrderError)] or failures
        with suppress(UnclearError):
            if isinstance(failures[0][0], MisfitError | AbsentError):
                last_try = Resolver(self._home, self._past, self._looked, True)
                return last_try.resolve(failures[0][1].meaning)
        # A worse reading that fails sooner says less about what is wrong.
        failures = [x for x in failures if x[1].taken >= failures[0][1].taken]
        failure, resolver = min(failures, key=lambda pair: isinstance(pair[0], MisfitError))
        if (question := failure.question).text and not isinstance(failure, MisfitError):
            clauses, settled = question.clauses or resolver.clauses, resolver.finder.settled.items()
            self.asked = replace(
                question, clauses=tuple(clauses), settled=tuple(settled), alarms=resolver.alarms
            )
        raise failure


def _replies_first(meanings: Sequence[Meaning], asked: Question) -> Sequence[Meaning]:
    if "yes" in asked.options:
        return sorted(meanings, key=lambda x: all(each.act != "yes" for each in x.clauses))
    if any(each.activity for x in meanings[:1] for each in x.clauses):
        return meanings  # "do the dishes" is no reply to "which plate?"
    return sorted(meanings, key=lambda each: not conversation.replies(each.clauses))


def _says_more(error: UnclearError, than: UnclearError) -> bool:
    """An error about the home is of more use than one about the words."""
    about_words = (UnreadError, MisfitError)
    return isinstance(than, about_words) and not isinstance(error, about_words)


def _ordered(meaning: Meaning) -> list[Clause]:
    """A meaning's orders for food, without whom they are for."""
    return [replace(each, within=()) for each in meaning.clauses if ORDER in each.verbs]
