"""What every job of a batch needs: the registry, and patience while its database is away."""

import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, TypeVar

from paraph.errors import BadInput, ParaphError, RegistryError
from paraph.registry import Registry, Unavailable

Done = TypeVar("Done")

#: How long to wait for a database that is restarting or busy.
PATIENCE_SECONDS = 60


def patiently(call: Callable[[], Done]) -> Done:
    """Repeat a call that is safe to repeat, until the database answers."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    pause = 0.05
    while True:
        try:
            return call()
        except Unavailable:
            if time.monotonic() > deadline:
                raise
        time.sleep(pause)
        pause = min(2 * pause, 2.0)


class RegistryHandle:
    """The caller's registry in the caller's process, and one connection in each other process."""

    def __init__(self, registry: Registry) -> None:
        self._registry: Registry | None = registry
        self._location = registry.location
        # A cluster's workers outlive a run, and the next may find another file at the same path.
        self._run = uuid.uuid4().hex

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_registry": None}

    def get(self) -> Registry:
        return _connect(self._location, self._run) if self._registry is None else self._registry


@lru_cache(maxsize=2)
def _connect(location: str, run: str) -> Registry:
    import cv2

    cv2.setNumThreads(1)
    return Registry(location, create=False)


@dataclass(frozen=True)
class Work:
    """Calls `step(registry, job)` wherever it runs. A fault of the job becomes its result."""

    handle: RegistryHandle
    step: Callable[[Registry, Any], Any]

    def __call__(self, job: Any) -> Any:
        registry = patiently(self.handle.get)
        try:
            return patiently(partial(self.step, registry, job))
        except RegistryError:
            raise
        except ParaphError as error:
            return error.with_traceback(None)
        except Exception as error:
            return BadInput(f"A fault in Paraph: {error!r}.")
