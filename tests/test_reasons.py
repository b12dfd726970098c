"""Reasons are in a resident's words, whatever was asked."""

import re

import pytest

from hearth import check
from hearth.services.simulator.apartment import apartment
from hearth.shared.home.activities import activities
from hearth.shared.home.files import BUILT_IN
from hearth.shared.home.goals import TOLD
from hearth.shared.home.pddl_problems import read_problem
from hearth.shared.home.scene import write_scene
from hearth.shared.planning.model.models import Text
from hearth.shared.runtime.bus.messages import Disturb
from hearth.tools.reasons import explain
from hearth.tools.reasons.sentences import past_tense
from hearth.tools.reasons.sources import excerpt
from tests.home.test_behavior import activity
from tests.ring import Ring

APARTMENT = write_scene(apartment())
OWN_PDDL = " ".join(path.read_text() for path in BUILT_IN.rglob("*.pddl"))
HELPERS = set(re.findall(r"\(:derived \((\w+(?:-\w+)+)", OWN_PDDL))  # such as `asked-seat`
ENGLISH = {
    "typed-on",
    "on-top",
    "only-to-be-moved",
    "to-be-moved",
    "next-to",
    "in-hand",
    "right-tool",
    "way-to",
    "room-to-sit",
    "room-to-lie",
    "water-for",
}
OPENED = {""}  # the sources that have been seen to open
JARGON = re.compile(
    "|".join(
        [
            *(rf"\b{name.replace('-', '[- ]')}\b" for name in sorted(HELPERS - ENGLISH)),
            r"\w_\w|\?\w|\w\(|\(\d+\)|@",  # a name, a variable, a literal or an id as code has it
            r"\b(thing|episode) \d|\bthe agent\b|\b(holds|fails) for\b|\bnowhere so\b",
            r"\b(putback|putin|putobjback|switchon|switchoff|turnto|lookat|grabbable|containers)\b",
            r"\b(kitchen|coffee|bathroom|side)(table|cabinet|counter)\b|\blift\b",
        ]
    )
)


@pytest.fixture
def ring(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))
    return Ring()


def lines(node):
    yield node
    for child in node.children:
        yield from lines(child)


def assert_readable(result):
    why = explain(result.task)
    assert len(why.steps) == len(result.steps)
    for tree in (*why.steps, *why.refused, *filter(None, [why.refusal])):
        said = [node.text for node in lines(tree)]
        assert len(said) == len(set(said)), said
        jargon = [text for text in (*said, tree.summary) if JARGON.search(text)]
        assert not jargon, jargon
        for source in {node.source for node in lines(tree)} - OPENED:
            assert source == TOLD or excerpt(source, result.task).lines, source
            OPENED.add(source)
    for step in why.steps:
        assert re.fullmatch(r"I [^.]+\.", step.summary), step.summary
    return why


def test_each_step_of_an_errand_has_a_sentence(ring):
    result = ring.run(text="put the milk on the coffee table", scene=APARTMENT)
    assert [step.summary for step in assert_readable(result).steps] == [
        "I walked to the fridge so that I could pick up the milk and put it on the coffee table.",
        "I opened the fridge so that I could pick up the milk and put it on the coffee table.",
        "I picked up the milk so that I could put it on the coffee table.",
        "I closed the fridge, because I make sure that what is opened is closed again.",
        "I walked to the coffee table so that I could put the milk on it.",
        "I put the milk on the coffee table, as you asked.",
    ]
    preview = ring.run(text="put the keys on the bed", scene=APARTMENT, dry_run=True)
    assert explain(preview.task).steps[1].summary == (
        "I would pick up the keys so that I could put them on the bed."
    )


def test_the_reasons_of_every_activity_are_readable(ring):
    results = (
        ring.run(text=name, scene=APARTMENT, dry_run=True) for name in activities("virtualhome")
    )
    explained = [assert_readable(result) for result in results]
    assert sum(why.status == "done" for why in explained) > len(explained) / 2


def summaries(result):
    return [step.summary for step in assert_readable(result).steps]


# Each request in the world `home`, with a sentence that its reasons have.
AT_HOME = {
    "make tea": "I picked up the mug so that I could pour the kettle into it, because you asked",
    "make toast": "I waited, to make sure that the slice of bread is cooked",
    "do the laundry": "I closed the washing machine so that I could turn it on",
    "vacuum": "I vacuumed the bedroom floor with the vacuum cleaner",
    "dust the bookshelf": "I cleaned the bookshelf with the rag",
    "give the keys to the guest": "I picked up the keys so that I could give them to the guest.",
    "follow the guest": "I walked to the guest so that I could follow them.",
    "guide the guest to the kitchen": "I walked to the guest so that I could guide them to the",
    "tell the child that dinner is ready": "I told the child, as you asked.",
}


@pytest.mark.parametrize(("text", "sentence"), AT_HOME.items(), ids=list(AT_HOME))
def test_the_reasons_of_chores_and_of_commands_about_people_are_readable(ring, text, sentence):
    said = summaries(ring.run(text=text))
    assert [each for each in said if each.startswith(sentence)], said


def test_a_step_is_not_explained_by_its_undoing_nor_by_an_unrelated_step(ring):
    result = ring.run(text="bring me a cup of tea with milk")
    said = summaries(result)
    assert {each for each in said if each.startswith("I closed the kitchen cabinet")} == {
        "I closed the kitchen cabinet, because I make sure that what is opened is closed again."
    }
    assert not [each for each in said if re.match("I (wa|poured|gave).*I make sure", each)]
    assert [each for each in said if " to have a hand free to open the " in each]
    proof = [node.text for step in explain(result.task).steps for node in lines(step)]
    assert "serves the goal that there is milk in the mug" in proof


def test_a_behavior_activity_is_explained_in_english(ring):
    problem = activity(
        "(ontop apple1 table1) (ontop apple2 table1) (ontop bowl1 floor1) (ontop rag1 table1)"
        " (inroom sink1 kitchen) (insource sink1 water1)",
        "(exists (?bowl - bowl) (forall (?apple - apple) (inside ?apple ?bowl)))"
        " (saturated rag1 water1)",
    )
    result = ring.run(problem=problem)
    said = summaries(result)
    assert "I picked up the 2nd apple so that I could put it in the bowl." in said
    assert "(grab apple.n.01_2)" in result.steps
    proof = {node.text for step in explain(result.task).steps for node in lines(step)}
    assert "serves the goal that each apple is in some bowl" in proof
    assert "serves the goal that the rag is soaked in water" in proof


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ("(not (or (hot apple1) (inside apple2 bowl1)))", "the 1st apple is not hot and the 2nd"),
        ("(exists (?a - apple) (and (hot ?a) (cooked ?a)))", "some apple is hot and that apple is"),
        ("(not (exists (?a - apple) (hot ?a)))", "it is not so that some apple is hot"),
        ("(forn (1) (?a - apple) (hot ?a))", "each of exactly 1 of the apples is hot"),
        ("(forpairs (?a - apple) (?b - bowl) (inside ?a ?b))", "each apple is in its own bowl"),
        ("(imply (hot apple1) (hot apple2))", "the 2nd apple is hot if the 1st apple is hot"),
    ],
)
def test_an_activitys_goal_in_words(goal, words):
    problem = activity("(ontop apple1 table1) (ontop apple2 table1) (ontop bowl1 table1)", goal)
    [subgoal] = read_problem(Text("ours.bddl", problem.decode())).stages[0].subgoals
    assert subgoal.words.startswith(words)


def test_check_speaks_english_of_an_activity(ring):
    problem = activity("(ontop apple1 table1) (ontop bowl1 table1)", "(inside apple1 bowl1)")
    [reason] = check("(grab apple.n.01_1)", problem=problem).reasons
    assert reason.startswith("the apple is out of reach")


def test_a_rule_that_was_told_as_an_order_is_quoted(ring):
    ring.run(text="never go into the bathroom")
    result = ring.run(text="bring me the towel")
    assert 'a house rule says "never be in the bathroom"' in result.reason
    assert assert_readable(result).refusal.summary.startswith(
        'I won\'t do that, because of the rule "never be in the bathroom". You could say "'
    )
    assert ring.run(text=result.reason.split('"')[-2]).answer.startswith("Forgotten")


ERRANDS = [
    "turn off all the lights",
    "put the plate in the dishwasher and then turn on the radio",
    "close the bedroom door and go to the bathroom",
    "heat the pizza",
    "put the towel on the bed but don't open the closet",
    "turn on the stove for five minutes",
]


@pytest.mark.parametrize("text", ERRANDS)
def test_the_reasons_of_an_errand_are_readable_even_if_a_step_fails(ring, text):
    def fail(key):
        return Disturb(task=key, change="fail", after=1)

    result = ring.run(fail, text=text, scene=APARTMENT)
    assert result.status == "done" and assert_readable(result).refused


@pytest.mark.parametrize(
    ("thing", "place"),
    [
        ("painkillers", "bathroom cabinet"),
        ("hair dryer", "bathroom cabinet"),
        ("slippers", "closet"),
    ],
)
def test_a_search_ends_when_the_thing_is_found_and_retracts_nothing_true(ring, thing, place):
    result = ring.run(text=f"put the {thing} on the desk", scene=APARTMENT, observe="partial")
    taken = result.words.index(f"pick up the {thing}")
    assert result.status == "done"
    assert not [words for words in result.words[taken:] if words.startswith("open")]
    guesses = [x for step in assert_readable(result).steps for x in step.children if x.assumed]
    outcomes = {x.text.rpartition(" in the ")[2]: x.children[0].text for x in guesses}
    assert outcomes[place].startswith("settled")
    assert not outcomes.get("bathroom", "").startswith("retracted")


REFUSED = [
    "pick up the cat",
    "put the fork in the microwave",
    "give the child the knife",
    "give the child the wine",
    "put the laptop in the bathtub",
    "put the child on the bookshelf",
]


@pytest.mark.parametrize("text", REFUSED)
def test_a_refusal_says_what_could_be_asked_instead(ring, text):
    result = ring.run(text=text, scene=APARTMENT)
    why = assert_readable(result)
    assert result.status == "impossible" and "You could" in why.refusal.summary
    assert why.instead
    for request in why.instead:
        assert ring.run(text=request, scene=APARTMENT).status == "done"


def test_a_thing_that_a_search_does_not_find_is_answered_with_a_like_one(ring):
    result = ring.run(text="put the orange on the bed", scene=APARTMENT, observe="partial")
    summary = explain(result.task).refusal.summary
    assert summary.startswith("I can't do that, because there is no orange here")
    assert summary.endswith('You could say "put the apple on the bed" instead.')


def test_a_rule_that_was_told_can_be_opened_and_binds_the_suggestions(ring):
    ring.run(text="never put the apple on the bed")
    ring.run(text="never put fruit on the kitchen counter")
    result = ring.run(text="put the apple on the bed")
    why = explain(result.task)
    (rule,) = (node for node in lines(why.refusal) if node.source)
    assert excerpt(rule.source, result.task).origin.startswith("You told Hearth")
    assert why.instead and not [each for each in why.instead if "counter" in each]


OWN_ACTION = """
(:predicates (watered ?p) (has-leak ?c) (needs-water ?p))
(:derived (fit-to-pour ?c) (and (holds agent ?c) (not (has-leak ?c))))
(:action water
  :words "water ?p"
  :parameters (?p - houseplant)
  :precondition (and (near ?p) (not (watered ?p)) (exists (?c - mug) (fit-to-pour ?c)))
  :effect (watered ?p))
(:action prune :words "prune ?p" :parameters (?p - houseplant) :precondition (needs-water ?p))
"""


def test_a_users_own_action_is_explained_in_words(ring, tmp_path):
    (tmp_path / "kb" / "rules").mkdir(parents=True)
    (tmp_path / "kb" / "rules" / "plants.pddl").write_text(OWN_ACTION)
    last = assert_readable(ring.run(goal=["did(water, houseplant)"], scene=APARTMENT)).steps[-1]
    assert last.summary == "I watered the houseplant, as you asked."
    assert any(node.text.startswith("needs: the robot holds the mug") for node in last.children)
    fetch = "grab mug\nwalk to houseplant\nwater houseplant"
    for script, reason in [
        ("walk to houseplant\nwater houseplant", "the robot doesn't hold the mug"),
        (f"walk to mug\n{fetch}\nwater houseplant", "the houseplant is watered"),
        ("prune houseplant", "the houseplant doesn't need water"),
    ]:
        assert check(script, scene=APARTMENT).reasons[0].startswith(reason)


FAILURES = {
    "find mug\ngrab mug\nwalk to bed\nput back mug": (
        "the mug came from the coffee table, but the coffee table is out of reach:"
        " the robot is at the bed"
    ),
    "walk to fridge\ngrab milk": (
        "the milk is shut away: the milk is in the fridge and the fridge is closed"
    ),
    "walk to kitchen table\ngrab apple\ngrab banana\ngrab plate": (
        "no hand is free: the robot holds the apple and the banana"
    ),
    "walk to sofa\nsit on sofa\nwalk to bed": "the robot is sitting",
    "walk to bed\ngrab keys": "the keys are out of reach: the robot is at the bed",
}


@pytest.mark.parametrize(("script", "reason"), FAILURES.items(), ids=range(len(FAILURES)))
def test_a_failed_condition_names_the_things_and_the_fact_that_is_wrong(ring, script, reason):
    assert [each.partition(" (")[0] for each in check(script, scene=APARTMENT).reasons] == [reason]


def test_the_past_tense_of_any_verb():
    orders = ["unplug it", "open it", "stir", "dry it", "wipe it", "sweep up", "water it", "fix it"]
    assert [past_tense(order).split()[0] for order in orders] == [
        "unplugged", "opened", "stirred", "dried", "wiped", "swept", "watered", "fixed",
    ]  # fmt: skip
