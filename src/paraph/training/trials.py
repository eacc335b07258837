"""Evidence from held-out writers: what the judge learns from, and what calibrates it."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from paraph.errors import NoSignature
from paraph.kinds import Description, Floats, Kind
from paraph.training.cases import Case
from paraph.verification.evidence import Panel
from paraph.verification.model import Describer
from paraph.verification.screen import Screen

#: The numbers of references for which error rates are measured.
REFERENCES = (1, 2, 3, 5, 8, 12)

GENUINE, SKILLED, STRANGER = range(3)
_ASKED = (8, 8, 5)


@dataclass(frozen=True)
class Trials:
    """Columns, with one row for each questioned signature of each enrolment."""

    evidence: Floats
    screen: Floats
    truth: NDArray[np.int64]
    #: Index into `REFERENCES`.
    row: NDArray[np.int64]
    #: Numbers that stand for the case's group, its writer and the questioned signature.
    group: NDArray[np.int64]
    writer: NDArray[np.int64]
    sample: NDArray[np.int64]
    lot: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.truth)

    def __getitem__(self, chosen: NDArray[np.bool_]) -> Self:
        return type(self)(*(column[chosen] for column in vars(self).values()))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            *(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(cls))
        )

    def weights(self) -> NDArray[np.float64]:
        """Weights summing to 1, so that no large corpus or prolific writer drowns out the rest."""
        _, case, size = np.unique(
            self.group << 32 ^ self.writer, return_inverse=True, return_counts=True
        )
        _, group = np.unique(self.group, return_inverse=True)
        weights = 1 / size[case]
        # A group counts as the square root of its number of writers.
        weights /= np.sqrt(np.bincount(group, weights))[group]
        shares: NDArray[np.float64] = weights / weights.sum()
        return shares


class Job(NamedTuple):
    """Cases that one describer has not learned from, and signatures of others for each group."""

    describer: Describer
    cases: list[Case]
    #: Each is keyed by its writer and its act.
    strangers: dict[str, dict[tuple[str, str], Any]]
    draws: int
    seed: int


def code(name: str) -> int:
    return zlib.crc32(name.encode()) >> 1


def run_trials(job: Job) -> list[Trials]:
    kind = job.describer.kind
    strangers = {group: described(kind, pool) for group, pool in job.strangers.items()}
    found = []
    for case in job.cases:
        others = {key: each for key, each in strangers[case.group].items() if key[0] != case.writer}
        if rows := list(_rows(case, others, job)):
            evidence, screen, *labels = zip(*rows, strict=True)
            numbers = (np.array(column, np.int64) for column in labels)
            found.append(Trials(np.array(evidence), np.array(screen, np.float32), *numbers))
    return found


def described(kind: Kind, signatures: dict[Any, Any]) -> dict[Any, Description]:
    """The descriptions of those that hold a signature."""
    found = {}
    for name, signature in signatures.items():
        try:
            found[name] = kind.describe(signature)
        except NoSignature:
            continue
    return found


def _rows(case: Case, strangers: dict[Any, Description], job: Job) -> Iterator[tuple[Any, ...]]:
    kind, population = job.describer.kind, job.describer.population
    align = cache(kind.align)
    rng = np.random.default_rng([job.seed, code(case.writer), code(case.group)])
    enrollable = described(kind, case.enrollable)
    same = case.enrollable is case.questioned.genuine
    genuine = enrollable if same else described(kind, case.questioned.genuine)
    forged = described(kind, case.questioned.forged)
    acts = list(enrollable)[: len(enrollable) // 2] if case.across_sittings else list(enrollable)
    most = len(acts) if case.across_sittings else len(acts) - 1 - (len(acts) > 6)
    for row, wanted in enumerate(REFERENCES):
        for _ in range(job.draws if most >= 0.8 * wanted else 0):
            chosen = [acts[at] for at in rng.permutation(len(acts))[: min(wanted, most)]]
            references = [enrollable[act] for act in chosen]
            panel = Panel.of(references, align)
            screen = Screen.train(np.array([each.summary for each in references]), [], population)
            spent = acts if case.across_sittings else chosen
            unseen = {act: each for act, each in genuine.items() if act not in spent}
            for truth, pool in enumerate((unseen, forged, strangers)):
                names = list(pool)
                for at in rng.permutation(len(names))[: _ASKED[truth]]:
                    questioned = pool[names[at]]
                    yield (
                        panel.evidence(
                            questioned, [align(questioned, each) for each in references]
                        ),
                        screen.output(questioned.summary, population),
                        truth,
                        row,
                        code(case.group),
                        code(case.writer),
                        code(f"{case.writer}/{truth}/{names[at]}"),
                        case.lot,
                    )
