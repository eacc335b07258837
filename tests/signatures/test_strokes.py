import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from paraph.errors import NoSignature
from paraph.signatures.strokes import tidy
from paraph.signatures.trace import Trace
from paraph.synthetic import Signer

TRACE = Signer(2).trace()
X, Y, T, STROKE = TRACE.x, TRACE.y, TRACE.t, TRACE.stroke


@pytest.mark.parametrize(("unit", "origin"), [(1e-3, 1.7e9), (1, 1.7e12), (1e3, 0), (1e6, 1.7e18)])
def test_any_unit_of_time_gives_seconds(unit, origin):
    assert_allclose(tidy(Trace(X, Y, T * unit + origin)).t, (T - T[0]) / 1000, atol=1e-9)


def test_repeated_times_are_spread_and_backward_ones_righted():
    t = np.arange(len(X)) // 2 * 20.0
    assert_allclose(np.diff(tidy(Trace(X, Y, t)).t), 0.01)
    t[50] -= 25
    assert np.diff(tidy(Trace(X, Y, t)).t).min() > 0


def test_a_clock_that_restarts_with_each_stroke_runs_on():
    starts = T[np.searchsorted(STROKE, STROKE)]
    assert tidy(Trace(X, Y, T - starts, stroke=STROKE)).t[-1] > 0.8 * np.ptp(T) / 1000


def test_lifts_are_found_from_gaps_unless_strokes_are_marked():
    assert STROKE[-1] > 1
    assert_array_equal(tidy(Trace(X, Y, T)).first, tidy(TRACE).first)
    assert tidy(Trace(X, Y, T, stroke=0 * STROKE)).first.sum() == 1


@pytest.mark.parametrize("at", [0, 30, len(X)])
@pytest.mark.parametrize("own_stroke", [True, False])
def test_a_palm_is_dropped(at, own_stroke):
    near = min(at, len(X) - 1)
    palm = (X.max() + np.ptp(X), Y.max() + np.ptp(X), T[near], -1 if own_stroke else STROKE[near])
    x, y, t, stroke = (
        np.insert(old, at, new) for old, new in zip((X, Y, T, STROKE), palm, strict=True)
    )
    found = tidy(Trace(x, y, t, stroke=stroke))
    assert_array_equal(found.x, X)
    assert_array_equal(found.t, tidy(TRACE).t)


def test_a_dot_above_the_writing_is_kept():
    dotted = Trace([*X, X.mean()], [*Y, Y.min() - 200], stroke=[*STROKE, -1])
    assert len(tidy(dotted).x) == len(X) + 1


RNG = np.random.default_rng(0)


@pytest.mark.parametrize(
    "trace",
    [
        Trace([], []),
        Trace([5], [5]),
        Trace([5] * 40, [5] * 40),
        Trace(*RNG.integers(0, 2, (2, 60))),
        Trace(*RNG.normal(0, 1, (2, 60))),
        Trace([0, 50, 90], [0, 70, 10], stroke=[0, 1, 2]),
    ],
    ids=["empty", "tap", "press", "flicker", "noise", "taps"],
)
def test_a_pen_that_goes_nowhere_signs_nothing(trace):
    with pytest.raises(NoSignature):
        tidy(trace)
