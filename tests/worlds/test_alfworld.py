import gc
import json
import subprocess
import sys

import pytest

from hearth.services.simulator import alfworld
from hearth.shared.runtime.bus.messages import Act, Close, Observation, Open
from tests.ring import Ring
from tests.worlds.flat import Player
from tests.worlds.games import bathroom

needs_engine = pytest.mark.extra("alfworld")

DOMAIN = """(define (domain alfred) (:requirements :adl) (:types lamp)
  (:predicates (wired ?o - lamp) (lit ?o - lamp))
  (:action use :parameters (?o - lamp) :precondition (and (wired ?o) (not (lit ?o)))
    :effect (lit ?o)))"""
PROBLEM = """(define (problem two) (:domain alfred) (:objects lamp_bar_a lamp_bar_b - lamp)
  (:init (wired lamp_bar_a) (wired lamp_bar_b)) (:goal (and (lit lamp_bar_a) (lit lamp_bar_b))))"""


def game(feedback="You light the {o.name}.", problem=PROBLEM):
    rules = {"intro": "It is dark.\n\n#task#", "task": 'Your task is to: say "{light}".'}
    rules = {name: [{"rhs": rhs}] for name, rhs in (rules | {"used": feedback}).items()}
    action = 'action use { template :: "use {o}"; feedback :: "#used#"; }'
    grammar = f'grammar :: """{json.dumps(rules)}""";\n{action}'
    return json.dumps({"pddl_domain": DOMAIN, "pddl_problem": problem, "grammar": grammar}).encode()


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@needs_engine
def test_games_side_by_side_give_their_own_text_and_nothing_else(new_simulator):
    simulator = new_simulator()
    one = Player(simulator, "one", scene=None, game=game())
    other = Player(simulator, "other", scene=None, game=game(), hide_goal=True)
    assert one.first.text == 'It is dark.\n\nYour task is to: say "{light}".'
    assert other.first == Observation(
        task="other",
        world="alfworld",
        at=other.first.at,
        text="It is dark.",
        won=False,
        simulated=True,
    )
    assert one.act(line="use lamp 1").text == "You light the lamp 1."
    assert other.act(line="use lamp 2").won is False
    assert one.act(line="use lamp 1").text == "Nothing happens."
    assert one.act().text == ""
    assert one.act(line="use lamp 2").won is True
    other.simulator = new_simulator()
    assert other.act(line="use lamp 1").won is True


@needs_engine
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"{}", "pddl_domain"),
        (b" " * 2**21, "1 MiB"),
        (game(problem="(define (problem"), "can't play"),
        (game("{len(o.name)}"), "Unsupported grammar expression"),
        (game("{o.__class__}"), "Unsupported grammar expression"),
    ],
    ids=range(5),
)
def test_a_bad_game_is_rejected(simulator, content, cause):
    (halt,) = simulator.handle(Open(task="t", game=content))
    assert halt.status == "rejected" and cause in halt.reason


@needs_engine
def test_a_grammar_that_loops_is_stopped(simulator, monkeypatch):
    simulator.handle(Open(task="t", game=game("#used#")))
    monkeypatch.setattr(alfworld, "LONGEST_WAIT", 0.2)
    (halt,) = simulator.handle(Act(task="t", turn=1, line="use lamp 1"))
    assert halt.status == "rejected" and "0.2 s" in halt.reason


@needs_engine
def test_a_closed_game_leaves_none_of_its_facts_behind(simulator):
    for name in "first", "second":
        Player(
            simulator, name, scene=None, game=game(problem=PROBLEM.replace("bar_a", f"bar_{name}"))
        )
        simulator.handle(Close(task=name))
    gc.collect()
    kept = {each.name for each in gc.get_objects() if type(each).__name__ == "Variable"}
    assert "lamp_bar_second" in kept and "lamp_bar_first" not in kept


def test_without_the_extra_a_game_is_rejected_with_the_command(simulator, monkeypatch):
    monkeypatch.delitem(sys.modules, "hearth.services.simulator.textworld_engine", raising=False)
    monkeypatch.setitem(sys.modules, "fast_downward", None)
    (halt,) = simulator.handle(Open(task="t", game=game()))
    assert halt.status == "rejected" and "pip install alfworld==0.4.2" in halt.reason


PLAY = """
import json, random, sys, textworld
from alfworld.agents.environment.alfred_tw_env import AlfredDemangler
env = AlfredDemangler(textworld.envs.PddlEnv(textworld.EnvInfos(won=True)))
env.load(sys.argv[1])
state, choose = env.reset(), random.Random(1).choice
turns = [["", state.feedback]]
for _ in range(20):
    verb = choose(sorted({each.split()[0] for each in state["admissible_commands"]}))
    command = choose([each for each in state["admissible_commands"] if each.startswith(verb)])
    state = env.step(command)[0]
    turns.append([command, state.feedback])
print(json.dumps(turns))
"""


@needs_engine
@pytest.mark.parametrize("older_grammar", [False, True])
def test_a_game_reads_as_in_the_untouched_engine(simulator, tmp_path, older_grammar):
    (path := tmp_path / "game.tw-pddl").write_bytes(bathroom(older_grammar))
    (_, intro), *turns = json.loads(subprocess.check_output([sys.executable, "-c", PLAY, path]))
    player = Player(simulator, scene=None, game=path.read_bytes())
    assert player.first.text == intro
    assert [[command, player.act(line=command).text] for command, _ in turns] == turns


@needs_engine
@pytest.mark.parametrize(
    ("older_grammar", "last"),
    [(False, "move soapbar 1 to countertop 1"), (True, "put soapbar 1 in/on countertop 1")],
)
def test_a_game_is_won_in_each_grammar_by_washing_at_the_basin(
    monkeypatch, tmp_path, older_grammar, last
):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))
    result = Ring().run(game=bathroom(older_grammar), frozen=True)
    assert (result.status, result.steps[-1]) == ("done", last)
    assert [x for x in result.steps if "clean" in x] == ["clean soapbar 1 with sinkbasin 1"]
