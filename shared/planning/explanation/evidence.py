"""Takes a condition and a state, and gives the few facts that decide it, in a person's terms.

A condition is written for the planner, with quantifiers, helper predicates and bookkeeping. This
unfolds it until it comes to facts that have English words, and leaves out the rest.
"""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice, product
from typing import NamedTuple

from hearth.shared.planning.explanation.phrases import (
    THE_AGENT,
    UNSPECIFIC_TYPES,
    ThingNames,
    is_kind_of_variable,
    phrase,
    phrases,
)
from hearth.shared.planning.grounding.graph import TRUE
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.model.actors import split_actor
from hearth.shared.planning.model.domains import LACKS
from hearth.shared.planning.model.formulas import (
    AGENT,
    EQUAL,
    IS,
    And,
    Atom,
    Binding,
    Compare,
    Exists,
    Formula,
    Not,
    Or,
    Term,
    all_of,
    conjuncts,
    free_variables,
    renamed,
    substitute,
    unify,
)
from hearth.shared.planning.model.models import Model, Text, by_predicate
from hearth.shared.text import listed

OWN_FILES = "kb/"  # the start of the name of each file that Hearth ships
MOST_BINDINGS = 20_000  # that are tried for one part of a quantified condition


class Finding(NamedTuple):
    """A fact or a comparison, and whether it holds. An `Exists` says that nothing fits a fact."""

    condition: Formula
    true: bool

    @property
    def predicate(self) -> str:
        return split_actor(str(self.condition[0]))[0] if isinstance(self.condition, tuple) else ""

    @property
    def formula(self) -> Formula:
        return self.condition if self.true else Not(self.condition)


def of_the_robot(words: str) -> str:
    """Explanations are read by people who live with a robot, and have never heard of an agent."""
    return words.replace(THE_AGENT, "the robot")


def names_in(model: Model, names: ThingNames | None) -> ThingNames | None:
    """A model's own names for its things, if it has any, or else these."""
    return model.names or names


class Evidence:
    """With no names the world is one of plain PDDL, whose conditions are shown as they are."""

    def __init__(self, state: State, names: ThingNames | None) -> None:
        self._state, self._grounding = state, state.grounding
        self._names = names_in(state.grounding.model, names)
        self._definitions = state.grounding.domain.definitions
        self._unfolding: list[Atom] = []  # so that a recursive definition is followed only once

    def words(self, finding: Finding) -> str:
        return phrase(finding.condition, self._names, finding.true)

    def failure(self, condition: Formula) -> str:
        """Why a condition fails: the things concerned, and the one fact that is wrong."""
        findings = self.findings(condition)
        if not findings:
            return "that can't be done here"
        *context, wrong = findings
        sentence = listed([self.words(each) for each in findings])
        if context and context[-1].true and not wrong.true:
            sentence = f"{listed([self.words(each) for each in context])}, but {self.words(wrong)}"
        detail = self._names is not None and self._detail(wrong)
        return f"{sentence}: {detail}" if detail else sentence

    def findings(self, condition: Formula) -> list[Finding]:
        """The facts by which a condition holds, if it does, or else those by which it fails."""
        true = self._holds(condition)
        match condition:
            case Not(part):
                return self.findings(part)
            case _ if self._names is None:
                return [Finding(condition, true)]
            case And(parts) if true:
                return self._all(parts)
            case Or(parts, count) if true:
                return self._all(tuple(filter(self._holds, parts))[:count])
            case And(parts):  # what can never hold matters more than what merely doesn't yet
                failing = [part for part in parts if not self._holds(part)]
                return self._first(sorted(failing, key=self._can_change))
            case Or(parts):  # the usual way is written first
                failing = [part for part in parts if not self._holds(part)]
                return self._first(sorted(failing, key=self._can_change, reverse=True))
            case Exists():
                return self._witnesses(condition) if true else self._nearest_miss(condition)
            case Compare():
                return [Finding(condition, true)]
        return [Finding(condition, true)] if self.can_say(condition) else self._unfolded(condition)

    def can_say(self, atom: Formula) -> bool:
        """Whether a fact means something to a person."""
        if self._names is None or not isinstance(atom, tuple):
            return True
        name = split_actor(str(atom[0]))[0]
        if name == EQUAL:
            return all(isinstance(term, int) or term == AGENT for term in atom[1:])
        if name == IS:
            sort, _, word = str(atom[2]).rpartition(" ")
            is_own_attribute = sort == "can" and word in self._own_words
            return word in phrases().attributes or word.endswith("able") or not is_own_attribute
        is_declared = name in self._grounding.domain.arities and name not in self._definitions
        return name in phrases().conditions or (is_declared and name not in self._own_words)

    def is_worth_telling(self, finding: Finding) -> bool:
        """Not that a thing is of its type or is not another, nor that the robot has the skill."""
        if not isinstance(finding.condition, tuple):
            return True
        if finding.predicate == IS:
            return finding.true and str(finding.condition[2]).startswith(("can ", "affords "))
        return finding.predicate not in (EQUAL, LACKS)

    def _holds(self, condition: Formula) -> bool:
        return self._state.holds(self._grounding.literal(condition, {}))

    def _can_change(self, condition: Formula) -> bool:
        return abs(self._grounding.literal(condition, {})) != TRUE

    def _all(self, parts: tuple[Formula, ...]) -> list[Finding]:
        """What never changes is left out, if there is more to say."""
        found = list(dict.fromkeys(each for part in parts for each in self.findings(part)))
        return [each for each in found if self._can_change(each.condition)] or found

    def _first(self, parts: list[Formula]) -> list[Finding]:
        return next(filter(None, map(self.findings, parts)), [])

    def _unfolded(self, atom: Atom) -> list[Finding]:
        """The findings of a derived predicate's definition."""
        definition = self._definitions.get(str(atom[0]))
        if definition is None or atom in self._unfolding:
            return []
        binding: Binding = dict(zip(definition.variables, atom[1:], strict=True))
        self._unfolding.append(atom)
        findings = self.findings(_bound(definition.body, binding))
        self._unfolding.pop()
        return findings

    def _detail(self, wrong: Finding) -> str:
        """What is so in place of a fact that fails, or what a derived fact that holds comes to."""
        if wrong.true and isinstance(wrong.condition, tuple):
            facts = filter(self.is_worth_telling, self._unfolded(wrong.condition))
            return listed([self.words(each) for each in facts if self._can_change(each.condition)])
        instead = phrases().instead.get(wrong.predicate)
        if instead is None or self._grounding.model.team:  # the table speaks only of the agent
            return ""
        bindings, missed = self._join([_pattern(each) for each in instead.where.split(", ")])
        things = [] if missed else [binding["?x"] for binding in bindings]
        names = [self._names[x] for x in things if self._names and x in self._names]
        return instead.say.format(listed(list(dict.fromkeys(names)))) if names else ""

    # --- Quantifiers

    def _witnesses(self, condition: Exists) -> list[Finding]:
        bindings, missed = self._join(self._in_join_order(condition))
        witnesses = [] if missed else bindings[: condition.count]
        return self._all(tuple(_bound(condition.body, binding) for binding in witnesses))

    def _nearest_miss(self, condition: Exists) -> list[Finding]:
        """Follows the things that come nearest to a condition, up to the part that none meets."""
        parts = self._in_join_order(condition)
        bindings, missed = self._join(parts)
        if missed is None:  # there are some, but too few
            return []
        met = parts[: parts.index(missed)]
        typings = [each for each in parts if isinstance(each, tuple) and is_kind_of_variable(each)]
        facts = [each for each in met if each not in typings]
        binding = bindings[0] if facts or len(bindings) == 1 else {}
        context = [
            each for each in self._all(tuple(_bound(x, binding) for x in facts)) if each.true
        ]
        missed = _bound(missed, binding)
        if not (variables := tuple(map(str, free_variables(missed)))):
            return [*filter(self.is_worth_telling, context), *self.findings(missed)]
        if isinstance(missed, tuple) and self.can_say(missed):
            body = dict.fromkeys([*(each for each in typings if each[1] in variables), missed])
            return [Finding(Exists(variables, all_of(body)), False)]
        examples = self._extensions(missed, bindings[0])  # none fits, so any will show why
        return self._first([_bound(missed, each) for each in islice(examples, 1)])

    def _in_join_order(self, condition: Exists) -> list[Formula]:
        """First the variables' kinds, then plain facts, and last whatever has to be evaluated."""

        def rank(part: Formula) -> int:
            if not isinstance(part, tuple):
                return 3
            if is_kind_of_variable(part):
                return 4 if part[2] in UNSPECIFIC_TYPES else 0
            return 1 if self._is_plain_fact(part) else 2

        return sorted(conjuncts(condition.body), key=rank)

    def _join(self, parts: list[Formula]) -> tuple[list[Binding], Formula | None]:
        """The bindings that meet the most parts in a row, and the part that stops them."""
        bindings: list[Binding] = [{}]
        for part in parts:
            tried = (each for binding in bindings for each in self._extensions(part, binding))
            fitting = [x for x in islice(tried, MOST_BINDINGS) if self._holds(_bound(part, x))]
            if not fitting:
                return bindings, part
            bindings = fitting
        return bindings, None

    def _extensions(self, part: Formula, binding: Binding) -> Iterator[Binding]:
        """The ways to bind the rest of a part's variables that might make it hold."""
        unbound = [x for x in free_variables(part) if x not in binding]
        if unbound and isinstance(part, tuple) and self._is_plain_fact(part):
            pattern = substitute(part, binding)
            found = (unify(pattern, fact) for fact in self._facts.get(str(part[0]), ()))
            return (binding | each for each in found if each is not None)
        choices = product(self._terms, repeat=len(unbound))
        return (binding | dict(zip(unbound, terms, strict=True)) for terms in choices)

    def _is_plain_fact(self, atom: Atom) -> bool:
        return atom[0] not in (IS, EQUAL) and atom[0] not in self._definitions

    @cached_property
    def _facts(self) -> dict[str, list[Atom]]:
        return by_predicate(sorted(self._state.facts(), key=str))

    @cached_property
    def _terms(self) -> list[Term]:
        """The things, and the words that facts use, such as the names of substances."""
        used = (term for facts in self._facts.values() for fact in facts for term in fact[1:])
        return list(dict.fromkeys([*self._grounding.model.things, *used]))

    @cached_property
    def _own_words(self) -> frozenset[str]:
        return _words_of_own_files(self._grounding.model.domain)


@lru_cache(maxsize=8)
def _words_of_own_files(domain: tuple[Text, ...]) -> frozenset[str]:
    code = (re.sub(r';.*|"[^"]*"', "", x.content) for x in domain if x.name.startswith(OWN_FILES))
    return frozenset(re.findall(r"[\w-]+", " ".join(code)))


def _bound(formula: Formula, binding: Binding) -> Formula:
    """Like `renamed`, but a quantifier's own variables are left alone."""
    match formula:
        case Exists(variables, body, count):
            outer = {x: value for x, value in binding.items() if x not in variables}
            return Exists(variables, _bound(body, outer), count)
        case Not(part):
            return Not(_bound(part, binding))
        case And(parts):
            return And(tuple(_bound(part, binding) for part in parts))
        case Or(parts, count):
            return Or(tuple(_bound(part, binding) for part in parts), count)
    return renamed(formula, binding)


def _pattern(text: str) -> Formula:
    """Reads `close agent ?x`, or `not is ?x can grabbable`."""
    atom = tuple(text.removeprefix("not ").split(" ", 2))
    return Not(atom) if text.startswith("not ") else atom
