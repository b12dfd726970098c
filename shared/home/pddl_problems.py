"""Reads the PDDL or BEHAVIOR problem that a task brings: its files in, and a model out."""

from functools import lru_cache

from hearth.shared.errors import BadInputError
from hearth.shared.home.behavior.activities import read_activity
from hearth.shared.planning.model.models import Model, Text
from hearth.shared.planning.pddl.problems import read_model

UNNAMED = "problem"  # the name of a file that was given by its content


@lru_cache(maxsize=4)
def read_problem(*texts: Text) -> Model:
    """A PDDL domain and its problem, or a BEHAVIOR activity alone."""
    if len(texts) == 2:
        return read_model(*texts)
    [text] = texts
    if text.name != UNNAMED and not text.name.lower().endswith(".bddl"):
        raise BadInputError(
            f"{text.name} is not a .bddl file, and PDDL needs both a domain and a problem"
        )
    return read_activity(text)
