import re

import clingo
import msgspec
import pytest
from msgspec.structs import replace

from hearth import check
from hearth.services.simulator.apartment import apartment
from hearth.shared.home.files import BUILT_IN
from hearth.shared.home.scene import write_scene
from hearth.shared.planning.explanation.evidence import of_the_robot
from hearth.shared.planning.explanation.justification import Justifier
from hearth.shared.planning.explanation.phrases import phrase
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.models import Stage, by_predicate, unpack_model
from hearth.shared.planning.model.plans import Problem
from hearth.shared.planning.model.terms import nested
from hearth.shared.runtime.bus.messages import Decision, Disturb
from hearth.tools.reasons import explain
from tests.planner.flats import actions, played

APARTMENT = write_scene(apartment())
ERRANDS = [
    ["inside(apple, fridge)"],
    ["on(milk, desk)", "inside(keys, nightstand)"],
    ["on(cereal, kitchentable)", "on(juice, kitchentable)", "on(towel, bed)"],
    ["inside(pen, dresser)", "on(painkillers, sidetable)", "inside(bananas, kitchencabinet)"],
    ["on(slippers, mat)", "on(cupcake, coffeetable)", "on(magazine, bed)", "on(vase, desk)"],
]


def walk(node):
    yield node
    for child in node.children:
        yield from walk(child)


def last_decision(ring):
    decision = [m for m in ring.messages if isinstance(m, Decision)][-1]
    return decision, msgspec.msgpack.decode(decision.problem, type=Problem)


def assert_justified(ring, result, every=1):
    """Each step serves something. The facts cited for a need were so, and are enough for it."""
    account = explain(result.task)
    decision, problem = last_decision(ring)
    plan, model = decision.plans[0], unpack_model(problem.model)
    assert len(account.steps) == len(result.steps) == len(plan.steps)
    replay, justifier = Replay(model), Justifier(problem, plan)
    fluents = replay.grounding.table.fluents
    for index, (step, node) in enumerate(zip(plan.steps, account.steps, strict=True)):
        purpose = next(each for each in node.children if ", a wait for " not in each.text)
        assert purpose.text.startswith(("serves", "clears")), node
        action, state = model.atom(step.action), replay.state.facts()
        assert not replay.unmet(action)
        needs = {
            of_the_robot(f"needs: {phrase(need.formula, problem.names)}"): need.formula
            for need in justifier.conditions(index)
        }
        for told in (child for child in node.children if child.facts and index % every == 0):
            cited = {nested(clingo.parse_term(fact)): true for fact, true in told.facts.items()}
            assert cited == {fact: fact in state for fact in cited}
            bare = by_predicate(fact for fact in state if fact[0] not in fluents or fact in cited)
            need = needs[re.sub(", (as observed|by step .*)$", "", told.text)]
            assert Replay(replace(model, facts=bare, stages=[Stage(())])).holds(need)
        replay.do(action)


def test_a_justification_names_goal_supplier_and_rule(ring, flat):
    result = ring.run(goal=["on(milk, table)"], scene=flat.scene)
    assert_justified(ring, result)
    grab = explain(result.task).steps[2]
    nodes = {node.text: node for node in walk(grab)}
    assert grab.text == "3. pick up the milk"
    assert "serves the goal that the milk is on the table" in nodes
    assert "the fridge is not closed, by step 2" in nodes
    file, line = nodes["needs: the milk is not shut away"].source.split(":")
    assert "(:action grab" in (BUILT_IN.parent / file).read_text().splitlines()[int(line) - 1]
    assert explain(result.task).steps[3].children[0].text.startswith("serves the habit")


@pytest.mark.parametrize("text", ["feed me", "brush teeth", "wash dirty dishes", "vacuum"])
def test_every_step_of_an_activity_is_justified(ring, text):
    assert_justified(ring, ring.run(text=text, scene=APARTMENT, frozen=True))


@pytest.mark.parametrize("goal", ERRANDS, ids=range(len(ERRANDS)))
def test_every_step_of_an_errand_is_justified(ring, goal):
    assert_justified(ring, ring.run(goal=goal, scene=APARTMENT, frozen=True), every=3)


def test_an_assumption_is_marked_with_what_retracted_it(ring, flat):
    flat.edges.remove(
        {"from_id": flat.ids("milk")[0], "relation_type": "INSIDE", "to_id": flat.ids("fridge")[0]}
    )
    flat.link(*flat.ids("milk"), "INSIDE", *flat.ids("microwave"))
    result = ring.run(goal=["holds(agent, milk)"], scene=flat.scene, observe="partial")
    first = explain(result.task).steps[0]
    (assumption,) = (node for node in first.children if node.assumed)
    assert assumption.text == "assumes that the milk will be found in the fridge"
    assert assumption.children[0].text == "retracted by step 2, which showed no milk"
    assert any(node.text.startswith("the fridge: chance") for node in walk(first))


def test_a_refused_step_is_diagnosed(ring, flat):
    fail = lambda key: Disturb(task=key, change="fail", after=1)  # noqa: E731
    result = ring.run(fail, goal=["holds(agent, book)"], scene=flat.scene)
    (refused,) = explain(result.task).refused
    assert "pick up the book" in refused.text
    assert "the robot is next to the book" in [node.text for node in walk(refused)]


IMPOSSIBLE = {
    ("holds(agent, fridge)", "state(tv, on)"): "the fridge can't be picked up",
    ("state(sofa, on)",): "the sofa has no switch",
    ("holds(agent, violin)",): "there is no violin here",
    ("state(tv, on)", "holds(agent, mug)", "not state(tv, on)"): "the TV is not on",
    ("holds(agent, mug)", "holds(agent, rag)", "holds(agent, book)", "state(tv, on)"): "two hands",
    ("inside(mug, plate)", "inside(plate, mug)"): "inside itself",
    ("inside(agent, kitchen)", "inside(agent, livingroom)"): "one room at a time",
    ("state(mug, dirty)",): "the mug is dirty",
    ("did(fly)",): "fly",
}


def assert_minimal(ring, task):
    """The goals of the conflict have no plan together, and any fewer have one."""
    decision, _ = last_decision(ring)
    goals = decision.conflict.goals
    assert ring.run(**task | {"goal": goals}).status == "impossible"
    for spared in goals if len(goals) > 1 else ():
        rest = [goal for goal in goals if goal != spared]
        assert ring.run(**task | {"goal": rest}).status == "done", rest
    assert len(decision.conflict.facts) + len(decision.conflict.rules) <= 1


@pytest.mark.parametrize(("goal", "reason"), IMPOSSIBLE.items())
def test_the_reason_is_the_smallest(ring, flat, goal, reason):
    task = {"goal": list(goal), "scene": flat.scene}
    result = ring.run(**task)
    assert (result.status, result.steps) == ("impossible", [])
    assert reason in result.reason
    assert "You could" in explain(result.task).refusal.summary
    assert_minimal(ring, task)


def test_a_thing_in_neither_position_is_named(ring, flat):
    tv = flat.add("tv", "kitchen", states="")
    reasons = [
        ring.run(goal=[f"state({tv}, {state})"], scene=flat.scene).reason
        for state in ("on", "plugged_in", "plugged_out")
    ]
    assert reasons[0] == "the TV is stuck: it is neither on nor off"
    assert reasons[1] == reasons[2] == "the TV has a plug that is neither in nor out"


def test_a_reason_that_blames_another_thing_names_the_goal(ring, flat):
    chair = flat.add("chair", "kitchen")
    flat.add("tv", on=chair), flat.add("tv", on=chair)
    result = ring.run(goal=[f"on(agent, {chair})"], scene=flat.scene)
    assert result.reason == "it can't be that the agent is on the chair: the TV can't be picked up"


def test_a_proof_copes_with_hundreds_of_options(ring, flat):
    for kind in ["box"] * 25 + ["apple"] * 8:
        flat.add(kind, "kitchen")
    result = ring.run(goal=["inside(apple, box)", "holds(agent, fridge)"], scene=flat.scene)
    assert result.reason == "the fridge can't be picked up"


@pytest.mark.parametrize(
    "goal",
    [
        ["on(keys, desk)", "holds(agent, bathtub)"],
        ["state(radio, on)", "state(radio, off)", "on(apple, bed)"],
        ["on(magazine, bed)", "inside(magazine, freezer)"],
        ["holds(agent, apple)", "holds(agent, keys)", "holds(agent, pen)", "state(tv, on)"],
        ["state(rug, open)"],
    ],
    ids=range(5),
)
def test_a_conflict_in_the_apartment_is_minimal(ring, goal):
    task = {"goal": goal, "scene": APARTMENT}
    assert ring.run(**task).status == "impossible"
    assert_minimal(ring, task)


def test_check_names_the_step_and_repairs_the_script(flat):
    (milk,), (fridge,), (table,) = (flat.ids(kind) for kind in ("milk", "fridge", "table"))
    script = f"""Get some milk

        <char0> [Find] <fridge> (1.{fridge})\r
        [GRAB] <milk> ({milk})
        [GRAB] <fridge> ({fridge})
        [put] <milk> ({milk}) <table> ({table})"""
    verdict = check(script, scene=flat.scene, repair=True)
    assert (verdict.valid, verdict.step) == (False, 2)
    assert any(reason.startswith("the milk is shut away") for reason in verdict.reasons)
    assert verdict.dropped == [f"[GRAB] <fridge> ({fridge})"]
    assert played(flat.scene, verdict.repair).targets(milk, "ON") == [table]
    assert check("\n".join(verdict.repair), scene=flat.scene).valid


def test_check_accepts_hearths_errands_and_misses_no_cut(ring):
    for number, goal in enumerate(ERRANDS * 4):
        task = {"id": str(goal), "goal": goal, "scene": APARTMENT}
        steps, scene = ring.run(dry_run=True, **task).steps, task["scene"]
        assert check("\n".join(steps), scene=scene, goal=task["goal"]).valid, task["id"]
        cut = number % len(steps)
        verdict = check("\n".join(steps[:cut] + steps[cut + 1 :]), scene=scene, goal=task["goal"])
        assert not verdict.valid and verdict.reasons, task["id"]
        if (gone := actions(steps)[cut]).verb == "grab":
            put = next(
                at
                for at, a in enumerate(actions(steps))
                if at > cut and a.things[:1] == gone.things
            )
            assert verdict.step == put, task["id"]
        else:
            assert verdict.step is None or verdict.step > cut, task["id"]
