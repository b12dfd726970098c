"""Text as it comes in and goes out: files and bytes to strings, and strings made safe to show."""

import gzip
import io
import re
import zlib
from pathlib import Path
from typing import BinaryIO

from hearth.shared import limits
from hearth.shared.errors import BadInputError

CHUNK_BYTES = 2**20
GZIP_MAGIC = b"\x1f\x8b"
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # all but tab and newline


def decode(content: bytes, what: str, errors: str = "strict") -> str:
    """UTF-8 to text, without a byte order mark. `what` names the content in the error."""
    try:
        return content.decode("utf-8-sig", errors)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        where = f", and line {line} is not" if line > 1 else ""
        raise BadInputError(f"{what} must be UTF-8{where}") from None


def read_stream(stream: BinaryIO | gzip.GzipFile, what: str, limit: int) -> bytes:
    """All of a stream. It may be endless, so reading stops at the limit."""
    content = bytearray()
    while chunk := stream.read(CHUNK_BYTES):
        content += chunk
        if len(content) > limit:
            raise BadInputError(f"{what} is past the limit of {limit >> 20} MiB")
    return bytes(content)


def read_bytes(path: Path, what: str, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            return read_stream(file, what, limit)
    except OSError as error:
        raise BadInputError(f"{what} can't be read: {error.strerror}") from None


def read_text(path: Path, what: str = "the file", limit: int = limits.FILE_BYTES) -> str:
    return decode(read_bytes(path, what, limit), what)


def unzip(content: bytes, what: str) -> bytes:
    """The content without its gzip wrapping, if it has one."""
    if not content.startswith(GZIP_MAGIC):
        return content
    try:
        with gzip.open(io.BytesIO(content)) as file:
            return read_stream(file, f"{what}, unzipped,", limits.UNZIPPED_BYTES)
    except (OSError, EOFError, zlib.error) as error:
        raise BadInputError(f"{what} is a damaged gzip file: {error}") from None


def printable(text: str) -> str:
    """The text with each control character spelled out, so that no terminal obeys it.

    The spelling is JSON's, so a line of JSON keeps its meaning.
    """
    return _CONTROL_CHARACTER.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def listed(words: list[str], joint: str = "and") -> str:
    """Join words as in a sentence: `a, b and c`."""
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
