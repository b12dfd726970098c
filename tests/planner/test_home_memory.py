"""The lasting home, which is the built-in apartment, seen in part."""

import pytest
from typer.testing import CliRunner

from hearth.services.memory import whereabouts
from hearth.services.memory.whereabouts import Whereabouts
from hearth.shared.home.beliefs import Beliefs, Survey, Thing
from hearth.shared.runtime.bus.messages import Disturb, Planned
from hearth.tools.commands.memory import memory
from tests.ring import Ring

HOUR = 3600


def do(ring, *goal, observe="partial", **fields):
    return ring.run(goal=list(goal), observe=observe, **fields)


def disturb(ring, change, thing=None, place=None):
    [answer] = ring.stages["simulator"](Disturb(task="", change=change, thing=thing, place=place))
    assert not answer.refusal


@pytest.fixture
def known(ring):
    """An agent that has seen the whole home, in a task that took no step."""
    assert do(ring, "state(fridge, closed)", observe="full").steps == []
    return ring


@pytest.mark.parametrize(
    "goal", ["on(mop, bed)", "did(read, novel|book)", "state(tv, on)", "inside(toothbrush, fridge)"]
)
def test_a_known_home_seen_in_part_costs_no_more_after_a_restart(known, goal):
    whole = do(known, goal, observe="full", dry_run=True)
    result = do(Ring(), goal)
    assert result.status == "done"
    assert len(result.steps) <= len(whole.steps) + 1


def test_what_one_search_saw_serves_another_task(ring):
    assert do(ring, "close(agent, mop)").status == "done"
    assert do(ring, "close(agent, bed)").status == "done"
    whole = do(ring, "on(broom, sofa)", observe="full", dry_run=True)
    assert do(ring, "on(broom, sofa)").steps == whole.steps
    plans = (message for message in ring.messages if isinstance(message, Planned))
    assert {plan.assumption for plan in plans} == {""}  # it had nothing to search for


@pytest.mark.parametrize("moved", [False, True])
def test_a_thing_remembered_in_a_cupboard_costs_one_look(known, moved):
    if moved:
        disturb(known, "move", "mop", "sofa")
    whole = do(known, "on(broom, desk)", observe="full", dry_run=True)
    assert len(do(known, "on(broom, desk)").steps) == len(whole.steps)
    assert len(do(known, "holds(agent, mop)").steps) <= 5


def test_a_thing_that_has_moved_is_not_walked_to_but_searched_for(known):
    disturb(known, "move", "toothbrush", "bed")
    result = do(known, "holds(agent, toothbrush)")
    assert result.status == "done"
    assert result.words[0] == "walk to the bathroom counter"


@pytest.mark.parametrize(
    "goal", ["on({toothbrush}, bathroomcounter)", "not on({toothbrush}, {bed})"]
)
def test_memory_backs_no_done(known, goal):
    ids = {track.thing.type: x for x, track in whereabouts.load().tracks.items()}
    goal = goal.format(**ids)
    disturb(known, "move", ids["toothbrush"], ids["bed"])
    assert do(known, goal).status == "done"
    assert do(known, goal, observe="full", dry_run=True).steps == []


def test_a_goal_that_is_remembered_to_hold_is_checked_at_once(known):
    result = do(known, "on(toothbrush, bathroomcounter)")
    assert (result.status, len(result.steps)) == ("done", 1)


def test_a_question_about_what_is_out_of_sight_is_answered_from_memory(known):
    answer = known.run(text="where is the toothbrush?", observe="partial").answer
    assert "The last place I knew of was the bathroom counter" in answer


def test_memory_backs_no_impossible(known):
    with whereabouts.changing() as home:
        for track in home.tracks.values():
            if track.thing.type == "tv":
                track.thing = Thing("tv", track.thing.category)  # as if it had no switch
    assert do(known, "state(tv, on)").status == "done"


def test_frozen_tasks_and_other_scenes_leave_it_alone(ring, flat):
    do(ring, "close(agent, bed)", frozen=True)
    do(ring, "close(agent, tv)", scene=flat.scene)
    assert whereabouts.load().tracks == {}


def seen(home, hour, fetched=None, **places):
    """A mug (10) and a vase (11), on tables with the ids 3, 4 and 5."""
    things = {1: Thing("hall", "rooms"), 2: Thing("character")}
    things |= {x: Thing("table") for x in (3, 4, 5)}
    things |= {10: Thing("mug", "", ("grabbable",)), 11: Thing("vase", "", ("grabbable",))}
    links = {"on": {10: [places["mug"]], 11: [places.get("vase", 3)]}}
    survey = Survey(Beliefs("virtualhome", 2, things, links), fetched or {})
    home.learn(str(hour), survey, hour * HOUR)


def test_beliefs_fade_at_the_pace_of_their_kind():
    home = Whereabouts()
    for hour in range(20):
        seen(home, hour, mug=4 + hour % 2)
    assert home.chances(10, 19 * HOUR)[5] == pytest.approx(1)
    assert home.chances(10, 21 * HOUR)[5] < 0.6
    assert home.chances(11, 21 * HOUR)[3] > 0.99


def test_a_new_habit_overtakes_an_old_one_and_the_agents_own_doing_is_no_habit():
    home = Whereabouts()
    for hour in range(33):
        seen(home, hour, mug=3, fetched={10: 4 if hour < 30 else 5})
    chances = home.chances(10, 34 * HOUR)
    assert chances[5] > chances[4] > chances[3]


def test_the_home_is_shown_in_words_and_one_kind_is_forgotten(known):
    def hearth_memory(*arguments):
        return CliRunner().invoke(memory, arguments)

    assert "last seen at the bathroom counter  [home:toothbrush]" in hearth_memory().output
    assert hearth_memory("where", "toothbrush").output.startswith("bathroom 100%")
    hearth_memory("forget", "home:toothbrush")
    assert "toothbrush" not in hearth_memory().output and "home:mop" in hearth_memory().output
    assert "nothing learned is called" in str(hearth_memory("forget", "home:toothbrush").exception)
