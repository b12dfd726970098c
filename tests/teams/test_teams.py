"""Several characters, through the whole ring."""

import pytest

import hearth
from hearth.shared.runtime.bus.messages import Planned, Stepped
from hearth.tools.reasons import explain
from hearth.tools.terminal_timeline import Columns, chart
from tests.planner.flats import failing
from tests.teams.scripts import moment, scenes, stop, verbs_of
from tests.worlds.test_pddl import DOMAIN, PROBLEM

ERRANDS = ["on(apple, sofa)", "on(book, table)"]


@pytest.fixture
def two(ring, flat):
    """Runs a task with two characters, and gives its result and the scene that it leaves."""
    flat.add("character", "livingroom")

    def run(*first, **fields):
        result = ring.run(*first, **{"scene": flat.scene, "agents": 2} | fields)
        return result, scenes(flat.scene, result.steps)[-1]

    return run


def lies_on(scene, flat, kind, place):
    return any(flat.ids(place)[0] in scene.targets(x, "ON") for x in flat.ids(kind))


def causes(ring):
    return [m.cause for m in ring.messages if isinstance(m, Planned) and m.cause]


def test_two_errands_take_the_time_of_one(two, flat):
    result, end = two(goal=ERRANDS, copies=2)
    assert result.status == "done" and [len(moment(line)) for line in result.steps] == [2] * 4
    assert lies_on(end, flat, "apple", "sofa") and lies_on(end, flat, "book", "table")
    assert hearth.plan(goal=ERRANDS, scene=flat.scene, agents=2).steps == result.steps


def test_one_agent_leaves_the_others_alone(two, ring, flat):
    steps = ring.run(goal=ERRANDS, scene=flat.scene).steps
    assert len(steps) > 4 and all(line.startswith("[") for line in steps)


def test_more_agents_than_the_world_has_are_rejected(two, ring):
    result, _ = two(goal=ERRANDS, agents=3)
    assert result.status == "rejected" and "has 2 characters" in result.reason
    assert ring.run(domain=DOMAIN, problem=PROBLEM, agents=2).status == "rejected"


def test_a_cupboard_is_not_shut_while_another_needs_it(two, flat):
    result, end = two(goal=[f"inside({x}, fridge)" for x in ("apple", "mug", "book", "shirt")])
    verbs = [verbs_of(actor, result.steps) for actor in (0, 1)]
    assert all(each.count("putin") == 2 for each in verbs)
    assert [(verbs[0] + verbs[1]).count(verb) for verb in ("open", "close")] == [1, 1]
    assert "CLOSED" in end.things[flat.ids("fridge")[0]].states


def test_a_count_is_shared(two, flat):
    for _ in range(3):
        flat.add("mug", on=flat.ids("table")[0])
    result, end = two(goal=["on(mug, sofa, 4)"])
    assert all(verbs_of(x, result.steps).count("grab") == 2 for x in (0, 1))
    assert all(end.targets(x, "ON") == flat.ids("sofa") for x in flat.ids("mug"))


def test_parts_whose_order_matters_go_to_one(two, flat):
    result, end = two(goal=["on(apple, plate)", "on(plate, sofa)"])
    assert lies_on(end, flat, "apple", "plate") and lies_on(end, flat, "plate", "sofa")
    assert not (verbs_of(0, result.steps) and verbs_of(1, result.steps))


def test_a_rule_binds_every_character(two, tmp_path):
    (rules := tmp_path / "kb/rules").mkdir(parents=True)
    (rules / "mine.lp").write_text('never("no knives", holds(agent,K)) :- is(K,knife).')
    result, _ = two(goal=["on(knife, sofa)"])
    assert result.status == "impossible" and "no knives" in result.reason


def test_a_rule_binds_the_joint_state(two, flat, tmp_path):
    (rules := tmp_path / "kb/rules").mkdir(parents=True)
    both = "both(state(A,on),state(B,on))) :- type(A,faucet), type(B,vacuum)."
    (rules / "mine.lp").write_text(f'never("one at a time", {both}')
    flat.nodes[flat.ids("faucet")[0] - 1]["states"] = ["ON"]
    result, _ = two(goal=["state(vacuum, on)", "state(faucet, off)"])
    verbs = [{step.verb for step in moment(line).values()} for line in result.steps]
    assert verbs[-1] == {"switchon"} and any("switchoff" in each for each in verbs[:-1])


def test_impossible_is_a_proof_for_the_whole_team(two):
    things = ["apple", "mug", "book"]
    assert two(goal=[f"holds(character, {x})" for x in things])[0].status == "done"
    assert two(goal=[f"holds(agent, {x})" for x in things])[0].status == "impossible"


def test_what_one_sees_all_know(two, flat):
    result, end = two(goal=ERRANDS, observe="partial")
    assert len(result.steps) == 4 and lies_on(end, flat, "book", "table")


def test_they_search_in_different_places(two, flat):
    cupboards = [flat.add(kind, "livingroom") for kind in ("cabinet", "closet")]
    flat.add("pillow", inside=cupboards[0])
    result, end = two(goal=["on(pillow, sofa)"], observe="partial")
    assert result.status == "done" and lies_on(end, flat, "pillow", "sofa")
    assert any([x.verb for x in moment(line).values()] == ["open"] * 2 for line in result.steps)
    assert not any("OPEN" in thing.states for thing in end.things.values())


def test_stages_come_in_their_order(two):
    result, _ = two(text="put the apple on the sofa, then turn on the vacuum")
    verbs = [{step.verb for step in moment(line).values()} for line in result.steps]
    assert verbs[-2:] == [{"putback"}, {"switchon"}] and len(verbs) == 5


@pytest.mark.parametrize("who", [0, 1])
@pytest.mark.parametrize("after", [1, 2, 3])
def test_the_other_takes_over_from_one_that_stops(two, ring, flat, who, after):
    result, end = two(stop(f"char{who}", after), goal=ERRANDS)
    assert result.status == "done" and causes(ring) == [f"char{who} has stopped"]
    assert verbs_of(who, result.steps[after:]) == ["release"] * (after > 1)
    assert lies_on(end, flat, "apple", "sofa") and lies_on(end, flat, "book", "table")


def test_what_a_stopped_one_opened_is_shut_by_the_other(two, flat):
    result, end = two(stop("char0", 2), goal=["on(milk, table)"])
    assert verbs_of(0, result.steps) == ["walk", "open"] and lies_on(end, flat, "milk", "table")
    assert "CLOSED" in end.things[flat.ids("fridge")[0]].states


def test_nothing_is_taken_from_a_hand_that_will_not_open(two):
    result, _ = two(stop("char1", 2), *failing(3, thing="char1", after=2), goal=ERRANDS)
    assert result.status == "failed" and "char1 let go of" in result.reason


def test_one_that_was_delayed_joins_in_again(two, ring):
    goal = [*ERRANDS, "on(mug, sofa)", "on(shirt, table)", "on(rag, sofa)"]
    result, _ = two(stop("char1", 1), stop("char1", 3, "resume"), goal=goal)
    assert result.status == "done" and causes(ring)[1] == "char1 has started again"
    assert not verbs_of(1, result.steps[1:3]) and "putback" in verbs_of(1, result.steps[3:])


def test_a_stop_proves_nothing(two, ring, flat):
    result, _ = two(stop("char0", 1), goal=["on(agent, sofa)"])
    assert result.status == "failed" and "char0 has stopped" in result.reason
    alone = ring.run(stop(None, 1), goal=ERRANDS, scene=flat.scene)
    assert (alone.status, alone.reason) == ("failed", "the agent has stopped")


def test_what_words_ask_of_the_agent_passes_on(two):
    result, _ = two(stop("char0", 1), text="sit on the sofa")
    assert result.status == "done" and verbs_of(1, result.steps)[-1] == "sit"


def test_a_refused_step_leaves_the_rest_of_its_moment(two, ring, flat):
    result, end = two(*failing(1, thing="char1", after=1), goal=ERRANDS)
    [refused] = [m for m in ring.messages if isinstance(m, Stepped) and m.refusal]
    assert refused.line.startswith("<char1> [GRAB]") and list(moment(result.steps[1])) == [0]
    assert lies_on(end, flat, "apple", "sofa") and lies_on(end, flat, "book", "table")
    assert len(explain(result.key).refused) == 1


def test_why_says_who_was_given_what_and_why_one_waits(two):
    result, _ = two(stop("char1", 2), goal=ERRANDS)
    first, second = ([x.text for x in node.children] for node in explain(result.key).shares)
    assert [text[:5] for text in first] == ["char0", "char1"]
    assert [text[:5] for text in second] == ["char0", "char0"]
    result, _ = two(text="put the apple on the sofa, then turn on the vacuum")
    told = [child.text for step in explain(result.key).steps for child in step.children]
    assert "char1 waits" in told and "char1: turn on the vacuum cleaner" in told


def test_each_has_a_column_and_a_lane(two, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    result, _ = two(stop("char1", 1), goal=ERRANDS)
    columns = Columns(2)
    row = columns.moment(1, result.words[0])
    assert row.rindex("walk to") == columns.heading().index("char1")
    first, second, _ = chart(result.timeline)
    assert first.startswith("char0  #") and first.endswith("#")
    assert second.startswith("char1  #") and second.endswith(".")


@pytest.mark.parametrize(
    ("last", "fault"),
    [
        ("<char0> [grab] <milk> | <char1> [walk] <tv>", ""),
        ("<char0> [grab] <milk> | <char1> [close] <fridge>", "one has to come first"),
        ("<char0> [touch] <milk> | <char1> [touch] <milk>", "another character has the milk"),
        ("<char0> [grab] <milk> | <char0> [walk] <tv>", "two steps at one moment"),
    ],
)
def test_a_check_holds_steps_to_one_moment(two, flat, last, fault):
    start = "<char0> [walk] <fridge> | <char1> [walk] <fridge>\n<char1> [open] <fridge>\n"
    report = hearth.check(f"{start}{last}\n<char0> [close] <fridge>", scene=flat.scene)
    assert report.valid != bool(fault) and fault in " ".join(report.reasons)
    assert report.step == (3 if fault else None)


def test_a_check_takes_a_teams_own_plan_and_repairs_a_bad_one(two, flat):
    task = {"goal": [*ERRANDS, "on(milk, table)"], "scene": flat.scene}
    steps = two(**task)[0].steps
    assert hearth.check("\n".join(steps), **task).valid
    report = hearth.check("\n".join(steps[1:]), repair=True, **task)
    assert report.step == 1 and lies_on(
        scenes(flat.scene, report.repair)[-1], flat, "milk", "table"
    )
