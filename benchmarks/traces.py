"""Time warping and a whole check of a trace, against dtaidistance's C code on the same arrays.

python benchmarks/traces.py [CORPUS]    # a folder of writers with pen files; else synthetic SVC
"""

import argparse
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
from baseline import best_seconds
from dtaidistance.dtw_ndim import distance_fast
from threadpoolctl import threadpool_limits

from paraph import Trace
from paraph.intake import gather
from paraph.signatures.trace import MAX_POINTS
from paraph.synthetic import Signer
from paraph.traces.warping import BAND, WIDTH
from paraph.verification import Reference, Verifier

WRITERS = 10
REFERENCES = 5


def synthetic_writers(folder: Path) -> list[list[Path]]:
    writers = [[folder / f"{s}-{act}.txt" for act in range(REFERENCES + 1)] for s in range(WRITERS)]
    for seed, files in enumerate(writers):
        for act, file in enumerate(files):
            trace = Signer(seed).trace(act)
            button = np.diff(trace.stroke, prepend=-1) == 0
            rows = np.column_stack([trace.x, -trace.y, trace.t, button])
            np.savetxt(file, rows, "%d", header=str(len(rows)), comments="")
    return writers


def times(files: list[Path], verifier: Verifier) -> dict[str, float]:
    """Seconds for one writer: the last file is questioned against the others."""
    kind = verifier.model.describers["trace"].kind
    traces = [gather(file).signatures[0] for file in files]
    *known, questioned = map(kind.describe, traces)
    template = verifier.template([Reference(trace) for trace in traces[:-1]])
    *others, one = (
        each.detail["features"][:, :WIDTH].astype(float) for each in (*known, questioned)
    )
    delimiter = "," if files[-1].suffix == ".csv" else None
    banded = partial(distance_fast, window=int(BAND * len(one)))

    def peer_check() -> object:
        np.loadtxt(files[-1], skiprows=1, delimiter=delimiter)
        return [distance_fast(one, other) for other in others]

    return {
        "align": best_seconds(lambda: [kind.align(questioned, each) for each in known]),
        "peer": best_seconds(lambda: [distance_fast(one, other) for other in others], 5),
        "banded": best_seconds(lambda: [banded(one, other) for other in others], 5),
        "check": best_seconds(lambda: verifier.check(template, files[-1])),
        "peer check": best_seconds(peer_check, 5),
    }


def growth(verifier: Verifier) -> None:
    """The same signature, recorded ever more densely."""
    signer = Signer(0)
    template = verifier.template([Reference(signer.trace(act)) for act in range(REFERENCES)])
    trace = signer.trace(REFERENCES)
    for count in (MAX_POINTS // 100, MAX_POINTS // 10, MAX_POINTS):
        places = np.linspace(0, len(trace) - 1, count)
        columns = (np.interp(places, np.arange(len(trace)), c) for c in (trace.x, trace.y, trace.t))
        seconds = best_seconds(partial(verifier.check, template, Trace(*columns)), 3)
        print(f"check of {count:>7,} points   {seconds * 1e6:8.0f} us")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path)
    corpus = parser.parse_args().corpus
    # Without the screen's early reject, every check does all of the work.
    verifier = Verifier(screen=False)
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        if corpus:
            folders = sorted(corpus.glob("*/genuine"))[:WRITERS]
            writers = [sorted(each.iterdir())[: REFERENCES + 1] for each in folders]
        else:
            writers = synthetic_writers(Path(folder))
        for files in writers:
            total.update(times(files, verifier))
        for job, ours, peer, theirs, calls in (
            ("one alignment", "align", "distance_fast", "peer", REFERENCES),
            ("one alignment", "align", "distance_fast with a window", "banded", REFERENCES),
            ("whole check from file", "check", "loadtxt and 5 distance_fast", "peer check", 1),
        ):
            micro = total[ours] / len(writers) / calls * 1e6
            print(
                f"{job:<26}{micro:8.0f} us {total[theirs] / total[ours]:6.1f} x as fast as {peer}"
            )
        growth(verifier)


if __name__ == "__main__":
    main()
