"""A batch on all cores against the one-core library loop, and the sizing that its costs imply.

python benchmarks/batch.py [--rows 2400] [--people 100] [--workers 2]
"""

import argparse
import csv
import math
import os
import shutil
import tempfile
import time
from pathlib import Path

import cv2
from threadpoolctl import threadpool_limits

import paraph
from paraph.batch import enroll_all, run_batch
from paraph.synthetic import Signer

REFERENCES = 5
PEOPLE, CHECKS_A_DAY, DAY = 10e6, 100e6, 86_400
#: The share of the day for which a core or a `paraph batch` process can be kept busy.
BUSY = 0.6


def furnish(folder: Path, people: int, rows: int) -> list[tuple[str, str]]:
    """Write `people/` and `checks.csv`. Every tenth row is an imitation; no file repeats."""
    signers = [Signer(seed) for seed in range(people)]
    for signer in signers:
        own = folder / "people" / f"{signer.seed:05}"
        own.mkdir(parents=True)
        for act in range(REFERENCES):
            (own / f"{act}.png").write_bytes(signer.scan(act).to_bytes())
    (folder / "in").mkdir()
    checks = []
    for row in range(rows):
        signer = signers[row * 7 % people]
        scan = signer.forged_scan(row) if row % 10 == 9 else signer.scan(REFERENCES + row)
        (folder / f"in/{row}.png").write_bytes(scan.to_bytes())
        checks.append((f"{signer.seed:05}", f"in/{row}.png"))
    with (folder / "checks.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("person", "file"), *checks])
    return checks


def cpu_seconds() -> float:
    """Of this process, and of those of its children that have ended."""
    return sum(os.times()[:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=2400)
    parser.add_argument("--people", type=int, default=100)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    rows, people = options.rows, options.people
    threadpool_limits(1)
    cv2.setNumThreads(1)

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        checks = furnish(folder, people, rows)
        paraph.compare(Signer(0).scan(9), [Signer(0).scan(n) for n in range(3)])  # loads the code

        start = cpu_seconds()
        with paraph.Registry(folder / "batch.db") as registry:
            enroll_all(registry, folder / "people", workers=1)
        enrolling = (cpu_seconds() - start) / people
        enrolled = (folder / "batch.db").stat().st_size
        shutil.copy(folder / "batch.db", folder / "loop.db")

        with paraph.Registry(folder / "loop.db") as registry:
            start = time.perf_counter()
            for person, file in checks:
                registry.verify(person, folder / file)
            loop = time.perf_counter() - start
        trail = ((folder / "loop.db").stat().st_size - enrolled) / rows

        marks = []
        with paraph.Registry(folder / "batch.db") as registry:
            start, cpu, own_cpu = time.perf_counter(), cpu_seconds(), time.process_time()
            summary = run_batch(
                registry,
                folder / "checks.csv",
                folder / "results.csv",
                workers=options.workers,
                progress=lambda done, total: marks.append((time.perf_counter(), done)),
            )
            batch = time.perf_counter() - start
            recording = (time.process_time() - own_cpu) / rows
            checking = (cpu_seconds() - cpu) / rows
        assert summary.rows == rows and not summary.error

    # Chunks finish in step on the workers, so measure from the end of the first round of them.
    (began, before), (ended, _) = marks[options.workers], marks[-1]
    steady = (rows - before) / (ended - began)
    print(f"{rows:,} scans of {people} synthetic people, {options.workers} workers, SQLite")
    print(f"library loop, one core    {rows / loop:7.0f} rows/s")
    print(f"batch, with its start-up  {rows / batch:7.0f} rows/s  {loop / batch:.2f}x the loop")
    print(f"batch, once running       {steady:7.0f} rows/s  {steady * loop / rows:.2f}x the loop")
    print_sizing(checking, recording, enrolling, enrolled / people, trail)


def print_sizing(check: float, record: float, enrol: float, person: float, trail: float) -> None:
    rate = CHECKS_A_DAY / DAY
    print("\nMeasured costs")
    print(f"c  CPU for one row, in all processes    {check * 1e3:8.2f} ms")
    print(f"r  of which in the recording process    {record * 1e3:8.2f} ms")
    print(f"e  CPU to enrol one person              {enrol * 1e3:8.1f} ms")
    print(f"p  storage for one person               {person / 1e3:8.0f} KB")
    print(f"a  storage for one check, with no image {trail / 1e3:8.2f} KB")
    print(f"\nEstimate for {PEOPLE:,.0f} people and {CHECKS_A_DAY:,.0f} checks a day")
    print(f"cores                         {math.ceil(rate * check / BUSY):8,}")
    print(f"batches running side by side  {math.ceil(rate * record / BUSY):8,}")
    print(f"first enrolment               {PEOPLE * enrol / 3600:8,.0f} core-hours")
    print(f"people                        {PEOPLE * person / 1e12:8.2f} TB")
    print(f"audit trail                   {CHECKS_A_DAY * trail / 1e9:8,.0f} GB a day")


if __name__ == "__main__":
    main()
