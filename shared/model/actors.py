"""The names of a team's members, and of what is each one's own. An actor is a place in the team."""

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
