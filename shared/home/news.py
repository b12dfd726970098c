"""Records of what a person has reported of their home, for a simulated world to apply."""

import typing

from msgspec import Struct

# The room of those who have gone out. It is made when someone first does.
OUTSIDE = "out_of_the_house"


class Change(Struct, frozen=True, omit_defaults=True):
    """`move` has a thing and a place, and `add` and `spill` a name and a place.

    `finish` takes a thing away, or if it is a dish, what was served in it. Cutlery is left dirty.
    `divide` sets a portion of a thing beside it, as a slice of a loaf. It may have its own name.
    """

    verb: typing.Literal["leave", "move", "add", "spill", "finish", "divide"]
    thing: int = 0
    place: int = 0
    name: str = ""  # a class, or a substance


class News(Struct, frozen=True, omit_defaults=True):
    changes: list[Change]
    words: str  # as it is read back
    rest: str = ""  # what was said after it
    about: list[str | int] = []  # the ids, or the classes of new things, that "it" may then mean
