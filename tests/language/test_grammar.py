"""Words to goals, with no planner. The sentences here are model-written."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hearth.services.interpreter.reading import grammar
from hearth.services.interpreter.reading.chart import Symbol
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.services.interpreter.stage import handle
from hearth.shared.errors import BadInputError
from hearth.shared.home.case import Request
from hearth.shared.home.files import commas
from hearth.shared.home.goals import is_role, parse_goal
from hearth.shared.home.words import words
from hearth.shared.runtime.bus.messages import Case, Perceived
from tests.language.homes import NotActedOnError, beliefs, goal_of, interpret, reply_to, spelt

CHILLED = "inside(apple, fridge) inside(bananas, fridge)"
SERVED = "on(apple, coffeetable) on(wine, coffeetable)"
LOADED = "inside(plate@kitchentable, dishwasher) inside(cutleryfork@kitchencabinet, dishwasher)"
DARK = "state(lightswitch@kitchen, off)"

SAME_MEANING = {
    CHILLED: [
        "Put an apple and the bananas in the fridge.",
        "hey robot, could you pop 1 apple & a banana into the refrigerator? thanks!",
        "Get the apple and the banana. Put them in the fridge",
        "Into the fridge put one apple, one bunch of bananas",
        "Store the following in the fridge:\n- 1 apple\n- 1 banana",
        "The apple and the bananas need to go in the fridge",
        "The fridge should contain an apple and a banana",
        "Stock the fridge with an apple and a banana",
        "Refrigerate the fruit",
        "Put the apple in the fridge. Do the same with the bananas.",
        "Open the fridge door and put in an apple and a banana",
        "put the appel and the bnana in the frdige",
        "Move the apple and banana to the fridge so they stay fresh.",
        "1. fetch an apple\n2. go to the fridge\n3. put it inside\n4. add the banana",
        "Whatever fruit is on the kitchen table, stick it in the fridge, would you?",
        "Everything on the kitchen table goes in the fridge, apart from the dishes",
    ],
    SERVED: [
        "I'd like an apple and a glass of wine on the coffee table",
        "Bring me an apple as well as some wine and leave them on the coffee table",
        "I want an apple and wine placed on the coffee table",
        "Put the apple on the coffee table and the wine next to it",
        "apple and wine on coffee table pls",
    ],
    f"{LOADED} / {LOADED} state(dishwasher, on)": [
        "Put a plate and a fork in the dishwasher and turn it on",
        "Load the dishwasher with one plate, one fork, and start the wash cycle",
        "Put a plate and a fork in the dishwasher before turning it on",
        "Use the dishwasher to wash a plate and a fork",
        "Run the dishwasher with a plate and a fork in it",
        "Turn on the dishwasher after you put a dirty plate and a fork in it",
        "Before starting the dishwasher, put a plate and a fork in the dishwasher",
    ],
    DARK: [
        "kitchen light off",
        "I don't want the light on in the kitchen",
        "Is the kitchen light on? If so, turn it off.",
        "If nobody is in the kitchen, switch off the light",
        "The kitchen light has been on all day",
        "turn on the kitchen light, no wait, turn off the kitchen light",
    ],
}
MEANINGS = {
    "put a mug on the table": "on(mug@coffeetable, kitchentable)",
    "put a warm egg on the desk": "state(food_egg, hot) / on(food_egg, desk)",
    "heat the salmon and eat it": "state(salmon, hot) / did(eat, salmon)",
    "put the apple on the sofa and the milk on the bed": "on(apple, sofa) on(milk, bed)",
    "put on the radio": "state(radio, on)",
    "put on the slippers": "on(slippers, agent)",
    "set the radio on the desk": "on(radio, desk)",
    "go to the bedroom and get the book": "holds(agent, book@nightstand)",
    "open the front door, then close it": "state(frontdoor, open) / state(frontdoor, closed)",
    "if the kettle is on, unplug it, otherwise bring the pen": "holds(agent, pen)",
    "bring me a pear, or if there are none an apple": "holds(agent, apple)",
    "Got any pears? If so one of those, if not an apple.": "holds(agent, apple)",
    "my feet are cold": "holds(agent, slippers)",
    "dunk the pen in the vase": "inside(pen, vase)",
    "get the book, not the bedroom one, the one on the bookshelf": "holds(agent, book@bookshelf)",
    "if we have pears bring one, if not an apple's fine": "holds(agent, apple)",
    "get the bottle of wine, then put the bottle on the bed": "on(wine, bed)",
    # Each of these was once done wrongly.
    "read something": "did(read, book@bookshelf)",
    "I want to eat an apple": "holds(agent, apple)",
    "make the oven hot": "state(stove, on)",
    "Give the kid a glass of milk": "holds(agent, milk) close(agent, child) facing(agent, child)",
    "I'm allergic to apples, get me some fruit": "holds(agent, bananas)",
    "Throw away the apple on the kitchen table": "inside(apple, garbagecan)",
    "Put the apple on a clean plate": "on(apple, plate@kitchencabinet)",
    "Put the pizza in the freezer": "inside(food_pizza, freezer)",
    "Get some water": "holds(agent, waterglass@kitchentable)",
    "put the apple anywhere but in the microwave": "on(apple, kitchencounter)",
    "cook the salmon in the oven": (
        "inside(salmon, stove) / inside(salmon, stove) state(stove, on)"
        " / inside(salmon, stove) state(stove, off)"
    ),
    "Put the chicken in the frying pan, cook it, then put it on the kitchen table": (
        "inside(chicken, fryingpan) / inside(chicken, fryingpan) state(chicken, cooked)"
        " / on(chicken, kitchentable)"
    ),
}


@pytest.mark.parametrize(
    ("text", "meaning"),
    [*((text, goal) for goal, texts in SAME_MEANING.items() for text in texts), *MEANINGS.items()],
)
def test_a_sentence_has_its_meaning(text, meaning):
    assert goal_of(text) == meaning


@pytest.mark.parametrize(
    ("text", "named", "spared"),
    [
        ("Put everything but the knife in the dishwasher", "fryingpan", "cutleryknife"),
        ("Clear the kitchen table onto the desk, but don't touch the fruit", "plate", "apple"),
        ("Everything on the dresser onto the bed. The coins can stay.", "purse", "coin"),
        ("Switch everything off except the kitchen light", "@livingroom", "lightswitch@kitchen"),
        ("Get me a drink, no alcohol and not milk", "juice", "milk"),
        ("Warm the chicken on the stove", "state(stove, on)", "microwave"),
        ("Take everything off the dresser and put it on the bed, bar the doll", "coin", "doll"),
        ("Turn everything off", "radio", "freezer"),
        ("Put away the shoes", "shoes@mat", "shoes@closet"),
        ("Put away clean clothes", "clothespants@washingmachine", "shoes"),
        ("eat crackers on the sofa", "on(agent, sofa) did(eat, crackers)", "bed"),
    ],
)
def test_a_restriction_is_kept(text, named, spared):
    goal = goal_of(text)
    assert named in goal and spared not in goal


@pytest.mark.parametrize(
    ("text", "reason", "options"),
    [
        ("bring me the book", "may be any of 2", ["the bookshelf", "the nightstand"]),
        ("take the book from the sofa", "no book from the sofa", ["bookshelf", "nightstand"]),
        ("Throw away the rotten food", "can't tell which is 'rotten'", None),
        ("put the apple", "nothing says where", []),
        ("I'm bored", "nothing is asked for outright", ["yes", "no"]),
        ("I like it dark in here", "nothing is asked for outright", ["yes", "no"]),
        ("clear out the fridge", "they belong where they are", []),
        ("tidy the bedroom", "out of place", ["yes", "no"]),
    ],
)
def test_it_asks_where_the_readings_differ(text, reason, options):
    halt = reply_to(text)
    assert (halt.status, reason in halt.reason, halt.question[-1]) == ("unclear", True, "?")
    if options is not None:
        assert all(each in option for each, option in zip(options, halt.options, strict=True))


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("where are my keys?", "The keys are on the side table in the living room."),
        ("what do we have in the freezer", "The ice."),
        ("how many clean plates do we have?", "There are 3 plates."),
        ("is the iron on?", "No, the iron is off."),
        ("have we got any beer", "No, I know of no beer."),
        ("are there more plates than forks?", "Yes, there are 4 plates and there are 2 forks."),
        ("are you able to lift the fridge?", "No: that can't be done to the fridge."),
        ("if the TV is on, turn it off", "There is nothing to do: the TV is off."),
    ],
)
def test_a_question_has_its_answer(text, answer):
    halt = reply_to(text)
    assert (halt.status, halt.answer) == ("done", answer)


def test_an_answer_owns_up_to_what_has_not_been_seen():
    seen = beliefs(partial=True)
    assert "can't be sure" in reply_to("are there any plates?", seen).answer
    assert reply_to("is there any beer?", seen).answer.startswith("I don't know")


def test_a_class_that_no_file_knows_is_matched_from_the_scene():
    assert goal_of("put the flux capacitors on the bed", "flux_capacitor") == (
        "on(flux_capacitor, bed)"
    )
    assert goal_of("get the samovr", "samovar") == "holds(agent, samovar)"


def test_the_goal_owns_up_to_slips_and_to_words_that_played_no_part():
    [goal] = interpret("Put a green appel on the couch, because I say so")
    assert goal.words == (
        "put the apple on the sofa (read 'appel' as 'apple';"
        " can't tell what is 'green'; took \"because i say so\" as a remark)"
    )


def test_what_cannot_be_read_is_named_and_an_ordinary_word_is_no_slip():
    assert "'wife' is not a thing" in reply_to("put my wife on the sofa").reason
    assert '"juggle the eggs"' in reply_to("turn on the tv and juggle the eggs").reason


def test_what_is_not_in_sight_is_a_role_and_may_not_be_where_it_was_said_to_be():
    seen = beliefs(partial=True)
    readings = interpret("take the book from the sofa and put it on the bed", seen)
    assert list(map(spelt, readings)) == ["on(book in sofa, bed)", "on(book, bed)"]
    assert spelt(interpret("put two plates on the desk", seen)[0]) == "on(any plate, desk, 2)"
    assert (
        spelt(interpret("pen on the coffee table", seen)[0]) == "on(pen, coffeetable in livingroom)"
    )


def test_what_is_out_of_sight_is_not_guessed_at():
    seen = beliefs(partial=True)
    assert reply_to("put the wine on the table", seen).question == "Which table do you mean?"
    assert spelt(interpret("put a fork on the table", seen)[0]) == "on(fork, table in kitchen)"
    assert len(interpret("put the book that is on the sofa on the bed", seen)) == 1
    [goal] = interpret("put a glass in the dishwasher and close the door", seen)
    assert spelt(goal).endswith("state(dishwasher, closed)")


def test_activities_follow_one_another_and_keep_their_roles_apart():
    [goal] = interpret("I'm tired, so please read a book and then go to bed")
    assert spelt(goal).endswith("did(read, book) / state(agent, lying) on(agent, bed)")
    assert goal.activity == ""


def test_literals_need_no_beliefs():
    [answer] = handle(Perceived(task="t", turn=3, case=Case(Request(literals=["on(1, 2)"]))))
    assert (answer.turn, list(map(str, answer.case.goal.literals()))) == (3, ["on(1, 2)"])


def test_a_count_of_none_asks_nothing():
    assert parse_goal(["on(chicken, kitchentable, 0)"]).stages == [[]]
    with pytest.raises(BadInputError):
        parse_goal(["not on(chicken, kitchentable, 0)"])


@pytest.mark.parametrize(
    "text", ["the door of " * 330, "the door of " * 33, "red big " * 45, "put " + "9" * 3000]
)
def test_a_tangle_is_unclear(text):
    assert reply_to(text).status == "unclear"


def test_every_symbol_of_the_grammar_is_either_a_rule_or_a_class_of_words():
    known, rules = words(), grammar.rules()
    used = {x.name for x in grammar.expressions() if isinstance(x, Symbol) and x.name[0].isalpha()}
    phrases = [*known.grammar.values(), *(commas(sense.say) for sense in known.verbs.values())]
    sample = [
        "cat beds in the kitchen dishwasher lamp milk 2 dirty to eat dark xyzzy putting washed",
        "man sitting waving raising pointing arm name largest time",
    ]
    classes = {"fare", "lacking_fare", "filled_dish"}  # which only a home's foods have
    for phrase in [*sample, "vacuum and toast", *(each for table in phrases for each in table)]:
        classes.update(*lexicon().edges(lexicon().spelt(phrase, {})[0], {}))
    assert (used - classes - rules.keys(), classes & rules.keys()) == (set(), set())


def vocabulary():
    known = words()
    tables = (known.grammar, known.states, known.numbers)
    small = [st.sampled_from(phrases) for table in tables for phrases in table.values()]
    verbs = st.sampled_from([verb for sense in known.verbs.values() for verb in commas(sense.say)])
    nouns = st.sampled_from(["apple", "plates", "fridge", "the stove", "kitchen", "it", "one"])
    marks = st.sampled_from([",", ".", "?", "and", "in", "on", "the", "is", "not"])
    return st.lists(st.one_of(verbs, nouns, nouns.map(str), marks, st.one_of(small)), max_size=8)


@settings(max_examples=250)
@given(vocabulary().map(" ".join) | st.text(max_size=40), st.booleans())
def test_any_text_gives_a_sound_goal_or_none(text, partial):
    with contextlib.suppress(NotActedOnError):
        for goal in interpret(text, beliefs(partial=partial)):
            terms = [x.subject + x.object for x in goal.literals()]
            terms += [role.place for role in goal.roles.values()]
            assert {name for term in terms for name in term if is_role(name)} == {*goal.roles}


@settings(max_examples=100)
@given(
    st.sampled_from(
        ["don't", "never", "please don't ever", "no need to", "I forbid you to", "I'm going to"]
    ),
    st.sampled_from(["", "open the fridge or", "open the fridge and", "try to", "go and"]),
    st.sampled_from(["turn on the stove", "switch the stove on", "light the hob", "cook a meal"]),
)
def test_what_is_negated_is_never_asked_for(negation, between, deed):
    with contextlib.suppress(NotActedOnError):
        assert "state(stove, on)" not in goal_of(f"{negation} {between} {deed}")
