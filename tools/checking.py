"""Checks a plan as `hearth.check` does, but against the home that a running agent sees."""

from pathlib import Path

from hearth.checking import Report, report
from hearth.services.executor.admission import worlds_of
from hearth.tasks import TaskLine
from hearth.tools.agent_connection import home_graph


def check_line(script: str, line: TaskLine, repair: bool) -> Report:
    task = line.task(Path(), frozen=True)
    if in_home := not worlds_of(task):
        task.scene = home_graph()
    return report(script, task, in_home, repair)
