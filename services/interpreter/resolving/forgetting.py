"""Finds what a "forget" clause names among the things that were told and the rules that are kept.

Nothing is forgotten on a guess: where the words fit several things, or fit one only in part, the
speaker is asked.
"""

from collections.abc import Sequence
from os.path import commonpath

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import Clause, Question, UnclearError
from hearth.services.interpreter.reading.spelling import singular, split
from hearth.services.interpreter.reading.tokens import tokens_of
from hearth.services.interpreter.told import Told
from hearth.shared.home.time_constraints import Listed

STEM = 5  # letters that two forms of a word share, as "allergy" and "allergic" do

Entry = Told | Listed


def forgotten(clause: Clause, home: Home, just_told: Sequence[str]) -> list[Entry]:
    """What to forget, which may be nothing. `just_told` is what the turn before told, in words."""
    entries: list[Entry] = [*home.told, *(each for each in home.timers if each.kind == "rule")]
    if exact := [each for each in entries if _plain(each.words) == _plain(clause.words)]:
        return exact
    if "rules" in clause.scope:
        entries = [each for each in entries if isinstance(each, Listed) or each.sort == "rule"]
    if not clause.words:
        latest = [each for each in entries if each.words in just_told]
        return entries if "all" in clause.scope else latest or _only(entries)
    nouns, others = _content(clause.words, home)
    about = [each for each in entries if all(_is_about(each, *noun, home) for noun in nouns)]
    named = [each for each in about if all(_says(each, word) for word in others)]
    if named and (nouns or others) and "unsure" not in clause.scope:
        return named if "all" in clause.scope else _only(named)
    if named or (about and nouns):
        reason = "can't tell what is to be forgotten" if named else "you never told me that"
        raise _question(reason, named or about)
    return []


def _only(entries: list[Entry]) -> list[Entry]:
    if entries[1:]:
        raise _question(f"that may be any of {len(entries)} things that I was told", entries)
    return entries


def _question(reason: str, entries: list[Entry]) -> UnclearError:
    if entries[1:]:
        options = tuple(f"forget that {each.words.replace(',', '')}" for each in entries)
        return UnclearError(reason, Question("Which shall I forget?", options))
    words = entries[0].words
    waiting = (Clause("forget", words=words),)
    return UnclearError(
        reason, Question(f'Shall I forget "{words}"?', ("yes", "no"), clauses=waiting)
    )


def _plain(words: str) -> list[str]:
    return [token.text for token in tokens_of(words.replace(",", ""))]


def _content(words: str, home: Home) -> tuple[list[tuple[str, str]], list[str]]:
    """The nouns with their kinds, and the other content words, with "you" for "I"."""
    nouns, others = [], []
    for token in tokens_of(words):
        if token.text in ("i", "my", "me"):
            others.append("you")
        elif token.has("noun"):
            nouns.append((token.text, token.field("noun", "kinds")))
        elif not token.has("small", "filler"):
            others += (
                word for word in token.text.split() if word not in home.words.grammar["small"]
            )
    return nouns, others


def _is_about(entry: Entry, noun: str, kind: str, home: Home) -> bool:
    """The entry names that kind of thing, or a narrower one."""
    named = [token.field("noun", "kinds") for token in tokens_of(entry.words)]
    return home.are(filter(None, named), kind) or all(_says(entry, word) for word in noun.split())


def _says(entry: Entry, word: str) -> bool:
    said = ("you" if each == "your" else singular(each) for each in split(entry.words))
    return any(each == singular(word) or len(commonpath([each, word])) >= STEM for each in said)
