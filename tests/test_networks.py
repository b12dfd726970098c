"""What runs of each Bayesian network is what pgmpy infers from its model."""

import random

import pytest
from pgmpy.inference import VariableElimination

from hearth.shared.home.networks import models
from hearth.shared.home.networks.derivation import derive, with_chances
from hearth.shared.home.networks.derived import network


def assert_agrees_with_pgmpy(model, derived):
    draw = random.Random(0)
    for _ in range(5):
        chances = {name: draw.random() for name in derived.levels}
        evidence = dict.fromkeys(model.graph["evidence"], 1)
        answer = VariableElimination(with_chances(model, chances)).query(
            [model.graph["query"]], evidence
        )
        assert derived.chance(**chances) == pytest.approx(answer.values[1])


@pytest.mark.parametrize("name", models.MODELS)
def test_each_network_is_derived_from_todays_model(name):
    advice = "run: python -m hearth.shared.home.networks.derivation"
    assert network(name) == derive(models.MODELS[name]), advice
    assert_agrees_with_pgmpy(models.MODELS[name], network(name))


def test_a_new_variable_needs_only_its_table():
    model = models.new_model("holds", evidence=["detected"])
    models.given(model, "holds", ["place"])
    models.given(model, "dark", ["hour"])
    models.fixed(
        model, "detected", ["holds", "dark"], lambda x, dark: 0.02 + x * (0.3 if dark else 0.8)
    )
    assert_agrees_with_pgmpy(model, derive(model))
