"""Asks an optional language model, behind an OpenAI-compatible endpoint, for a typed value."""

import ipaddress
import os
import re
import time
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from hearth.shared.runtime.settings import settings

KEY_VARIABLE = "HEARTH_LANGUAGE_MODEL_KEY"
REPLY_BYTES = 2**20
LONGEST_LIST = 40  # a small model may repeat itself for ever in a list that has no bound
BUSY = (429, 500, 502, 503, 504)  # statuses after which a request is tried again
PAUSES = (0.5, 1.0, 2.0)  # seconds before each further try, unless the server names a time
_THOUGHTS = re.compile(r"^.*</think>", re.DOTALL)
_FENCE = re.compile(r"```(?:json)?(.*?)```", re.DOTALL)

T = TypeVar("T")
Choices = Mapping[str, Sequence[str]]


class LanguageModelError(RuntimeError):
    """The model gave no usable answer. The text names the cause, and never holds the key."""


class _Message(Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(Struct):
    choices: list[_Choice]


class _Cause(Struct):
    message: str


class _Failure(Struct):
    error: _Cause | str


class _Reply(NamedTuple):
    status: int
    body: bytes
    retry_after: str


# Ollama ignores `max_completion_tokens` without a word, whereas OpenAI's newer models refuse
# `max_tokens` and name the other. So that is tried first; these servers have refused it.
_want_completion_tokens: set[tuple[str, str]] = set()


def enabled() -> bool:
    return bool(settings().language_model.url)


def ask(instructions: str, text: str, answer: type[T], choices: Choices | None = None) -> T:
    """What the model makes of `text`, as a value of a type that msgspec can decode.

    `choices` are the only values of the fields that they name, and a field with none is left out.
    With choices, the instructions must show the answer's shape: its schema would fill the prompt.
    """
    schema = _strict_schema(answer, choices or {})
    if not choices:
        shape = msgspec.json.encode(schema).decode()
        instructions = f"Answer with JSON alone, by this schema: {shape}\n\n{instructions}"
    body = _complete(
        {
            "model": settings().language_model.name,
            "messages": [
                {"role": "system", "content": instructions},
                {"role": "user", "content": text},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": schema},
            },
        }
    )
    try:
        return msgspec.json.decode(_content(body), type=answer)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        cause = _without_key(str(error))[:200]
        raise LanguageModelError(f"the language model's answer made no sense: {cause}") from None


def _strict_schema(answer: type, choices: Choices) -> dict[str, Any]:
    """As OpenAI's strict mode wants it: an object at the root, and every field required."""
    schema = msgspec.json.schema(answer)
    for shape in schema["$defs"].values():
        fields = {n: f for n, f in shape["properties"].items() if choices.get(n) != []}
        for name, field in fields.items():
            field.pop("default", None)
            if "items" in field:
                field["maxItems"] = LONGEST_LIST
            if name in choices:
                field.get("items", field)["enum"] = choices[name]
        shape |= {"properties": fields, "required": list(fields), "additionalProperties": False}
    root: dict[str, Any] = schema["$defs"][schema.pop("$ref").rpartition("/")[2]]
    return schema | root


def _content(body: bytes) -> str:
    """The answer, without a reasoning model's thoughts or a code fence."""
    for choice in msgspec.json.decode(body, type=_Completion).choices[:1]:
        if choice.finish_reason == "length":
            limit = settings().language_model.tokens
            raise LanguageModelError(f"the language model's answer was cut short at {limit} tokens")
        if choice.message.refusal:
            refusal = _without_key(choice.message.refusal)[:200]
            raise LanguageModelError(f"the language model declined to answer: {refusal}")
        if content := _THOUGHTS.sub("", _without_key(choice.message.content or "")).strip():
            fenced = None if content.startswith("{") else _FENCE.search(content)
            return fenced[1] if fenced else content
    raise LanguageModelError("the language model's answer was empty")


def _complete(request: dict[str, object]) -> bytes:
    """The body of a successful reply. All tries together keep within the time-out."""
    chosen = settings().language_model
    deadline, pauses = time.monotonic() + chosen.timeout, list(PAUSES)
    server = chosen.url, chosen.name
    while True:
        limit = "max_completion_tokens" if server in _want_completion_tokens else "max_tokens"
        status, body, retry_after = _post(request | {limit: chosen.tokens}, deadline)
        if HTTPStatus.OK <= status < HTTPStatus.MULTIPLE_CHOICES:
            return body
        if (
            status == HTTPStatus.BAD_REQUEST
            and limit == "max_tokens"
            and b"max_completion_tokens" in body
        ):
            _want_completion_tokens.add(server)
            continue
        if status in BUSY and pauses:
            usual = pauses.pop(0)
            pause = float(retry_after) if re.fullmatch(r"\d+(\.\d+)?", retry_after) else usual
            if time.monotonic() + pause < deadline:
                time.sleep(pause)
                continue
        answered = " ".join([str(status), *(each.phrase for each in HTTPStatus if each == status)])
        raise LanguageModelError(f"the language model's server answered {answered}: {_cause(body)}")


def _post(request: dict[str, object], deadline: float) -> _Reply:
    import httpx  # slow to import, and most agents have no model

    chosen = settings().language_model
    headers = {"Authorization": f"Bearer {_key()}"} if _key() else {}
    url = f"{chosen.url.rstrip('/')}/chat/completions"
    body = b""
    try:
        may_use_proxy = not _is_loopback(httpx.URL(url).host)
        with httpx.stream(
            "POST",
            url,
            json=request,
            headers=headers,
            timeout=max(deadline - time.monotonic(), 0.001),
            trust_env=may_use_proxy,
        ) as reply:
            for chunk in reply.iter_bytes():
                body += chunk
                if len(body) > REPLY_BYTES:
                    raise LanguageModelError(f"the language model sent over {REPLY_BYTES:,} bytes")
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("")
    except httpx.TimeoutException:
        raise LanguageModelError(f"the language model took over {chosen.timeout:g} s") from None
    except httpx.ConnectError as error:
        raise LanguageModelError(f"the language model can't be reached: {error}") from None
    except ImportError:
        raise LanguageModelError("a SOCKS proxy needs `pip install 'httpx[socks]'`") from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        # Such an error's own text may quote a header.
        cause = type(error).__name__
        raise LanguageModelError(f"the language model can't be asked: {cause}") from None
    return _Reply(reply.status_code, body, reply.headers.get("Retry-After", ""))


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _cause(body: bytes) -> str:
    """The message in an error's body. OpenAI and llama.cpp nest it, and Ollama may not."""
    try:
        error = msgspec.json.decode(body, type=_Failure).error
        text = error if isinstance(error, str) else error.message
    except (msgspec.DecodeError, ValueError):
        text = body.decode(errors="replace")
    return " ".join(_without_key(text).split())[:200]


def _key() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()


def _without_key(text: str) -> str:
    """Hides the API key, which a server may echo. A short key is a placeholder, and is left."""
    return text.replace(_key(), "[key]") if len(_key()) >= 12 else text
