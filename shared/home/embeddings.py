"""Turns phrases into vectors with all-MiniLM-L6-v2. They suggest what is alike, and prove nothing.

The model is loaded when the first phrase is asked for, and downloaded into Hugging Face's cache if
it isn't there. Until it has arrived, or if it can't be had, callers get None and do without it.
"""

import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from hearth.shared.log import log

if TYPE_CHECKING:  # numpy too is loaded only with the model
    import numpy as np
    from numpy.typing import NDArray

Vectors: TypeAlias = "NDArray[np.float32]"

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
SIZE = 384
DOWNLOAD_WAIT = 10.0  # seconds that one task waits for the download, which then goes on without it


class _Model(NamedTuple):
    tokenizer: Any
    session: Any


def embed(phrases: Sequence[str]) -> "Vectors | None":
    """A row of length 1 for each phrase, or None where the model can't be had."""
    return centroids([[phrase] for phrase in phrases])


def centroids(groups: Sequence[Sequence[str]]) -> "Vectors | None":
    """A row of length 1 for the mean of each group of phrases, or None without the model."""
    import numpy as np

    if _model() is None:
        return None
    return np.array([_mean(*group) for group in groups], np.float32).reshape(-1, SIZE)


def nearest(phrase: str, choices: Sequence[str]) -> list[tuple[str, float]]:
    """The choices with their cosines to a phrase, the nearest first; none without the model."""
    vectors = embed([phrase, *choices])
    if vectors is None:
        return []
    cosines = map(float, vectors[1:] @ vectors[0])
    return sorted(zip(choices, cosines, strict=True), key=lambda pair: -pair[1])


def _model() -> _Model | None:
    if not all(path.exists() for path in _paths()):
        _download()
    return _load() if all(path.exists() for path in _paths()) else None


@cache
def _paths() -> list[Path]:
    from huggingface_hub.constants import HF_HUB_CACHE

    snapshot = Path(HF_HUB_CACHE, f"models--{REPOSITORY.replace('/', '--')}", "snapshots", REVISION)
    return [snapshot / name for name in FILES]


@cache
def _download() -> None:
    """Starts the download, once. It may stall with no error, so it has a thread of its own."""

    def fetch() -> None:
        from huggingface_hub import hf_hub_download  # it brings an HTTP client, of 20 MB

        try:
            for name in FILES:
                hf_hub_download(REPOSITORY, name, revision=REVISION)
        except Exception as error:  # this library's errors have no common kind
            log.warning("Doing without %s: %s", REPOSITORY, error)

    thread = threading.Thread(target=fetch, daemon=True)
    thread.start()
    thread.join(DOWNLOAD_WAIT)
    if thread.is_alive():
        log.warning("Doing without %s until its download has finished", REPOSITORY)


@cache
def _load() -> _Model | None:
    try:
        import onnxruntime  # type: ignore[import-untyped]
        from tokenizers import Tokenizer

        vocabulary, weights = map(str, _paths())
        tokenizer = Tokenizer.from_file(vocabulary).compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a phrase is too short to gain from more threads
        options.enable_cpu_mem_arena = False
        options.add_session_config_entry("session.disable_prepacking", "1")  # saves memory
        session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
    except Exception as error:  # these libraries' errors have no common kind
        log.warning("Doing without %s: %s", REPOSITORY, error)
        return None
    return _Model(tokenizer, session)


@lru_cache(maxsize=8192)
def _mean(*phrases: str) -> Vectors:
    """The phrases' mean vector.

    Only these are batched, as a quantized vector depends on its batch.
    """
    import numpy as np

    model = _load()
    assert model
    rows = [model.tokenizer.encode(phrase, padding=None).ids for phrase in phrases]
    tokens = np.zeros((len(rows), max(map(len, rows))), np.int64)
    for padded, row in zip(tokens, rows, strict=True):
        padded[: len(row)] = row
    mask = np.sign(tokens)
    inputs = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": np.zeros_like(tokens)}
    sums = (model.session.run(None, inputs)[0] * mask[..., np.newaxis]).sum(axis=1)
    return unit(unit(sums).mean(axis=0))


def unit(vectors: "NDArray[Any]") -> Vectors:
    """Each row scaled to length 1. A row of zeros stays so."""
    import numpy as np

    lengths = np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return np.asarray(vectors / lengths, np.float32)
