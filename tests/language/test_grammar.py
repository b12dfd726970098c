"""The sentences here are model-written."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hearth.services.interpreter.stage import handle, interpret
from hearth.services.interpreter.syntax import UnclearError
from hearth.services.interpreter.words import words
from hearth.shared.bus.messages import Case, Perceived
from hearth.shared.errors import BadInputError
from hearth.shared.knowledge.files import commas
from hearth.shared.model.goals import is_role
from tests.language.homes import beliefs, goal_of, spelt

CHILLED = "inside(apple, fridge) inside(milk, fridge)"
SERVED = "on(apple, coffeetable) on(wine, coffeetable)"
LOADED = "inside(plate, dishwasher) inside(fork, dishwasher)"
RUN = f"{LOADED} state(dishwasher, on)"
LAID = "on(plate, kitchentable) on(fork, kitchentable)"

SAME_MEANING = {
    CHILLED: [
        "Put an apple and the milk in the fridge.",
        "hey robot, could you pop 1 apple & some milk into the refrigerator? thanks!",
        "Get the apple and the milk. Put them in the fridge",
        "Into the fridge put one apple, one carton of milk",
        "Store these in the fridge:\n- 1 apple\n- 1 milk",
        "The apple and the milk need to go in the fridge",
        "The fridge should contain an apple and milk",
        "Stock the fridge with an apple and a bottle of milk",
        "Refrigerate the apple and the milk",
        "Put the apple in the fridge. Do the same with the milk.",
        "Open the fridge door and put in an apple and milk",
        "put the appel and the mlik in the frdige",
        "I bought groceries. Move the apple and milk to the fridge so they stay fresh.",
        "Put the apple and the milk in the fridge on the top shelf",
        "1. fetch an apple\n2. go to the fridge\n3. put it inside\n4. add the milk",
    ],
    SERVED: [
        "I'd like an apple and a glass of wine on the coffee table",
        "Bring me an apple as well as some wine and leave them on the coffee table",
        "Prepare a snack: 1x apple, wine x1, on the coffee table",
        "I want an apple and wine placed on the coffee table",
        "Put the apple on the coffee table and the wine next to it",
        "apple wine on coffee table pls",
    ],
    RUN: [
        "Put a plate and a fork in the dishwasher and turn it on",
        "Load the dishwasher with one plate, one fork, and start the wash cycle",
        "Use the dishwasher to wash a plate and a fork",
        "Run the dishwasher with a plate and a fork in it",
        "put the plate and fork I used into the washer and press start",
        "Make sure there is a plate and a fork in the dishwasher, and that it is running",
    ],
    f"{LOADED} / {RUN}": [
        "Put a plate and a fork in the dishwasher. Then switch it on.",
        "Place a plate and a fork in the dishwasher. Once they are in, start it",
        "Turn on the dishwasher after you put a plate and a fork in it",
        "Before starting the dishwasher, put a plate and a fork in the dishwasher",
    ],
    LAID: [
        "Set the kitchen table with a plate and a fork",
        "Lay the dining table: plate, fork",
        "Take a plate and a fork to the kitchen and put both on the kitchen table",
    ],
}
MEANINGS = {
    "put two plates on the table in the kitchen": "on(any plate, table in kitchen, 2)",
    "put a mug on the table": "on(mug, table in kitchen)",
    "put all the dirty plates in the sink": "inside(every dirty plate, sink in kitchen)",
    "put a chilled mug on the desk": "state(mug, cold) / on(mug, desk)",
    "heat the salmon and eat it": "state(salmon, hot) / did(eat, salmon)",
    "take the towel off the towel rack and throw it away": "inside(towel on towelrack, garbagecan)",
    "put the apple on the sofa and the milk in the fridge": "on(apple, sofa) inside(milk, fridge)",
    "put the fruit except the bananas on the bed": "on(every apple, bed)",
    "put wine and water glasses on the desk": "on(wineglass, desk) on(every waterglass, desk)",
    "put a wine glass and a glass on the desk": "on(wineglass, desk) on(waterglass, desk)",
    "put everything that is on the desk in the box": "inside(every grabbable on desk, box)",
    "put the milk away": "inside(milk, fridge)",
    "bring me a book": "holds(agent, book)",
    "turn the TV on and the radio off": "state(tv, on) state(radio, off)",
    "put on the radio": "state(radio, on)",
    "put on a jacket": "on(jacket, agent)",
    "set the radio on the desk": "on(radio, desk)",
    "go to the bathroom and get a towel": "holds(agent, towel in bathroom)",
    "turn off all the lights": "state(every lightswitch, off)",
    "open the window, then close it": "state(window, open) / state(window, closed)",
    "the milk is in the fridge. put it on the desk": "on(milk in fridge, desk)",
    "don't turn on the stove": "not did(switchon, any stove)",
    "put the apple on the stove, but don't turn it on": (
        "on(apple, stove) not did(switchon, any stove)"
    ),
    "the guests would like an apple on the desk": "on(apple, desk)",
    "don't leave the stove on": "not state(stove, on)",
    "get the apple without opening the fridge": "holds(agent, apple) not did(open, any fridge)",
    "never open the box or the fridge": "not did(open, any box) not did(open, any fridge)",
    "I don't want you to sit on the bed": "not did(sit, any bed)",
    "put the apple on the desk, not in the fridge": "on(apple, desk)",
}


@pytest.mark.parametrize(
    ("text", "meaning"),
    [*((text, goal) for goal, texts in SAME_MEANING.items() for text in texts), *MEANINGS.items()],
)
def test_a_sentence_has_its_meaning(text, meaning):
    assert goal_of(text) == meaning


def test_a_class_that_no_file_knows_is_matched_from_the_scene():
    assert goal_of("put the flux capacitors on the bed", "flux_capacitor") == (
        "on(every flux_capacitor, bed)"
    )
    assert goal_of("get the samovr", "samovar") == "holds(agent, samovar)"


def test_the_answer_owns_up_to_slips_and_to_words_that_played_no_part():
    [goal] = interpret("Put a green appel and two plates on the couch, because I say so", beliefs())
    assert goal.words == (
        "put an apple and 2 plates on the sofa (read 'appel' as 'apple';"
        " can't tell what is 'green'; took 'because i say so' as a remark)"
    )


def test_an_ordinary_word_is_not_taken_for_a_slip():
    with pytest.raises(UnclearError, match="'wife' is not a known word; the nearest are wine"):
        goal_of("put my wife on the sofa")


def test_an_unclear_request_names_the_activity_that_is_near():
    with pytest.raises(UnclearError, match="Is 'water the plants' meant"):
        goal_of("water the plants twice")


def test_where_a_thing_is_said_to_be_may_be_wrong_in_a_home_not_all_in_sight():
    readings = interpret("take the book from the sofa and put it on the bed", beliefs(partial=True))
    assert list(map(spelt, readings)) == ["on(book on sofa, bed)", "on(book, bed)"]


def test_activities_follow_one_another_and_keep_their_roles_apart():
    [goal] = interpret("I'm tired, so please read a book and then go to bed", beliefs())
    assert spelt(goal).endswith("did(read, book) / state(agent, lying) on(agent, bed)")
    assert goal.activity == ""


def test_literals_need_no_beliefs():
    [answer] = handle(Perceived(task="t", turn=3, case=Case(literals=["on(1, 2)"])))
    assert (answer.turn, spelt(answer.case.goal)) == (3, "on(1, 2)")


@pytest.mark.parametrize("text", ["the door of " * 330, "red " * 990, "put " + "9" * 3000])
def test_a_tangle_at_the_length_limit_is_unclear(text):
    with pytest.raises(UnclearError):
        goal_of(text)


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(BadInputError, match="4,000"):
        goal_of("a" * 4001)


def vocabulary():
    known = words()
    tables = (known.grammar, known.states, known.numbers)
    small = [st.sampled_from(phrases) for table in tables for phrases in table.values()]
    verbs = st.sampled_from([verb for sense in known.verbs for verb in commas(sense.say)])
    nouns = st.sampled_from(["apple", "plates", "fridge", "the stove", "kitchen", "it", "read"])
    marks = st.sampled_from([",", ".", ":", "(", "and", "in", "on", "the"])
    return st.lists(
        st.one_of(verbs, nouns, nouns.map(str), marks, st.sampled_from(small).flatmap(lambda s: s)),
        max_size=12,
    )


@settings(max_examples=1500)
@given(vocabulary().map(" ".join) | st.text(max_size=40), st.booleans())
def test_any_text_gives_a_sound_goal_or_is_unclear(text, partial):
    with contextlib.suppress(UnclearError):
        for goal in interpret(text, beliefs(partial=partial)):
            terms = [x.subject + x.object for x in goal.literals()]
            terms += [role.place for role in goal.roles.values()]
            assert {name for term in terms for name in term if is_role(name)} == {*goal.roles}
            assert goal.words


@settings(max_examples=300)
@given(
    st.sampled_from(
        ["don't", "do not", "never", "please don't ever", "you must not", "no need to"]
    ),
    st.sampled_from(["", "open the fridge or", "open the fridge and", "sit,", "try to", "go and"]),
    st.sampled_from(["turn on the stove", "switch the stove on", "light the hob", "cook a meal"]),
)
def test_what_is_negated_is_never_asked_for(negation, between, deed):
    with contextlib.suppress(UnclearError):
        assert " state(stove, on)" not in f" {goal_of(f'{negation} {between} {deed}')}"
