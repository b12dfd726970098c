"""What is asked of a service robot, in a home with people. The sentences are model-written."""

import re
from functools import cache

import pytest

from hearth.services.simulator.starting_scene import starting_scene
from hearth.shared.home.scene import read_scene
from hearth.tools.activity_listing import all_seen
from tests.home.homes import Graph
from tests.language.homes import NotActedOnError, interpret, reply_to, spelt
from tests.ring import Ring


def house():
    home = Graph("hall", "kitchen", "bedroom", "living_room")
    for label, room in [
        ("shelf", "hall"),
        ("counter", "kitchen"),
        ("sink", "kitchen"),
        ("desk", "bedroom"),
        ("bed", "bedroom"),
        ("sofa", "living_room"),
    ]:
        home.add(label, "surface", "INSIDE", room, category="Furniture")
        if label == "desk":
            for name, size, weight in [
                ("kite", 9, 1),
                ("lamp", 7, 3),
                ("vase", 5, 4),
                ("bell", 3, 8),
            ]:
                home.add(name, "small", "ON", "desk", size=size, weight=weight)
    for number, place in enumerate(["counter", "counter", "counter", "sofa"]):
        home.add(f"pear{number}", "small", "ON", place, class_name="pear")
    for colour, place in [("red", "shelf"), ("blue", "bed")]:
        home.add(colour, "small", "ON", place, class_name="scarf", looks=[colour])
    home.add("tuna_fish", "small", "ON", "sink")
    home.add("crate", "small", "ON", "shelf", size=20, weight=20)
    for name, room, beside, looks in [
        ("Sam", "hall", "shelf", ["male", "standing"]),
        ("Anna", "kitchen", "sink", ["female", "standing", "raising their left arm"]),
        ("Ben", "kitchen", "counter", ["male", "sitting", "wearing a green hat"]),
        ("Cora", "kitchen", "counter", ["female", "standing", "pointing to the right"]),
        ("Dev", "bedroom", "bed", ["male", "lying"]),
    ]:
        home.person(name, room, looks=looks, going=home.ids["sofa"])
        home.link(name.lower(), "CLOSE", beside)
    home.nodes = [x | {"properties": x.get("properties", [])} for x in home.nodes]
    for node in list(home.edges):  # a thing is in its furniture's room too
        if node["relation_type"] == "ON":
            room = next(e["to_id"] for e in home.edges if e["from_id"] == node["to_id"])
            home.edges.append(node | {"relation_type": "INSIDE", "to_id": room})
    return home


@cache
def seen():
    return all_seen(starting_scene(read_scene(house().encoded()), "home", "Sam"))


def goal(text):
    first = interpret(text, seen())[0]
    return spelt(first, seen()), first.answer


def table(groups):
    return [(text, meant) for meant, texts in groups.items() for text in texts.strip().split("\n")]


GOALS = {
    "holds(Sam, tuna_fish)": """
        get the tuna
        I'd like the tuna fish, please
        go to the sink, pick up the tuna and bring it here
        go to the kitchen to get the tuna for me
        find and bring me the tuna
        locate the tuna on the sink and deliver it to me
        the tuna is on the sink, fetch it
        get the tuna from the sofa
        go get the tuna and come back
        grab the tuna and bring it back to me
        take the tuna from the sink and put it in my hand
        navigate to the sink, grasp the tuna, and hand it over to me
        can you get me that tuna off of the sink
        i want the tuna that's by the sink
        pick up the tuna and return to me with it
        from the sink, bring me the tuna""",
    "holds(Sam, scarf@bed)": """
        bring me the blue scarf
        go to the bed and get me the scarf
        pass me the scarf that is lying on the bed""",
    "holds(Sam, bell)": """
        bring me the heaviest thing on the desk
        go to the desk and fetch whatever weighs the most
        get me the object from the desk that is the smallest
        I need the smallest of the items on the desk
        check the desk, find the tiniest item and bring it to me
        on the desk, pick the heaviest object and give it to me
        bring the heaviest object to me from the desk
        of the things on the desk, bring me the heaviest
        get the smallest object you can find on the desk and give it to me
        bring me the heaviest one from the desk""",
    "holds(Anna, tuna_fish)": """
        give Anna the tuna
        hand the tuna to the woman at the sink
        take the tuna to the person raising their left arm in the kitchen
        give the tuna to whoever in the kitchen has her left hand up
        deliver the tuna to the person in the kitchen whose left arm is raised
        find Anna and give her the tuna
        get the tuna, find the person lifting their left arm and give it to them
        bring the tuna to Anna, who is by the sink
        Anna is at the sink. Bring her the tuna.
        Anna wants the tuna
        in the kitchen there is a person raising their left arm, give them the tuna
        get the tuna from the sink for Anna
        bring the tuna from the sink to Anna in the kitchen
        take the tuna to the kitchen and give it to the one who is raising their left arm
        pick up the tuna and take it to the sink and give it to Anna""",
    "holds(Ben, tuna_fish)": """
        give the tuna to the man in the green hat
        give the seated person in the kitchen the tuna
        bring the tuna to the boy in the kitchen
        offer the tuna to the person sitting down in the kitchen""",
    "did(follow, Cora)": """
        follow Cora
        meet Cora at the counter and follow her
        go to the counter, find Cora, and go after them
        follow the person pointing to the right
        Cora is at the counter, follow her
        find Cora by the counter then follow behind them to the living room
        follow Cora from the counter to the living room
        go to the kitchen, meet up with Cora and follow her wherever she goes
        head to the counter where Cora is and follow her
        rendezvous with Cora at the counter and begin following her
        start following the woman at the counter
        at the counter, meet Cora and follow her
        go with Cora to the living room""",
    "did(follow, Sam)": "follow me\ncome with me to the kitchen\nstay behind me\ncome along",
    "did(guide, Dev) close(Dev, sofa)": """
        take Dev to the sofa
        escort Dev from the bed to the sofa
        lead Dev to the sofa, you will find him at the bed
        guide Dev to the sofa you can find them at the bed
        meet Dev at the bed and accompany them to the couch
        show Dev the way to the sofa
        help Dev get to the sofa
        walk the man lying in the bedroom over to the sofa
        go to the bed, get Dev, and take him to the sofa
        Dev is at the bed, bring him to the sofa
        pick up Dev at the bed and lead them to the sofa
        find Dev at the bed and show him where the sofa is
        have Dev follow you to the sofa
        take Dev, who is at the bed, to the sofa""",
    "did(guide, Sam) inside(Sam, kitchen)": "take me to the kitchen\nshow me to the kitchen",
    "did(guide, Dev) close(Dev, Sam)": "fetch Dev\nbring Dev here",
    "did(follow, Dev) / did(guide, Dev) close(Dev, bed)": "follow Dev and then lead him back",
    "did(greet, Dev)": "greet the person in the bedroom\nsay hello to Dev",
    "close(agent, Sam)": "come here\ncome to me\ngo to the kitchen and find me",
    "close(agent, Dev)": "look for Dev\nsearch the bedroom for a man\ngo to Dev",
    "holds(Sam, pear@sofa)": f"bring me pear {house().ids['pear3']}",
    "holds(Sam, scarf@shelf)": "bring me the scarf in here",
}


@pytest.mark.parametrize(("text", "meant"), table(GOALS))
def test_a_request_has_its_goal(text, meant):
    assert goal(text)[0].split(" / ", meant.count(" / ") == 0)[-1] == meant


TOLD = {
    r"It is \d\d:\d\d": """
        tell Dev the time
        go to the bedroom, find someone and say what time it is
        let the man in the bedroom know what the time is
        give the current time to the person lying in the bedroom
        inform Dev of the time
        in the bedroom, find a person and tell them the time
        find Dev at the bed to tell him the time
        tell the time to Dev, he is in the bedroom""",
    r"Today is \w+day": """
        tell Dev what day of the week it is today
        locate a boy in the bedroom and state today's date
        say the day of the month to Dev
        tell Dev which day we are in""",
    r"Tomorrow is \w+day": "tell Dev what day it is tomorrow\ntell Dev what day tomorrow will be",
    "I am Hearth": """
        introduce yourself to Dev
        find Dev and introduce yourself
        tell Dev your name
        talk to Dev about yourself
        share a fact about you with the person in the bedroom
        tell Dev the name of your team
        find a man in the bedroom and say a little bit about who you are""",
    "robot go on holiday": "tell Dev a funny joke",
    '"dinner is not ready"': "tell Dev that dinner is not ready",
    '"to come down"': "tell Dev to come down",
    "There are 3 pears": "tell Dev how many pears are on the counter",
}


@pytest.mark.parametrize(("text", "words"), table(TOLD))
def test_what_is_told_is_in_the_answer(text, words):
    literals, answer = goal(text)
    assert literals.endswith("did(tell, Dev)") and re.search(f"^To Dev: .*{words}", answer)


ANSWERS = {
    "There are 3 pears.": """
        how many pears are on the counter?
        count the pears on the counter and let me know
        tell me the number of pears that can be found on the counter
        what's the total amount of pears sitting on the counter
        on the counter, how many pears do you see
        go to the counter and count the pears
        check the counter and tell me how many pears there are
        i want to know how many pears the counter has on it
        give me a count of the pears on the counter
        find out how many pears are on the counter, then come back and tell me
        how many pears does the counter hold""",
    "There are 2 people.": """
        how many people in the kitchen are standing
        of the people in the kitchen, how many are women?
        tell me how many of the people in the kitchen are female
        count how many people are at the counter
        go to the kitchen and tell me the number of people who are standing up
        how many standing people are there in the kitchen""",
    "There is 1 boy.": "how many boys are in the kitchen",
    "There are 0 people: none.": "how many people are sitting in the bedroom",
    "The kite.": """
        what's the biggest thing on the desk?
        which object on the desk weighs the least
        tell me which of the items on the desk is lightest
        name the largest item you see on the desk
        look at the desk and report the largest object
        of all the objects on the desk, which one is the largest?
        I'd like to know the name of the lightest thing on top of the desk
        what is the largest on the desk
        can you tell me what the biggest object on the desk is
        determine the lightest object on the desk and tell me what it is
        there are objects on the desk, which is the biggest?""",
    "The bell, the vase and the lamp.": """
        what are the three heaviest things on the desk
        which 3 objects on the desk weigh the most?
        list the smallest three items on the desk
        tell me the top three heaviest objects on the desk
        give me the names of the three smallest objects on the desk
        go to the desk and tell me which three are heaviest""",
    "The person in the bedroom is Dev.": """
        what's the name of the person in the bedroom?
        who is the person at the bed
        go to the bedroom and ask the person there for their name
        find the person in the bedroom and tell me his name
        what is the man in the bedroom called
        get the name of the person at the bed and report back to me
        tell me what the person in the bedroom's name is
        ask the person at the bed what their name is and let me know
        identify the person in the bedroom""",
    "The person in the bedroom is male.": """
        is the person at the bed a man or a woman?
        tell me whether the person in the bedroom is male or female
        which gender is the person by the bed
        go to the bed and tell me the person's gender""",
    "The person in the bedroom is lying.": """
        what position is the person in the bedroom in?
        describe the posture of the person at the bed
        is the person in the bedroom sitting, standing or lying down
        how is the person in the bedroom posed""",
    "Ben and Cora.": "who is at the counter?",
    "Anna is in the kitchen.": "where is Anna",
    "No, the person in the bedroom is male.": "is the person in the bedroom a woman?",
}


@pytest.mark.parametrize(("text", "answer"), table(ANSWERS))
def test_a_question_has_its_answer(text, answer):
    try:
        assert goal(text)[1] == answer
    except NotActedOnError as error:
        assert error.halt.answer == answer


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("give the tuna to the woman in the kitchen", "may be any of 2"),
        ("follow the person who is waving in the kitchen", "there is no person waving"),
        ("tell a joke to the person sitting in the bedroom", "there is no person sitting"),
        ("follow Priya", "nobody here is called Priya"),
        ("bring me the heaviest thing on the counter", "can't tell which is 'heaviest'"),
        ("bring me the green scarf", "there is no green scarf"),
        ("tell Dev the capital of France", "can't make out"),
    ],
)
def test_nobody_is_guessed_at(text, reason):
    halt = reply_to(text, seen())
    assert halt.status == "unclear" and reason in halt.reason


@pytest.mark.parametrize(
    ("text", "answer", "last_step"),
    [
        ("how many pears are there?", "There are 4 pears.", ""),
        ("how many women are in the kitchen?", "There are 2 women.", ""),
        ("what is the heaviest thing on the desk?", "The bell.", ""),
        ("bring the heaviest thing on the desk to Ben", "", "give the bell to Ben"),
        ("tell Dev your name", "To Dev: I am Hearth", "tell Dev"),
    ],
)
def test_what_is_out_of_sight_is_looked_for_first(text, answer, last_step):
    fields = {"scene": house().encoded(), "world": "home", "speaker": "Sam", "observe": "partial"}
    result = Ring().run(text=text, **fields)
    assert result.status == "done" and result.answer.startswith(answer)
    assert result.words[-1].startswith(last_step) and "sure" not in result.answer
