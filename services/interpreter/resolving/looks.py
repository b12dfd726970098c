"""Compares the looks that words give a person or a thing with those that its world reports."""

from hearth.services.interpreter.reading.spelling import split
from hearth.shared.home.beliefs import Thing
from hearth.shared.home.words import words


def has_look(thing: Thing, look: str) -> bool | None:
    """Whether a thing looks so. None if the world says nothing that bears on it."""
    wanted, shown = _plain(look), _shown(thing)
    if any(wanted <= each for each in shown):
        return True
    for feature, rivals in words().features.items():
        if wanted.intersection(rivals) and look_of(thing, feature):
            return False
    # Of a person whose pose is reported, a gesture or a hat would be reported too.
    is_adjective = look in words().grammar["quality"] or wanted & {*words().features["gender"]}
    return False if look_of(thing, "pose") and not is_adjective else None


def look_of(thing: Thing, feature: str) -> str:
    """A thing's look of one feature, such as `sitting` for `pose`; or "" if none is reported."""
    rivals = words().features[feature]
    return next((look for each in _shown(thing) for look in rivals if look in each), "")


def _shown(thing: Thing) -> list[set[str]]:
    return [_plain(each) for each in (*thing.looks, *thing.states, thing.type)]


def _plain(look: str) -> set[str]:
    """The words of a look, with each synonym replaced by the look's own name."""
    names = {word: name for name, synonyms in words().looks.items() for word in synonyms}
    return {names.get(word, word) for word in split(look)}
