"""A robot whose senses see one room, miss things and imagine them."""

from itertools import count

import pytest

from hearth.services.memory.rule_store import Rulebook
from hearth.shared.home.beliefs import unpack
from hearth.shared.runtime.bus.messages import Decision, Percept
from hearth.tools.bench.robot import TRIALS, trial
from hearth.world import Person, Robot, Room, Thing
from tests.robots.flat import Flat, ring_in

CARRY = "put the apple on the desk"


def without(name, frame):
    return [each for each in frame if each.name != name]


def test_errands_in_a_row_keep_each_things_identity_and_place():
    flat = Flat(Thing("book", on="bed"))
    ring = ring_in(flat)
    for thing, place in ("apple", "desk"), ("book", "kitchen table"), ("apple", "bed"):
        flat.done.clear()
        result = ring.run(text=f"put the {thing} on the {place}")
        assert result.status == "done" and flat.things[thing].on == place, result.reason
    assert flat.done[:2] == ["walk desk", "grab apple"]  # it goes straight to where it left it
    assert flat.believed("book")[:4] == ("book", "kitchen", "kitchen table", "kitchen table")


@pytest.mark.parametrize("name", ["apple", "desk"])
@pytest.mark.parametrize("step", range(6))
def test_a_thing_that_is_missed_for_a_whole_step_is_looked_for_again(name, step):
    flat = Flat()
    flat.alter = lambda frame: without(name, frame) if len(flat.done) == step else frame
    result = ring_in(flat).run(text=CARRY)
    assert result.status == "done" and flat.things["apple"].on == "desk", result.reason
    assert not Rulebook().watched("home")


def test_a_door_that_is_missed_as_it_opens_teaches_no_rule():
    flat = Flat(Thing("fridge", inside="kitchen"))
    flat.alter = lambda x: without("fridge", x) if flat.done[-1:] == ["open fridge"] else x
    assert ring_in(flat).run(text="put the apple in the fridge").status == "done"
    assert flat.things["apple"].inside == "fridge" and flat.things["fridge"].states == {"closed"}
    assert flat.done.count("open fridge") == 1 and not Rulebook().watched("home")


@pytest.mark.parametrize(
    "ghost", [Thing("apple", on="desk"), Thing(kind="apple", on="desk", confidence=0.7)]
)
@pytest.mark.parametrize("lasts", ["a frame", "a step"])
def test_a_thing_that_is_imagined_where_it_is_wanted_does_not_make_it_done(ghost, lasts):
    flat, frames = Flat(), count()
    is_over = (lambda: next(frames)) if lasts == "a frame" else (lambda: flat.done)
    flat.alter = lambda frame: frame if is_over() else [*frame, ghost]
    result = ring_in(flat).run(text=CARRY)
    assert result.status == "done" and flat.things["apple"].on == "desk", result.reason


def test_a_thing_that_the_detector_always_doubts_is_not_believed():
    flat = Flat()
    ghost = Thing(kind="peach", on="desk", confidence=0.2)
    flat.alter = lambda frame: [*frame, *[ghost] * (flat.robot.room == "office")]
    assert ring_in(flat).run(text="put the peach on the desk").status == "impossible"


def test_a_thing_that_is_once_given_the_wrong_kind_keeps_its_own():
    flat, wrong = Flat(), Thing("apple", "peach", on="kitchen table")
    flat.alter = lambda x: [*without("apple", x), wrong] if flat.done[-1:] == ["walk apple"] else x
    assert ring_in(flat).run(text=CARRY).status == "done"
    assert flat.done.count("walk apple") == 1 and flat.believed("apple").kind == "apple"


def test_a_thing_that_falls_unseen_as_it_is_put_down_is_not_done():
    class Clumsy(Flat):
        def act(self, skill, name, place=None):
            super().act(skill, name, place)
            if skill == "putback":
                del self.things[name]

    assert ring_in(Clumsy()).run(text=CARRY).status == "impossible"


def test_a_thing_that_has_been_moved_is_found():
    flat = Flat()
    ring = ring_in(flat)
    assert ring.run(text=CARRY).status == "done"
    flat.things["apple"].on = "bed"
    assert ring.run(text="put the apple on the kitchen table").status == "done"
    assert flat.things["apple"].on == "kitchen table" and flat.done.count("grab apple") == 2


def test_like_things_are_matched_by_kind_and_place():
    class Alike(Flat):
        def observe(self):
            for each in super().observe():
                if isinstance(each, Robot):
                    yield Robot(each.room, ["apple"] * len(each.holds))
                elif not each.name.startswith("apple"):
                    yield each
                elif each.on:
                    yield Thing(kind="apple", on=each.on)

        def act(self, skill, name, place=None):
            if name.startswith("apple #"):
                at = self.believed(name).furniture
                name = next(x for x, y in self.things.items() if "apple" in x and y.on == at)
            super().act(skill, name, place)

    flat = Alike(Thing("apple 2", on="kitchen table"), Thing("apple 3", on="bed"))
    ring = ring_in(flat)
    assert ring.run(text="put two apples on the desk").status == "done"
    assert [x.on for x in flat.things.values()].count("desk") == 2
    assert ring.run(text="how many apples are there?").answer == "There are 3 apples."


def test_questions_are_answered_by_going_to_look():
    flat = Flat(
        Thing("apple 2", on="bed"), Thing("radio", inside="kitchen"), Person("Ben", "bedroom")
    )
    ring = ring_in(flat)
    assert ring.run(text="how many apples are there?").answer == "There are 2 apples."
    flat.robot.room, flat.things["radio"].states = "office", {"on"}
    assert ring.run(text="is the radio on?").answer.startswith("Yes")
    flat.things["Ben"].room = "office"
    assert "office" in ring.run(text="where is Ben?").answer
    assert ring.run(text="is there a peach?").answer.startswith("No")
    assert all(each.startswith("walk") for each in flat.done)


def test_a_robot_that_sees_all_does_not_count_what_has_just_gone():
    flat = Flat(Thing("apple 2", on="bed"))
    flat.partial = False
    ring = ring_in(flat)
    assert ring.run(text="how many apples are there?").answer == "There are 2 apples."
    assert flat.done == []
    del flat.things["apple 2"]
    assert ring.run(text="how many apples are there?").answer == "There is 1 apple."


def test_a_near_sighted_robot_goes_up_to_each_piece_of_furniture():
    class Near(Flat):
        sight, at = "furniture", ""

        def act(self, skill, name, place=None):
            super().act(skill, name, place)
            if skill == "walk":
                self.at = name in self.things and (self.things[name].on or name)

    flat = Near(Thing("sofa", inside="office"), Thing("book", on="sofa"))
    flat.alter = lambda frame: [x for x in frame if x.on in (None, flat.at)]
    ring = ring_in(flat)
    assert ring.run(text="put the book on the bed").status == "done"
    assert ring.run(text=CARRY).status == "done"
    assert (flat.things["book"].on, flat.things["apple"].on) == ("bed", "desk")


def test_the_beliefs_say_how_sure_and_how_old_they_are():
    ring = ring_in(Flat(Thing("book", on="kitchen table")))
    ring.run(text=CARRY)
    seen = unpack([x for x in ring.messages if isinstance(x, Percept)][-1].beliefs)
    [book] = (x for x, thing in seen.things.items() if thing.type == "book")
    assert book not in seen.visible and seen.seen_at(book)
    ring.run(text="put the book on the bed")
    recalled = unpack(next(x for x in ring.messages if isinstance(x, Decision)).case.beliefs)
    assert 0.5 < recalled.chance(book) < 1.001 and recalled.seen_at(book) >= seen.seen_at(book)
    assert book in recalled.chances


def raising(frame):
    raise OSError("the camera is unplugged")


@pytest.mark.parametrize(
    ("alter", "words"),
    [
        (lambda x: [*x, Thing("mug")], "'mug' in no known room"),
        (lambda x: [*x, Thing("mug", inside="the moon")], "'mug' at 'the moon'"),
        (lambda x: [*x, Thing("desk", inside="office")], "2 things have the name 'desk'"),
        (lambda x: [*x, Thing("mug", on="box"), Thing("box", on="mug")], "loop of supports: mug"),
        (lambda x: [*x, Thing("mug", on="mug")], "loop of supports: mug"),
        (lambda x: [*x, Thing("mug", on="desk", confidence=7)], "from 0 to 1"),
        (lambda x: [*x, Thing("mug", on="desk", can="flies")], "'flies' is not a property"),
        (lambda x: [*x, Thing(on="desk")], "does not name a thing"),
        (lambda x: [*x, Thing("mug", on=3)], "in strings"),
        (lambda x: [*x, Person("Ben", "the moon")], "'Ben' at 'the moon'"),
        (lambda x: [*x, Room("hall", doors=["attic"])], "'hall' leads to 'attic'"),
        (lambda x: [*x, Room("hall", doors={"office": -1})], "above 0"),
        (lambda x: [*x, Robot("office")], "one Robot"),
        (lambda x: [*x, "mug"], "'mug' is not a Room"),
        (raising, "OSError: the camera is unplugged"),
    ],
)
def test_bad_input_ends_the_task_with_its_cause_and_the_next_is_done(alter, words):
    flat = Flat()
    ring, sound, flat.alter = ring_in(flat), flat.alter, alter
    result = ring.run(text=CARRY)
    assert result.status == "failed" and words in result.reason, result.reason
    flat.alter = sound
    assert ring.run(goal=["close(agent, desk)"]).status == "done" and flat.done == ["walk desk"]


def test_an_exception_in_act_is_named_and_teaches_nothing():
    class Broken(Flat):
        is_broken = True

        def act(self, skill, name, place=None):
            if skill == "grab" and self.is_broken:
                raise KeyError("arm")
            super().act(skill, name, place)

    flat = Broken()
    ring = ring_in(flat)
    result = ring.run(text=CARRY)
    assert result.status == "failed" and "act('grab', 'apple') raised KeyError" in result.reason
    flat.is_broken = False
    assert ring.run(text=CARRY).status == "done" and not Rulebook().watched("home")


@pytest.mark.parametrize("senses", [*TRIALS][1:])
def test_a_few_errands_of_the_benchmark(senses):
    row = trial(TRIALS[senses], 6, seed=7)
    assert (row["done"], row["falsely done"], row["false rules"]) == (6, 0, 0)
