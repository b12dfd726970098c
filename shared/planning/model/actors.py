"""The names of a team's members, and of what is each one's own. An actor is a place in the team."""

import re

MARK = "@"
BESIDE = " | "  # joins the steps of one moment, in a script or in words


def called(actor: int) -> str:
    """As in VirtualHome's scripts."""
    return f"char{actor}"


def owned(name: str, actor: int) -> str:
    """The name of an actor's own copy of a schema or a predicate."""
    return f"{name}{MARK}{actor}" if actor else name


def owner(name: str) -> tuple[str, int]:
    """The other way."""
    plain, mark, actor = name.rpartition(MARK)
    return (plain, int(actor)) if mark and actor.isdecimal() else (name, 0)


def apart(words: str) -> dict[str, str]:
    """Each character's step, from a team's moment in words: `char0: open it | char2: sit`."""
    _, *pieces = re.split(rf"(?:^|{re.escape(BESIDE)})(char\d+): ", words)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))
