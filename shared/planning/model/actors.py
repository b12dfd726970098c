"""Names for the members of a team. An actor is a member's index: 0 is the agent itself."""

import re

MARK = "@"
STEP_SEPARATOR = " | "  # joins simultaneous steps, in a script or in words


def actor_name(actor: int) -> str:
    """The name that VirtualHome's scripts give an actor."""
    return f"char{actor}"


def name_for_actor(name: str, actor: int) -> str:
    """The name of an actor's own copy of a schema or a predicate, such as `walk@1`."""
    return f"{name}{MARK}{actor}" if actor else name


def split_actor(name: str) -> tuple[str, int]:
    """The inverse of `name_for_actor`: `walk@1` gives `walk` and 1."""
    plain, mark, actor = name.rpartition(MARK)
    return (plain, int(actor)) if mark and actor.isdecimal() else (name, 0)


def steps_by_actor(words: str) -> dict[str, str]:
    """Split `char0: open it | char2: sit` into each character's step."""
    _, *pieces = re.split(rf"(?:^|{re.escape(STEP_SEPARATOR)})(char\d+): ", words)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))
