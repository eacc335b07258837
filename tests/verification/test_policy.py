import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraph import ParaphError
from paraph.verification import Model, Policy
from paraph.verification.policy import GRID, Calibration


def calibration(samples=1000):
    """Forgeries pass a threshold t one time in 10**t; genuine ones mirror that."""
    falling = (10.0 ** -GRID.clip(0)).astype(np.float32) * 0.999
    return Calibration(np.array([1]), falling[None], falling[None, ::-1], samples, samples)


def test_thresholds_follow_the_rates():
    assert calibration().thresholds(Policy(), 5) == (2, -2)
    assert calibration().thresholds(Policy(0.1, 0.01), 5) == (1, -2)


def test_zero_means_never():
    assert calibration().thresholds(Policy(0, 0), 1) == (None, None)


def test_a_rate_finer_than_the_samples_is_refused_with_the_number_it_takes():
    assert calibration().thresholds(Policy(max_false_accept=0.003), 1).accept == 2.54
    with pytest.raises(ParaphError, match=r"max_false_reject=0.001 would take 3,000 .* has 1,000"):
        calibration().thresholds(Policy(max_false_reject=0.001), 1)


def test_a_default_that_few_samples_cannot_back_asks_for_odds_of_a_hundred():
    errorless = np.zeros((1, len(GRID)), np.float32)
    assert Calibration(np.array([1]), errorless, errorless, 40, 40).thresholds(Policy(), 1) == (
        2,
        -2,
    )


@pytest.mark.parametrize("rate", [-0.1, 1, 5, float("nan"), "0.01"])
def test_a_rate_must_be_a_share(rate):
    with pytest.raises(ParaphError, match="max_false_accept"):
        Policy(max_false_accept=rate)


@given(
    st.floats(0.004, 0.9),
    st.floats(0.004, 0.9),
    st.integers(1, 40),
    st.sampled_from(["scan", "trace", "drawn"]),
)
def test_a_stricter_rate_never_decides_more(one, other, references, route):
    table = Model.shipped().routes[route].calibration
    strict, loose = (
        table.thresholds(Policy(rate, rate), references) for rate in sorted([one, other])
    )
    rejects = [-np.inf if each.reject is None else each.reject for each in (loose, strict)]
    assert strict.accept >= loose.accept >= 0 >= rejects[0] >= rejects[1]
