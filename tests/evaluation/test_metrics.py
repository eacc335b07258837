import math
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph.evaluation import metrics

some_scores = st.lists(st.integers(-8, 8).map(lambda n: n / 2), min_size=1, max_size=30)


def true_ratios(count, seed=0):
    """Scores of N(1, 1) against N(-1, 1), as exact log10 likelihood ratios."""
    generator = np.random.default_rng(seed)
    return [generator.normal(mean, 1, count) * 2 / math.log(10) for mean in (1, -1)]


@pytest.mark.parametrize(
    ("genuine", "forged", "rate"),
    [
        ([2, 3], [0, 1], 0),
        ([0, 1], [2, 3], 1),
        ([1, 1], [1, 1, 1], 0.5),
        ([1, 3, 4, 5], [-1, 0, 0.5, 2], 0.25),
        ([-np.inf, 3, 4, 5], [np.inf, 0, 1, 2], 0.25),
    ],
)
def test_eer_of_worked_cases(genuine, forged, rate):
    assert metrics.eer(genuine, forged) == pytest.approx(rate)


def test_eer_of_two_normals_is_the_known_one():
    assert metrics.eer(*true_ratios(20_000)) == pytest.approx(NormalDist().cdf(-1), abs=0.005)


@given(some_scores, some_scores)
def test_eer_lies_between_the_rates_of_the_best_thresholds(genuine, forged):
    rates = [
        (np.mean(np.array(forged) >= at), np.mean(np.array(genuine) < at))
        for at in [*genuine, *forged, math.inf]
    ]
    assert (
        max(map(min, rates)) - 1e-9 <= metrics.eer(genuine, forged) <= min(map(max, rates)) + 1e-9
    )


def test_the_interval_resamples_writers_and_not_checks():
    good, bad = np.ones(500), np.zeros(500)
    low, high = metrics.eer_interval([good] * 4 + [bad], [bad] * 4 + [good])
    assert low == 0
    assert high >= 0.4


def test_cllr_is_least_for_true_ratios():
    genuine, forged = true_ratios(5000)
    least = metrics.min_cllr(genuine, forged)
    assert least < metrics.cllr(genuine, forged) < least + 0.01
    assert metrics.cllr(genuine + 1, forged + 1) > least + 0.2
    assert metrics.min_cllr(genuine + 1, forged + 1) == pytest.approx(least)
    assert metrics.cllr([0], [0]) == pytest.approx(1)
    assert metrics.cllr([-np.inf], [np.inf]) == pytest.approx(6 * math.log2(10), abs=0.01)


@given(some_scores, some_scores)
def test_min_cllr_agrees_with_isotonic_regression(genuine, forged):
    isotonic = pytest.importorskip("sklearn.isotonic")
    truth = np.array([1] * len(genuine) + [0] * len(forged))
    weights = np.where(truth, 1 / len(genuine), 1 / len(forged))
    fitted = isotonic.IsotonicRegression().fit(genuine + forged, truth, weights)
    chance = fitted.predict(genuine + forged)
    expected = -weights @ np.log2(np.where(truth, chance, 1 - chance)) / 2
    assert metrics.min_cllr(genuine, forged) == pytest.approx(expected, abs=1e-9)


def test_true_ratios_lie_on_the_calibration_diagonal():
    claimed, observed = metrics.calibration(*true_ratios(50_000), np.arange(-1.5, 1.6, 0.25))
    assert len(claimed) == 12
    np.testing.assert_allclose(observed, claimed, atol=0.08)
