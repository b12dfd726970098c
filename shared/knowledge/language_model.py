"""An optional language model behind an OpenAI-compatible endpoint, asked for structured output."""

import os
import time
from typing import TypeVar

import msgspec
from msgspec import Struct

from hearth.shared.config.settings import settings

KEY_VARIABLE = "HEARTH_LANGUAGE_MODEL_KEY"
REPLY_BYTES = 2**20

T = TypeVar("T")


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


def enabled() -> bool:
    return bool(settings().language_model.url)


def ask(instructions: str, text: str, answer: type[T]) -> T:
    """What the model makes of `text`, as a value of a type that msgspec can decode."""
    schema = msgspec.json.schema(answer)
    if "$ref" in schema:  # servers want an object at the root
        schema |= schema["$defs"][schema.pop("$ref").rpartition("/")[2]]
    shape = f"Answer with JSON alone, by this schema: {msgspec.json.encode(schema).decode()}"
    body = _post(
        {
            "model": settings().language_model.name,
            "messages": [
                {"role": "system", "content": f"{instructions}\n\n{shape}"},
                {"role": "user", "content": text},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "schema": schema},
            },
        }
    )
    try:
        choices = msgspec.json.decode(body, type=_Completion).choices
        if not choices or choices[0].message.content is None:
            raise LanguageModelError("the language model declined to answer")
        if choices[0].finish_reason == "length":
            raise LanguageModelError("the language model's answer was cut short")
        return msgspec.json.decode(_without_key(choices[0].message.content), type=answer)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        cause = _without_key(str(error))
        raise LanguageModelError(f"the language model's answer made no sense: {cause}") from None


def _post(request: dict[str, object]) -> bytes:
    import httpx  # slow to import, and most agents have no model

    chosen = settings().language_model
    headers = {"Authorization": f"Bearer {_key()}"} if _key() else {}
    url = f"{chosen.url.rstrip('/')}/chat/completions"
    deadline, body = time.monotonic() + chosen.timeout, b""
    try:
        with httpx.stream(
            "POST", url, json=request, headers=headers, timeout=chosen.timeout
        ) as reply:
            if not reply.is_success:
                status = f"{reply.status_code} {httpx.codes.get_reason_phrase(reply.status_code)}"
                raise LanguageModelError(f"the language model's server answered {status}")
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
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        # Such an error's own text may quote a header.
        raise LanguageModelError(
            f"the language model can't be asked: {type(error).__name__}"
        ) from None
    return body


def _key() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()


def _without_key(text: str) -> str:
    """A server may echo the key. A short one is a placeholder, and may be a word."""
    return text.replace(_key(), "[key]") if len(_key()) >= 12 else text
