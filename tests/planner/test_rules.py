"""Rules bind every step, and `impossible` is said only with a proof."""

import json

import pytest

from hearth.services.compiler import stage as compiler
from hearth.services.simulator.apartment import apartment
from hearth.shared.home.scene import write_scene
from hearth.shared.runtime.bus.messages import Candidates, Disturb, Planned
from hearth.tools.commands.kb import mistakes
from tests.planner.flats import CLASSES, Flat, actions, played, verbs

NO_FOOD = 'never("no food in the bedroom", inside(F,R)) :- is(F,food), is(R,bedroom).'
KEEP_OUT = 'never("keep out", inside(agent,R)) :- is(R,bedroom).'
ONE_AT_A_TIME = """loud(X) :- is(X,tv). loud(X) :- is(X,vacuum).
never("one at a time", both(state(A,on),state(B,on))) :- loud(A), loud(B), A<B."""


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / "kb" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    return write


@pytest.fixture
def home():
    return write_scene(apartment())


@pytest.mark.parametrize(
    ("rule", "goal", "name"),
    [
        (NO_FOOD, "on(apple, bed)", "no food in the bedroom"),
        (KEEP_OUT, "on(agent, bed)", "keep out"),
        (
            'never("no knives", holds(agent,K)) :- is(K,knife).',
            "on(cutleryknife, desk)",
            "no knives",
        ),
        (
            r'never("a #script, a \"b\"", state(T,on)) :- is(T,tv).',
            "state(tv, on)",
            'a #script, a "b"',
        ),
    ],
)
def test_a_goal_that_only_a_broken_rule_reaches_is_refused_by_name(
    ring, write, home, rule, goal, name
):
    write("rules/ours.lp", rule)
    result = ring.run(goal=[goal], scene=home)
    assert (result.status, result.steps) == ("impossible", [])
    assert result.reason.endswith(f"a house rule says that {name}")


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("ours.lp", 'never("not there", on(K,B)) :- is(K,knife), is(B,bed).'),
        ("ours.pddl", '(:never "not there" (?k - knife ?b - bed) (on ?k ?b))'),
    ],
)
def test_a_users_rule_holds_through_what_bears_a_thing(ring, write, home, name, rule):
    write(f"rules/{name}", rule)
    result = ring.run(goal=["inside(knife, dishbowl)", "on(dishbowl, bed)"], scene=home)
    assert (result.status, result.steps) == ("impossible", []) and "not there" in result.reason


def test_a_search_keeps_the_rules_and_claims_no_proof(ring, write):
    flat = Flat("kitchen", "bedroom", "livingroom")
    flat.add("book", "bedroom")
    write("rules/ours.lp", KEEP_OUT)
    result = ring.run(goal=["holds(agent, book)"], scene=flat.scene, observe="partial")
    assert result.status == "failed" and "keep out" in result.reason
    assert [action.things for action in actions(result.steps)] == [(flat.rooms["livingroom"],)]


def test_a_rule_binds_things_that_the_goal_does_not_name(ring, write, flat):
    flat.nodes[flat.ids("tv")[0] - 1]["states"] = ["ON"]
    write("rules/ours.lp", ONE_AT_A_TIME)
    result = ring.run(goal=["state(vacuum, on)"], scene=flat.scene)
    assert verbs(result) == ["walk", "switchoff", "walk", "switchon"]


def test_the_executor_checks_a_step_that_the_planner_let_through(ring, write, flat):
    """The rule comes only once the plan is made."""

    def compile_then_forbid(message):
        yield from compiler.handle(message)
        write("rules/ours.lp", 'never("hands off", holds(agent,B)) :- is(B,book).')

    ring.stages["compiler"] = compile_then_forbid
    result = ring.run(goal=["holds(agent, book)"], scene=flat.scene)
    assert (result.status, verbs(result)) == ("impossible", ["walk"])


@pytest.mark.parametrize(
    "who", ["(?b - book) (close agent ?b)", "(?a - object ?b - book) (close ?a ?b)"]
)
def test_the_executor_checks_a_walk_if_a_rule_can_be_about_the_agent(ring, write, flat, who):
    def compile_then_forbid(message):
        yield from compiler.handle(message)
        write("rules/ours.pddl", f'(:never "keep away" {who})')

    ring.stages["compiler"] = compile_then_forbid
    result = ring.run(goal=["holds(agent, book)"], scene=flat.scene)
    assert result.status != "done" and not result.steps


@pytest.mark.parametrize(
    ("rule", "word"),
    [
        ("holds(agent,K)) :- is(K,knive)", "knive"),
        ("holds(robot,K)) :- is(K,knife)", "robot"),
        ("holding(agent,K)) :- is(K,knife)", "holding"),
        ("both(on(K,K),no(state(K,onn)))) :- is(K,knife)", "onn"),
        ("did(pick,K)) :- is(K,knife)", "pick"),
        ("holds(agent,K)) :- can(K,grabable)", "grabable"),
        ("holds(agent,K)) :- sharp(K)", "sharp"),
    ],
)
def test_kb_check_names_a_word_that_can_never_match(ring, write, rule, word):
    write("rules/ours.lp", f'{ONE_AT_A_TIME}\nnever("no", {rule}.')
    (mistake,) = mistakes()
    assert mistake.line == 3 and mistake.text.startswith(word)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ('(:never "no" (?k - knive)\n (holds agent ?k))', "knive"),
        ('(:never "no" (?k - knife) (state ?k onn))', "onn"),
        ('(:never "no" (?k - knife) (holding agent ?k))', "'holding'"),
        ('(:lift "no such rule")', "'no such rule'"),
    ],
)
def test_kb_check_names_one_in_pddl_too(ring, write, text, word):
    write("rules/ours.pddl", f"; ours\n{text}")
    (mistake,) = mistakes()
    assert mistake.line == 2 and mistake.text.startswith(word)


@pytest.mark.parametrize("world", ["virtualhome", "home"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ours.lp", 'never("no", inside(K,D)) :- is(K,knife) is(D,dishwasher).'),
        (
            "ours.lp",
            f'{ONE_AT_A_TIME}\nnever("no", inside(K,D)) :-\n is(K,knife),\n is(D,dishwasher)',
        ),
        ("ours.lp", f'never("no", inside(K,X)) :- is(K,knife), is(D,dishwasher).\n{ONE_AT_A_TIME}'),
        ("ours.pddl", '(:never "no" (?k - knife ?d - dishwasher) (insid ?k ?d))'),
    ],
)
def test_what_a_faulty_rule_names_is_left_alone(ring, write, flat, name, text, world):
    write(f"rules/{name}", text)
    flat.add("knife", on=flat.ids("table")[0])
    result = ring.run(goal=["inside(knife, dishwasher)"], scene=flat.scene, world=world)
    assert (result.status, result.steps) == ("impossible", [])
    assert name in result.reason
    assert ring.run(goal=["state(tv, on)"], scene=flat.scene, world=world).status == "done"


def test_a_room_that_a_faulty_rule_names_is_kept_out_of(ring, write, home):
    write("rules/ours.lp", KEEP_OUT.replace(":-", ":"))
    assert ring.run(goal=["on(apple, bed)"], scene=home).status == "impossible"


def test_a_habit_can_be_lifted_by_name(ring, write, flat):
    write("rules/ours.pddl", '(:lift "what is opened is closed again")')
    assert verbs(ring.run(goal=["holds(agent, milk)"], scene=flat.scene)) == [
        "walk",
        "open",
        "grab",
    ]


def test_what_is_closed_may_hide_things_whatever_the_scene_says_of_it(ring, monkeypatch):
    monkeypatch.setitem(CLASSES, "safe", ("CAN_OPEN", "CLOSED"))
    flat = Flat("kitchen")
    flat.add("book", inside=flat.add("safe", "kitchen"))
    result = ring.run(goal=["holds(agent, book)"], scene=flat.scene, observe="partial")
    assert result.status == "done"


@pytest.mark.parametrize("heater", ["oven", "airfryer"])
def test_whatever_heats_cooks(ring, write, monkeypatch, heater):
    write("kinds/ours.toml", 'airfryer.affords = ["heat"]')
    monkeypatch.setitem(CLASSES, heater, CLASSES["microwave"])
    flat = Flat("kitchen")
    salmon, appliance = flat.add("salmon", "kitchen"), flat.add(heater, "kitchen")
    result = ring.run(goal=["state(salmon, cooked)"], scene=flat.scene)
    assert result.status == "done" and verbs(result)[-2:] == ["switchon", "switchoff"]
    assert appliance in played(flat.scene, result.steps).targets(salmon, "INSIDE")


@pytest.mark.parametrize(
    ("goal", "reason"),
    [
        (["facing(agent, tv)", "facing(agent, fridge)"], "faces one way at a time"),
        (
            ["on(agent, sofa)", "inside(agent, kitchen)"],
            "it can't be that the agent is on the sofa",
        ),
        (["holds_lh(agent, apple)", "holds_rh(agent, apple)"], "one place at a time"),
    ],
)
def test_goals_that_exclude_each_other_are_proved_to(ring, home, goal, reason):
    result = ring.run(goal=goal, scene=home)
    assert result.status == "impossible" and reason in result.reason


def test_what_is_held_is_put_down_where_it_belongs(ring, flat):
    held = {"HOLDS_RH": flat.add("pillow", "kitchen"), "HOLDS_LH": flat.add("pillow", "kitchen")}
    for hand, pillow in held.items():
        flat.link(flat.agent, hand, pillow)
    bed = flat.add("bed", "livingroom")
    result = ring.run(goal=["holds(agent, apple)"], scene=flat.scene)
    assert [a.things[1] for a in actions(result.steps) if a.verb == "putback"] in (
        [bed],
        flat.ids("sofa"),
    )


def test_what_someone_else_has_closed_is_not_opened_to_be_closed(ring, flat):
    def shut(key):
        return Disturb(task=key, change="shut", thing="fridge", after=3)

    result = ring.run(shut, goal=["holds(agent, milk)"], scene=flat.scene)
    assert (result.status, verbs(result)) == ("done", ["walk", "open", "grab"])
    assert sum(isinstance(message, Planned) for message in ring.messages) == 2


@pytest.mark.parametrize(
    ("goal", "observe", "steps"),
    [
        (["on(fruit, sofa)"], "full", 4),
        (["on(agent, bed)", "not state(agent, sitting)"], "full", 2),
        (["not inside(apple, kitchen)"], "full", 4),
        (["not inside(agent, livingroom)"], "full", 1),
        (["close(agent, milk)"], "partial", 5),
    ],
)
def test_goals_of_an_unusual_shape(ring, home, goal, observe, steps):
    result = ring.run(goal=goal, scene=home, observe=observe)
    assert result.status == "done" and len(result.steps) <= steps, json.dumps(result.steps)


def test_a_part_that_a_rule_forbids_is_refused_before_the_rest_is_planned(ring, home):
    goal = ["on(apple, bed)", "on(mug, desk)", "on(book, sofa)", "inside(cellphone, toilet)"]
    result = ring.run(goal=goal, scene=home)
    [answer] = (m for m in ring.messages if type(m) is Candidates)
    assert result.status == "impossible" and "kept out of water" in result.reason
    assert "solve" not in answer.spent
