"""Everyone's summary vectors in memory, to find the few people worth comparing in detail."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np
from sqlalchemy import Connection, bindparam, select

from paraph.kinds import Floats
from paraph.registry.tables import AnyRow, summaries

_NEWS = (
    select(summaries)
    .where(summaries.c.seq > bindparam("last"))
    .order_by(summaries.c.seq)
    .execution_options(yield_per=4096)
)


class Shortlist:
    """Follows the `summaries` log, so each search sees every process's changes before it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._reset(None)

    def nearest(
        self,
        connection: Connection,
        model: str,
        count: int,
        among: Collection[str] | None,
        space: str,
        summary: Floats,
    ) -> tuple[list[str], int]:
        """The tokens of the `count` nearest people, and the number of people searched."""
        with self._lock:
            if model != self._model or any(each.wasteful for each in self._spaces.values()):
                self._reset(model)
            try:
                for rows in connection.execute(_NEWS, {"last": self._last}).partitions():
                    self._apply(rows)
            except BaseException:
                self._reset(None)
                raise
            searched = self._spaces.get((space, len(summary)))
            return ([], 0) if searched is None else searched.nearest(summary, count, among)

    def size(self, space: str) -> int:
        """How many people had vectors in a space at the last search."""
        with self._lock:
            return sum(len(each) for (name, _), each in self._spaces.items() if name == space)

    def _reset(self, model: str | None) -> None:
        self._model = model
        self._last = 0
        self._spaces: dict[tuple[str, int], _Space] = {}

    def _apply(self, rows: Iterable[AnyRow]) -> None:
        # A row that was overwritten is always followed by its withdrawal.
        fresh: dict[tuple[str, int], dict[str, bytes]] = defaultdict(dict)
        for seq, token, model, space, width, vectors in rows:
            if space is None:
                for pending in fresh.values():
                    pending.pop(token, None)
                for each in self._spaces.values():
                    each.drop(token)
            elif model == self._model:
                fresh[space, width][token] = vectors
            self._last = seq
        for key, pending in fresh.items():
            if key not in self._spaces:
                self._spaces[key] = _Space(key[1])
            self._spaces[key].extend(pending)


class _Space:
    """The vectors of one kind of signature. A person has one for each style."""

    def __init__(self, width: int) -> None:
        self._vectors = np.empty((0, width), np.float32)
        #: Half the squared length of each vector; infinite once it is dropped.
        self._halves = np.empty(0, np.float32)
        self._owners: list[str] = []
        self._rows: dict[str, range] = {}
        self._most_styles = 1
        self._dropped = 0

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def wasteful(self) -> bool:
        return self._dropped > 1000 + len(self._owners) // 2

    def extend(self, stored: dict[str, bytes]) -> None:
        width, start = self._vectors.shape[1], len(self._owners)
        new = np.frombuffer(b"".join(stored.values()), "<f4").reshape(-1, width)
        end = start + len(new)
        if end > len(self._vectors):
            vectors, halves = np.empty((2 * end, width), np.float32), np.empty(2 * end, np.float32)
            vectors[:start], halves[:start] = self._vectors[:start], self._halves[:start]
            self._vectors, self._halves = vectors, halves
        self._vectors[start:end] = new
        self._halves[start:end] = np.einsum("ij,ij->i", new, new) / 2
        for token, data in stored.items():
            styles, first = len(data) // (4 * width), len(self._owners)
            self._rows[token] = range(first, first + styles)
            self._owners += [token] * styles
            self._most_styles = max(self._most_styles, styles)

    def drop(self, token: str) -> None:
        for row in self._rows.pop(token, ()):
            self._vectors[row] = 0
            self._halves[row] = np.inf
            self._dropped += 1

    def nearest(
        self, summary: Floats, count: int, among: Collection[str] | None
    ) -> tuple[list[str], int]:
        # Half the squared distance, less a constant.
        if among is None:
            searched, rows = len(self._rows), np.arange(len(self._owners))
            costs = self._halves[: len(rows)] - self._vectors[: len(rows)] @ summary
        else:
            present = [self._rows[token] for token in among if token in self._rows]
            searched, rows = len(present), np.array([row for own in present for row in own], int)
            costs = self._halves[rows] - self._vectors[rows] @ summary
        enough = count * self._most_styles
        best = (
            np.argpartition(costs, enough)[:enough] if enough < len(rows) else np.arange(len(rows))
        )
        best = best[np.isfinite(costs[best])]
        tokens = dict.fromkeys(self._owners[row] for row in rows[best[np.argsort(costs[best])]])
        return list(tokens)[:count], searched
