import socket
import subprocess
import sys

import pytest

from hearth.shared.home import embeddings
from hearth.shared.home.beliefs import Beliefs, Thing
from hearth.shared.home.belonging import StorageModel, ToldPlace


@pytest.fixture
def model():
    if embeddings.embed(["apple"]) is None:
        pytest.skip("the sentence model can't be had")


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setattr(embeddings, "_model", lambda: None)


def home(**places):
    """Beliefs and ids from `basket="apple pear"`. Only the `table` and `stand` are surfaces."""
    things = {1: Thing("hall", "rooms"), 2: Thing("character", "characters")}
    links = {"on": {}, "inside": {}}
    for place, kinds in places.items():
        surface = place in ("table", "stand")
        attributes = ("surfaces",) if surface else ("containers",)
        things[at := len(things) + 1] = Thing(
            place, "", attributes + ("can_open",) * ("fridge" in place)
        )
        for kind in kinds.split():
            things[x := len(things) + 1] = Thing(kind, "", ("grabbable",))
            links["on" if surface else "inside"][x] = [at]
    return Beliefs("virtualhome", 2, things, links), {t.type: x for x, t in things.items()}


def test_a_home_that_sorts_by_kind(model):
    beliefs, ids = home(basket="apple plum", crate="hammer pliers", table="apricot chisel")
    household = StorageModel(beliefs)
    place, relation, reason, is_weak = household.belongs(ids["apricot"])
    assert not is_weak
    assert (place, relation) == (ids["basket"], "inside")
    assert reason.startswith("fruit goes in the basket, like the ")
    assert household.belongs(ids["chisel"]).place == ids["crate"]


@pytest.mark.parametrize(
    ("basket", "crate", "thing", "group"),
    [
        ("red_shirt red_cap", "blue_shirt blue_sock", "red_sock", "red things"),
        ("wooden_spoon wooden_bowl", "steel_fork steel_pot", "wooden_fork", "wooden things"),
    ],
)
def test_the_grouping_is_the_one_that_explains_the_examples(model, basket, crate, thing, group):
    beliefs, ids = home(basket=basket, crate=crate, table=thing)
    assert StorageModel(beliefs).belongs(ids[thing]).reason.startswith(f"{group} go in the basket")


def test_with_too_little_to_go_on_there_are_only_options(model):
    beliefs, ids = home(basket="apple plum", crate="sock shirt", table="passport")
    household = StorageModel(beliefs)
    assert household.belongs(ids["passport"]) is None
    assert set(household.options(ids["passport"])) == {ids["basket"], ids["crate"]}


def test_a_telling_overrules_the_examples_and_teaches_about_like_things(model):
    beliefs, ids = home(basket="apple plum", crate="", table="pear violin cello")
    said = [ToldPlace("fruit", ids["crate"], "crate"), ToldPlace("violin", ids["crate"], "crate")]
    household = StorageModel(beliefs, said)
    assert household.belongs(ids["pear"]).reason == "you said that the fruit goes in the crate"
    assert household.belongs(ids["cello"]).place == ids["crate"]
    of_another_home = [ToldPlace("fruit", ids["crate"], "oven")]
    assert StorageModel(beliefs, of_another_home).belongs(ids["pear"]).place == ids["basket"]


def test_a_correction_replaces_a_telling(no_model):
    beliefs, ids = home(basket="", crate="", table="pear")
    said = [ToldPlace("pear", ids[place], place) for place in ("basket", "crate")]
    assert StorageModel(beliefs, said).belongs(ids["pear"]).place == ids["crate"]


def test_only_what_is_clearly_out_of_place_is_moved_unasked(model):
    beliefs, ids = home(basket="apple plum", stand="pear hammer pliers")
    household = StorageModel(beliefs)
    assert household.belongs(ids["pear"], leaving=False).place == ids["basket"]
    assert household.belongs(ids["apple"], leaving=False).place == ids["basket"]
    assert household.belongs(ids["hammer"], leaving=False).place == ids["stand"]


def test_without_the_model_known_kinds_and_usual_places_still_serve(no_model):
    beliefs, ids = home(basket="apple plum", fridge="juice", table="pear salmon gizmo")
    household = StorageModel(beliefs)
    assert household.belongs(ids["pear"]).place == ids["basket"]
    assert household.belongs(ids["salmon"]).place == ids["fridge"]
    assert household.belongs(ids["juice"]).place == ids["fridge"]
    assert household.belongs(ids["gizmo"]) is None


def test_a_model_that_cannot_be_had_is_mentioned_once(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    code = "from hearth.shared.home.embeddings import *; print(embed('a'), nearest('a', 'b'))"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.stdout == "None []\n"
    assert run.stderr.count("Doing without") == 1


def test_a_download_that_stalls_holds_nothing_up(tmp_path, monkeypatch):
    """The server takes the connection, and never answers."""
    code = """
from hearth.shared.home import embeddings
embeddings.DOWNLOAD_WAIT = 0.5
print(embeddings.embed("a"), embeddings.nearest("a", "b"))
"""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "3600")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        command = [sys.executable, "-c", code]
        run = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert run.stdout == "None []\n"
    assert run.stderr.count("until its download has finished") == 1
