"""Takes a step or a refusal, and gives its reason in a sentence, by kb/reasons.toml."""

import re
from collections.abc import Sequence
from functools import cache

import msgspec
from msgspec import Struct

from hearth.shared.home.files import BUILT_IN, commas
from hearth.shared.home.goals import Goal
from hearth.shared.home.phrases import sought_in_words
from hearth.shared.planning.explanation.justification import Justifier, Purpose
from hearth.shared.planning.explanation.phrases import is_plural
from hearth.shared.planning.model.actors import actor_name
from hearth.shared.planning.model.plans import Conflict, Plan
from hearth.shared.runtime.bus.messages import Result
from hearth.shared.text import listed


class Wording(Struct, forbid_unknown_fields=True):
    idle: str
    separable: str
    instead: list[str]
    surface: str
    person: str
    hands: dict[str, str]
    step: dict[str, str]
    pddl: dict[str, str]
    refusal: dict[str, str]
    pronouns: dict[str, str]
    past: dict[str, str]


@cache
def wording() -> Wording:
    return msgspec.toml.decode((BUILT_IN / "reasons.toml").read_bytes(), type=Wording)


def past_tense(order: str) -> str:
    """Turns `pick up the milk` into `picked up the milk`."""
    verb, space, rest = order.partition(" ")
    if verb in wording().past:
        return wording().past[verb] + space + rest
    stem = re.sub(r"(?<=[^aeiou])y$", "i", verb.removesuffix("e"))
    if re.fullmatch(r"(un)?[^aeiou]+[aeiou][^aeiouwxy]", verb):  # as in `plug` and `unplug`
        stem += verb[-1]
    return f"{stem}ed{space}{rest}"


class StepSentences:
    """The sentences for the steps of one plan."""

    def __init__(self, plan: Plan, goal: Goal, justifier: Justifier, is_preview: bool) -> None:
        self._plan, self._goal, self._justifier = plan, goal, justifier
        self._is_preview = is_preview

    def of(self, index: int, words: str) -> str:
        """The sentence for one step. `words` describe the step as it was taken."""
        if self._justifier.names is None:
            return f"{self._in_pddl(index, self._justifier.purpose(index))}."
        return f"{self._in_english(index, words, self._telling_purpose(index))}."

    def _telling_purpose(self, index: int) -> Purpose:
        """The purpose worth telling, skipping an activity's side goals such as holding a mug."""
        purposes, things = self._justifier.purposes(index), {*self._justifier.things(index)}
        first = next(purposes)
        if first.users or first.kind != "goal" or not self._goal.activity:
            return first

        def is_telling(purpose: Purpose) -> bool:
            return purpose.kind == "goal" and any(
                self._is_idle(at) or things & {*self._justifier.things(at)}
                for at in purpose.users[:1]
            )

        return next(filter(is_telling, purposes), first)

    def _in_pddl(self, index: int, purpose: Purpose) -> str:
        following = [self._justifier.words(at) for at in self._following(index, purpose)[:1]]
        form = "leads_on" if following else "brings_about"
        form = "clearing" if purpose.kind == "clearing" else form
        return wording().pddl[form].format(next=listed(following), goal=purpose.words)

    def _in_english(self, index: int, words: str, purpose: Purpose) -> str:
        forms, following = wording().step, self._following(index, purpose)
        who = self._who(index)
        fields = {
            "did": f"{who} would {words}" if self._is_preview else f"{who} {past_tense(words)}",
            "who": self._who(following[0]) if following else who,
            "whom": "us" if self._justifier.is_of_team else "me",
            "next": listed(self._with_pronouns(index, following)),
            "goal": purpose.words,
            "rule": purpose.cited,
            "sought": sought_in_words(self._plan.assumption) if self._plan.assumption else "",
            "activity": _in_second_person(self._goal.activity),
        }

        def say(form: str, **more: str) -> str:
            return forms[form].format(**fields, **more)

        sentence = fields["did"]
        if following:
            sentence = say(
                "frees_a_hand" if self._frees_a_hand(index, following[0]) else "leads_on"
            )
        if purpose.kind == "look":
            return say("looks_on" if following else "look")
        if purpose.kind != "goal":
            return say(purpose.kind, sentence=sentence)
        if self._goal.overrides_rules:
            return say("safety", sentence=sentence)
        is_left_to_happen = purpose.last is None or self._is_idle(purpose.last)
        if is_left_to_happen and not (following and self._goal.activity):
            sentence = say("brings_about", sentence=sentence)
        if self._goal.activity:
            return say("of_activity", sentence=sentence)
        return say("asked") if sentence == fields["did"] else sentence

    def _following(self, index: int, purpose: Purpose) -> list[int]:
        """The step that this one is for, and in an errand, the step that completes the errand."""
        users = [at for at in purpose.users if not self._is_idle(at)]
        steps = users[:1]
        # To walk to the fridge and to open it are both for the milk.
        if users and self._justifier.things(index) == self._justifier.things(users[0]):
            further = [at for at in self._justifier.purpose(users[0]).users if at in users]
            steps = further[:1] or steps
        last, is_errand = purpose.last, purpose.kind == "goal" and not self._goal.activity
        if is_errand and last is not None and last not in (index, *steps):
            named = self._justifier.things([index, *steps][-1])
            is_same_part = {*self._justifier.things(last)[:1]} <= {*named}
            if (is_same_part or not purpose.has_parts) and not self._is_idle(last):
                steps.append(last)
        return [at for at in steps if self._who(at) == self._who(steps[0])]

    def _frees_a_hand(self, index: int, user: int) -> bool:
        """Whether a step lets go of a thing, and a later step on other things needs the hand."""
        hands = wording().hands
        return (
            any(fact[0] == hands["holding"] for fact in self._plan.steps[index].losses)
            and {*self._justifier.things(index)}.isdisjoint(self._justifier.things(user))
            and any(need.predicate == hands["free"] for need in self._justifier.conditions(user))
        )

    def _is_idle(self, index: int) -> bool:
        return self._plan.steps[index].action.verb in commas(wording().idle)

    def _who(self, index: int) -> str:
        return actor_name(self._plan.steps[index].actor) if self._justifier.is_of_team else "I"

    def _with_pronouns(self, index: int, following: list[int]) -> list[str]:
        """The words of the steps that follow, with `it` for the thing that was just named."""
        said, names = [], self._justifier.names or {}
        for before, at in zip([index, *following], following, strict=False):
            words, things = self._justifier.words(at), self._justifier.things(before)
            if len(things) == 1 and things[0] in self._justifier.things(at):
                name, is_person = (
                    names[things[0]],
                    self._justifier.is_a(things[0], wording().person),
                )
                if name.startswith("the "):
                    pronoun = "them" if is_person or is_plural(name) else "it"
                    words = _with_pronoun(words, name, pronoun)
            said.append(words)
        return said


def _with_pronoun(words: str, name: str, pronoun: str) -> str:
    """`pick up the milk` becomes `pick it up`."""
    verb = words.removesuffix(f" {name}")
    if verb in commas(wording().separable):
        return verb.replace(" ", f" {pronoun} ")
    return words.replace(name, pronoun) if words.count(name) == 1 else words


def _in_second_person(request: str) -> str:
    return " ".join(wording().pronouns.get(word, word) for word in request.split())


def of_refusal(result: Result, conflict: Conflict | None, requests: Sequence[str]) -> str:
    """`requests` are what could be asked for instead."""
    forms, reason = wording().refusal, result.reason.rstrip(".")
    if result.status in ("unclear", "rejected") or not reason:
        return ""
    if result.status != "impossible":
        return forms["unfinished"].format(reason=reason)
    form, remedy = "impossible", conflict.remedy if conflict else ""
    if conflict and conflict.is_by_rule:
        form, reason = "forbidden", listed([rule.cited for rule in conflict.rules])
    advice = forms["instead" if requests else "remedy" if remedy else "otherwise"]
    said = listed([f'"{each}"' for each in requests], "or")
    return f"{forms[form].format(reason=reason)} {advice.format(requests=said, remedy=remedy)}"
