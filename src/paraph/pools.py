"""Spreading work over any `concurrent.futures` executor, in order and in constant memory."""

import gc
import logging
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import loky

from paraph.errors import BadInput, ParaphError

Job = TypeVar("Job")
Done = TypeVar("Done")
Kept = TypeVar("Kept")

#: A worker process costs about as much to start as this many checks.
_CHECKS_A_WORKER = 50
#: Chunks queued for each worker, so that one slow chunk leaves nobody idle.
_AHEAD = 4
_CLUSTER_SECONDS = 20
_WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # Or a worker that has grown by 300 MB, as one large page makes it, is taken to leak.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",
}
_CRASHED = "The process that worked on this crashed twice. A file may be damaged or too large."


@dataclass
class Pool:
    """An executor and the number of jobs that it runs at once. Without one, work is done here."""

    executor: Executor | None = None
    width: int = 1
    #: Makes an executor to replace one that lost a process.
    renew: Callable[[], Executor] | None = None
    #: What the executor raises when a job's process died.
    crash: type[Exception] = BrokenExecutor

    def chunk_size(self, jobs: int, most: int) -> int:
        """Large, to share out the cost of a transaction, but not so that a worker has no work."""
        return max(1, min(most, jobs // (_AHEAD * self.width)))

    def map(
        self, work: Callable[[Job], Done], jobs: Iterable[Job], size: int = 1
    ) -> Iterator[Done | ParaphError]:
        """The result of each job in order, sent out `size` at a time."""
        for _, results in self.run(work, ((None, chunk) for chunk in chunked(jobs, size))):
            yield from results.values()

    def run(
        self, work: Callable[[Job], Done], chunks: Iterable[tuple[Kept, dict[int, Job]]]
    ) -> Generator[tuple[Kept, dict[int, Done | ParaphError]], None, None]:
        """Do each chunk's numbered jobs, and yield their results in order, with what was kept here.

        A job that kills its process, even when run alone, has an error for a result.
        """
        chunks = iter(chunks)
        waiting: deque[tuple[Kept, dict[int, Job], Future[dict[int, Done]]]] = deque()
        ahead = _AHEAD * self.width if self.executor else 1
        try:
            while True:
                for kept, jobs in islice(chunks, ahead - len(waiting)):
                    waiting.append((kept, jobs, self._submit(work, jobs)))
                if not waiting:
                    return
                kept, jobs, future = waiting.popleft()
                try:
                    results: dict[int, Done | ParaphError] = dict(future.result())
                except self.crash:
                    wait([other for *_, other in waiting])
                    results = {number: self._alone(work, job) for number, job in jobs.items()}
                yield kept, results
        except (BrokenExecutor, CancelledError) as error:
            raise ParaphError("The workers were lost. Run the same command to go on.") from error
        finally:
            if self.renew is None:  # a pool of our own is about to be killed whole
                for *_, future in waiting:
                    future.cancel()

    def _submit(self, work: Callable[[Job], Done], jobs: dict[int, Job]) -> Future[dict[int, Done]]:
        if self.executor is None or not jobs:
            future: Future[dict[int, Done]] = Future()
            future.set_result(_each(work, jobs))
            return future
        return self._send(work, jobs)

    def _send(self, work: Callable[[Job], Done], jobs: dict[int, Job]) -> Future[dict[int, Done]]:
        assert self.executor is not None
        try:
            return self.executor.submit(_each, work, jobs)
        except BrokenExecutor:
            if self.renew is None:
                raise
            self.executor = self.renew()
            return self.executor.submit(_each, work, jobs)

    def _alone(self, work: Callable[[Job], Done], job: Job) -> Done | ParaphError:
        self._send(work, {}).result()  # workers that cannot start are no fault of the job
        try:
            return self._send(work, {0: job}).result()[0]
        except self.crash:
            return BadInput(_CRASHED)


def _each(work: Callable[[Job], Done], jobs: dict[int, Job]) -> dict[int, Done]:
    return {number: work(job) for number, job in jobs.items()}


def chunked(items: Iterable[Job], size: int) -> Iterator[dict[int, Job]]:
    """The items, numbered from 1, a few at a time."""
    numbered = enumerate(items, 1)
    return iter(lambda: dict(islice(numbered, size)), {})


@contextmanager
def open_pool(executor: Executor | str | None, workers: int | None, checks: int) -> Iterator[Pool]:
    """A pool over the caller's executor, the Dask scheduler at an address, or local processes.

    `checks` is the size of the work, so that a small job starts no processes.
    """
    if workers is not None and workers < 1:
        raise BadInput(f"The number of workers must be at least 1, not {workers}.")
    if isinstance(executor, str):
        with _cluster(executor, workers) as pool:
            yield pool
    elif executor is not None:
        yield Pool(executor, workers or loky.cpu_count())
    elif checks and (width := workers or min(loky.cpu_count(), checks // _CHECKS_A_WORKER)) > 1:
        renew = partial(_processes, width)
        pool = Pool(renew(), width, renew)
        try:
            yield pool
        finally:
            processes: Any = pool.executor
            processes.shutdown(kill_workers=True)
    else:
        yield Pool()


def _processes(width: int) -> Executor:
    """Fresh interpreters that, unlike those of `multiprocessing`, never run the caller's script."""
    executor: Executor = loky.ProcessPoolExecutor(
        width, initializer=_start_worker, initargs=(os.getpid(),), env=_WORKER_ENVIRONMENT
    )
    with _interrupts_ignored():
        executor.submit(int)  # starts every process
    return executor


@contextmanager
def _interrupts_ignored() -> Iterator[None]:
    """Processes started meanwhile inherit this, and so leave Ctrl-C to their parent."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _start_worker(parent: int) -> None:
    def die_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    gc.set_threshold(200_000)  # the libraries load sooner
    if os.name == "posix":
        threading.Thread(target=die_with_parent, daemon=True).start()


@contextmanager
def _cluster(address: str, workers: int | None) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
        from distributed.utils import silence_logging_cmgr
    except ImportError as error:
        raise BadInput("A cluster needs Dask: pip install 'paraph[dask]'.") from error
    try:
        client = Client(address, timeout=_CLUSTER_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BadInput(f"Cannot reach the Dask scheduler at {address}: {error}") from error
    with silence_logging_cmgr(logging.CRITICAL), client:  # what goes wrong is raised
        try:
            client.wait_for_workers(1, timeout=_CLUSTER_SECONDS)
        except TimeoutError as error:
            raise BadInput(f"The Dask scheduler at {address} has no workers.") from error
        width = workers or sum(client.nthreads().values())
        yield Pool(client.get_executor(pure=False), width, crash=KilledWorker)
