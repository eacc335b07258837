"""Bounds on what requests may hold: bytes of memory, and workers."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from starlette.types import Message, Receive

from paraph.server.problems import Refusal, busy
from paraph.server.settings import MEGABYTE, Settings

T = TypeVar("T")

#: All the bodies in memory at one time may add up to this many of the largest.
BODIES_AT_ONCE = 8


def too_large(limit: int) -> Refusal:
    return Refusal(413, "too_large", f"The body is past the limit of {limit / MEGABYTE:g} MB.")


class Bodies:
    """Counts the bytes of request bodies as they arrive. Used from the event loop only."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.held = 0

    @contextmanager
    def metered(self, receive: Receive) -> Iterator[Receive]:
        """A `receive` that refuses a body which is too large, has stalled or finds no room."""
        limit = self._settings.max_body
        size = 0

        async def receive_within_limits() -> Message:
            nonlocal size
            try:
                async with asyncio.timeout(self._settings.patience):
                    message = await receive()
            except TimeoutError:
                raise Refusal(408, "stalled", "The body stopped arriving.") from None
            arrived = len(message.get("body", b""))
            size += arrived
            self.held += arrived
            if size > limit:
                raise too_large(limit)
            if self.held > BODIES_AT_ONCE * limit:
                raise busy()
            return message

        try:
            yield receive_within_limits
        finally:
            self.held -= size


class Lane:
    """Threads with a bounded queue. Work in one lane never waits for work in another."""

    def __init__(self, name: str, workers: int, backlog: int) -> None:
        self.name = name
        #: Jobs running or waiting. Changed from the event loop only.
        self.load = 0
        self._capacity = workers + backlog
        self._pool = ThreadPoolExecutor(workers, thread_name_prefix=f"paraph-{name}")

    async def run(self, job: Callable[[], T]) -> T:
        if self.load >= self._capacity:
            raise busy()
        self.load += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, job)
        finally:
            self.load -= 1

    def close(self) -> None:
        self._pool.shutdown()
