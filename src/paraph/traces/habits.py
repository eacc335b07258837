"""Statistics of a whole movement. None of them changes when it is turned upside down."""

import math

import numpy as np
from numba import njit

from paraph.kinds import Floats
from paraph.traces import features, motion
from paraph.traces.features import derivative, usual_length
from paraph.traces.motion import Motion

#: The first habits, all logarithms, which the judge sees one by one.
TRAITS = ("duration", "strokes", "quickness")

_HARMONICS = 4
_LAGS = (2, 4, 6, 10, 16, 24)
_WAVES = 7
#: Features whose course over time is kept, and those whose course is kept but for its sign.
_UPRIGHT = (features.X, features.HEADING_X, features.LOG_SPEED, features.AIR)
_REVERSIBLE = (features.Y, features.HEADING_Y, features.TURN)


def habits(movement: Motion, local: Floats) -> Floats:
    """How long the signature takes, how the pen moves in each direction, and in what order."""
    frames, step, on_paper, in_air, strokes, _ = movement
    return np.concatenate(
        [
            _overall(frames, step, on_paper, in_air, strokes),
            _directions(local),
            _echoes(local),
            _courses(local),
        ]
    )


@njit(cache=True, nogil=True)
def _overall(frames: Floats, step: float, on_paper: float, in_air: float, strokes: int) -> Floats:
    velocity, air = frames[motion.VX :], frames[motion.AIR]
    push = derivative(velocity, step)
    speed, force = usual_length(velocity, air), usual_length(push, air)
    jerk = usual_length(derivative(push, step), air)
    width = height = across = upward = 1e-6
    for i in range(len(air)):
        width += abs(frames[motion.X, i])
        height += abs(frames[motion.Y, i])
        across += abs(velocity[0, i]) * (1 - air[i])
        upward += abs(velocity[1, i]) * (1 - air[i])
    values = (
        *(on_paper + in_air, strokes + 1.0, force / speed, on_paper),
        *(jerk / force, speed, width / height, across / upward),
    )
    out = np.empty(len(values), np.float32)
    for k in range(len(values)):
        out[k] = math.log(values[k])
    return out


@njit(cache=True, nogil=True)
def _directions(local: Floats) -> Floats:
    """How time, speed, speeding up and turning are spread over the directions, as harmonics."""
    out = np.zeros(4 * _HARMONICS, np.float32)
    count = local.shape[1]
    for i in range(count):
        heading = complex(local[features.HEADING_X, i], local[features.HEADING_Y, i]) / 1.5
        wave = complex((1 - local[features.AIR, i] / 2) / count)
        for k in range(0, len(out), 4):
            wave *= heading
            out[k] += wave.real
            out[k + 1] += wave.real * local[features.LOG_SPEED, i]
            out[k + 2] += wave.real * local[features.SPEEDING, i]
            out[k + 3] += wave.imag * local[features.TURN, i]
    return out


@njit(cache=True, nogil=True)
def _echoes(local: Floats) -> Floats:
    """How much each feature resembles itself a moment later, and how the vertical ones agree."""
    out = np.zeros(4 * len(_LAGS) + 9, np.float32)
    k = 0
    for lag in _LAGS:
        for row in (features.PACE_X, features.PACE_Y, features.LOG_SPEED, features.TURN):
            out[k] = _mean_product(local[row, lag:], local[row])
            k += 1
    for row in _REVERSIBLE:
        for other in (features.Y, features.PUSH_Y, features.TURN):
            out[k] = _mean_product(local[row, _LAGS[1] :], local[other])
            k += 1
    return out


@njit(cache=True, nogil=True)
def _courses(local: Floats) -> Floats:
    """The slow waves of some features from start to end."""
    count = local.shape[1]
    out = np.zeros(_WAVES * (len(_UPRIGHT) + len(_REVERSIBLE)), np.float32)
    wave = np.empty(count, np.float32)
    k = 0
    for order in range(1, _WAVES + 1):
        for i in range(count):
            wave[i] = math.cos(math.pi * order * (i + 0.5) / count)
        for row in _UPRIGHT:
            out[k] = _mean_product(wave, local[row])
            k += 1
        for row in _REVERSIBLE:
            out[k] = abs(_mean_product(wave, local[row]))
            k += 1
    return out


@njit(cache=True, nogil=True, fastmath=True)
def _mean_product(shorter: Floats, longer: Floats) -> float:
    total = np.float32(0)
    for i in range(len(shorter)):
        total += shorter[i] * longer[i]
    return float(total) / len(shorter)
