"""The figures for a group of writers. Rates are shares from 0 to 1, or None if unmeasured."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from paraph.evaluation import metrics
from paraph.evaluation.inputs import Truth
from paraph.evaluation.trials import OUTCOMES, Run


@dataclass(frozen=True)
class Shares:
    """What became of the checks of one truth."""

    checks: int
    accept: float
    review: float
    reject: float
    refused: float
    #: Those that stage 1 rejected by itself.
    stage1: float

    @classmethod
    def of(cls, trials: NDArray[Any]) -> Self | None:
        if not len(trials):
            return None
        counts = np.bincount(trials["outcome"], minlength=len(OUTCOMES))
        shares = dict(zip(OUTCOMES, (counts / len(trials)).tolist(), strict=True))
        return cls(len(trials), **shares, stage1=float(np.mean(trials["stage"] == 1)))


@dataclass(frozen=True)
class Figures:
    """The results for one corpus, or a pool of them, with one number of references."""

    corpus: str
    #: The number of references asked for, and the most that any of these corpora afforded.
    references: int
    enrolled: int
    screen: bool
    writers: int
    #: Genuine against skilled forgeries, with one threshold for everybody and every draw.
    eer: float | None
    eer_interval: tuple[float, float] | None
    #: The mean, over writers and draws, of the EER at each one's own best threshold.
    per_writer_eer: float | None
    random_eer: float | None
    cllr: float | None
    min_cllr: float | None
    #: At the policy's thresholds: skilled forgeries accepted or refused, and genuine not accepted.
    fmr: float | None
    fnmr: float | None
    genuine: Shares | None
    skilled: Shares | None
    random: Shares | None
    #: The share of genuine checks that were given each reason.
    reasons: dict[str, float]
    #: The share of genuine references that were "held", "duplicate" or "refused" at enrolment.
    enrolment: dict[str, float]
    #: The score of every check, by truth.
    scores: dict[Truth, metrics.Scores] = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The figures as JSON values, without the scores."""
        return {name: value for name, value in asdict(self).items() if name != "scores"}


def summarise(
    corpus: str, references: int, enrolled: int, screen: bool, runs: Sequence[Run], seed: int
) -> Figures:
    """Work out the figures from one run for each writer."""
    trials = np.concatenate([run.trials for run in runs])
    scores = {truth: _scores(trials, truth) for truth in Truth}
    own, forged = scores[Truth.GENUINE], scores[Truth.SKILLED]
    genuine, skilled, random = (Shares.of(trials[trials["truth"] == truth]) for truth in Truth)
    measured = bool(genuine and skilled)
    per_writer = [np.mean(rates) for run in runs if (rates := list(_draw_eers(run.trials)))]
    sides = [[_scores(run.trials, truth) for run in runs] for truth in Truth]
    reasons = sum((run.reasons for run in runs), Counter[str]())
    enrolment = sum((run.enrolment for run in runs), Counter[str]())
    return Figures(
        corpus,
        references,
        enrolled,
        screen,
        writers=len(runs),
        eer=metrics.eer(own, forged) if measured else None,
        eer_interval=metrics.eer_interval(sides[0], sides[1], seed) if per_writer[1:] else None,
        per_writer_eer=float(np.mean(per_writer)) if per_writer else None,
        random_eer=metrics.eer(own, scores[Truth.RANDOM]) if genuine and random else None,
        cllr=metrics.cllr(own, forged) if measured else None,
        min_cllr=metrics.min_cllr(own, forged) if measured else None,
        fmr=skilled.accept + skilled.refused if skilled else None,
        fnmr=1 - genuine.accept if genuine else None,
        genuine=genuine,
        skilled=skilled,
        random=random,
        reasons={code: count / len(own) for code, count in sorted(reasons.items())},
        enrolment={
            fate: enrolment[fate] / enrolment["offered"]
            for fate in ("held", "duplicate", "refused")
        },
        scores=scores,
    )


def _scores(trials: NDArray[Any], truth: Truth) -> metrics.Scores:
    return np.asarray(trials["score"][trials["truth"] == truth])


def _draw_eers(trials: NDArray[Any]) -> Iterator[float]:
    for number in np.unique(trials["draw"]):
        draw = trials[trials["draw"] == number]
        own, forged = _scores(draw, Truth.GENUINE), _scores(draw, Truth.SKILLED)
        if len(own) and len(forged):
            yield metrics.eer(own, forged)
