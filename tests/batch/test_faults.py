"""Batches that are killed, or lose their database, their disk or a worker.

PARAPH_TEST_KILLS=200 runs the long version of the kill test.
"""

import errno
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest

import paraph
from paraph.batch import enroll_all, run_batch
from paraph.errors import BadInput

KILLS = int(os.environ.get("PARAPH_TEST_KILLS", "2"))
ROWS = 44


@contextmanager
def started(*arguments):
    """A Python process in a group of its own, all of which is gone afterwards."""
    command = [sys.executable, "-m", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def batch_command(office, table, workers):
    return "paraph", "batch", table, "-o", office.output, "--db", office.db, "--workers", workers


def test_kills_at_random_moments_lose_and_double_nothing(office):
    chance = random.Random(0)
    table = office.long_table(ROWS)
    fresh = office.db.read_bytes()
    kills = 0
    while kills < KILLS:
        while kills < KILLS and not office.output.exists():
            with started(*batch_command(office, table, 1 + kills % 2)) as process:
                # Any moment from a random line of progress on: between rows, in a transaction,
                # or while the results are put in place.
                for _ in range(chance.randint(1, 6)):
                    process.stderr.readline()
                time.sleep(chance.uniform(0, 0.05))
                process.kill()
                kills += 1
        with paraph.Registry(office.db) as registry:
            run_batch(registry, table, office.output, workers=1)
            office.assert_complete(registry, ROWS)
        office.output.unlink()
        office.db.write_bytes(fresh)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_batch_leaves_no_worker_behind_and_resumes(office, registry, how):
    table = office.long_table(2 * ROWS)
    with started(*batch_command(office, table, 2)) as process:
        process.stderr.readline()
        process.stderr.readline()
        # Ctrl-C goes to the whole group, and a kill to the command alone.
        (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
        _, errors = process.communicate(timeout=60)  # the pipe closes with the last worker
    if how == signal.SIGINT:
        assert process.returncode == 130
        assert "Run the same command" in errors
        assert "Traceback" not in errors
    assert run_batch(registry, table, office.output, workers=1).resumed > 0
    office.assert_complete(registry, 2 * ROWS)


@pytest.mark.parametrize("writes", range(4))
def test_a_full_disk_at_any_write_of_the_results_loses_nothing(office, registry, writes):
    table = office.long_table(4)
    left = iter(range(writes))

    def fsync(descriptor):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.MonkeyPatch.context() as patch, pytest.raises(BadInput, match="No space left"):
        patch.setattr(os, "fsync", fsync)
        run_batch(registry, table, office.output)
    run_batch(registry, table, office.output)
    office.assert_complete(registry, 4)


def once(after, action):
    """A progress callback that acts once, when this many rows are done."""
    actions = [action]

    def progress(done, total):
        if done >= after and actions:
            assert done < total
            actions.pop()()

    return progress


def test_a_batch_rides_out_a_restart_of_postgresql(office, postgres_server):
    with paraph.Registry(postgres_server.url) as registry:
        enroll_all(registry, office.folder / "people")
        restart = once(8, postgres_server.restart)
        run_batch(registry, office.long_table(2 * ROWS), office.output, workers=2, progress=restart)
        office.assert_complete(registry, 2 * ROWS)


def test_a_dask_cluster_enrols_and_checks_though_it_loses_a_worker(office, postgres_url):
    distributed = pytest.importorskip("distributed")
    loopback = ("--host", "127.0.0.1", "--no-dashboard")
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", scheduler_port=0
    ) as cluster:
        address = cluster.scheduler_address
        worker = ("distributed.cli.dask_worker", address, *loopback, "--no-nanny", "--nthreads=1")
        with (
            started(*worker) as doomed,
            started(*worker),
            distributed.Client(address, set_as_default=False) as client,
            paraph.Registry(postgres_url) as registry,
        ):
            client.wait_for_workers(2, timeout=120)
            assert enroll_all(registry, office.folder / "people", executor=address).people == 3
            table = office.long_table(2 * ROWS)
            run_batch(
                registry, table, office.output, executor=address, progress=once(8, doomed.kill)
            )
            office.assert_complete(registry, 2 * ROWS)
            assert len(client.nthreads()) == 1
