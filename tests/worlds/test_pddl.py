"""A PDDL world, as the simulator and perception give it to the planner."""

import msgspec
import pytest

from hearth.services.perception import stage as perception
from hearth.shared.home.beliefs import unpack
from hearth.shared.planning.model.plans import Action
from hearth.shared.runtime.bus.messages import Act, Case, Disturb, Open, Situation

DOMAIN = b"""(define (domain post) (:types parcel place)
  (:predicates (at ?p - parcel ?l - place) (road ?a ?b - place))
  (:action send :parameters (?p - parcel ?a ?b - place)
    :precondition (and (at ?p ?a) (road ?a ?b)) :effect (and (not (at ?p ?a)) (at ?p ?b))))"""
PROBLEM = b"""(define (problem one) (:domain post) (:objects box - parcel shop depot home - place)
  (:init (at box shop) (road shop depot) (road depot home)) (:goal (at box home)))"""
BOX, SHOP, DEPOT, HOME = range(4)


class Post:
    def __init__(self, simulator):
        self.simulator, self.turn = simulator, 0
        self.first = self.perceive(Open(task="t", domain=DOMAIN, problem=PROBLEM), Case())
        self.beliefs = self.first.case.beliefs

    def perceive(self, request, case):
        request.case = msgspec.Raw(msgspec.msgpack.encode(case))
        [seen] = self.simulator.handle(request)
        [percept] = perception.handle(seen)
        return percept

    def send(self, *things, verb="send"):
        self.turn += 1
        act = Act(task="t", turn=self.turn, action=Action(verb, things))
        percept = self.perceive(act, Case(beliefs=self.beliefs))
        self.beliefs = percept.beliefs
        return percept

    @property
    def places(self):
        return [fact[2] for fact in unpack(self.beliefs).facts if fact[0] == "at"]


@pytest.fixture
def post(simulator):
    return Post(simulator)


def test_steps_change_the_facts_through_a_restart(post, new_simulator):
    assert isinstance(post.first, Situation) and post.places == ["shop"]
    assert not post.send(BOX, SHOP, DEPOT).refusal and post.places == ["depot"]
    post.simulator = new_simulator()
    assert not post.send(BOX, DEPOT, HOME).refusal and post.places == ["home"]
    assert len(unpack(post.beliefs).facts) == 3


def test_a_wrong_step_is_refused(post):
    assert "precondition" in post.send(BOX, SHOP, HOME).refusal
    assert "takes 3 things" in post.send(BOX).refusal
    assert "no thing 9" in post.send(BOX, SHOP, 9).refusal
    assert "no action 'fly'" in post.send(verb="fly").refusal
    assert post.places == ["shop"]


def test_a_thing_is_moved_behind_the_agents_back(post):
    def move(thing, place):
        return post.simulator.handle(Disturb(task="t", change="move", thing=thing, place=place))[0]

    assert "no cat" in move("cat", "home").refusal
    assert "such a place" in move("box", "box").refusal
    assert not move("BOX", "depot").refusal
    assert post.send(BOX, SHOP, DEPOT).skipped and post.places == ["depot"]
    assert not post.send(BOX, DEPOT, HOME).refusal


def test_a_mistake_is_rejected_with_its_file_and_line(simulator):
    wrong = PROBLEM.replace(b"(at box shop)", b"(att box shop)")
    opening = Open(task="t", domain=DOMAIN, problem=wrong, file_names=("d.pddl", "p.pddl"))
    [halt] = simulator.handle(opening)
    assert halt.status == "rejected" and halt.reason.startswith("p.pddl:2: ")
