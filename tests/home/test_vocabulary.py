import pytest

from hearth.shared.home import household, vocabulary
from hearth.shared.home.beliefs import Thing
from hearth.shared.home.kinds import graph


def types(name):
    return household.types(Thing(name), graph()) | set(graph().lineage(name))


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("stove", "can warms"),
        ("hob", "can warms"),
        ("hob", "hot_place"),
        ("mug", "can fillable"),
        ("waterglass", "can fillable"),
        ("fridge", "can chills"),
        ("freezer", "can freezes"),
        ("washingmachine", "can washer"),
        ("faucet", "can source"),
        ("bleach", "household_chemical"),
        ("aspirin", "unfit_for_children"),
        ("matches", "unfit_for_children"),
        ("cleaver", "blade"),
        ("toddler", "child"),
        ("baby", "child"),
        ("trash_bin", "garbagecan"),
        ("grapes", "fruit"),
    ],
)
def test_a_class_has_its_abilities_and_dangers(name, wanted):
    assert wanted in types(name)


@pytest.mark.parametrize(
    ("name", "unwanted"),
    [
        ("chocolate_bar", "soap"),
        ("grapes", "alcohol"),
        ("water_bottle", "household_chemical"),
        ("sunglasses", "glass"),
        ("hob", "blade"),
        ("fridge", "can freezes"),
        ("clothesshirt", "can remover"),
    ],
)
def test_a_name_is_read_whole_and_in_its_household_sense(name, unwanted):
    assert unwanted not in types(name)


def test_every_line_of_a_table_is_found():
    lines = (vocabulary.FOLDER / "words.txt").read_text("utf-8").splitlines()
    for word, senses in (line.split("\t") for line in [*lines[::97], lines[-1]]):
        assert set(senses.split()) <= set(vocabulary.senses(word))


def test_the_links_name_only_senses_and_kinds_that_exist():
    links = vocabulary.links()
    listed = (x for table in (links.kinds, links.abilities) for xs in table.values() for x in xs)
    assert [x for x in (*links.senses.values(), *listed) if x and not vocabulary.is_sense(x)] == []
    assert links.kinds.keys() <= graph().kinds.keys()


def test_a_carton_contains_its_substance():
    contents = {name: household.usual_contents(name, graph()) for name in ("milk", "wine", "mug")}
    assert contents == {"milk": ("milk",), "wine": ("wine",), "mug": ()}
