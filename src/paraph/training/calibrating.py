"""From held-out scores to a route's error tables, its gates and its bars for strangers."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraph.kinds import Floats
from paraph.training.judges import fit_judge, logistic_fit
from paraph.training.trials import GENUINE, REFERENCES, SKILLED, STRANGER, Trials
from paraph.verification.judge import Gate, Route, against_both
from paraph.verification.policy import GRID, SCORE_LIMIT, Calibration, Policy

#: The shares of genuine signatures that the screen may turn away, and that enrolment may hold.
_SCREENED_OUT = 0.0012
_HELD = 0.002

#: Error rates are bounded at this confidence, by resampling writers.
_CONFIDENCE = 0.95
#: No one group of the training data may err more than this many times the promised rate.
_WORST_GROUP = 2.0
_FEW_WRITERS = 15
#: Other people vary more than the training writers, and a false reject falls on the innocent. So
#: its bound is never under this share of what any likelihood ratio guarantees.
_ELSEWHERE = 0.5
#: Whatever the training writers allow, a reference is held only below this score.
_LEAST_ODDS = -1.7

_QUANTILES = np.linspace(0, 1, 1001)


def fit_route(trials: Trials, seed: int, start: Route | None) -> tuple[Route, Floats]:
    """A route and its held-out scores. Without forgeries, what `start` knew of them is kept."""
    genuine, skilled, stranger = (trials.truth == truth for truth in (GENUINE, SKILLED, STRANGER))
    if start is None or skilled.any():
        matcher, kinship = fit_judge(
            trials.evidence, trials, STRANGER, seed, start.matcher if start else None
        )
        inputs = np.column_stack([trials.evidence, trials.screen])
        judge, verdicts = fit_judge(inputs, trials, SKILLED, seed, start.judge if start else None)
        scores = against_both(verdicts, kinship)
        passed = [
            (trials[rows], scores[rows] >= GRID[:, None]) for rows in _by_row(trials, skilled)
        ]
        false_accept = np.array([_bound(*row) for row in passed])
        forged_samples = len(np.unique(trials.sample[skilled]))
        forged = _quantile(trials[skilled], scores[skilled], _QUANTILES)
    else:
        judge, matcher, forged = start.judge, start.matcher, start.forged
        scores = start.scores(trials.evidence, trials.screen)
        kinship = matcher.scores(trials.evidence)
        false_accept = start.calibration.false_accept
        forged_samples = start.calibration.forged_samples
    own = _by_row(trials, genuine)
    foreign = [_lowest(trials[rows], kinship[rows], _HELD) for rows in own]
    # A few broken or mislabelled files would set the bar, though the judge rejects them anyway.
    sound = [rows & (kinship >= min(low, -1)) for rows, low in zip(own, foreign, strict=True)]
    bars = [_lowest(trials[rows], trials.screen[rows], _SCREENED_OUT) for rows in sound]
    # What the screen turns away counts as rejected at every threshold.
    false_reject = np.array(
        [
            _bound(trials[rows], (scores[rows] < GRID[:, None]) | (trials.screen[rows] < bar))
            for rows, bar in zip(own, bars, strict=True)
        ]
    )
    false_reject = np.maximum(false_reject, _ELSEWHERE * 10**GRID, dtype=np.float32)
    calibration = Calibration(
        np.array(REFERENCES),
        false_accept,
        false_reject,
        forged_samples,
        len(np.unique(trials.sample[genuine])),
    )
    gates = tuple(_gate(trials, row, bar, calibration) for row, bar in enumerate(bars))
    route = Route(
        judge,
        matcher,
        calibration,
        gates,
        foreign=np.minimum(foreign, _LEAST_ODDS, dtype=np.float32),
        stranger=_stranger_line(trials[stranger], kinship[stranger]),
        genuine=_quantile(trials[genuine], scores[genuine], _QUANTILES),
        forged=forged,
    )
    return route, scores


def _by_row(trials: Trials, wanted: NDArray[np.bool_]) -> list[NDArray[np.bool_]]:
    """The wanted trials for each number of references, or those for the most that was tried."""
    top = trials.row[wanted].max()
    return [wanted & (trials.row == min(row, top)) for row in range(len(REFERENCES))]


def _bound(trials: Trials, errors: NDArray[np.bool_]) -> Floats:
    """An upper bound on the error rate at each threshold, from errors (GRID, trials)."""
    weights = trials.weights()

    def totals(labels: NDArray[np.int64]) -> tuple[NDArray[Any], NDArray[Any]]:
        index = np.unique(labels, return_inverse=True)[1]
        wrong = np.array([np.bincount(index, weights * row) for row in errors])
        return wrong, np.bincount(index, weights)

    wrong, mass = totals(trials.writer)
    writers = len(mass)
    resampled = np.random.default_rng(0).multinomial(writers, [1 / writers] * writers, 400).T
    pooled = np.quantile((wrong @ resampled) / (mass @ resampled), _CONFIDENCE, axis=1)
    wrong, mass = totals(trials.group)
    worst = (wrong / mass).max(axis=1) / _WORST_GROUP
    # Resampling cannot show a writer who is worse than all that were seen. So the fewer they are,
    # the nearer the bound comes to that of any likelihood ratio: odds of n mislead once in n.
    unseen = min(_FEW_WRITERS / writers, 1) * 10 ** -np.abs(GRID)
    bound: Floats = np.max([pooled, worst, unseen], axis=0).astype(np.float32)
    return bound


def _quantile(trials: Trials, values: Floats, shares: NDArray[np.float64]) -> Floats:
    found: Floats = np.quantile(values, shares, weights=trials.weights(), method="inverted_cdf")
    return found.astype(np.float32)


def _lowest(trials: Trials, values: Floats, share: float) -> float:
    """The value that only this share falls below. Past what the samples can show, the tail's slope
    is carried on."""
    seen = max(share, min(3 / len(np.unique(trials.sample)), 0.1))
    low, higher = _quantile(trials, values, np.array([seen, 4 * seen]))
    return float(low - (higher - low) * math.log(seen / share, 4))


def _gate(trials: Trials, row: int, bar: float, calibration: Calibration) -> Gate:
    """Score what the screen turns away by how much more often that befalls impostors."""
    impostor = SKILLED if (trials.truth == SKILLED).any() else STRANGER
    sides = [trials[_by_row(trials, trials.truth == truth)[row]] for truth in (GENUINE, impostor)]
    both, weights = Trials.joined(sides), np.concatenate([side.weights() for side in sides])
    slope, _ = logistic_fit(both.screen.astype(float), both.truth == GENUINE, weights)
    caught = max(float(sides[1].weights() @ (sides[1].screen < bar)), _SCREENED_OUT)
    reject = calibration.thresholds(Policy(), REFERENCES[row]).reject
    score = min(
        math.log10(_SCREENED_OUT / caught), -SCORE_LIMIT if reject is None else reject - 0.01
    )
    return Gate(bar, score, max(slope, 0) / math.log(10))


def _stranger_line(trials: Trials, scores: Floats) -> Floats:
    """Carry the tail of strangers' scores on to rarities that no sample reaches."""
    decades = min(max(math.log10(len(np.unique(trials.sample)) / 10), 1.5), 3.3)
    near, far = _quantile(trials, scores, 1 - 10 ** -np.array([decades - 1, decades]))
    slope = min(max(float(far - near), 0.5), 1.0)
    return np.array([max(far - slope * decades, -2), slope], np.float32)
