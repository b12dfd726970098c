"""An optional language model behind an OpenAI-compatible endpoint, asked for structured output."""

import ipaddress
import os
import re
import time
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from hearth.shared.runtime.settings import settings

KEY_VARIABLE = "HEARTH_LANGUAGE_MODEL_KEY"
REPLY_BYTES = 2**20
LONGEST_LIST = 40  # a small model may go round and round in a list that has no bound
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


def enabled() -> bool:
    return bool(settings().language_model.url)


def ask(instructions: str, text: str, answer: type[T], choices: Choices | None = None) -> T:
    """What the model makes of `text`, as a value of a type that msgspec can decode.

    `choices` are the only values of the fields that they name. A field with none is left out.
    """
    schema = _strict_schema(answer, choices or {})
    shape = f"Answer with JSON alone, by this schema: {msgspec.json.encode(schema).decode()}"
    body = _post(
        {
            "model": settings().language_model.name,
            "messages": [
                {"role": "system", "content": f"{shape}\n\n{instructions}"},
                {"role": "user", "content": text},
            ],
            "max_tokens": settings().language_model.tokens,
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


def _post(request: dict[str, object]) -> bytes:
    import httpx  # slow to import, and most agents have no model

    chosen = settings().language_model
    headers = {"Authorization": f"Bearer {_key()}"} if _key() else {}
    url = f"{chosen.url.rstrip('/')}/chat/completions"
    deadline, body = time.monotonic() + chosen.timeout, b""
    try:
        may_use_proxy = not _is_loopback(httpx.URL(url).host)
        with httpx.stream(
            "POST",
            url,
            json=request,
            headers=headers,
            timeout=chosen.timeout,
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
    if not reply.is_success:
        status = f"{reply.status_code} {httpx.codes.get_reason_phrase(reply.status_code)}"
        raise LanguageModelError(f"the language model's server answered {status}: {_cause(body)}")
    return body


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _cause(body: bytes) -> str:
    """What an error's body says: OpenAI and llama.cpp nest it, and Ollama may not."""
    try:
        error = msgspec.json.decode(body, type=_Failure).error
        text = error if isinstance(error, str) else error.message
    except (msgspec.DecodeError, ValueError):
        text = body.decode(errors="replace")
    return " ".join(_without_key(text).split())[:200]


def _key() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()


def _without_key(text: str) -> str:
    """A server may echo the key. A short one is a placeholder, and may be a word."""
    return text.replace(_key(), "[key]") if len(_key()) >= 12 else text
