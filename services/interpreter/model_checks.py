"""Checks a language model's reading against the words, for anything invented or left out.

It raises `UnclearError` if so. The reading must agree with what the lexicon knows of each word. For
an unknown word, the model's guess is accepted.
"""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import QUESTIONS, Clause, Description, Time, UnclearError
from hearth.services.interpreter.reading import negation, reader
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.services.interpreter.reading.spelling import split
from hearth.services.interpreter.reading.tokens import PREPOSITIONS, Token
from hearth.shared.home.files import commas

# Words of these classes have other uses, as "on" and "open" do, so they needn't name a state.
NOT_ONLY_STATES = (*PREPOSITIONS, "particle", "noun")


def vet(clauses: Sequence[Clause], text: str, tokens: Sequence[Token], home: Home) -> None:
    parts = [part for clause in clauses for part in _parts(clause)]
    spelt = lexicon().spelt(text, {})[0]
    if made_up := next(_invented(parts, f"{text.lower()} {' '.join(spelt)}", tokens), ""):
        raise UnclearError(f"it named {made_up[:40]!r}, which was not said")
    if any(each.act == "forget" for each in clauses) and "forget" not in spelt:
        raise UnclearError("nothing is forgotten on its word alone")
    lost = _lost(clauses, parts, text, tokens, home)
    if word := negation.left_out(spelt, clauses) or next(lost, ""):
        raise UnclearError(f"its reading leaves out {word!r}")


def senses_of(token: Token) -> list[str]:
    """The senses that a word has as a verb."""
    return [each for symbol in token.classes for each in token.values(symbol, "verbs")]


def _parts(part: object) -> Iterator[Struct]:
    """Every clause, phrase and time in a part of a meaning, however deep."""
    if isinstance(part, Struct):
        yield part
        part = tuple(getattr(part, name) for name in part.__struct_fields__)
    for each in part if isinstance(part, tuple) else ():
        yield from _parts(each)


def _invented(parts: Sequence[Struct], said: str, tokens: Sequence[Token]) -> Iterator[str]:
    things = [each for each in parts if isinstance(each, Description)]
    quoted = [x for each in things for x in (each.noun, each.portion, *each.qualities)]
    quoted += (each.words for each in parts if isinstance(each, Clause))
    quoted = [x for x in quoted if x != "person"]  # which "someone" stands for
    yield from (x for x in quoted if not all(word in said for word in x.lower().split()))
    numbers = {x for token in tokens for x in _numbers(token)}
    is_all_known = all(token.known for token in tokens)
    for value in (each.value for each in parts if isinstance(each, Time)):
        figures = {x for x in value if x.isdecimal() and x != "1" and x not in said}
        if (numbers and figures - numbers) or (is_all_known and not reader.found("one_time", said)):
            yield " ".join(value)
    if is_all_known:
        counts = (str(x) for each in things for x in (each.count, each.id) if x > 2)  # or "both"
        yield from (x for x in counts if x not in numbers)
        states = {x for token in tokens for x in token.values("state", "states")}
        yield from (x for each in things for x in each.states if x not in states)


def _lost(
    clauses: Sequence[Clause],
    parts: Sequence[Struct],
    text: str,
    tokens: Sequence[Token],
    home: Home,
) -> Iterator[str]:
    things = [each for each in parts if isinstance(each, Description)]
    deeds = [each for each in parts if isinstance(each, Clause)]
    times = [each for each in parts if isinstance(each, Time)]
    kinds = [kind for each in things for kind in each.kinds]
    verbs = {verb for each in deeds for verb in each.verbs}
    values = {x for each in deeds for x in (*each.states, str(each.count))}
    values.update(str(x) for y in things for x in (*y.states, y.count, y.id, y.ordinal))
    values.update(x for each in times for x in each.value)
    is_order = any(each.act == "do" for each in clauses)
    is_plain_order = any(each.act == "do" and not each.condition for each in clauses)
    is_plain_order &= not any(x.but or x.message for x in clauses)
    is_plain_order &= not any(x.act in (*negation.BANS, *QUESTIONS) for x in clauses)
    rough = {x for each in home.words.cautions.values() for x in commas(each.verbs)}
    kept = {word for phrase in _phrases(clauses, parts, home) for word in split(phrase)}
    typed = set(split(text))  # a word that the spelling checker put in is not held against it

    def is_lost(token: Token) -> bool:
        senses = senses_of(token)
        if verbs.intersection(senses) or kept.issuperset(token.text.split()):
            return False
        if is_plain_order and token.has("unsettling", "excepting", "violent"):
            return True
        if token.has("part") or (token.has("things", "thing") and things):
            return False  # "the fridge door", "the smallest thing"
        if named := token.values("noun", "kinds"):
            is_covered = home.are(kinds, *named) or home.are(named, *kinds)
            return not (is_covered or any(each.activity for each in clauses))
        if not is_order or any(each.activity for each in clauses):
            return False
        is_rough = not (rough.isdisjoint(senses) or any(each.portion for each in things))
        wanted = [x for x in _numbers(token) if x != "1" and not times]
        if not (senses or token.has(*NOT_ONLY_STATES) or verbs - _moves(home)):
            wanted += token.values("state", "states")
        return is_rough or (bool(wanted) and values.isdisjoint(wanted))

    yield from (x.text for x in tokens if x.text.split()[0] in typed and is_lost(x))
    if is_order and not times and reader.found("one_time", text):
        yield "when it is to be done"


def _phrases(clauses: Sequence[Clause], parts: Sequence[Struct], home: Home) -> Iterator[str]:
    """The words that a reading has a use for. A remark beside an order is no use for its words."""
    is_order = any(each.act == "do" for each in clauses)
    for part in parts:
        if isinstance(part, Description):
            yield from (part.noun, part.portion, part.owner, *part.qualities)
            yield from (x for look in part.looks for y in look.split() for x in _looks(y, home))
        elif isinstance(part, Clause):
            if part.needs or not (is_order and part in clauses):
                yield part.words
            yield from (x for look in part.looks for x in _looks(look, home))
            yield from home.words.asking_about.get(part.topic, ())
            yield home.words.topics[part.topic].say if part.topic in home.words.topics else ""


def _looks(look: str, home: Home) -> list[str]:
    return [look, *home.words.looks.get(look, ())]


def _moves(home: Home) -> set[str]:
    """The verbs that bring no state about, so that one which is said must describe a thing."""
    return {name for name, sense in home.words.verbs.items() if sense.frame}


def _numbers(token: Token) -> list[str]:
    return [str(value) for _, value in token.classes.get("number", ())]
