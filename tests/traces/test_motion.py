import numpy as np
import pytest
from numpy.testing import assert_allclose

from paraph.signatures import Trace
from paraph.signatures.strokes import tidy
from paraph.traces import features, motion, profile
from paraph.traces.habits import TRAITS
from paraph.traces.kind import measure

TURNS = 2 * np.pi * 2  # radians a second
INNER = slice(30, -30)


def circling(rate):
    t = np.arange(3 * rate + 1) / rate
    return Trace(7 + 50 * np.cos(TURNS * t), 50 * np.sin(TURNS * t), t, 2 + t)


@pytest.mark.parametrize("rate", [60, 100, 240])
def test_a_circle_is_followed_as_calculus_says(rate):
    found = motion.follow(tidy(circling(rate)))
    t = (np.arange(300) + 0.5) / 100
    smoothed = np.exp(1j * TURNS * t - (TURNS * motion.SMOOTHING) ** 2 / 2)
    x, y, air, _, pressure, vx, vy = found.frames[:, INNER]
    assert_allclose(x + 1j * y, smoothed[INNER], atol=0.005)
    assert_allclose(vx + 1j * vy, 1j * TURNS * smoothed[INNER], rtol=0.01)
    assert_allclose(pressure, 2 + t[INNER], atol=1e-3)
    assert not air.any()
    assert found.placement == pytest.approx((7, 0, 50), abs=0.2)


def test_the_features_and_traits_of_a_circle():
    _, movement, local, habits = measure(circling(100))
    velocity = movement.frames[motion.VX :]
    heading = local[[features.HEADING_X, features.HEADING_Y]]
    assert_allclose(
        heading[:, INNER], 1.5 / 1.1 * velocity[:, INNER] / np.hypot(*velocity)[INNER], atol=0.01
    )
    assert_allclose(local[features.X].std(), 1, rtol=1e-4)
    assert_allclose(np.exp(local[features.QUICKNESS, INNER] / 2) * 20, TURNS / 1.05, rtol=0.03)
    assert_allclose(np.exp(habits[: len(TRAITS)]), [3, 2, TURNS], rtol=0.03)


def test_a_profile_lies_on_the_trace():
    found = profile(circling(100))
    assert_allclose(np.hypot(found.x - 7, found.y), 50, rtol=0.03)
    assert_allclose(found.speed[INNER], TURNS, rtol=0.03)
    assert found.pen_down.all()
