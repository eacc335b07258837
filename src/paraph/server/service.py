"""What all requests to one server share."""

import hmac
import threading
from typing import NamedTuple

from paraph.registry import Registry, Throttle
from paraph.server.limits import Bodies, Lane
from paraph.server.metrics import Metrics
from paraph.server.problems import log_failure
from paraph.server.settings import Settings

#: What the audit trail calls the key that `Settings.admin_key` gives.
UNSTORED_KEY = "PARAPH_ADMIN_KEY"

FAILURE_WINDOW_SECONDS = 900
UPKEEP_SECONDS = 3600


class Caller(NamedTuple):
    """The key behind a request."""

    name: str
    role: str


class Service:
    """A registry, with the threads that work on it and the counts of that work."""

    def __init__(self, registry: Registry, settings: Settings) -> None:
        self.registry = registry
        self.settings = settings
        self.throttle = (
            Throttle(settings.max_failures, FAILURE_WINDOW_SECONDS)
            if settings.max_failures
            else None
        )
        self.bodies = Bodies(settings)
        self.keys = Lane("keys", 2, 4 * settings.backlog)
        self.records = Lane("records", 4, settings.backlog)
        self.signatures = Lane("signatures", settings.workers, settings.backlog)
        self.documents = Lane("documents", max(4, settings.workers), settings.backlog)
        self._lanes = (self.keys, self.records, self.signatures, self.documents)
        self.metrics = Metrics(self._lanes)
        self._closed = threading.Event()

    async def authenticate(self, secret: str) -> Caller | None:
        unstored = self.settings.admin_key
        if unstored and hmac.compare_digest(secret.encode(), unstored.encode()):
            return Caller(UNSTORED_KEY, "admin")
        key = await self.keys.run(lambda: self.registry.keys.authenticate(secret))
        return None if key is None else Caller(key.name, key.role)

    def start(self) -> None:
        # A daemon, because a long rebuild is resumable and must not delay a shutdown.
        threading.Thread(target=self._upkeep, name="paraph-upkeep", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        for lane in self._lanes:
            lane.close()

    def _upkeep(self) -> None:
        """Drop expired images, and bring templates up to the current model."""
        while not self._closed.is_set():
            try:
                self.registry.reviews.purge()
                self.registry.rebuild()
            except Exception as error:
                log_failure(error)
            self._closed.wait(UPKEEP_SECONDS)
