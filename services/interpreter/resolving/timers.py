"""Lists the home's timers in words, and finds those that a "cancel" clause names."""

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import Clause, Question, UnclearError
from hearth.services.interpreter.reading.spelling import singular, split
from hearth.shared.home.time_constraints import Listed


def listing(timers: list[Listed]) -> str:
    return " ".join(f'"{each.words}": {each.when}.' for each in timers) or "No timer is set."


def meant(cancelling: Clause, home: Home) -> list[Listed]:
    """The timers that have every content word that was said. Several only for "all" or a plural."""
    grammar, said = home.words.grammar, split(cancelling.words)
    telling = set(map(singular, set(said).difference(grammar["small"], grammar["timer"])))
    found = [t for t in home.timers if telling <= set(map(singular, split(f"{t.words} {t.when}")))]
    stems = [word[:5] for word in said if word in grammar["timer"]]  # a reminder began "remind"
    found = [each for each in found if any(stem in each.words.lower() for stem in stems)] or found
    found = [each for each in found if each.kind in map(singular, said)] or found
    if not found:
        raise UnclearError(f"there is no such timer. {listing(home.timers)[:-1]}")
    is_many = any(w in grammar["universal"] or w != singular(w) in grammar["timer"] for w in said)
    if found[1:] and not is_many:
        options = tuple(f"cancel the {each.kind} to {each.words}" for each in found)
        raise UnclearError(f"that may be any of {len(found)}", Question("Which one?", options))
    return found
