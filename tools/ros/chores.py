"""Takes chores from ROS nodes on `~/chore`, and publishes their progress and results.

All four topics carry std_msgs/String, so no message package has to be built. Any node on the
network can publish, so a chore from here can neither lift a rule nor name a file.
"""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from std_msgs.msg import String

from hearth.client import Client, NoAgentError, Progress, Result, Stepped, Task, new_key
from hearth.shared.errors import BadInputError
from hearth.tasks import TaskLine, read_line, rejected, result_line

DEPTH = 100  # of each topic's queue
MOST_AT_ONCE = 100


class Chores:
    def __init__(self, node: Any) -> None:
        self._results = node.create_publisher(String, "~/result", DEPTH)
        self._progress = node.create_publisher(String, "~/progress", DEPTH)
        node.create_subscription(String, "~/chore", self._accept, DEPTH)
        node.create_subscription(String, "~/cancel", self._cancel, DEPTH)
        self._under_way: dict[str, Task] = {}  # by key

    def _accept(self, request: Any) -> None:
        """The task is handed over on the node's thread, so chores keep their order."""
        line, client = TaskLine(), None
        try:
            line = _line(request.data)
            if line.scene or line.game or line.domain or line.problem or line.after:
                raise BadInputError("a chore from ROS acts in the home, and names no other world")
            if len(self._under_way) >= MOST_AT_ONCE:
                raise BadInputError(f"{MOST_AT_ONCE} chores are waiting already")
            task, client = line.task(Path()), Client()
            task.id, task.may = new_key()[:6] if line.id is None else line.id, "ask"
            client.submit(task)
        except (BadInputError, NoAgentError, msgspec.MsgspecError) as error:
            if client:
                client.close()
            self._publish(rejected(line.id, error))
            return
        self._under_way[task.task] = task
        threading.Thread(target=self._follow, args=(client, task), daemon=True).start()

    def _follow(self, client: Client, task: Task) -> None:
        try:
            for event in client.events():
                if isinstance(event, Result):
                    self._publish(event)
                elif isinstance(event, Stepped | Progress):
                    refusal = event.refusal if isinstance(event, Stepped) else ""
                    words = f"could not {event.words}: {refusal}" if refusal else event.words
                    news = msgspec.json.encode({"id": task.id, "words": words})
                    self._progress.publish(String(data=news.decode()))
        except NoAgentError as error:
            self._publish(Result(task=task.task, id=task.id, status="failed", reason=str(error)))
        finally:
            client.close()
            del self._under_way[task.task]

    def _cancel(self, request: Any) -> None:
        """Cancels a chore by id, or all.

        It uses another thread, as the safe stop needs this one.
        """
        name = request.data.strip()
        for key, task in list(self._under_way.items()):
            if name in ("", str(task.id)):
                threading.Thread(target=_stop, args=(key,), daemon=True).start()

    def _publish(self, result: Result) -> None:
        self._results.publish(String(data=result_line(result)))


def _line(text: str) -> TaskLine:
    return read_line(text) if text.lstrip().startswith("{") else TaskLine(text=text)


def _stop(key: str) -> None:
    with Client() as client, suppress(LookupError, NoAgentError):
        client.cancel(key)
