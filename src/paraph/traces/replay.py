"""Telling a replay of one act of signing from another act by the same hand."""

import numpy as np
from numpy.typing import NDArray

from paraph.kinds import Floats
from paraph.traces import features

POINTS = 64
#: Steps of the fingerprint in one standard deviation of position.
_STEPS = 40
LIMIT = 0.03


def fingerprint(local: Floats) -> NDArray[np.uint8]:
    """Where the pen is at even steps of time."""
    places = np.linspace(0, local.shape[1] - 1, POINTS)
    course = [
        np.interp(places, np.arange(local.shape[1]), local[row]) for row in (features.X, features.Y)
    ]
    return (np.concatenate(course) * _STEPS + 128).clip(0, 255).astype(np.uint8)


def copies(one: NDArray[np.uint8], others: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return np.abs(others.astype(np.int16) - one).mean(axis=1) < LIMIT * _STEPS
