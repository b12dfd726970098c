"""One line an event, on standard output, with its stage and task."""

import contextlib
import sys

import structlog

from hearth.shared.runtime.settings import settings
from hearth.shared.text import printable

log: structlog.typing.FilteringBoundLogger = structlog.get_logger()


class _Lines:
    def msg(self, line: str) -> None:
        with contextlib.suppress(OSError):  # a full disk must not stop the work
            sys.stdout.write(f"{printable(line)}\n")
            sys.stdout.flush()

    debug = info = warning = error = critical = msg


def start_logging(stage: str) -> None:
    structlog.configure(
        processors=[
            lambda _, __, event: {"stage": stage, **event},
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper("iso", key="at"),
            structlog.processors.format_exc_info,
            structlog.processors.LogfmtRenderer(key_order=["at", "level", "stage", "event"]),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(settings().log.level),
        logger_factory=lambda *_: _Lines(),
        cache_logger_on_first_use=True,
    )
