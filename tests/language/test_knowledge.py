import re
import subprocess
from codecs import BOM_UTF8

import pytest

from hearth.shared.home.kinds import graph
from hearth.tools.commands.kb import mistakes
from tests.agents import ROOT, Agent
from tests.language.homes import NotActedOnError, goal_of

CHORE = '[unwind]\nmeans = "have the radio on"\nend = ["state(Radio, on)"]\n'


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))

    def write(name, content):
        path = tmp_path / "kb" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def test_hearths_own_knowledge_has_no_mistakes():
    assert mistakes() == []


def test_files_are_read_again_when_they_come_change_and_go(write):
    path = write("activities/mine.toml", CHORE)
    assert goal_of("please unwind") == "state(radio, on)"
    write("activities/mine.toml", CHORE.replace("Radio", "Tv"))
    assert goal_of("unwind") == "state(tv, on)"
    path.unlink()
    with pytest.raises(NotActedOnError):
        goal_of("unwind")


def test_a_file_saved_on_windows_reads_the_same(write):
    write("activities/mine.toml", BOM_UTF8 + f"\n\n{CHORE}\n".replace("\n", "\r\n").encode())
    assert (goal_of("unwind"), mistakes()) == ("state(radio, on)", [])


def test_new_kinds_words_and_verbs_work_together(write):
    write("kinds/mine.toml", 'gadget.includes = "radio, cellphone"')
    write(
        "words/mine.toml",
        '[things]\ngadget = "gizmo"\n[verbs.hush]\nsay = "hush"\ngoal = ["state(It, off)"]',
    )
    assert "gadget" in graph().lineage("radio")
    assert goal_of("hush all the gizmos") == "state(radio, off) state(cellphone, off)"


def test_a_verbs_tool_is_found_though_it_is_not_named(write):
    goal = 'goal = ["holds(agent, Tool)", "did(touch, It)"]'
    write("words/mine.toml", f'[verbs.groom]\nsay = "groom"\nusing = "hairbrush"\n{goal}')
    assert goal_of("groom the cat") == "holds(agent, hairbrush) did(touch, cat)"


def test_a_users_verb_comes_before_hearths_verbs_and_activities(write):
    write("words/mine.toml", '[verbs.water]\nsay = "water"\ngoal = ["did(touch, It)"]')
    assert goal_of("water the fern") == "did(touch, houseplant)"


def test_a_need_can_be_added(write):
    write("words/mine.toml", '[needs.blues]\nsay = "blue, glum"\nremedies = ["bring the guitar"]')
    assert goal_of("I feel glum") == "holds(agent, instrument_guitar)"


def test_an_activity_of_the_same_name_replaces_hearths_in_those_built_from_it(write):
    write(
        "activities/mine.toml", '["sit on the sofa"]\nmeans = "perch"\nend = ["on(agent, Bench)"]'
    )
    assert goal_of("listen to music") == "state(radio, on) on(agent, bench)"


@pytest.mark.parametrize(
    ("name", "content", "line", "complaint"),
    [
        ("activities/a.toml", '[x]\nmeans = "y"\nend = ["on(A, B)"\nz = 1', 4, "Unclosed array"),
        ("activities/a.toml", f'{CHORE}\n[x]\nmeans = "y"\nends = []', 7, "unknown field `ends`"),
        ("activities/a.toml", '[x]\nend = ["read"]', 1, "missing required field `means`"),
        ("activities/a.toml", '[x]\nmeans = "y"\n\nend = "read"', 4, "Expected `array`"),
        ("activities/a.toml", '[x]\nmeans = "y"\nend = [\n "at(A)",\n]', 4, "at is not one of"),
        ("activities/a.toml", '[x]\nmeans = "reed"\nend = ["reed"]', 3, "nor an activity"),
        ("activities/a.toml", '[x]\nmeans = "y"\nend = ["x"]', 3, "built from itself"),
        ("activities/a.toml", '[x]\nmeans = "y"', 1, "needs 1 to 200 literals"),
        ("activities/a.toml", f'{CHORE}roles.Tv = "tv"', 4, "no literal names the role Tv"),
        ("activities/a.toml", f'{CHORE}roles.Radio = "radio on Radio"', 3, "its own place"),
        ("activities/a.toml", CHORE.replace("Radio", "Radoi"), 3, "the nearest is radio"),
        ("activities/a.toml", CHORE.replace("on)", "loud)"), 3, "loud is no known state"),
        ("activities/a.toml", b"\xff\xfe[\0", 1, "must be UTF-8"),
        ("activities/a.toml", "#" * 2**20 + "\n", 1, "past the limit of 1 MiB"),
        ("kinds/a.toml", '\nradio.is = "gadget"', 2, "Expected `array`"),
        ("kinds/a.toml", '\n\nTeddy.is = ["toy"]', 3, "lower case"),
        ("words/a.toml", '[thing]\nsofa = "settle"', 1, "thing is not one of"),
        ("words/a.toml", '[things]\nsofaa = "settle"', 2, "the nearest is sofa"),
        ("words/a.toml", '[numbers]\nmany = "lots"', 2, "not a number"),
        ("words/a.toml", '\n[verbs.x]\nsay = "x"', 2, "either a goal or a frame"),
        ("rules/a.lp", '\nnever("x", inside(K,D)) :- is(K,knife).', 2, "D"),
        ("chores.toml", CHORE, 1, "is never read"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_has_its_file_and_line_and_the_rest_still_works(
    write, name, content, line, complaint
):
    path = write(name, content)
    write("activities/b.toml", CHORE.replace("unwind", "loaf"))
    [mistake] = mistakes()
    assert (mistake.path, mistake.line) == (path, line)
    assert complaint in mistake.text
    assert goal_of("loaf and open the fridge") == "state(radio, on) / state(fridge, open)"


def test_a_file_that_breaks_one_of_hearths_is_the_one_left_out(write):
    write("activities/a.toml", '["sit on the sofa"]\nmeans = "y"\nend = ["listen to music"]')
    assert "built from itself" in mistakes()[0].text
    assert goal_of("sit on the sofa") == "state(agent, sitting) on(agent, sofa)"


def test_an_unclear_answer_points_to_the_file_that_was_left_out(write):
    write("activities/mine.toml", CHORE + "oops")
    with pytest.raises(NotActedOnError, match=r"mine\.toml:4"):
        goal_of("unwind")


def test_the_check_command_fails_on_a_mistake(write, tmp_path):
    path = write("kinds/a.toml", "\n=")
    checked = Agent(tmp_path).run("kb", "check")
    assert checked.returncode == 1
    assert checked.stdout.startswith(f"{path}:2: ")


def test_the_tutorial_works_on_an_agent_that_is_already_running(new_agent):
    agent = new_agent().start()
    before = agent.pids("interpreter") + agent.pids("compiler")
    page = (ROOT / "docs" / "tutorial.md").read_text()
    steps = re.findall(r"```sh\n(.*?)```\s*```text\n(.*?)```", page, re.DOTALL)
    assert len(steps) == 6
    for commands, shown in steps:
        done = subprocess.run(["sh", "-c", commands], env=agent.env, capture_output=True, text=True)
        for piece in filter(None, (piece.strip() for piece in re.split(r"\.\.\.|\n", shown))):
            assert piece in done.stdout + done.stderr
    assert agent.pids("interpreter") + agent.pids("compiler") == before
