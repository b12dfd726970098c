"""Rewrites what earlier releases stored of a `Case`, which then had all its fields side by side.

The journal and recordings hold such cases. In go plain maps, as msgpack decodes them.
"""

from typing import Any

import msgspec
from msgspec import Struct

# The fields of each of today's records. Where one had another name, that follows it.
RECORDS = {
    "request": "text literals given look agents frozen in_home may deadline earlier timers",
    "advice": "amendments watched",
    "strategy": "observed_only=doubting set_aside unsearchable rebindings=width explore",
    "progress": "stage since history last bindings=cast notes banned attempts",
}


class _Case(Struct):
    request: msgspec.Raw = msgspec.Raw()


class _Message(Struct):
    case: _Case | None = None


def upgraded_case(old: dict[str, Any]) -> dict[str, Any]:
    case = old.copy()
    for record, fields in RECORDS.items():
        names = ((field.split("=")[0], field.split("=")[-1]) for field in fields.split())
        case[record] = {new: case.pop(was) for new, was in names if was in case}
    return case


def upgraded_body(body: bytes) -> bytes:
    """A recorded message as it would be sent today. Any other body is given back as it is."""
    try:
        case = msgspec.msgpack.decode(body, type=_Message).case
        if case is None or case.request:
            return body
        message = msgspec.msgpack.decode(body)
    except (ValueError, RecursionError):
        return body
    message["case"] = upgraded_case(message["case"])
    if "cast" in message:
        message["bindings"] = message.pop("cast")
    return msgspec.msgpack.encode(message)
