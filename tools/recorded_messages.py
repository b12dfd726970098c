"""Recorded messages in; text, JSON or an export file out. It also reads such files back."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgpack
import msgspec
import zstandard

from hearth.shared.errors import BadInputError
from hearth.shared.runtime import folders
from hearth.shared.runtime.bus.recording import Record
from hearth.shared.runtime.bus.topics import TOPICS
from hearth.shared.runtime.bus.upgrades import upgraded_body
from hearth.shared.text import read_stream

FORMAT = 1
LARGEST_EXPORT = 2**28
SUMMARY = ("id", "text", "goal", "status", "line", "words", "change", "reason", "refusal")


class Export(msgspec.Struct):
    hearth_recording: int
    records: msgspec.Raw


def plain(body: bytes) -> Any:
    """Any body as JSON can hold it. Binary content is given by its size alone."""
    try:
        return _without_bytes(msgpack.unpackb(body, strict_map_key=False))
    except (ValueError, TypeError, RecursionError):
        return _without_bytes(body)


def as_json(record: Record) -> str:
    stamp = {"topic": record.topic, "at": record.at, "sender": record.sender}
    line = stamp | msgspec.structs.asdict(record.header) | {"body": plain(record.body)}
    return msgspec.json.encode(line).decode()


def as_text(record: Record) -> str:
    clock = time.strftime("%H:%M:%S", time.localtime(record.at)) + f"{record.at % 1:.4f}"[1:]
    body = plain(record.body)
    fields = body if isinstance(body, dict) else {}
    summary = " ".join(f"{name}={fields[name]!r}" for name in SUMMARY if fields.get(name))
    task = f"{repr(record.header.task[:8])[1:-1]:8} {record.header.turn:3}"
    route = f"{record.sender:11} {record.topic:11} {len(record.body):9,} B"
    return f"{clock} {task} {route}  {summary[:160]}".rstrip()


def check_topics(topics: Iterable[str]) -> None:
    for topic in set(topics) - TOPICS.keys():
        raise BadInputError(f"{topic!r} is not one of {', '.join(TOPICS)}")


def export(records: Iterable[Record], path: Path) -> None:
    packed = msgspec.Raw(msgspec.msgpack.encode(list(records)))
    folders.write(path, zstandard.compress(msgspec.msgpack.encode(Export(FORMAT, packed)), 9))


def load(path: Path) -> list[Record]:
    try:
        with zstandard.open(path) as file:
            packed = read_stream(file, "it", LARGEST_EXPORT)
        content = msgspec.msgpack.decode(packed, type=Export)
        if content.hearth_recording != FORMAT:
            raise ValueError(f"it has format {content.hearth_recording}, and not {FORMAT}")
        records = msgspec.msgpack.decode(content.records, type=list[Record])
        check_topics(record.topic for record in records)
    except (OSError, ValueError, zstandard.ZstdError) as error:
        raise BadInputError(f"{path} can't be read as an exported task: {error}") from None
    return [record._replace(body=upgraded_body(record.body)) for record in records]


def _without_bytes(value: Any) -> Any:
    match value:
        case bytes():
            return f"<{len(value)} bytes>"
        case dict():
            return {str(key): _without_bytes(each) for key, each in value.items()}
        case list():
            return [_without_bytes(each) for each in value]
        case str() | int() | float() | None:
            return value
    return repr(value)
