"""Takes words for a thing, and gives the things that a request would mean by them."""

from hearth.services.interpreter import told
from hearth.services.interpreter.home import Home
from hearth.services.interpreter.resolving import lookup
from hearth.shared.home.beliefs import Beliefs


def things_called(words: str, beliefs: Beliefs, in_home: bool) -> list[int]:
    """The things that the words mean. In the home, names and owners that were told count."""
    home = Home(beliefs)
    home.hear(told.remembered() if in_home else [])
    return lookup.things_called(words, home)
