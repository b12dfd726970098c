"""The Bayesian networks, as pgmpy models. After an edit, renew what runs from them:

    python -m hearth.shared.home.networks.derivation

Every variable with a table is true or false. There are three sorts of table:

    fixed    is written here.
    counted  is learned from counts, in levels from the broadest context to the most exact. Each
             level's estimate is the Dirichlet prior of the next.
    given    is worked out by the caller.

The parents of a counted or given variable are its context, which is always observed. To condition
on one more, add a level here, and give its value in `context_of` in services/scorer/counts.py.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from pgmpy.factors.discrete import TabularCPD
from pgmpy.models import DiscreteBayesianNetwork

from hearth.shared.home.networks.derived import Level

ASKED_WHEN_ABSENT = 0.02  # how often an absent thing is asked for, relative to one that is there


def new_model(query: str, evidence: Sequence[str] = ()) -> Any:
    """A model that is asked for P(`query` is true | all of `evidence` are true)."""
    model = DiscreteBayesianNetwork()
    model.graph.update(query=query, evidence=list(evidence))
    return model


def fixed(model: Any, variable: str, parents: list[str], chance: Callable[..., float]) -> None:
    model.add_edges_from([(parent, variable) for parent in parents])
    true = [float(chance(*values)) for values in product((False, True), repeat=len(parents))]
    table = [[1 - each for each in true], true]
    model.add_cpds(TabularCPD(variable, 2, table, parents, [2] * len(parents)))


def given(model: Any, variable: str, context: Sequence[str] = ()) -> None:
    model.add_node(variable)
    model.add_edges_from([(parent, variable) for parent in context])
    model.nodes[variable]["levels"] = []


def counted(model: Any, variable: str, *levels: Level) -> None:
    given(model, variable, [name for level in levels for name in level.context if name])
    model.nodes[variable]["levels"] = list(levels)


# Does a place hold what is sought? That it was asked for suggests that it is somewhere, so each
# miss makes the other places likelier. The strengths were chosen on ALFWorld's training games, with
# their rooms held out in turn.
SEARCH = new_model("holds", evidence=["asked"])
counted(
    SEARCH,
    "holds",
    Level(("verb", "", "place"), strength=20, weight=0.7),
    Level(("verb", "thing", "place"), strength=4),
    Level(("verb", "thing", "place", "task_type", "phase"), strength=100),
    Level(("verb", "thing", "place", "task_type", "phase", "region"), strength=100),
)
given(SEARCH, "elsewhere")  # another place that has not been looked at holds it
fixed(SEARCH, "present", ["holds", "elsewhere"], lambda holds, elsewhere: holds or elsewhere)
fixed(SEARCH, "asked", ["present"], lambda present: 1 if present else ASKED_WHEN_ABSENT)

# Will the world allow an action? The last level tells one stiff door from the other doors.
RISK = new_model("allowed")
counted(
    RISK,
    "allowed",
    Level(("verb", "kinds"), strength=4),
    Level(("verb", "kinds", "task_type", "phase"), strength=100),
    Level(("verb", "kinds", "task_type", "phase", "region"), strength=100),
    Level(("verb", "", "target"), strength=1),
)

# Is a remembered thing at a place? It is where it was last seen unless it has moved, and then it
# is where it tends to turn up.
WHEREABOUTS = new_model("there")
given(WHEREABOUTS, "moved", ["kind", "time_unseen"])
given(WHEREABOUTS, "last_seen", ["thing", "place"])
given(WHEREABOUTS, "turns_up", ["thing", "kind", "place"])
fixed(
    WHEREABOUTS,
    "there",
    ["moved", "last_seen", "turns_up"],
    lambda moved, last_seen, turns_up: turns_up if moved else last_seen,
)


def sensing(outcome: str, is_reported: bool) -> Any:
    """Is a thing at a place, given what one frame of a robot's senses says of it?

    A thing that is there is reported if it is noticed, and one that is not if it is imagined.
    """
    model = new_model("there", evidence=[outcome])
    given(model, "there", ["earlier_frames"])
    given(model, "noticed", ["confidence", "earlier_misses"])
    given(model, "imagined", ["confidence"])
    fixed(
        model,
        outcome,
        ["there", "noticed", "imagined"],
        lambda there, noticed, imagined: (noticed if there else imagined) == is_reported,
    )
    return model


MODELS = {
    "search": SEARCH,
    "risk": RISK,
    "whereabouts": WHEREABOUTS,
    "detection": sensing("detected", True),
    "miss": sensing("missed", False),
}
