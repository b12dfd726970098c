"""Decides what a line of prose does to a plan: nothing, a step, or a step that can't be read.

A plan is only valid if all of it was checked. So prose is passed over only when it can't be a step
or when it merely describes the steps that are there.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import snowballstemmer
from msgspec.structs import replace

from hearth.shared.validation.mentions import MentionResolver, UnknownThingError
from hearth.shared.validation.plan_lines import Item
from hearth.shared.validation.steps import Mention, Reader, Step
from hearth.shared.validation.wording import wording

MAY_BE_A_STEP = "it may be a step, but can't be read as one; write it as a step, or leave it out"
LONGEST_NAME = 3  # words
_CLAUSE_END = re.compile(r"[.,;:!?]|\b(?:and|then|but|before|after|while)\b")


class Script(NamedTuple):
    steps: list[Step]
    prose: list[str]  # the lines that were passed over


def read_script(items: Sequence[Item], reader: Reader, resolver: MentionResolver) -> Script:
    """A plan's steps in order, including any that are written as prose."""
    written = reader.read(items)
    prose = _Prose(reader, resolver, written)
    script = Script(written.copy(), [])
    for moment, item in enumerate(items):
        if item.role != "step":
            hidden = prose.steps_in(item)
            script.steps.extend(replace(step, moment=moment) for step in hidden)
            if not hidden:
                script.prose.append(item.text)
    script.steps.sort(key=lambda step: step.moment)
    return script


class _Prose:
    def __init__(self, reader: Reader, resolver: MentionResolver, written: Sequence[Step]) -> None:
        self._reader, self._resolver = reader, resolver
        self._stem = snowballstemmer.stemmer("english").stemWord
        self._actions = self._actions_by_stem(reader.first_words())
        self._done = {(step.verb, x) for step in written for x in self._things(step.things)}
        self._has_steps = bool(written)

    def steps_in(self, item: Item) -> list[Step]:
        steps = self._reader.sentence(item.text)
        is_readable = all(not step.fault and self._all_exist(step.things) for step in steps)
        if item.role == "title" and self._has_steps:
            # A title only summarises the plan, unless it is about things that no step uses.
            used = {x for _, x in self._done}
            is_apart = any(used.isdisjoint(self._things(step.things)) for step in steps)
            is_suspect = is_readable and is_apart
        elif item.role != "aside" and is_readable:
            return steps
        else:
            is_suspect = self._mentions_an_extra_action(item.text)
        return [Step(item.text, fault=MAY_BE_A_STEP)] if is_suspect else []

    def _mentions_an_extra_action(self, line: str) -> bool:
        """Whether the line mentions an action on a thing that none of the steps performs."""
        things: set[int] = set()
        for clause in _CLAUSE_END.split(line.lower()):
            words = re.findall(r"[\w'-]+", clause)
            # A clause that names no thing is about those of the clause before it.
            things = self._things(list(_phrases(words))) or things
            if not things and wording().pronouns_in(words):
                things = {x for _, x in self._done}
            verbs = [stem for stem in map(self._stem, words) if stem in self._actions]
            if things and any(
                self._done.isdisjoint(product(self._actions[verb], things)) for verb in verbs
            ):
                return True
            if things and not verbs and wording().gives_an_order(" ".join(words)):
                return True
        return False

    def _actions_by_stem(self, first_words: Mapping[str, set[str]]) -> dict[str, set[str]]:
        actions = {self._stem(word): names for word, names in first_words.items()}
        for form, verb in wording().irregular.items():
            actions[self._stem(form)] = actions.get(self._stem(verb), set())
        return actions

    def _all_exist(self, mentions: Sequence[Mention]) -> bool:
        return all(wording().pronouns_in([x.words]) or self._things([x]) for x in mentions)

    def _things(self, mentions: Sequence[Mention]) -> set[int]:
        found = set()
        for mention in mentions:
            try:
                found.update(self._resolver.things(mention))
            except UnknownThingError:
                continue
        return found


def _phrases(words: Sequence[str]) -> Iterator[Mention]:
    for start in range(len(words)):
        for end in range(start + 1, min(start + LONGEST_NAME, len(words)) + 1):
            yield Mention(" ".join(words[start:end]))
