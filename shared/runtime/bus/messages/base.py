"""What every message has."""

import os
import typing

from msgspec import Struct

from hearth.shared.home import case

Status = typing.Literal["done", "impossible", "failed", "unclear", "rejected", "cancelled"]
Observe = typing.Literal["full", "partial"]
May = typing.Literal["anything", "ask", "tell"]
Look = typing.Literal["", "words", "graph"]
NOTHING = case.NOTHING
PDDL_FILES = ("domain", "problem")


def new_key() -> str:
    """A key for `Task.task`. Sending the same key again never starts a second task."""
    return os.urandom(12).hex()


class Message(Struct, kw_only=True, omit_defaults=True):
    task: str  # the key that the client made up for the task
    turn: int = 0  # set by the executor and echoed round the ring, so a stale answer is known
