"""Takes a plan's text and gives its lines, each marked as a step or as prose.

It sees through fences, comments, numbering and JSON, and leaves reading the actions to `steps`.
"""

import ast
import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from hearth.shared.errors import BadInputError
from hearth.shared.validation.wording import wording

MOST_CHARACTERS = 2**18
LONGEST_LINE = 1_000

_FENCE = re.compile(r"^[ \t]*(?:```|~~~)[^\n`]*\n(.*?)(?:^[ \t]*(?:```|~~~)|\Z)", re.M | re.S)
_NUMBERING = re.compile(
    r"(?:[-*+•]\s+|\(?(?:step\s*)?\d+(?:\.\d+)?\s*(?:[.:)]|-\s|\s(?=[\[<]))\s*)+", re.I
)
_COMMENT = re.compile(r"(?:^|\s)(?:#(?!\d)|//).*|(?:^|(?<=\)))\s*;.*")
_CODE = re.compile(r"<char|\[\s*[A-Za-z_ ]+\]|\(|(?:else:\s*)?[\w.]+\(")
_PROGRAM = re.compile(r"\w\(.*\)|\]\s*<|^(?:if|elif|else|for|while|try|with)\b.*:$")
_SCAFFOLD = re.compile(r"(?:def|from|import)\s.*|\(:?plan|[\W_]*")
_LABEL = re.compile(r"^\W*(?:plan|steps|answer|output)\W*:\W*?\s+(?=[\w\[(<])", re.I)
_NEXT_NUMBER = re.compile(r"(?<=[.;,])\s+(?=\d+[.)]\s)")
_REMARK = re.compile(r"(?<=[)>])\s+(?:-|\u2013|\u2014)\s+[^()<>\[\]]*$")
_JSON_START = re.compile(r"""(?m)(?:^|[:=])[ \t]*(?=\{|\[\s*[\[({"'\]])""")
_VERB_KEYS = ("action", "name", "verb", "skill", "command", "tool", "function", "step", "type")
_REMARK_KEYS = (
    *("step", "index", "number", "type", "reason", "reasoning", "rationale", "why", "thought"),
    *("comment", "description", "explanation", "note", "notes"),
)
_LIST_KEYS = ("plan", "steps", "actions", "script", "program", "action_sequence")


class Call(NamedTuple):
    """A step that came as data."""

    verb: str
    arguments: list[str]


class Item(NamedTuple):
    """One line of the plan, with the role that its place and form give it.

    A `title` stands above the plan, `prose` among or below its steps, and an `aside` outside the
    fence or the JSON that holds them, or as a heading or a remark beside them.
    """

    text: str
    call: Call | None = None
    role: Literal["step", "title", "prose", "aside"] = "step"


class _Pairs(list[tuple[str, Any]]):
    """A JSON object, whose keys may repeat."""


def lay_out(text: str) -> list[Item]:
    if len(text) > MOST_CHARACTERS:
        raise BadInputError(f"a script may have at most {MOST_CHARACTERS:,} characters")
    text = "\n".join(text.splitlines())
    text = re.sub(r"(?s)\A\s*<think>.*?</think>", "", text)
    parts = _FENCE.split(text)  # what is outside the fences and what is inside, by turns
    items = []
    for number, part in enumerate(parts):
        if number % 2 or len(parts) == 1:
            items += _block(part)
        else:
            lines = filter(None, map(str.strip, part.split("\n")))
            items += (Item(line, role="aside" if number else "title") for line in lines)
    return items


def _block(text: str) -> list[Item]:
    """The lines of a text. If it holds a piece of JSON, that is read as data."""
    for start in list(_JSON_START.finditer(text))[:5]:
        with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            data, rest = _data(text[start.end() :])
            before, after = _lines(f"{text[: start.start()]}:"), _lines(f"\n{rest}", begun=True)
            return [*before, *_items(data), *after]
    return _lines(text)


def _data(text: str) -> tuple[Any, str]:
    try:
        data, end = json.JSONDecoder(object_pairs_hook=_Pairs).raw_decode(text)
    except ValueError:  # as Python prints it, or with a comma too many
        end = text.rindex("]" if text[0] == "[" else "}") + 1
        data = json.loads(json.dumps(ast.literal_eval(text[:end])), object_pairs_hook=_Pairs)
    return data, text[end:]


def _items(data: Any) -> Iterator[Item]:
    if isinstance(data, _Pairs):
        if plans := [value for key, value in data if key.lower() in _LIST_KEYS]:
            yield from (item for plan in plans for item in _items(plan))
        elif any(key.lower() in _VERB_KEYS for key, _ in data):
            yield _item(data)
        else:
            yield from (_item(_Pairs([pair])) for pair in data)
    else:
        yield from map(_item, data if isinstance(data, list) else [data])


def _item(data: Any) -> Item:
    if isinstance(data, str):
        return Item(data[_marked(data) :].strip())
    words = list(_leaves(data))
    if isinstance(data, _Pairs):
        fields = {key.lower(): value for key, value in data}
        key = next((key for key in _VERB_KEYS if isinstance(fields.get(key), str)), None)
        if key:
            rest = [(k, v) for k, v in fields.items() if k != key and k not in _REMARK_KEYS]
            words = [fields[key], *_leaves(_Pairs(rest))]
        elif len(data) == 1 and not data[0][0].isdecimal():
            words.insert(0, data[0][0])
    if len(words) < 2:
        return Item("".join(words) or json.dumps(data))
    return Item(" ".join(words), Call(words[0], words[1:]))


def _leaves(data: Any) -> Iterator[str]:
    """The values in JSON data, with each id after its name, and places last."""
    if isinstance(data, _Pairs):
        place = re.compile(r"target|dest|to$|into|on$|in$|place|location|container|surface|recep")
        ranks = {
            key: (bool(place.match(key.lower())), key.lower().endswith("id")) for key, _ in data
        }
        for _, value in sorted(data, key=lambda pair: ranks[pair[0]]):
            yield from _leaves(value)
    elif isinstance(data, list):
        yield from (leaf for each in data for leaf in _leaves(each))
    elif data not in (None, ""):
        yield str(data)


def _lines(text: str, begun: bool = False) -> list[Item]:
    """Classifies each line. Lines set apart above the first marked step are titles."""
    written = [
        part for line in text.split("\n") for part in _NEXT_NUMBER.split(_LABEL.sub("", line))
    ]
    lines = [_REMARK.sub("", _COMMENT.sub("", line)).strip() for line in written]
    marked = [at for at, line in enumerate(lines) if _marked(line) or _CODE.match(line)]
    blanks = [at for at, line in enumerate(written[: min(marked, default=0)]) if not line.strip()]
    preamble = 0 if begun else max(blanks, default=0)
    items: list[Item] = []
    for at, line in enumerate(lines):
        if len(line) > LONGEST_LINE and not _is_talk(line) and at >= preamble:
            raise BadInputError(f"a step may have at most {LONGEST_LINE:,} characters")
        if _SCAFFOLD.fullmatch(line):
            continue
        if at < preamble:
            items.append(Item(line, role="title"))
        elif at in marked or not _is_talk(line):
            items.append(Item(line[_marked(line) :].replace("**", "").strip("*` ")))
            items += (Item(remark, role="aside") for remark in _REMARK.findall(written[at]))
            begun = True
        elif line.strip("*_ ").endswith(":"):
            items.append(Item(line, role="aside" if begun else "title"))
        else:
            items.append(Item(line, role="prose" if begun or not marked else "title"))
    return items


def _marked(line: str) -> int:
    """The length of a line's number or bullet."""
    match = _NUMBERING.match(line)
    return match.end() if match else 0


def _is_talk(line: str) -> bool:
    plain = line.strip("*_ ").lower()
    plain = wording().without_connectives(plain)
    first = re.match(r"[a-z]*", plain)
    if _PROGRAM.search(line):
        return False
    if plain.endswith(":"):
        return True
    gives_an_order = any(word in wording().orders.split() for word in re.findall(r", (\w+)", plain))
    opens_as_talk = bool(first and first[0] in wording().talk.split())
    words = set(plain.split()[1:8])
    is_a_statement = bool(words & set(wording().statements.split())) and words.isdisjoint(
        wording().clauses.split()
    )
    may_be_an_order = bool(first and first[0] in wording().orders.split())
    return (opens_as_talk or (is_a_statement and not may_be_an_order)) and not gives_an_order
