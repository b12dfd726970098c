"""A pgmpy model in, and its network polynomials out. Run this module to renew `derived.json`.

Any probability in a network is linear in each input's chance. So pgmpy's answers for inputs that
are certainly true or false fix its answer for all others, as a polynomial (Darwiche 2003).
"""

from itertools import combinations
from typing import Any

import msgspec
from pgmpy.factors.discrete import TabularCPD
from pgmpy.inference import VariableElimination
from pgmpy.models import DiscreteBayesianNetwork

from hearth.shared.home.networks.derived import FILE, Network, Polynomial
from hearth.shared.home.networks.models import MODELS


def derive(model: Any) -> Network:
    levels = {name: each["levels"] for name, each in model.nodes.items() if "levels" in each}
    inputs, evidence = sorted(levels), model.graph["evidence"]
    joint = _polynomial(model, inputs, [model.graph["query"], *evidence])
    return Network(levels, joint, _polynomial(model, inputs, evidence))


def with_chances(model: Any, chances: dict[str, float]) -> Any:
    """The model in one observed context, where each input has a plain chance and no parents."""
    whole = DiscreteBayesianNetwork([edge for edge in model.edges if edge[1] not in chances])
    whole.add_nodes_from(chances)
    priors = (TabularCPD(name, 2, [[1 - chance], [chance]]) for name, chance in chances.items())
    whole.add_cpds(*model.get_cpds(), *priors)
    return whole


def _polynomial(model: Any, inputs: list[str], variables: list[str]) -> Polynomial:
    """P(all the variables are true), with a term for each set of inputs that matters."""
    terms: Polynomial = []
    for size in range(len(inputs) + 1):
        for true in combinations(inputs, size):
            corner = with_chances(model, {name: float(name in true) for name in inputs})
            explained = sum(factor for factor, names in terms if set(names) <= set(true))
            if factor := round(_all_true(corner, variables) - explained, 12):
                terms.append((factor, true))
    return terms


def _all_true(model: Any, variables: list[str]) -> float:
    if not variables:
        return 1.0
    joint = VariableElimination(model).query(variables, show_progress=False)
    return float(joint.values[(1,) * len(variables)])


if __name__ == "__main__":
    networks = {name: derive(model) for name, model in MODELS.items()}
    FILE.write_bytes(msgspec.json.encode(networks) + b"\n")
