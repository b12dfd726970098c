"""Reads each step of a plan as an action and the names of its things, in whatever notation."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from hearth.shared.validation.plan_lines import LONGEST_LINE, Item
from hearth.shared.validation.wording import wording

_ACTOR = re.compile(r"\s*<char(\d{1,3})>\s*", re.I)
_BRACKETED = re.compile(r"\[\s*([A-Za-z_ -]+?)\s*\](.*?)(?:\[\d+\])?[\s,;]*")
_ANGLED = re.compile(r"\s*<([^<>]+)>\s*(?:\(\s*(?:\d+\.)?(\d{1,10})\s*\))?")
_CALL = re.compile(r"(?:\w+\.)?(\w+)\s*\((.*)\)[\s,;]*")
_LISP = re.compile(r"\(\s*([\w-]+)([^()]*)\)\s*(?:\[[\d.]+\])?")
_NUMBERED = re.compile(r"(.*?)[\s_.#(-]*(?:id[\s:=]*)?(?<!\d)(\d{1,10})\)?")
_ASSERTION = re.compile(r"assert\s*\(?(.*?)\)?\s*(else:.*)?")
_CLAIM = re.compile(r"""['"]([^'"]+)['"]\s+(to|in|is)\s+['"]([^'"]+)['"]""")
_PLACE = re.compile(r"(.+?) (?:from inside|out of|off of|from|off|on|in|inside) (.+)")


class Mention(Struct, frozen=True):
    """A thing, as a step names it."""

    words: str
    number: int | None = None  # an id, or else which of its class it is
    first: bool = False  # without a number, it means the first of its class
    place: "Mention | None" = None  # where it is said to be


class Claim(Struct, frozen=True):
    """An assertion of ProgPrompt's: that a thing is `close`, in the `hands`, or in a state."""

    thing: Mention
    word: str


class Step(Struct, frozen=True):
    text: str
    verb: str = ""
    things: tuple[Mention, ...] = ()
    fault: str = ""  # why it can't be read
    actor: int = 0  # which of the scene's characters, from 0
    moment: int = 0  # steps that are written side by side share one
    is_beside: bool = False  # it is taken at once with those before it on its line
    unless: Claim | None = None


class Reader:
    def __init__(self, words: Mapping[str, str], arities: Mapping[str, int], literal: bool) -> None:
        """`words` and `arities` give each action's wording and number of parameters.

        If `literal`, as in PDDL, names are not read as English.
        """
        self._arities, self._literal = arities, literal
        self._names = {_squeezed(verb): verb for verb in arities}
        others = {name: verb for verb, names in wording().verbs.items() for name in names.split()}
        if not literal:
            self._names = {name: v for name, v in others.items() if v in arities} | self._names
        phrases = [(phrase, verb) for verb, phrase in words.items()]
        phrases += (
            (phrase, verb) for verb in arities for phrase in wording().phrases.get(verb, ())
        )
        phrases.sort(key=lambda pair: -len(re.sub(r"\{\w*\}", "", pair[0])))
        self._first_words: defaultdict[str, set[str]] = defaultdict(set)
        for phrase, verb in phrases:
            self._first_words[phrase.split()[0]].add(verb)
        self._phrases = [(_pattern(phrase), verb) for phrase, verb in phrases]

    def read(self, items: Sequence[Item]) -> list[Step]:
        steps: list[Step] = []
        claim: Claim | None = None
        for moment, item in enumerate(items):
            if item.role != "step":
                continue
            text = item.text
            if assertion := _ASSERTION.fullmatch(text):
                claim, text = _claim(assertion[1]), assertion[2] or ""
                if claim is None:
                    steps.append(Step(item.text, fault="the assertion can't be read"))
                if not text:
                    continue
            recovers = text.startswith("else:")
            if item.call:
                found = [self._called(text, item.call.verb, item.call.arguments)]
            else:
                found = list(self._line(text.removeprefix("else:").strip()))
            steps += (replace(s, moment=moment, unless=claim if recovers else None) for s in found)
        if steps and _squeezed(steps[-1].text) in wording().ends.split() and steps[-1].fault:
            steps.pop()
        return steps

    def sentence(self, text: str) -> list[Step]:
        """The steps that a line of prose would be, such as "Then you turn on the stove"."""
        return [replace(step, text=text) for step in self._line(text[:LONGEST_LINE])]

    def first_words(self) -> dict[str, set[str]]:
        """The verbs that can begin a step in English, each with the actions that it may name."""
        return self._first_words

    def _line(self, text: str) -> Iterator[Step]:
        if _ACTOR.match(text) or re.search(rf"\|{_ACTOR.pattern}", text, re.I):
            for at, part in enumerate(map(str.strip, text.split("|"))):
                actor = _ACTOR.match(part)
                step = self._step(part[actor.end() :] if actor else part)
                number = int(actor[1]) if actor else 0
                yield replace(step, text=part, actor=number, is_beside=at > 0)
        elif len(parts := re.split(r"(?<=\))\s*[;,]?\s*(?=[\[(][A-Za-z]|[a-z_]+\()", text)) > 1:
            yield from map(self._step, parts)
        else:
            joints = r",? (?:and then|then|and) |, (?=\w+ (?:the|it|to)\b)|\. |; "
            steps = [self._step(part) for part in re.split(joints, _plain(text))]
            several = len(steps) > 1 and not any(step.fault for step in steps)
            yield from steps if several else [self._step(text)]

    def _step(self, text: str) -> Step:
        if match := _BRACKETED.fullmatch(text):
            verb, rest = match[1], match[2].strip()
            if not _ANGLED.sub("", rest).strip():
                things = (
                    Mention(w.lower(), int(n) if n else None, True)
                    for w, n in _ANGLED.findall(rest)
                )
                return self._action(text, verb, list(things))
            return self._called(text, verb, re.split(r"[,\s]+", rest))
        if match := _CALL.fullmatch(text):
            arguments = (re.sub(r"^\s*\w+\s*=", "", each) for each in match[2].split(","))
            return self._called(text, match[1], list(arguments))
        if match := _LISP.fullmatch(text):
            return self._called(text, match[1], match[2].split())
        return self._english(text)

    def _called(self, text: str, verb: str, arguments: Sequence[str]) -> Step:
        things: list[Mention] = []
        for argument in filter(None, (each.strip(" '\"<>") for each in arguments)):
            thing = Mention(argument.lower()) if self._literal else _mention(argument)
            if not thing.words and things and things[-1].number is None:  # a name, then its id
                thing = replace(things.pop(), number=thing.number)
            things.append(thing)
        if things and not self._literal and things[0].words in wording().actors.split():
            without = self._action(text, verb, things[1:])
            if not without.fault:
                return without
        return self._action(text, verb, things)

    def _action(self, text: str, name: str, things: Sequence[Mention]) -> Step:
        squeezed = _squeezed(name)
        verb = self._names.get(f"{squeezed}/{len(things)}") or self._names.get(squeezed)
        verb = name.lower() if self._literal and name.lower() in self._arities else verb
        if verb is None:
            return Step(text, fault=f"there is no action {name}")
        if len(things) != (arity := self._arities[verb]):
            return Step(text, fault=f"{verb} takes {arity} thing{'' if arity == 1 else 's'}")
        return Step(text, verb, tuple(things))

    def _english(self, text: str) -> Step:
        plain = _plain(text)
        for pattern, verb in self._phrases:
            if match := pattern.fullmatch(plain):
                found = match.groupdict()
                things = [_noun(found[name]) for name in sorted(found) if name != "source"]
                if "source" in found:
                    things[0] = replace(things[0], place=_noun(found["source"]))
                return Step(text, verb, tuple(things))
        verb, _, rest = plain.partition(" ")
        bare = self._action(text, verb, [_noun(rest)] if rest else [])
        if bare.fault and not (listed := self._called(text, verb, rest.split())).fault:
            return listed
        return bare if not bare.fault else Step(text, fault="it can't be read as an action")


def _plain(text: str) -> str:
    words = " ".join(text.lower().replace("*", "").replace("`", "").split())
    return wording().as_an_order(words).rstrip(".!,; ")


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _pattern(phrase: str) -> re.Pattern[str]:
    parts = re.split(r"\{(\w*)\}", phrase.lower())
    text = re.escape(parts[0])
    for at, (name, after) in enumerate(zip(parts[1::2], parts[2::2], strict=True)):
        group = "source" if name == "from" else f"thing{name or at}"
        text += f"(?P={group})" if f"<{group}>" in text else f"(?P<{group}>.+?)"
        text += re.escape(after)
    return re.compile(text)


def _noun(phrase: str) -> Mention:
    if match := _PLACE.fullmatch(phrase):
        return replace(_mention(match[1]), place=_mention(match[2]))
    return _mention(phrase)


def _mention(phrase: str) -> Mention:
    words = phrase.lower().replace("<", "").replace(">", "").split()
    if words[1:] and words[0] in wording().articles.split():
        del words[0]
    text = " ".join(words)
    match = _NUMBERED.fullmatch(text)
    return Mention(match[1], int(match[2])) if match else Mention(text)


def _claim(text: str) -> Claim | None:
    if not (match := _CLAIM.fullmatch(text.strip())):
        return None
    thing, word = (match[3], match[1]) if match[2] == "to" else (match[1], match[3])
    return Claim(_mention(thing), word.lower())
