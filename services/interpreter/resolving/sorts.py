"""Tells what sort of thing a phrase is about, before any one thing is chosen for it."""

from contextlib import suppress

from hearth.services.interpreter.meaning import Description, UnclearError
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.referents import Group, Referent, things_of
from hearth.shared.home.files import commas
from hearth.shared.home.household import usual_contents

POURED, VESSEL = "poured", "vessel"


def is_of(wanted: Description, kinds: str, finder: Finder, *pronouns: str) -> bool:
    """`kinds` are between commas. Each of the `pronouns` counts as being of them."""
    home, named = finder.home, commas(kinds)
    if wanted.pronoun in pronouns or (wanted.pronoun == "me" and "person" in named):
        return True
    group = _named(wanted, finder)
    own = finder.kinds(group)[: None if things_of(group) else 1]
    if not (things_of(group) or home.of_kinds(own)):  # the only "jug" may be an electric jug
        own = [
            x for x in wanted.kinds if x in home.classes and x.endswith(f"_{wanted.noun}")
        ] or own
    if POURED in named and any(usual_contents(kind, home.graph) for kind in own):
        return True
    return bool(own) and all(home.are([x], *named) for x in own)


def _named(wanted: Description, finder: Finder) -> Group:
    """What a phrase is about, without choosing among the things that fit it."""
    if wanted.pronoun == "him":
        with suppress(UnclearError):
            return finder.find(wanted)
    if wanted.points_back:
        things = (group for group in finder.focus if not finder.suits(group, "person"))
        return next(iter(finder.said[:1] or things), ())
    if wanted.named:
        return finder.find(wanted)
    return (Referent(wanted, tuple(finder.matcher.servings(wanted))),)
