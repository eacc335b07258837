"""What is enrolled and what is questioned, for each way of comparing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from paraph.errors import NoSignature
from paraph.kinds import Kind
from paraph.training.subjects import Specimens, Subject

#: A corpus named with this ending holds pen records of the acts in the corpus without it.
PEN = "-pen"


@dataclass(frozen=True)
class Case:
    """One writer under one condition. An act that is enrolled is never questioned."""

    #: The corpus and the condition. Fitting and calibration weigh and bound each group apart.
    group: str
    #: The same for all cases of one writer.
    writer: str
    lot: int
    enrollable: dict[str, Any]
    questioned: Specimens
    #: Enrol from the first half of the acts and question the second, as if months had passed.
    across_sittings: bool = False

    def without_forgeries(self) -> "Case":
        return replace(self, questioned=Specimens(self.questioned.genuine))


def cases_for(route: str, subjects: Sequence[Subject]) -> list[Case]:
    plain = [
        Case(each.corpus, f"{each.corpus}/{each.name}", each.lot, found.genuine, found)
        for each in subjects
        if (found := each.spaces.get(route))
    ]
    if route == "trace":
        return [variant for case in plain for variant in _trace_conditions(case)]
    if route == "drawn":
        return [*plain, *_paired(plain, subjects)]
    return plain


def _trace_conditions(case: Case) -> Iterator[Case]:
    """As recorded and as a browser would thin it; at one sitting and across two."""
    from paraph.traces import thin

    thinned = Specimens()
    for label in ("genuine", "forged"):
        for act, trace in getattr(case.questioned, label).items():
            with suppress(NoSignature):
                getattr(thinned, label)[act] = thin(trace)
    yield case
    yield replace(case, group=f"{case.group}, later", across_sittings=True)
    yield replace(
        case, group=f"{case.group}, later, thinned", across_sittings=True, questioned=thinned
    )


def _paired(drawn: Sequence[Case], subjects: Sequence[Subject]) -> Iterator[Case]:
    """Scans against drawings of the same writer's traces, both ways round."""
    scans = {f"{each.corpus}{PEN}/{each.name}": each.spaces.get("scan") for each in subjects}
    for case in drawn:
        if paper := scans.get(case.writer):
            yield replace(case, group=f"{case.group}, scan questioned", questioned=paper)
            yield replace(case, group=f"{case.group}, scan enrolled", enrollable=paper.genuine)


def with_lookalikes(cases: Sequence[Case], kind: Kind) -> list[Case]:
    """Where nobody has a forgery, let the two most similar writers stand in for forgers."""
    means = np.array(
        [
            np.mean([kind.describe(each).summary for each in case.enrollable.values()], axis=0)
            for case in cases
        ]
    )
    filled = []
    for case, mean in zip(cases, means, strict=True):
        order = np.argsort(np.linalg.norm(means - mean, axis=1))
        nearest = [cases[at] for at in order if cases[at].writer != case.writer][:2]
        forged = {
            f"{other.writer}/{act}": each
            for other in nearest
            for act, each in other.enrollable.items()
        }
        filled.append(replace(case, questioned=Specimens(case.questioned.genuine, forged)))
    return filled
