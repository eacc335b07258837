"""Training many small networks at once, on all cores."""

import os
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Event
from typing import Any

from numpy.typing import ArrayLike

from paraph.neural import checks
from paraph.neural.errors import NetworkError
from paraph.neural.history import History
from paraph.neural.network import Network
from paraph.neural.training import INTERRUPTED


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def train_many(
    networks: Sequence[Network],
    xs: Sequence[ArrayLike],
    ys: Sequence[ArrayLike],
    *,
    workers: int | None = None,
    **settings: Any,
) -> list[History]:
    """Train each network on its own x and y, with the settings of `Network.train`.

    The results are those of training them one by one. An error stops the rest, and names the
    network by its place in the list.
    """
    if not len(networks) == len(xs) == len(ys):
        raise NetworkError(f"There are {len(networks)} networks, {len(xs)} xs and {len(ys)} ys.")
    if len({id(network) for network in networks}) < len(networks):
        raise NetworkError("The same network is listed twice.")
    threads, interrupted = (
        _cores() if workers is None else checks.count(workers, "workers"),
        Event(),
    )

    def train(index: int) -> History:
        INTERRUPTED.set(interrupted)
        try:
            return networks[index].train(xs[index], ys[index], **settings)
        except NetworkError as error:
            raise type(error)(f"Network {index}: {error}") from error

    # A task is a run of networks: waking this thread after each one would stall the workers.
    step = max(1, len(networks) // (32 * threads))
    runs = [range(len(networks))[first : first + step] for first in range(0, len(networks), step)]
    histories: list[History] = []
    pool = ThreadPoolExecutor(threads)
    try:
        tasks: list[Future[list[History]]] = [pool.submit(list, map(train, run)) for run in runs]
        for task in tasks:
            while not wait([task], 0.1).done:  # an endless wait hides Ctrl-C on some systems
                pass
            histories += task.result()
        return histories
    finally:
        interrupted.set()
        pool.shutdown(cancel_futures=True)
