"""Does a model trained on a table of features beat the distance to the nearest reference?

The features are the shipped model's summaries of real scans, written out as a user's CSV would be.
A model is trained on the table of the train/ writers and evaluated on those of the test/ writers.
The nearest-reference distance is scored on the very same draws.
"""

import argparse
import csv
import tempfile
from pathlib import Path

import numpy as np

from paraph.evaluation import Corpus, Protocol, evaluate, find_corpora
from paraph.evaluation.metrics import eer
from paraph.evaluation.protocol import Case
from paraph.intake import gather
from paraph.training import train
from paraph.verification import Verifier

SCAN_CORPORA = ("cedar", "dutch", "hindi", "utsig")
QUICK_WRITERS, QUICK_FILES = 10, 12


def summary(verifier: Verifier, source: Path) -> list[float]:
    """The features of a file's first signature; a rare crop is taken for two."""
    return verifier.probe(gather(source).signatures[0]).summary.tolist()


def tabulate(split: Path, scratch: Path, writers: int | None, files: int | None) -> list[Corpus]:
    """Write a table for each scan corpus of a split, and read them back."""
    verifier, tables = Verifier(), []
    for corpus in find_corpora(split / name for name in SCAN_CORPORA if (split / name).is_dir()):
        rows = [
            [f"{corpus.name} {writer.name}", label, *summary(verifier, source)]
            for writer in corpus.writers[:writers]
            for label, sources in (("genuine", writer.genuine), ("forged", writer.forged))
            for source in sources[:: max(1, len(sources) // (files or len(sources)))][:files]
        ]
        tables.append(scratch / f"{split.name}-{corpus.name}.csv")
        with tables[-1].open("w", newline="") as file:
            header = ["person", "label", *(f"feature {n}" for n in range(len(rows[0]) - 2))]
            csv.writer(file).writerows([header, *rows])
    return find_corpora(tables)


def nearest_reference_eer(cases: list[Case], references: int) -> float:
    genuine, forged = [], []
    for case in cases:
        own, other = (np.array([row.values for row in side]) for side in case.writer[1:])
        for number in range(case.protocol.draws):
            draw = case.draw(references, number)
            for scores, rows in ((genuine, own[draw.genuine]), (forged, other[draw.forged])):
                gaps = np.linalg.norm(rows[:, None] - own[draw.references], axis=2)
                scores.extend(-gaps.min(axis=1))
    return eer(genuine, forged)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="?", type=Path, default=Path("../shared/corpora"))
    parser.add_argument("--full", action="store_true", help="every writer and file, and 10 draws")
    parser.add_argument("--no-forgeries", action="store_true", help="train on genuine rows only")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    limits = (None, None) if options.full else (QUICK_WRITERS, QUICK_FILES)
    with tempfile.TemporaryDirectory() as scratch:
        taught, tested = (
            tabulate(options.corpora / split, Path(scratch), *limits) for split in ("train", "test")
        )
    if options.no_forgeries:
        taught = [
            Corpus(name, [w._replace(forged=[]) for w in writers]) for name, writers in taught
        ]
    model = train(taught, workers=options.workers)
    protocol = Protocol(draws=10 if options.full else 3, identify=False)
    results = evaluate(tested, model, protocol, workers=options.workers)

    cases = {name: [case for case, _ in group] for name, group in results.records.items()}
    cases["all"] = [case for group in cases.values() for case in group]
    print("Global EER against skilled forgeries, %")
    print(f"{'Table':16}{'Refs':>5}{'Paraph':>8}{'Nearest':>9}{'Ratio':>7}")
    for row in results.verification:
        nearest = nearest_reference_eer(cases[row.corpus], row.references)
        figures = f"{100 * row.eer:8.2f}{100 * nearest:9.2f}{row.eer / nearest:7.2f}"
        print(f"{row.corpus:16}{row.enrolled:5}{figures}")


if __name__ == "__main__":
    main()
