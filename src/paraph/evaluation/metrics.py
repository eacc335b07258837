"""Error rates and calibration, from scores that are log10 likelihood ratios.

Rates are shares from 0 to 1. A refused input has an infinite score of the wrong sign.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Scores = NDArray[np.floating]

#: In Cllr, an infinite score counts as this one.
_SURE = 6.0


def _tally(genuine: ArrayLike, forged: ArrayLike) -> tuple[NDArray[np.intp], NDArray[np.intp], int]:
    """Each score's rank among the distinct scores, and how many of those there are."""
    first = np.ravel(genuine)
    levels, ranks = np.unique(np.concatenate([first, np.ravel(forged)]), return_inverse=True)
    return ranks[: len(first)], ranks[len(first) :], len(levels)


def _counts(genuine: ArrayLike, forged: ArrayLike) -> tuple[Scores, Scores]:
    """How many of each class have each distinct score, lowest first."""
    own, other, levels = _tally(genuine, forged)
    return np.bincount(own, minlength=levels) * 1.0, np.bincount(other, minlength=levels) * 1.0


def _rates(genuine_counts: Scores, forged_counts: Scores) -> tuple[Scores, Scores]:
    genuine, forged = (np.append(0.0, np.cumsum(each)) for each in (genuine_counts, forged_counts))
    return 1 - forged / forged[-1], genuine / genuine[-1]


def _crossing(genuine_counts: Scores, forged_counts: Scores) -> float:
    if not (genuine_counts.any() and forged_counts.any()):
        return float("nan")
    fmr, fnmr = _rates(genuine_counts, forged_counts)
    gap = fnmr - fmr
    after = int(np.searchsorted(gap, 0.0))
    return float(np.interp(0.0, gap[after - 1 : after + 1], fnmr[after - 1 : after + 1]))


def det(genuine: ArrayLike, forged: ArrayLike) -> tuple[Scores, Scores]:
    """FMR and FNMR at every threshold, from accepting all to accepting none."""
    return _rates(*_counts(genuine, forged))


def eer(genuine: ArrayLike, forged: ArrayLike) -> float:
    """The rate at which FMR equals FNMR, interpolated between thresholds. NaN without both."""
    return _crossing(*_counts(genuine, forged))


def eer_interval(
    genuine: Sequence[Scores], forged: Sequence[Scores], seed: int = 0, resamples: int = 200
) -> tuple[float, float]:
    """The 95% interval of the EER, from resampling writers. Each list has one array a writer."""
    writers = np.arange(len(genuine))
    *ranks, levels = _tally(np.concatenate(genuine), np.concatenate(forged))
    owners = [np.repeat(writers, [len(each) for each in side]) for side in (genuine, forged)]
    generator = np.random.default_rng(seed)
    rates = []
    for _ in range(resamples):
        times = np.bincount(generator.choice(writers, len(writers)), minlength=len(writers))
        own, other = (np.bincount(ranks[side], times[owners[side]], levels) for side in (0, 1))
        rates.append(_crossing(own * 1.0, other * 1.0))
    low, high = np.nanpercentile(rates, [2.5, 97.5])
    return float(low), float(high)


def cllr(genuine: ArrayLike, forged: ArrayLike) -> float:
    """The cost of the likelihood ratios, in bits: 0 is perfect, and 1 is no better than a coin."""
    own, other = (
        np.nan_to_num(np.asarray(each, np.float64), posinf=_SURE, neginf=-_SURE) * np.log2(10)
        for each in (genuine, forged)
    )
    return float(np.logaddexp2(0, -own).mean() + np.logaddexp2(0, other).mean()) / 2


def min_cllr(genuine: ArrayLike, forged: ArrayLike) -> float:
    """Cllr after the best rising remapping of these scores, by pooling adjacent violators."""
    own, other = (counts / counts.sum() for counts in _counts(genuine, forged))
    blocks: list[tuple[float, float]] = []
    for good, bad in zip(own.tolist(), other.tolist(), strict=True):
        while blocks and blocks[-1][0] * bad >= good * blocks[-1][1]:
            last_good, last_bad = blocks.pop()
            good, bad = good + last_good, bad + last_bad
        blocks.append((good, bad))
    shares = np.array(blocks)
    posteriors = shares / shares.sum(axis=1, keepdims=True)
    return float(np.sum(shares[shares > 0] * np.log2(1 / posteriors[shares > 0]))) / 2


def calibration(genuine: ArrayLike, forged: ArrayLike, edges: ArrayLike) -> tuple[Scores, Scores]:
    """For each bin that holds both classes, the mean score claimed and the log10 ratio observed."""
    own, other, bins = np.ravel(genuine), np.ravel(forged), np.asarray(edges)
    good, bad = np.histogram(own, bins)[0], np.histogram(other, bins)[0]
    both = (good > 0) & (bad > 0)
    scores = np.concatenate([own, other])
    scores = scores[np.isfinite(scores)]
    claimed = np.histogram(scores, bins, weights=scores)[0][both] / (good + bad)[both]
    return claimed, np.log10((good[both] / len(own)) / (bad[both] / len(other)))
