import itertools
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from paraph.errors import BadInput
from paraph.pools import chunked, open_pool


def test_results_keep_their_order_when_early_jobs_are_slow():
    def work(number):
        time.sleep(0.02 * (number < 3))
        return -number

    with ThreadPoolExecutor(4) as threads, open_pool(threads, 4, 50) as pool:
        assert list(pool.map(work, range(50), 3)) == [-number for number in range(50)]


def test_only_a_few_chunks_are_read_ahead():
    numbers = itertools.count()
    with ThreadPoolExecutor(2) as threads, open_pool(threads, 2, 10**9) as pool:
        done = pool.run(abs, ((None, chunk) for chunk in chunked(numbers, 10)))
        for _ in range(100):
            next(done)
        done.close()
    assert next(numbers) <= 1100


def test_a_small_job_starts_no_process():
    with open_pool(None, None, 20) as pool:
        assert list(pool.map(lambda _: os.getpid(), range(2), 1)) == [os.getpid()] * 2


def test_a_job_that_kills_its_worker_fails_alone_and_workers_have_one_thread():
    def work(number):
        if number == 4:
            os._exit(9)
        return os.environ["OPENBLAS_NUM_THREADS"], os.environ["MKL_NUM_THREADS"], number

    with open_pool(None, 2, 9) as pool:
        found = list(pool.map(work, range(9), 3))
    assert isinstance(found.pop(4), BadInput)
    assert found == [("1", "1", number) for number in range(9) if number != 4]


def test_a_worker_that_grows_is_kept(recwarn):
    def work(number):
        import loky.process_executor as worker

        worker._MEMORY_LEAK_CHECK_DELAY = 0
        worker._get_memory_usage = lambda *_, **__: number * 10**9
        return os.getpid()

    with open_pool(None, 2, 9) as pool:
        assert len(set(pool.map(work, range(20)))) <= 2
    assert not recwarn


def test_a_script_with_no_main_guard_runs_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from paraph.pools import open_pool\n"
        "print('started', flush=True)\n"
        "with open_pool(None, 2, 1) as pool:\n"
        "    print(list(pool.run(abs, [(None, {1: -5})])))\n"
    )
    run = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (run.stdout, run.stderr) == ("started\n[(None, {1: 5})]\n", "")


def test_no_workers_is_refused():
    with pytest.raises(BadInput, match="at least 1"), open_pool(None, 0, 1):
        pass
