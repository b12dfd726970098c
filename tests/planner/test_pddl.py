import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hearth.shared.errors import BadInputError
from hearth.shared.planning.effort import Effort, LimitError, StoppedError
from hearth.shared.planning.encoding.program import GroundProgram
from hearth.shared.planning.encoding.timeline import Timeline
from hearth.shared.planning.grounding.relaxation import Relaxation
from hearth.shared.planning.grounding.states import State
from hearth.shared.planning.pddl.expressions import DEEPEST, MOST_CHARACTERS, as_text
from hearth.shared.planning.pddl.problems import read_model
from hearth.shared.planning.proofs.projection import Projection
from hearth.shared.planning.search.planner import Planner
from hearth.tools.reasons import explain
from tests.planner import val

ROOT = Path(__file__).parents[2]
FILES = ROOT / "examples/pddl/domain.pddl", ROOT / "examples/pddl/problem.pddl"
DOMAIN, PROBLEM = (path.read_text() for path in FILES)
PRICED = """(define (domain roads) (:predicates (at ?x) (road ?a ?b))
  (:functions (total-cost) (toll ?a ?b) - number)
  (:action drive :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b))
    :effect (and (not (at ?a)) (at ?b) (increase (total-cost) (toll ?a ?b)))))"""
TRIP = """(define (problem trip) (:domain roads) (:objects a b c)
  (:init (at a) (road a b) (road b c) (road a c)
    (= (toll a b) 1) (= (toll b c) 1.5) (= (toll a c) 9))
  (:goal (at c)) %s)"""


def read(domain=DOMAIN, problem=PROBLEM, encoding="utf-8"):
    return read_model(as_text("d", domain.encode(encoding)), as_text("p", problem.encode(encoding)))


def plan(model, **effort):
    return [" ".join(action.atom) for action in Planner(model, Effort(**effort)).plan()]


def hearth_plan(*arguments):
    command = [sys.executable, "-m", "hearth", "plan", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_readmes_plan_is_printed_and_val_accepts_it(tmp_path):
    printed = hearth_plan(*FILES, "--programs", tmp_path).stdout
    assert (
        printed
        and "".join(f"    {line}\n" for line in printed.splitlines())
        in (ROOT / "README.md").read_text()
    )
    clingo = [sys.executable, "-m", "clingo", "--quiet=1", tmp_path / "part-1.lp"]
    assert subprocess.run(clingo, capture_output=True, text=True).stdout.count("occurs(") == 6
    assert val.accepts(DOMAIN, PROBLEM, printed.splitlines())


def test_no_plan_out_of_time_and_bad_input_are_different_answers(tmp_path):
    stuck, broken = tmp_path / "stuck.pddl", tmp_path / "broken.pddl"
    stuck.write_text(PROBLEM.replace("(in tea study)", "(and (in tea study) (carries tea))"))
    broken.write_text(PROBLEM.replace("tea kitchen", "tee kitchen"))
    proved, late = hearth_plan(FILES[0], stuck), hearth_plan(*FILES, "--deadline", 0)
    assert proved.returncode == 3 and "(in tea study) and (carries tea)" in proved.stderr
    assert late.returncode == 1 and "deadline" in late.stderr
    refused = hearth_plan(FILES[0], broken)
    assert refused.returncode == 2 and "broken.pddl:4: 'tee' is no known object" in refused.stderr


@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        (str.upper, "utf-8"),
        (lambda text: text.replace("\n", "\r\n").replace("  ", "\t"), "utf-8-sig"),
        (lambda text: text.replace("\n", " ; café (\r"), "latin-1"),
        (lambda text: text.replace("(:requirements :adl)", "").replace(" - ", " -"), "utf-8"),
    ],
)
def test_files_are_read_as_people_write_them(change, encoding):
    assert plan(read(change(DOMAIN), change(PROBLEM), encoding)) == plan(read())


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (
            "(robot-in ?from) (not",
            "(robot-at ?from) (not",
            "d:17: 'robot-at' is no known predicate",
        ),
        ("(carries ?i)))\n\n", "(carries ?k)))\n\n", "d:24: '?k' is no known variable"),
        ("(?d - door ?from", "(?d - dor ?from", "d:16: 'dor' is no known type; is 'door' meant?"),
        ("(not (closed ?d)))\n\n", "(not (closed ?d ?d)))\n\n", "d:13: 'closed' takes 1 argument"),
        ("(in ?i ?r))))", "(in ?i ?r)))", "d:2: '(define' is never closed"),
        ("(?d - door ?from", "(?d \N{EN DASH} door ?from", "is not a name; is '-' meant?"),
        ("(:action go", "(:process go", "d:15: processes and continuous effects are not"),
        (
            "(robot-in ?from) (not",
            "(> (charge) 1) (not",
            "d:17: 'charge' is no known function",
        ),
        ("(robot-in ?from) (not", "(not " * DEEPEST, f"at most {DEEPEST} deep"),
        ("; A robot", " " * MOST_CHARACTERS, "at most 16,777,216 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_gets_its_file_line_and_word(old, new, complaint):
    with pytest.raises(BadInputError) as refusal:
        read(DOMAIN.replace(old, new, 1))
    assert complaint in str(refusal.value)


@settings(max_examples=100)
@given(st.data(), st.booleans())
def test_a_damaged_file_is_read_or_refused(data, in_domain):
    words = (DOMAIN if in_domain else PROBLEM).replace("(", " ( ").replace(")", " ) ").split(" ")
    strays = st.sampled_from(
        [*words, "()", "(())", "-", "?", '"', ":derived", "(either)", "=", "(not)"]
    )
    for _ in range(data.draw(st.integers(1, 3))):
        words[data.draw(st.integers(0, len(words) - 1))] = data.draw(strays)
    try:
        model = read(**{"domain" if in_domain else "problem": " ".join(words)})
    except BadInputError as refusal:
        assert str(refusal).startswith(("d:", "p:"))
    else:
        assert model.stages


def test_costs_count_only_where_the_metric_says_so():
    assert plan(read(PRICED, TRIP % "")) == ["drive a c"]
    assert plan(read(PRICED, TRIP % "(:metric minimize (total-cost))")) == [
        "drive a b",
        "drive b c",
    ]


def test_planning_can_be_cancelled():
    with pytest.raises(StoppedError, match="cancelled"):
        plan(read(), should_stop=lambda: True)


def test_why_explains_a_task_in_pddl(ring):
    result = ring.run(domain=DOMAIN.encode(), problem=PROBLEM.encode())
    assert result.status == "done" and result.steps[-1] == "(leave tea study)"
    last = explain(result.task).steps[-1]
    assert last.children[0].text == "serves the goal that (in tea study)"
    needs = {node.text: node.children[0].text for node in last.children[1:]}
    assert needs["needs: (carries tea) holds"] == "(carries tea) holds, by step 3"


def test_a_thing_that_is_called_what_a_predicate_or_a_type_is_gives_no_false_proof():
    domain = """(:types lamp) (:predicates (lit ?x))
      (:action light :parameters (?x - lamp) :effect (lit ?x))"""
    model = read(domain, "(:objects one lamp lit - lamp) (:goal (exists (?x - lamp) (lit ?x)))")
    projection = Projection(model, {"one"}, lambda: None)
    goal = projection.goal(model.stages[0].formula)
    assert Relaxation(State(projection), [goal]).cost(goal) == 1


def test_a_stand_in_may_be_too_few_things_for_a_count():
    domain = """(define (domain d) (:predicates (lit ?x) (mains))
      (:action light :parameters (?x) :effect (lit ?x)))"""
    problem = """(define (problem p) (:domain d) (:objects a b) (:init (mains))
      (:goal (not (at-least 3 (?x) (or (mains) (lit ?x))))))"""
    model = read(domain, problem)
    projection = Projection(model, {"a"}, lambda: None)
    goal = projection.goal(model.stages[0].formula)
    program = GroundProgram(Effort())
    timeline = Timeline(program, State(projection), [], [goal], [])
    assert plan(model) == [] and program.solve([timeline.value(goal)], [], 100) is not None


def test_the_cheaper_of_two_actions_is_taken_unless_it_is_banned():
    domain = """(define (domain d) (:predicates (there)) (:functions (total-cost))
      (:action fly :effect (and (there) (increase (total-cost) 5)))
      (:action walk :effect (and (there) (increase (total-cost) 2))))"""
    problem = "(define (problem p) (:goal (there)) (:metric minimize (total-cost)))"
    planner = Planner(read(domain, problem), Effort())
    assert [step.atom for step in planner.plan()] == [("walk",)]
    assert [step.atom for step in planner.plan(banned=[("walk",)])] == [("fly",)]


def test_a_goal_that_needs_a_banned_step_is_given_up_without_a_wider_search():
    planner = Planner(read(PRICED, TRIP % ""), Effort())
    with pytest.raises(LimitError, match="a step that was refused"):
        planner.plan(banned=[("drive", "a", "c"), ("drive", "b", "c")])


def test_subgoals_that_are_lost_in_a_dead_end_are_done_first():
    domain = """(define (domain coats) (:types guest coat)
      (:predicates (free ?c) (large ?c) (small ?g) (brushed ?c) (warm ?g))
      (:action brush :parameters (?c - coat) :precondition (free ?c) :effect (brushed ?c))
      (:action lend :parameters (?g - guest ?c - coat)
        :precondition (and (free ?c) (small ?g)) :effect (and (warm ?g) (not (free ?c))))
      (:action fit :parameters (?g - guest ?c - coat)
        :precondition (and (free ?c) (large ?c) (brushed ?c))
        :effect (and (warm ?g) (not (free ?c)))))"""

    def each(form, count):
        return " ".join(form.replace("#", str(n)) for n in range(count))

    problem = f"""(define (problem p) (:objects {each("g#", 12)} - guest {each("c#", 12)} - coat)
      (:init {each("(free c#)", 12)} {each("(large c#)", 4)} {each("(small g#)", 8)})
      (:goal (and {each("(warm g#)", 12)})))"""
    effort = Effort()
    assert len(Planner(read(domain, problem), effort).plan()) == 16
    assert "widen" not in effort.seconds
