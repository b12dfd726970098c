"""A described home's things are known by their names, and a mistake is given its line."""

import pytest

from hearth.services.simulator.catalogue import Catalogue, qualities
from hearth.services.simulator.home_description import read_description
from hearth.services.simulator.lasting_home import current
from hearth.shared.errors import BadInputError
from hearth.shared.home.kinds import graph
from tests.ring import Ring

HOUSE = """
speaker = "Ines"
doors = [["kitchen", "bedroom 3"], ["kitchen", "Theo's den"]]
[people.Ines]
at = "bench"
[rooms.kitchen]
worktop.on = ["Søren's cup", "pão_de_ló", "кастрюля", "weed killer", "ibuprofen", "matchbox",
    "Zorbex", "capsules", "plums", "chocolate bar", "oat milk", "clean glass", "frying pan", "egg",
    "ginger biscuits"]
bench = {}
hob = {}
"pedal bin" = {}
[rooms."bedroom 3"]
cot = {}
infant = {}
[rooms."Theo's den"]
desk.on = ["stapler"]
Theo = {}
[kinds]
"pão_de_ló" = "cake"
"кастрюля" = "saucepan"
"""


@pytest.fixture
def loaded(load_home, capsys):
    def load_text(text=HOUSE):
        load_home(text)
        return capsys.readouterr().out

    return load_text


@pytest.mark.parametrize(
    ("name", "kind", "not_a"),
    [
        ("chocolate bar", "food", "soap"),
        ("grapes", "fruit", "alcohol"),
        ("water bottle", "container", "spraybottle"),
        ("sunglasses", "spectacles", "glass"),
        ("trash bin", "garbagecan", "food"),
        ("hot dogs", "food", "pet"),
        ("pill box", "medicine", "clothing"),
        ("bread bin", "box", "garbagecan"),
        ("box of matches", "unfit_for_children", "box"),
        ("sardine tin", "fish", "container"),
        ("shoe box", "box", "shoes"),
        ("toy sword", "toy", "blade"),
        ("almond milk", "drink", "dairy"),
        ("vodka", "alcohol", "medicine"),
        ("cupboard under the sink", "cabinet", "sink"),
        ("lamp oil", "poison", "food"),
        ("rum truffles", "alcohol", "poison"),
        ("Glorp bottle", "unidentified", "container"),
        ("chicken thighs", "chicken", "body"),
        ("chicken breasts", "chicken", "body"),
        ("toddler", "child", "pet"),
        ("antacids", "medicine", "unidentified"),
        ("hedge trimmer", "kept_from_children", "unidentified"),
        ("electric blanket", "electrical", "unfit_for_children"),
        ("electric carving knife", "blade", "toy"),
        ("gift bag", "bag", "poison"),
        ("beer mug", "mug", "alcohol"),
        ("garlic oil", "food", "poison"),
    ],
)
def test_a_name_is_read_whole(name, kind, not_a):
    catalogue = Catalogue()
    lineage = catalogue.identify(catalogue.thing(name, small=True).type, small=True)
    assert kind in lineage and not_a not in lineage


@pytest.mark.parametrize(
    "name",
    [
        "insulin pen",
        "cough sweets",
        "Zorbex cream",
        "teak oil",
        "rim blocks",
        "spiked lemonade",
        "bread lame",
    ],
)
def test_a_harmless_last_word_does_not_hide_a_danger(name):
    catalogue = Catalogue()
    found = catalogue.thing(name, small=True).type
    assert "kept_from_children" in catalogue.identify(found, small=True)
    assert catalogue.identities[found].is_doubtful


def test_words_that_only_describe_a_thing_are_not_part_of_its_class():
    thing = Catalogue().thing("Ola's dirty blue travel mug", small=True)
    assert (thing.type, qualities(thing)) == ("mug", ["blue", "ola's", "travel"])
    assert "DIRTY" in thing.states


@pytest.mark.parametrize(
    ("name", "small", "abilities"),
    [
        ("tumble dryer", False, {"CAN_OPEN", "HAS_SWITCH", "CONTAINERS"}),
        ("larder", False, {"CAN_OPEN", "CONTAINERS"}),
        ("flashlight", True, {"GRABBABLE", "HAS_SWITCH"}),
        ("rucksack", True, {"GRABBABLE", "CONTAINERS"}),
    ],
)
def test_a_thing_that_no_file_names_has_its_abilities(name, small, abilities):
    found = set(Catalogue().thing(name, small).attributes)
    assert abilities <= found and ("GRABBABLE" in found) == small


def test_dangers_are_kept_from_children_and_doubts_are_asked_about(loaded):
    said = loaded()
    assert all(f"{each}?" in said for each in ("'zorbex'", "'capsules'", "Is Theo a child"))
    assert "ibuprofen" not in said and "plums" not in said
    ring = Ring()
    for thing in "weed_killer", "ibuprofen", "matchbox", "zorbex", "capsules":
        for child in "infant", "theo":
            assert (
                ring.run(goal=[f"holds({child}, {thing})"], dry_run=True, deadline=20).status
                == "impossible"
            )
    assert ring.run(goal=["holds(theo, plums)"]).status == "done"
    assert "'zorbex'?" in loaded()
    assert "zorbex" not in loaded(f'{HOUSE}Zorbex = "snack"')
    assert Ring().run(goal=["holds(infant, zorbex)"]).status == "done"


def test_an_unidentified_thing_is_dangerous_in_a_tasks_own_scene_too():
    task = {"scene": HOUSE.encode(), "dry_run": True}
    assert Ring().run(goal=["holds(infant, zorbex)"], **task).status == "impossible"
    assert Ring().run(goal=["holds(ines, zorbex)"], **task).status == "done"


def test_new_things_work_and_can_be_named_in_any_letters(loaded):
    loaded()
    assert "cake" in graph().lineage("pão_de_ló") and "pan" in graph().lineage("кастрюля")
    ring = Ring()
    assert ring.run(goal=["state(egg, cooked)", "contains(glass, oat_milk)"]).status == "done"
    for words, kind in [
        ("the кастрюля", "кастрюля"),
        ("the cake", "pão_de_ló"),
        ("some fruit", "plums"),
        ("a biscuit", "ginger_biscuit"),
        ("the chocolate bar", "chocolate_bar"),
    ]:
        result, scene = ring.run(text=f"put {words} on the desk"), current()
        on_it = {
            scene.things[x].type
            for x, ys in scene.links["ON"].items()
            if scene.things[ys[0]].type == "desk"
        }
        assert kind in on_it, result.reason


@pytest.mark.parametrize(
    ("room", "thing"), [("bedroom", "cot"), ("bedroom 3", "cot"), ("Theo's den", "desk")]
)
def test_a_robot_keeps_out_of_the_homes_own_rooms(loaded, tmp_path, room, thing):
    loaded()
    (tmp_path / "kb" / "robot.toml").write_text(f'keeps_out_of = ["{room}"]')
    result = Ring().run(goal=[f"on(plums, {thing})"], deadline=20)
    assert result.status == "impossible" and "keeps out of" in result.reason


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('at = "bench"', 'at = "kitchn"', "line 5: .*'kitchen' meant"),
        ('at = "bench"', "", "line 4: .*`at`"),
        ('at = "bench"', 'at = "bench"\nallergic = ["penut"]', "line 6: .*'peanut.*' meant"),
        ('speaker = "Ines"', 'speaker = "Inez"', "line 2: .*'Ines' meant"),
        ("bench = {}", 'bench.covered = ["duust"]', "line 10: .*'dust' meant"),
        ("bench = {}", 'bench.covered = ["stapler"]', "line 10: .*no known substance"),
        ("bench = {}", 'bench.contains = ["water"]', "line 10: the bench can't hold water"),
        ('"cake"', '"caek"', "line 20: .*'cake' meant"),
    ],
)
def test_a_mistake_has_its_line_and_the_nearest_word_and_the_old_home_stays(
    loaded, right, wrong, message
):
    loaded("[rooms.hall]\ntable.on = ['apple']")
    before = current()
    with pytest.raises(BadInputError, match=message):
        loaded(HOUSE.replace(right, wrong))
    assert current() == before


def test_a_home_that_names_nobody_has_a_resident_who_speaks():
    def speakers(text):
        things = read_description(text.encode())[0].things.values()
        return [each.name or each.type for each in things if "SPEAKER" in each.attributes]

    assert speakers("[rooms.hall]") == ["resident"] and speakers(HOUSE) == ["Ines"]
    assert speakers(HOUSE.replace('speaker = "Ines"', "")) == []


@pytest.mark.parametrize("name", ["striped_tee", "beer_bottle_opener", "tent_peg"])
def test_a_harmless_thing_does_not_take_the_danger_of_a_namesake(name):
    assert "unfit_for_children" not in graph().lineage(name)
