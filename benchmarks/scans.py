"""A whole check of a scan, an enrolment and a cold command, against the baseline. One core.

    python benchmarks/scans.py [FOLDER]

FOLDER holds corpora of scans; three writers of each are timed. Without it, signers are synthetic.
"""

import itertools
import os
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from baseline import race, signet
from threadpoolctl import threadpool_limits

import paraph
from paraph.evaluation.corpus import find_corpora
from paraph.synthetic import Signer

PICTURES = {".png", ".jpg", ".jpeg", ".tif", ".tiff"}


def writers(folder: Path) -> dict[str, list[list[Path]]]:
    """Ten genuine files of each of three writers, for each corpus."""
    if len(sys.argv) > 1:
        return {
            corpus.name: [writer.genuine[:10] for writer in corpus.writers[:3]]
            for corpus in find_corpora(sys.argv[1:])
            if corpus.writers[0].genuine[0].suffix in PICTURES
        }
    files = [[folder / f"{seed}-{act}.png" for act in range(10)] for seed in range(3)]
    for seed, act in itertools.product(range(3), range(10)):
        files[seed][act].write_bytes(Signer(seed).scan(act).to_bytes())
    return {"synthetic": files}


def cold(*arguments: str) -> tuple[float, float]:
    """The best seconds of a new Python process, and its megabytes."""
    # A child's peak memory starts from its parent's, so a small process does the measuring.
    meter = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "code = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode;"
        "assert code != 2;"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", meter, sys.executable, *arguments]
    seconds, kilobytes = min(
        tuple(map(float, subprocess.check_output(command).split())) for _ in range(5)
    )
    return seconds, kilobytes / 1024


def measure(registry: paraph.Registry, name: str, people: list[list[Path]]) -> None:
    ids = (f"{name} {number}" for number in itertools.count())
    run = signet()
    jobs = []
    for files in people:
        registry.enroll(person := next(ids), files[:5])
        for file in files[5:]:
            jobs += [partial(run, file), partial(registry.verify, person, file)]
    enrolments = [lambda f=files: registry.enroll(next(ids), f[:5]) for files in people]
    seconds, _ = race(*jobs, *enrolments, rounds=8, repeats=3)
    baseline, check = (statistics.mean(seconds[first : len(jobs) : 2]) for first in (0, 1))
    enrolment = statistics.mean(seconds[len(jobs) :])
    print(
        f"{name:10} baseline {baseline * 1e3:5.1f} ms | check with its audit record "
        f"{check * 1e3:5.1f} ms, {baseline / check:.2f} times as fast | enrolling 5 references "
        f"{enrolment * 1e3:5.1f} ms, {enrolment / baseline:.1f} baselines"
    )


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        database = str(Path(scratch) / "registry.db")
        with paraph.Registry(database) as registry:
            for name, people in writers(Path(scratch)).items():
                measure(registry, name, people)
            registry.enroll("cold", people[0][:5])
        ours, memory = cold("-m", "paraph", "verify", "cold", str(people[0][5]), "--db", database)
        torch, _ = cold("-c", "import torch")
        print(f"cold verify {ours:.2f} s and {memory:.0f} MB | import torch {torch:.2f} s")


if __name__ == "__main__":
    main()
