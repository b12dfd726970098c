"""The log: an event and its fields go in, and one line of logfmt comes out on standard output."""

import contextlib
import logging
import re
import sys
import traceback
from collections.abc import MutableMapping
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

from hearth.shared.text import printable

task_in_hand = ContextVar("task_in_hand", default="")  # its key is added to every line


class _Log(logging.LoggerAdapter[logging.Logger]):
    """Takes an event's fields as keywords: `log.info("ready", pid=7)`."""

    def process(self, msg: str, kwargs: MutableMapping[str, Any]) -> tuple[str, dict[str, Any]]:
        return msg, {"exc_info": kwargs.pop("exc_info", None), "extra": {"fields": kwargs}}


class _Lines(logging.Handler):
    def __init__(self, stage: str) -> None:
        super().__init__()
        self._stage = stage

    def emit(self, record: logging.LogRecord) -> None:
        fields = {
            "at": f"{datetime.fromtimestamp(record.created, UTC):%Y-%m-%dT%H:%M:%S.%f}Z",
            "level": record.levelname.lower(),
            "stage": self._stage,
            "event": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if task := task_in_hand.get():
            fields.setdefault("task", task)
        if record.exc_info:
            fields["exception"] = "".join(traceback.format_exception(*record.exc_info)).rstrip()
        line = " ".join(f"{name}={_quoted(value)}" for name, value in fields.items())
        with contextlib.suppress(OSError):  # a full disk must not stop the work
            sys.stdout.write(f"{printable(line)}\n")
            sys.stdout.flush()


log = _Log(logging.getLogger("hearth"))


def start_logging(stage: str, level: str) -> None:
    log.logger.handlers, log.logger.propagate = [_Lines(stage)], False
    log.setLevel(level.upper())


def _quoted(value: object) -> str:
    text = "" if value is None else str(value)
    if not re.search(r'[\s="]', text):
        return text
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"'
