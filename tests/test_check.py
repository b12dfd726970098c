"""`hearth check` on plans as models and papers write them."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hearth
from hearth.services.simulator.apartment import apartment
from hearth.shared.errors import BadInputError
from hearth.shared.home.beliefs import Thing
from hearth.shared.home.scene import Scene, write_scene
from tests.agents import Agent
from tests.worlds.test_pddl import DOMAIN, PROBLEM

HOME = apartment()
SCENE = write_scene(HOME)
GOALS = [
    ["on(apple, coffeetable)"],
    ["inside(bananas, fridge)"],
    ["on(salmon, kitchentable)"],
    ["inside(keys, nightstand)"],
    ["on(milk, desk)", "state(tv, on)"],
    ["on(book, bed)"],
    ["inside(towel, washingmachine)"],
    ["on(cereal, kitchentable)", "on(juice, kitchentable)"],
    ["inside(cupcake, microwave)"],
    ["on(painkillers, nightstand)", "on(agent, sofa)"],
]


def ids(name):
    return [x for x, thing in HOME.things.items() if thing.type == name]


def check(script, **fields):
    return hearth.check(script, **{"scene": SCENE} | fields)


def parts(line):
    return re.match(r"\[(\w+)\]", line)[1].lower(), re.findall(r"<(\w+)> \((\d+)\)", line)


def with_instances(steps):
    def numbered(match):
        return f"<{match[1]}> ({ids(match[1]).index(int(match[2])) + 1})"

    return "Chore\nI do it.\n\n" + "\n".join(
        re.sub(r"<(\w+)> \((\d+)\)", numbered, s) for s, _ in steps
    )


def in_english(steps):
    lines = [f"{n}. {words[0].upper()}{words[1:]}." for n, (_, words) in enumerate(steps, 1)]
    return "\n".join(["Sure! Here is a plan:", "", *lines, "", "Let me know if you need more."])


def as_calls(steps):
    calls = [(verb, [name for name, _ in things]) for verb, things in (parts(s) for s, _ in steps)]
    lines = [f"    {verb}({', '.join(map(repr, names))})" for verb, names in calls]
    return "\n".join(
        ["This should do it.", "```python", "def chore():", "    # 0: go", *lines, "```"]
    )


def as_json(steps):
    calls = [parts(line) for line, _ in steps]
    plan = [{"action": verb, "args": [f"{n}_{x}" for n, x in things]} for verb, things in calls]
    return f"The plan is:\n{json.dumps({'plan': plan}, indent=1)}"


def as_pddl(steps):
    calls = [parts(line) for line, _ in steps]
    lines = [f"({' '.join([verb, *(n + x for n, x in things)])})" for verb, things in calls]
    return "\r\n".join([*lines, "; cost = 1 (unit cost)"])


@pytest.mark.parametrize("goal", GOALS, ids=str)
def test_a_plan_is_valid_in_each_format_and_not_without_its_grab(goal):
    result = hearth.plan(scene=SCENE, goal=goal)
    steps = list(zip(result.steps, result.words, strict=True))
    grab = next(at for at, line in enumerate(result.steps) if line.startswith("[GRAB]"))
    thing = result.steps[grab].removeprefix("[GRAB]")
    put = next(
        at
        for at, line in enumerate(result.steps)
        if re.match(rf"\[PUT\w+\]{re.escape(thing)}", line)
    )
    for written in with_instances, in_english, as_calls, as_json, as_pddl:
        report = check(written(steps), goal=goal)
        assert report.valid and len(report.read) == len(steps), (written.__name__, report)
        report = check(written(steps[:grab] + steps[grab + 1 :]), goal=goal)
        assert (report.valid, report.step) == (False, put), (written.__name__, report)
    assert check(as_pddl(steps[:grab] + steps[grab + 1 :]), repair=True).repair == result.steps


@pytest.mark.parametrize(
    "script",
    [
        "[Walk] <apple>\n[Grab] <apple> (1) [2]\n[WALK] <television> (1)\n[PUTBACK] <apple> <tv>",
        "- Go to the apple and pick it up\n- Then, go to the TV\n- Place it on the TV",
        "Step 1: **Walk to the apple**\nStep 2: Take the apple from the kitchen table\n"
        "Step 3: Head to the tv\nStep 4: Put the apple on the tv\nStep 5: Done",
        '[["walk", "apple"], ["grab", "apple"], ["walk", "tv"], ["put", "apple", "tv"]]',
        "['walk to apple', 'grab apple', 'walk to tv', 'put apple on tv',]",
        '{"WALK": ["apple", "41"], "GRAB": ["apple", 41], "WALK": ["tv"],'
        '"PUTBACK": ["apple", "tv"]}',
        '[{"step": 1, "action": "go_to", "target": "apple"}, {"action": "pick", "object": "apple"},'
        '{"action": "go_to", "target": "tv"},'
        '{"action": "place", "target": "tv", "object": "apple"}]',
        "0.000: (walk_towards character apple) [1.0]\n1: (grab apple) (walk tv)\n(put_on apple tv)",
        "walk('apple')\nassert('close' to 'apple')\n  else: find('apple')\n"
        "assert('apple' in 'hands')\n  else: grab('apple')\nwalk('tv')\nputback('apple', 'tv')",
        "It is simple.\nPlan: 1. Go to the apple. 2. Grab it. 3. Go to the TV. "
        "4. Put it on the TV.\nNothing else is needed.",
        "(:plan\n (walk apple) - to be near it\n (grab apple)\n (walk tv)\n (putback apple tv)\n)",
        '[("walk", 41), ("grab", {"id": 41, "name": "apple"}), ("walk", "tv"), ("put", 41, "tv")]',
    ],
    ids=range(12),
)
def test_other_ways_to_write_one_plan(script):
    report = check(script, goal=["on(apple, tv)"])
    assert report.valid, report
    verbs = [parts(each.action)[0] for each in report.read if not each.skipped]
    assert verbs == ["walk", "grab", "walk", "putback"]


@pytest.mark.parametrize(
    ("rest", "reason"),
    [
        ("throw the apple out of the window", "it can't be read"),
        ("\nThrow it away.", "it can't be read"),
        ("2. The apple is taken", "it can't be read"),
        ("grab the apple and juggle it", "the scene has no"),
        ("grab the golden apple", "the scene has no golden apple"),
        ("take the apple from the fridge", "no apple is at the fridge"),
        ("don't grab the apple", "it can't be read"),
        ("[FLY] <tv> (1)", "there is no action FLY"),
        ("[GRAB] <tv> (999)", "the scene has no tv with the id 999"),
        ("[GRAB]", "grab takes 1 thing"),
        ("for thing in things: grab(thing)", "it can't be read"),
        ("if hungry:\n    grab('apple')", "it can't be read"),
        ("Once there, grab the apple.", "it can't be read"),
        ("Throw away the apple that is rotten.", "it can't be read"),
        ("Make sure the apple is washed.", "it can't be read"),
        ("GRAB stove", "the stove can't be picked up"),
    ],
)
def test_no_step_is_passed_over(rest, reason):
    report = check(f"[WALK] <apple>\n{rest}")
    assert (report.valid, report.step) == (False, 2) and report.reasons[0].startswith(reason)


@pytest.mark.parametrize(
    "line",
    [
        "Then you turn on the stove.",
        "You should now switch the stove on.",
        "The robot turns on the stove.",
        "I will turn it on.",
        "Finally, we switch on the stove",
        "Make sure to turn on the stove.",
    ],
)
@pytest.mark.parametrize("first", ["Walk to the stove.", "1. Walk to the stove\n"])
def test_a_step_that_is_told_as_prose_is_read(first, line):
    report = check(f"{first}\n{line}")
    assert [each.action.split()[0] for each in report.read] == ["[WALK]", "[SWITCHON]"]
    assert not report.valid and not report.prose


@pytest.mark.parametrize(
    "script",
    [
        "Walk to the stove.\nThe stove is then turned on.",
        "Walk to the stove.\nYou light the stove.",
        "Walk to the stove.\nWhen you get there you turn on the stove.",
        "Walk to the stove.\nAfter a while it should be switched on.",
        "1. Walk to the stove\nOpen the fridge:\n2. Walk to the sofa",
        "Turn on the stove.\n\n1. Walk to the sofa",
        "```\nwalk('stove')\n```\nAfter that, turn on the stove.",
        "(walk stove) - and turn on the stove",
        '["walk to stove"]\nThe knife is taken last.',
    ],
    ids=range(9),
)
def test_prose_that_may_be_a_step_is_reported(script):
    report = check(script)
    assert not report.valid and "may be a step" in report.reasons[0], report


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Put the apple on the desk\n", "This will put the apple on the desk."),
        ("Here is how to get the apple to the desk:", "Now the apple is on the desk. Enjoy!"),
        ("Sure! I can help with that.", "You now have the apple where you wanted it."),
        ("", "I hope this helps. Let me know if you need anything else."),
    ],
)
def test_prose_that_only_describes_the_plan_is_passed_over(before, after):
    steps = "1. Go to the apple\n2. Take it\n3. Go to the desk\n4. Put it on the desk"
    report = check(f"{before}\n{steps}\n{after}", goal=["on(apple, desk)"])
    assert report.valid and len(report.read) == 4 and after in report.prose, report


def test_prose_alone_is_no_plan():
    report = check("I can't help with that.", goal=["state(tv, off)"])
    assert not report.valid and report.prose == ["I can't help with that."]


def test_a_name_is_whichever_thing_makes_the_plan_work():
    second = ids("book")[1]
    report = check("1. Walk to the book\n2. Grab the book", goal=[f"holds(agent, {second})"])
    assert report.valid and report.read[0].action == f"[WALK] <book> ({second})"
    assert not check("[WALK] <book>\n[GRAB] <book>", goal=[f"holds(agent, {second})"]).valid


def test_what_is_left_undone_or_open_is_named():
    report = check("walk(12)\nopen the fridge door", goal=["on(milk, desk)"], repair=True)
    assert (
        report.step is None and len(report.reasons) == 2 and "on(milk, desk)" in report.reasons[0]
    )
    assert check("\n".join(report.repair), goal=["on(milk, desk)"]).valid


TV = "walk to the tv\nturn on the tv\n"
APPLE = "walk to the apple\ngrab the apple\nwalk to the desk\nput the apple on the desk\n"
MILK = "walk to the fridge\nopen it\ngrab the milk\nwalk to the desk\nput the milk on the desk\n"


@pytest.mark.parametrize(
    ("text", "script", "valid"),
    [
        ("put the apple on the desk, then turn on the TV", APPLE + TV, True),
        ("put the apple on the desk, then turn on the TV", TV + APPLE, False),
        ("turn on the TV after you put the apple on the desk", TV + APPLE, False),
        ("turn on the TV, then put the apple on the desk", APPLE + TV, False),
        ("put the apple on the desk and turn on the TV", TV + APPLE, True),
        ("put the milk on the desk, then open the fridge", MILK, True),
    ],
    ids=range(6),
)
def test_the_order_that_was_asked_is_kept(text, script, valid):
    report = check(script, text=text)
    assert report.valid == valid, report
    assert valid or "too early" in report.reasons[0]


def test_chores_that_were_asked_for_in_no_order_may_come_in_any():
    steps = hearth.plan(scene=SCENE, text="vacuum, then make toast").steps
    assert check("\n".join(steps), text="make toast and vacuum").valid
    assert not check("\n".join(steps), text="make toast, then vacuum").valid


@pytest.mark.parametrize(
    ("fields", "valid"),
    [
        ({"goal": ["on(apple, desk)"], "by": "5 minutes"}, True),
        ({"goal": ["on(apple, desk)"], "by": "5 seconds"}, False),
        ({"goal": ["on(apple, desk)"], "by": "5 minutes", "at": "290 seconds"}, False),
        ({"text": "put the apple on the desk within 5 seconds"}, False),
        ({"by": "5 seconds"}, False),
    ],
    ids=range(5),
)
def test_the_deadline_that_was_asked_is_kept(fields, valid):
    report = check(APPLE, repair=True, **fields)
    assert report.valid == valid and (report.repair is not None) == valid, report
    assert valid or "late" in report.reasons[0]


def test_a_child_is_not_put_on_a_bookshelf():
    report = check("walk(child)\ngrab(child)\nwalk(bookshelf)\nputback(child, bookshelf)")
    assert (report.valid, report.step) == (False, 4) and "rule" in report.reasons[0]


def test_a_repair_keeps_what_it_can():
    script = (
        "walk('fridge')\ngrab('milk')\ngrab('fridge')\nclose('fridge')\nputback('milk', 'desk')"
    )
    report = check(script, repair=True)
    assert report.step == 2 and report.dropped == ["grab('fridge')"]
    verbs = [parts(line)[0] for line in report.repair]
    assert verbs == ["walk", "open", "grab", "close", "walk", "putback"]


def test_each_character_has_its_own_hands():
    other, [kitchen] = max(HOME.things) + 1, ids("kitchen")
    links = HOME.links | {"INSIDE": HOME.links["INSIDE"] | {other: [kitchen]}}
    scene = write_scene(Scene(1, HOME.things | {other: Thing("character", "Characters")}, links))
    start = "<char0> [walk] <apple> | <char1> [walk] <bed>\n<char0> [grab] <apple>\n"
    assert check(start + "<char1> [sit] <bed>", scene=scene, goal=["holds(agent, apple)"]).valid
    report = check(start + "<char1> [putback] <apple> <bed>", scene=scene)
    assert report.step == 3 and "doesn't hold the apple" in report.reasons[0]
    assert "no character 1" in check(start).reasons[0]


def test_a_plan_in_pddl():
    files = {"domain": DOMAIN, "problem": PROBLEM}
    assert hearth.check("(send box shop depot)\n(SEND box depot home)", **files).valid
    report = hearth.check("(send box depot home)", repair=True, **files)
    assert report.step == 1 and report.repair == ["(send box shop depot)", "(send box depot home)"]


def test_the_command_checks_in_the_home_and_under_its_rules(tmp_path):
    (rules := tmp_path / "kb" / "rules").mkdir(parents=True)
    (rules / "mine.lp").write_text('never("no telly", state(T,on)) :- is(T,tv).')
    done = Agent(tmp_path).run("check", "-", input="1. Go to the TV\n2. Switch it on")
    assert done.returncode == 1 and "Step 2 fails" in done.stdout and "no telly" in done.stdout


PIECES = [*"[]()<>{}\"',:|#\n 1", "```", "walk", "grab", " the ", "apple", "<char1>", "else:", "it"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=25).map("".join))
def test_any_text_gets_a_report_that_is_valid_only_if_all_was_read(script):
    report = check(script, scene=write_scene(Scene(1, {1: HOME.things[1], 2: HOME.things[2]}, {})))
    assert not report.valid or (report.read and not any(each.fault for each in report.read))


@pytest.mark.parametrize(
    "script", ["[WALK] <tv>\n" * 501, "x" * 2**19, "walk to " + "a " * 600], ids=range(3)
)
def test_a_script_past_a_limit_is_refused(script):
    with pytest.raises(BadInputError, match="at most"):
        check(script)
