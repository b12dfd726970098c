"""Resolves a script's names for things: a `Mention` in, and the ids that it may mean out."""

import re
from collections import defaultdict

from inflection import singularize

from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.kinds import graph
from hearth.shared.home.worlds import world
from hearth.shared.validation.steps import Mention
from hearth.shared.validation.wording import wording


class UnknownThingError(Exception):
    pass


class MentionResolver:
    def __init__(self, beliefs: Beliefs) -> None:
        self._beliefs, kinds = beliefs, graph()
        self._own: defaultdict[str, list[int]] = defaultdict(list)
        self._kin: defaultdict[str, list[int]] = defaultdict(list)
        for x, thing in sorted(beliefs.things.items()):
            for name in {_key(thing.type), _key(kinds.called(thing.type))}:
                self._own[name].append(x)
            lineage = kinds.lineage(thing.type)[1:]
            for name in {_key(word) for kind in lineage for word in (kind, kinds.called(kind))}:
                self._kin[name].append(x)

    def things(self, mention: Mention) -> list[int]:
        """The things that a mention may mean. Raises `UnknownThingError` if there are none."""
        name, number = mention.words, mention.number
        if world(self._beliefs.world).has_kinds:
            found = self._numbered(mention)
        else:
            found = [x for x, thing in self._beliefs.things.items() if thing.type == name]
        if not found:
            which = "" if number is None else f" with the id {number}"
            raise UnknownThingError(f"the scene has no {name or 'thing'}{which}")
        return found

    def _numbered(self, mention: Mention) -> list[int]:
        own, others = self._called(mention.words)
        if mention.number is None:
            found = own or others
            return found[:1] if mention.first else found
        is_bare = not mention.words and mention.number in self._beliefs.things
        if is_bare or mention.number in (*own, *others):
            return [mention.number]
        return (own or others)[mention.number - 1 : mention.number] if mention.number else []

    def _called(self, words: str) -> tuple[list[int], list[int]]:
        """Two lists: things of exactly that class, and things of that kind or of a synonym."""
        parts = words.split()
        if parts[1:] and parts[-1] in wording().parts.split() and _key(words) not in self._own:
            own, others = self._called(" ".join(parts[:-1]))
            if opening := [
                x for x in own or others if "can_open" in self._beliefs.things[x].attributes
            ]:
                return opening, []
        for at in range(len(parts)):
            noun = " ".join(parts[at:])
            for key in _key(noun), _key(singularize(noun)):
                alike = (x for name in wording().same_as(key) for x in self._own.get(name, ()))
                own, others = self._own.get(key, []), [*self._kin.get(key, ()), *alike]
                if own or others:
                    return self._in_states(own, parts[:at]), self._in_states(others, parts[:at])
        return [], []

    def _in_states(self, things: list[int], states: list[str]) -> list[int]:
        return [x for x in things if {*states} <= {*self._beliefs.things[x].states}]


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
