"""Follows docs/bring-your-own.md from an empty folder."""

import re
import shlex
import subprocess
import sys

from tests.agents import ROOT, wait_until

PAGE = (ROOT / "docs" / "bring-your-own.md").read_text()
BLOCK = re.compile(r"(?:`([\w/.]+)`:\n\n)?```(toml|python|sh)\n(.*?)```", re.S)


def test_the_page(new_agent):
    agent, said = new_agent(), []
    for name, language, text in BLOCK.findall(PAGE):
        if name:
            assert text.count("\n") < 40
            (agent.home / name).parent.mkdir(parents=True, exist_ok=True)
            (agent.home / name).write_text(text)
        elif language == "python":
            subprocess.run([sys.executable, "-c", text], env=agent.env, check=True)
        else:
            for program, *arguments in map(shlex.split, text.splitlines()):
                if program == "python":
                    agent.spawn(sys.executable, agent.home / arguments[0])
                    wait_until(lambda: agent.pids("simulator"))
                    continue
                done = agent.run(*arguments, cwd=agent.home)
                assert done.returncode == 0, done.stdout + done.stderr
                said.append(done.stdout)
    assert "What is 'zingo'?" in said[0] and "mango" not in said[0]
    skills = re.findall(r"The robot does: (\w+)", agent.log())
    assert [x for x in skills if x != "walk"] == ["grab", "mist", "putback", "grab", "putback"]
    seen = agent.run("home").stdout
    assert "misted fern" in seen and re.search(r"coffeetable.*(\n.*)?\n +on: anna's blue mug", seen)
    refused = agent.run("do", "put the doll on the coffee table")
    assert refused.returncode == 3 and "keeps out of the nursery" in refused.stdout
