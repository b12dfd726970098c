"""Calls the ROS 2 action or service behind a skill, and waits for it for a bounded time.

A call returns on success, raises `TryAgain` if the robot failed, and raises `SilentError` if its
server is absent or says nothing. The node is spun on another thread.
"""

import threading
import time
from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient

from hearth.tools.ros.mapping import PLACEHOLDER, Skill, filled
from hearth.tools.ros.messages import field, interface, message
from hearth.world import TryAgain

POLL = 0.02  # seconds
PROGRESS_EVERY = 0.5  # seconds; Nav2 gives feedback a hundred times a second

Progress = Callable[[str], None]


class SilentError(RuntimeError):
    """Trying again would only wait again, so this ends the task."""


def wait_for(is_so: Callable[[], object], seconds: float) -> bool:
    end = time.monotonic() + seconds
    while not is_so() and time.monotonic() < end:
        time.sleep(POLL)
    return bool(is_so())


class Service:
    """ROS can't cancel a service, so a cancelled task waits for its answer."""

    def __init__(self, node: Any, skill: Skill, patience: float) -> None:
        sort = interface(skill.type, "srv")
        _check_paths(sort.Response(), skill.succeeded, skill.error)
        self.goal_type, self._skill, self._patience = sort.Request, skill, patience
        self._client = node.create_client(sort, skill.service)

    def call(self, goal: dict[str, Any], cancelled: threading.Event, _: Progress) -> None:
        name, silence = self._skill.service, self._skill.silence
        _await_server(f"service {name}", self._client.service_is_ready, self._patience)
        if cancelled.is_set():
            return
        answer = self._client.call_async(message(self.goal_type, goal))
        if not wait_for(answer.done, silence):
            self._client.remove_pending_request(answer)
            raise SilentError(f"the ROS service {name} has not answered in {silence:g} seconds")
        _check_result(self._skill, answer.result())


class Action:
    def __init__(self, node: Any, skill: Skill, patience: float) -> None:
        sort = interface(skill.type, "action")
        _check_paths(sort.Result(), skill.succeeded, skill.error)
        _check_paths(sort.Feedback(), *PLACEHOLDER.findall(skill.progress))
        self.goal_type, self._skill, self._patience = sort.Goal, skill, patience
        self._client = ActionClient(node, sort, skill.action)
        self._name = f"action {skill.action}"
        self._feedback: Any = None
        self._heard_at = 0.0

    def call(self, goal: dict[str, Any], cancelled: threading.Event, progress: Progress) -> None:
        _await_server(self._name, self._client.server_is_ready, self._patience)
        if cancelled.is_set():
            return
        self._feedback = None
        sent = self._client.send_goal_async(message(self.goal_type, goal), self._hear)
        outcome = None
        try:
            if not wait_for(sent.done, self._patience):
                raise SilentError(f"the ROS {self._name} has not answered its goal")
            if not sent.result().accepted:
                raise TryAgain(f"the ROS {self._name} rejected its goal")
            outcome = sent.result().get_result_async()
            self._follow(outcome, cancelled, progress)
        finally:  # however Hearth stops waiting, the robot must not go on
            if not (outcome and outcome.done()):
                sent.add_done_callback(_cancel)
                if outcome:
                    wait_for(outcome.done, self._patience)
        if not outcome.done():
            raise SilentError(f"the ROS {self._name} was cancelled, and has not stopped")
        status, result = outcome.result().status, outcome.result().result
        if status != GoalStatus.STATUS_SUCCEEDED:
            ending = "cancelled" if status == GoalStatus.STATUS_CANCELED else "aborted"
            raise TryAgain(_error(self._skill, result) or f"the ROS {self._name} was {ending}")
        _check_result(self._skill, result)

    def _follow(self, outcome: Any, cancelled: threading.Event, progress: Progress) -> None:
        """Passes feedback on, until there is a result or the task has ended."""
        self._heard_at, told, silence = time.monotonic(), "", self._skill.silence
        while not wait_for(lambda: outcome.done() or cancelled.is_set(), PROGRESS_EVERY):
            if time.monotonic() - self._heard_at > silence:
                raise SilentError(f"the ROS {self._name} has said nothing for {silence:g} seconds")
            if self._feedback and (words := self._in_words(self._feedback)) != told:
                progress(told := words)

    def _hear(self, news: Any) -> None:
        self._feedback, self._heard_at = news.feedback, time.monotonic()

    def _in_words(self, feedback: Any) -> str:
        template = self._skill.progress or "under way"
        values = {path: field(feedback, path) for path in PLACEHOLDER.findall(template)}
        rounded = {path: round(x, 1) if isinstance(x, float) else x for path, x in values.items()}
        return str(filled(template, rounded))


def _await_server(name: str, is_ready: Callable[[], bool], patience: float) -> None:
    if not wait_for(is_ready, patience):
        raise SilentError(f"no node has offered the ROS {name} in {patience:g} seconds")


def _cancel(sent: Any) -> None:
    if sent.result().accepted:
        sent.result().cancel_goal_async()


def _check_paths(example: Any, *paths: str) -> None:
    for path in filter(None, paths):
        field(example, path)


def _check_result(skill: Skill, result: Any) -> None:
    if skill.succeeded and not field(result, skill.succeeded):
        raise TryAgain(_error(skill, result) or f"{skill.action or skill.service} failed")


def _error(skill: Skill, result: Any) -> str:
    return str(field(result, skill.error)) if skill.error else ""
