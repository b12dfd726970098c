import random

import pytest
import typer.testing

from hearth.services.memory import embedding, index
from hearth.services.memory.episodes import Episodes
from hearth.services.memory.index import Indexes
from hearth.shared.home.experience import Moment
from hearth.shared.runtime.bus.messages import Decision, Episode
from hearth.tools import learned_items
from hearth.tools.commands import memory
from tests.planner.flats import Flat, actions, failing, played, verbs
from tests.ring import Ring

FIND_BOOK = {"goal": ["holds(agent, book)"], "observe": "partial"}


def odd_home(first_id=1):
    """The book is kept in the last place that anyone would look."""
    flat = Flat("livingroom", "kitchen", "bedroom", first_id=first_id)
    for room in flat.rooms:
        cupboards = [flat.add(kind, room) for kind in ("cabinet", "cabinet", "closet")]
    flat.add("book", inside=cupboards[2])
    return flat


def test_milk_is_looked_for_in_the_fridge_and_beliefs_persist_out_of_sight(ring, flat):
    result = ring.run(goal=["on(milk, sofa)"], scene=flat.scene, observe="partial")
    assert result.status == "done"
    assert [words for words in result.words if words.startswith("open")] == ["open the fridge"]
    assert played(flat.scene, result.steps).targets(*flat.ids("milk"), "ON") == flat.ids("sofa")


@pytest.mark.parametrize("sought", ["apple", "plate", "knife"])
def test_kitchen_cupboards_are_opened_before_cookers_and_other_rooms_furniture(ring, sought):
    flat = Flat("kitchen", "bedroom", "bathroom")
    flat.add("microwave", "kitchen")
    flat.add("closet", "bedroom")
    flat.add("bathroomcabinet", "bathroom")
    cupboards = [flat.add("kitchencabinet", "kitchen") for _ in range(6)]
    flat.add(sought, inside=cupboards[-1])
    result = ring.run(goal=[f"holds(agent, {sought})"], scene=flat.scene, observe="partial")
    opened = [step for step in result.steps if step.startswith("[OPEN]")]
    assert result.status == "done"
    assert len(opened) == 6
    assert all("kitchencabinet" in step for step in opened)


def test_with_nowhere_left_it_says_where_it_looked_and_leaves_all_shut(ring, flat):
    result = ring.run(goal=["holds(agent, violin)"], scene=flat.scene, observe="partial")
    assert result.status == "impossible"
    for words in ("there is no violin here", "the living room", "the fridge", "the dishwasher"):
        assert words in result.reason
    things = played(flat.scene, result.steps).things.values()
    assert not any("OPEN" in thing.states for thing in things)


@pytest.mark.parametrize(("sought", "opened"), [("fridge", 1), ("apple", 2)])
def test_a_box_is_searched_only_for_what_would_fit_in_it(ring, sought, opened):
    flat = Flat("bedroom")
    flat.add("box", inside=flat.add("closet", "bedroom"))
    result = ring.run(goal=[f"close(agent, {sought})"], scene=flat.scene, observe="partial")
    assert result.status == "impossible"
    assert verbs(result).count("open") == verbs(result).count("close") == opened
    assert "grab" not in verbs(result)


def test_the_first_of_two_is_left_in_place_while_the_second_is_searched_for(ring):
    flat = Flat("kitchen", "bedroom", "bathroom")
    flat.add("table", "kitchen")
    for room in "kitchen", "bathroom":
        flat.add("book", room)
    result = ring.run(goal=["on(book, table, 2)"], scene=flat.scene, observe="partial")
    assert (result.status, verbs(result).count("grab")) == ("done", 2)


def test_a_tool_out_of_sight_is_searched_for(ring):
    flat = Flat("bedroom", "bathroom")
    flat.add("plate", "bedroom")
    flat.add("faucet", "bathroom")
    assert (
        ring.run(goal=["state(plate, clean)"], scene=flat.scene, observe="partial").status == "done"
    )


def test_the_twentieth_search_takes_at_most_half_the_steps_of_the_first(ring):
    rng = random.Random(0)
    flat = odd_home()
    kinds = ["book", "mug", "apple", "rag"]
    for kind in kinds[1:]:
        flat.add(kind, inside=rng.choice(flat.ids("cabinet", "closet")))
    searches = ["book", *rng.choices(kinds, k=18), "book"]
    results = [
        ring.run(goal=[f"holds(agent, {k})"], scene=flat.scene, observe="partial") for k in searches
    ]
    assert {result.status for result in results} == {"done"}
    assert 2 * len(results[-1].steps) <= len(results[0].steps)


def test_what_is_learned_survives_a_restart_and_carries_over_to_other_ids(ring):
    first = ring.run(scene=odd_home().scene, **FIND_BOOK)
    ring.run(scene=odd_home().scene, **FIND_BOOK)
    restarted = Ring()
    elsewhere = restarted.run(scene=odd_home(first_id=500).scene, **FIND_BOOK)
    assert 2 * len(elsewhere.steps) <= len(first.steps)
    decision = next(m for m in restarted.messages if isinstance(m, Decision))
    assert decision.recollection.consensus.things[0].kind == "bedroom"


@pytest.mark.parametrize(("memory_on", "scorer_on"), [(True, False), (False, True), (False, False)])
def test_each_layer_helps_alone_and_can_be_switched_off(ring, configure, memory_on, scorer_on):
    configure(learning_memory=memory_on, learning_scorer=scorer_on)
    steps = [len(ring.run(scene=odd_home().scene, **FIND_BOOK).steps) for _ in range(4)]
    assert (steps[-1] < steps[0]) == (memory_on or scorer_on)


def test_frozen_learns_nothing(ring):
    first, second = (ring.run(scene=odd_home().scene, frozen=True, **FIND_BOOK) for _ in range(2))
    assert first.steps == second.steps


def test_what_the_world_keeps_refusing_loses_favour(ring):
    flat = Flat("kitchen")
    for kind in ("apple", "mug"):
        flat.add(kind, "kitchen")
    task = {"goal": ["holds(agent, apple|mug)"], "scene": flat.scene}
    habit = actions(ring.run(frozen=True, **task).steps)[-1]
    for _ in range(3):
        ring.run(*failing(2, after=1), **task)
    assert actions(ring.run(frozen=True, **task).steps)[-1] != habit
    of_another_type = task | {"goal": ["did(grab, apple|mug)"]}
    assert actions(ring.run(frozen=True, **of_another_type).steps)[-1] != habit
    forgotten = [
        learned_items.forget(part.name).words
        for part in learned_items.items(learned_items.totals())
    ]
    assert any("refused" in words for words in forgotten)
    assert actions(ring.run(**task).steps)[-1] == habit


def test_memory_is_shown_exported_cleared_and_imported(ring, tmp_path):
    def hearth_memory(*arguments):
        return typer.testing.CliRunner().invoke(memory.memory, list(map(str, arguments)))

    def steps():
        return len(ring.run(scene=odd_home().scene, frozen=True, **FIND_BOOK).steps)

    naive = len(ring.run(scene=odd_home().scene, **FIND_BOOK).steps)
    taught, file = steps(), tmp_path / "memory.jsonl"
    assert "book: closet 100%" in hearth_memory().output
    hearth_memory("export", file)
    hearth_memory("clear", "--yes")
    assert taught < steps() == naive
    good = file.read_text()
    file.write_text(f"{good}not json\n")
    assert "memory.jsonl:2" in str(hearth_memory("import", file).exception)
    assert steps() == naive
    file.write_text(f"\ufeff{good}\n{good}", newline="\r\n")
    assert "Imported 1 episodes; 1 were known" in hearth_memory("import", file).output
    assert steps() == taught
    hearth_memory("forget", "found:book")
    assert "book" not in hearth_memory().output
    assert steps() == naive


def test_regions_keep_their_meaning():
    states = [[f"home:{kind}", "now:searching"] for kind in ("fridge", "bed", "toilet", "sofa")]
    assert [embedding.region(*state) for state in states] == [5, 2, 2, 3]


def test_where_a_thing_was_found_serves_a_task_of_another_type(ring, configure):
    configure(learning_scorer=False)
    first = ring.run(scene=odd_home().scene, **FIND_BOOK)
    second = ring.run(scene=odd_home().scene, goal=["did(read, book)"], observe="partial")
    assert 2 * len(second.steps) <= len(first.steps)


@pytest.mark.parametrize("harm", ["none", "cut", "flipped", "of other episodes"])
def test_a_stored_index_is_used_unless_it_is_damaged(ring, tmp_path, monkeypatch, harm):
    def remember(name):
        moments = [Moment([f"home:{name}{n}", f"want:{n}"], "book", []) for n in range(300)]
        Episodes().add(Episode(task=name, world="w", task_type="", reward=1, at=0, moments=moments))

    remember("a")
    Indexes(Episodes())
    [file] = (tmp_path / "index").iterdir()
    content = bytearray(file.read_bytes())
    if harm == "cut":
        del content[1000:]
    elif harm == "flipped":
        content[5000] ^= 1
    elif harm == "of other episodes":
        Episodes().clear()
        remember("b")
        file.parent.mkdir()
    file.write_bytes(content)
    embedded = []
    monkeypatch.setattr(index, "embed", lambda s: embedded.append(s) or embedding.embed(s))
    episodes = Episodes()
    [(state, _)] = Indexes(episodes)["w"].nearest(["want:7"], 1)
    assert episodes.features(state)[1] == "want:7"
    assert (len(embedded) > 300) == (harm != "none")
