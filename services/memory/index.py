"""HNSW indexes of past states: a state's features go in, and the most similar states come out.

Each index is cached in a file, so that it is ready at once after a start.
"""

import contextlib
import hashlib
import zlib
from collections.abc import Sequence
from typing import Any

import faiss
import numpy as np

from hearth.services.memory.embedding import SIZE, embed
from hearth.services.memory.episodes import Episodes
from hearth.shared.errors import SetupError
from hearth.shared.log import log
from hearth.shared.runtime import folders

LINKS = 16
UNSAVED = 200  # states that may be added before the file is written again,
UNSAVED_PART = 0.02  # or this part of a large index


class Index:
    """A cached file that is damaged, or doesn't match the episodes, is rebuilt from them."""

    def __init__(self, partition: str, episodes: Episodes) -> None:
        self._partition, self._episodes = partition, episodes
        name = hashlib.blake2s(partition.encode(), digest_size=8).hexdigest()
        self._path = folders.make_home() / "index" / f"{name}.faiss"
        self._states: list[int] = []
        self._index: Any = faiss.IndexHNSWFlat(SIZE, LINKS, faiss.METRIC_INNER_PRODUCT)
        with contextlib.suppress(OSError):
            self._load()
        self._saved = len(self._states)

    def nearest(self, features: Sequence[str], k: int) -> list[tuple[int, float]]:
        """States with their similarities."""
        self.catch_up()
        if not self._states:
            return []
        [similarities], [rows] = self._index.search(embed(features)[np.newaxis], k)
        found = zip(rows, similarities, strict=True)
        return [(self._states[row], float(similarity)) for row, similarity in found if row >= 0]

    def catch_up(self) -> None:
        """Add what any replica, or the command line, has stored."""
        new = self._episodes.states(self._partition, after=self._states[-1] if self._states else 0)
        if new:
            self._index.add(np.stack([embed(features) for features in new.values()]))
            self._states += new
        if len(self._states) - self._saved > max(UNSAVED, UNSAVED_PART * self._saved):
            self._saved = len(self._states)
            try:
                self._save()
            except (OSError, SetupError) as error:
                log.warning("an index was not saved", cause=str(error))

    def _load(self) -> None:
        content = np.fromfile(self._path, np.uint8)
        body, checksum = content[:-4], content[-4:].tobytes()
        if not len(body) or checksum != _checksum(body):
            log.warning("a damaged index is made anew", file=str(self._path))
            return
        index = faiss.deserialize_index(body)
        states = self._episodes.first_states(self._partition, index.ntotal)
        if len(states) == index.ntotal:
            last = embed(self._episodes.features(states[-1]))
            if np.allclose(index.reconstruct(index.ntotal - 1), last):
                self._index, self._states = index, states

    def _save(self) -> None:
        folders.private(self._path.parent)
        body = faiss.serialize_index(self._index)
        folders.write(self._path, body.tobytes() + _checksum(body))


class Indexes:
    """Every partition's index, opened now so that no task waits for one."""

    def __init__(self, episodes: Episodes) -> None:
        self._episodes = episodes
        self._open: dict[str, Index] = {}
        self._clearings = episodes.clearings()
        for partition in episodes.partitions():
            self[partition].catch_up()

    def __getitem__(self, partition: str) -> Index:
        if (clearings := self._episodes.clearings()) != self._clearings:
            self._open, self._clearings = {}, clearings
        if partition not in self._open:
            self._open[partition] = Index(partition, self._episodes)
        return self._open[partition]


def _checksum(body: Any) -> bytes:
    return zlib.crc32(body).to_bytes(4)
