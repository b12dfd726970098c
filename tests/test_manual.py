"""The manual's commands. The tutorial and bring-your-own.md are followed by tests of their own."""

import re
import shlex
import subprocess
import sys
from importlib.util import find_spec

import pytest
import typer

from hearth.tools.cli import COMMANDS, application
from tests.agents import ROOT
from tests.planner.flats import Flat
from tests.worlds.games import bathroom

PAGES = {path.name: path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
SHOWN = re.compile(r"^(?: {4})?(?:\$ )?(?:[A-Z_]+=\S+ )*(hearth [a-z].*?)(?: +#.*)?$", re.M)
MENTIONED = re.compile(r"`(hearth [a-z][^`]*)`")
# These run for long, until they are stopped, or on another host. Only their spelling is checked.
NOT_RUN = re.compile(r"hearth (bench|up|stage) |hearth up$|DIR/")
EXAMPLES = {"DOMAIN": "domain.pddl", "PROBLEM": "problem.pddl"}


@pytest.mark.parametrize("page", PAGES)
def test_each_command_and_option_that_is_named_exists(page):
    whole = typer.main.get_command(application(COMMANDS))
    for line in SHOWN.findall(PAGES[page]) + MENTIONED.findall(PAGES[page]):
        command, words = whole, re.split(" && | -- ", line)[0].split()[1:]
        while hasattr(command, "commands") and words and words[0].isalpha():
            command = command.commands[words.pop(0)]
        options = {name for each in command.params for name in each.opts}
        assert set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(words))) <= options, line


@pytest.mark.parametrize(
    "page", ["README.md", "reasoning.md", "running.md", "teams.md", "time.md", "worlds.md"]
)
def test_the_commands_that_a_page_shows_work(page, new_agent):
    agent = new_agent().start()
    lay_out_files(agent.home)
    first = agent.run("do", "put the mug on the sofa", check=True).stdout.split()[-1]
    lines = [line for line in SHOWN.findall(PAGES[page]) if not NOT_RUN.search(line)]
    assert lines
    for line in lines:
        if "--game" in line and not find_spec("alfworld"):
            continue
        names = EXAMPLES | {"ID": "next" if "disturb" in line else first}
        words = [names.get(word, word) for word in shlex.split(re.sub(r" \[.*", "", line))]
        command = shlex.join(words).replace("'&&'", "&&")
        done = subprocess.run(
            command, shell=True, cwd=agent.home, env=agent.env, capture_output=True, input=b""
        )
        found_the_optimum = "clingo" in line and b"OPTIMUM FOUND" in done.stdout
        assert done.returncode == 0 or found_the_optimum, (line, done.stdout, done.stderr)


def test_the_readmes_program_runs(new_agent):
    [program] = re.findall(r"```python\n(.*?)```", PAGES["README.md"], re.S)
    printed = subprocess.check_output([sys.executable, "-c", program], env=new_agent().env)
    plan, reasons = printed.decode().splitlines()
    assert "give the plate to Sam" in plan and "the milk is shut away" in reasons


def lay_out_files(folder):
    (folder / "examples").symlink_to(ROOT / "examples")
    for name in EXAMPLES.values():
        (folder / name).symlink_to(ROOT / "examples" / "pddl" / name)
    if find_spec("alfworld"):
        (folder / "game.tw-pddl").write_bytes(bathroom())
    flat = Flat("kitchen", "livingroom")
    flat.add("character", "livingroom")
    table, sofa = flat.add("table", "kitchen"), flat.add("sofa", "livingroom")
    flat.add("apple", on=table)
    flat.add("book", on=sofa)
    (folder / "flat.json").write_bytes(flat.scene)
