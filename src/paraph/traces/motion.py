"""The pen's movement at even steps of time, whatever the device's rate, units and origin."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from paraph.errors import NoSignature
from paraph.kinds import Floats
from paraph.signatures.strokes import (
    LEAP_SIZE,
    LIFT_SIZE,
    LIFT_TIME,
    Flags,
    Strokes,
    distance,
    size_of,
)
from paraph.signatures.trace import Column

#: Frames a second. A very short or very long signature gets another rate, to fit these counts.
RATE = 100
MIN_FRAMES, MAX_FRAMES = 48, 512
#: Deviation of the Gaussian that smooths the movement, in seconds.
SMOOTHING = 0.016
#: Seconds allotted to each trip through the air, and the most to a rest on the paper.
AIR_TIME = 0.06
LONGEST_REST = 0.15
#: A longer stay in the air says no more about the writer.
LONGEST_LIFT = 0.6
#: Strokes under this share of the size are dots. Devices differ too much in how they record them.
DOT_SIZE = 0.01
#: Less time on the paper is a tap, and less breadth for its length is a straight line.
SHORTEST_SIGNATURE = 0.12
THINNEST_SIGNATURE = 0.02

#: The rows of `Motion.frames`. AIR is 1 in the air, and GAP grows with the time spent there.
X, Y, AIR, GAP, PRESSURE, VX, VY = range(7)
_STEPS_PER_FRAME = 2


class Motion(NamedTuple):
    """A signature's movement. Its ink is centred on 0, with a root mean square radius of 1."""

    #: (7, frames)
    frames: Floats
    #: Seconds from one frame to the next.
    step: float
    #: Seconds spent on the paper and in the air, with long pauses cut short.
    on_paper: float
    in_air: float
    strokes: int
    #: Where the origin and the unit of `frames` lie in the trace: x, y, radius.
    placement: tuple[float, float, float]


def follow(strokes: Strokes) -> Motion:
    """Resample a timed trace. Raises `NoSignature` for a tap or a straight line."""
    x, y, t, pressure, first = strokes
    assert t is not None
    knots, on_paper, in_air, count = _knots(x, y, t, x * 0 if pressure is None else pressure, first)
    if on_paper < SHORTEST_SIGNATURE:
        raise NoSignature("The drawing holds no signature: the pen was down only for a tap.")
    span = float(knots[-1, -1])
    frames = min(max(round(span * RATE), MIN_FRAMES), MAX_FRAMES)
    fine = _interpolate(knots, frames * _STEPS_PER_FRAME)
    centre_x, centre_y, radius, breadth = _moments(fine)
    if breadth < THINNEST_SIGNATURE:
        raise NoSignature("The drawing holds no signature, only a straight line.")
    fine[X] = (fine[X] - centre_x) / radius
    fine[Y] = (fine[Y] - centre_y) / radius
    smooth = _smooth(fine, span / frames)
    return Motion(smooth, span / frames, on_paper, in_air, count, (centre_x, centre_y, radius))


@njit(cache=True, nogil=True)
def _knots(
    x: Column, y: Column, t: Column, pressure: Column, first: Flags
) -> tuple[Column, float, float, int]:
    """The points to pass through, the seconds on paper and in the air, and the count of strokes.

    The knots are columns of X to PRESSURE, and then time. AIR and GAP tell of the way to a knot.
    """
    n = len(x)
    size = size_of(x, y)
    knots = np.zeros((n, PRESSURE + 2))
    kept = strokes = start = 0
    previous = -1
    clock = on_paper = in_air = 0.0
    for end in range(1, n + 1):
        if end < n:
            # A pen that hardly leaves the paper is only skipping.
            least = LIFT_SIZE if t[end] - t[end - 1] > LIFT_TIME else LEAP_SIZE
            if not first[end] or distance(x, y, end - 1, end) <= least * size:
                continue
        if _extent(x, y, start, end) >= DOT_SIZE * size:
            strokes += 1
            for i in range(start, end):
                if i > start:
                    rest = min(t[i] - t[previous], LONGEST_REST)
                    clock += rest
                    on_paper += rest
                elif previous >= 0:
                    away = min(t[i] - t[previous], LONGEST_LIFT)
                    clock += AIR_TIME
                    in_air += away
                    knots[kept, AIR] = 1
                    knots[kept, GAP] = math.log(2 * max(away / LIFT_TIME, 1.0))
                knots[kept, X], knots[kept, Y] = x[i], y[i]
                knots[kept, PRESSURE], knots[kept, -1] = pressure[i], clock
                kept += 1
                previous = i
        start = end
    return knots[:kept], on_paper, in_air, strokes


@njit(cache=True, nogil=True)
def _extent(x: Column, y: Column, start: int, end: int) -> float:
    left = right = x[start]
    top = bottom = y[start]
    for i in range(start, end):
        left, right = min(left, x[i]), max(right, x[i])
        top, bottom = min(top, y[i]), max(bottom, y[i])
    return float(max(right - left, bottom - top))


@njit(cache=True, nogil=True, error_model="numpy")
def _interpolate(knots: Column, count: int) -> Column:
    """(5, count) values at even times: on a cubic along the paper, and straight through the air."""
    fine = np.empty((PRESSURE + 1, count))
    last = len(knots) - 1
    b = 1
    for k in range(count):
        now = (k + 0.5) / count * knots[last, -1]
        while b < last and knots[b, -1] <= now:
            b += 1
        a = b - 1
        width = knots[b, -1] - knots[a, -1]
        u = (now - knots[a, -1]) / width
        on_paper = knots[b, AIR] == 0
        before = a - 1 if on_paper and a > 0 and knots[a, AIR] == 0 else a
        after = b + 1 if on_paper and b < last and knots[b + 1, AIR] == 0 else b
        for row in (X, Y, PRESSURE):
            chord = knots[b, row] - knots[a, row]
            leaving = (knots[b, row] - knots[before, row]) / (knots[b, -1] - knots[before, -1])
            arriving = (knots[after, row] - knots[a, row]) / (knots[after, -1] - knots[a, -1])
            bow = (1 - u) * (leaving * width - chord) - u * (arriving * width - chord)
            fine[row, k] = knots[a, row] + u * chord + u * (1 - u) * bow
        fine[AIR, k], fine[GAP, k] = knots[b, AIR], knots[b, GAP]
    return fine


@njit(cache=True, nogil=True)
def _moments(fine: Column) -> tuple[float, float, float, float]:
    """The ink's centre and radius, and the ratio of its minor axis to its major."""
    ink = sx = sy = sxx = syy = sxy = 0.0
    for k in range(1, fine.shape[1]):
        length = math.sqrt((fine[X, k] - fine[X, k - 1]) ** 2 + (fine[Y, k] - fine[Y, k - 1]) ** 2)
        length *= (1 - fine[AIR, k]) * (1 - fine[AIR, k - 1])
        x, y = fine[X, k] - fine[X, 0], fine[Y, k] - fine[Y, 0]
        ink += length
        sx, sy = sx + length * x, sy + length * y
        sxx, syy, sxy = sxx + length * x * x, syy + length * y * y, sxy + length * x * y
    if ink == 0:
        return 0.0, 0.0, 0.0, 0.0
    sx, sy = sx / ink, sy / ink
    sxx, syy, sxy = sxx / ink - sx * sx, syy / ink - sy * sy, sxy / ink - sx * sy
    both, apart = sxx + syy, math.sqrt((sxx - syy) ** 2 + 4 * sxy * sxy)
    if both <= apart:
        return 0.0, 0.0, 0.0, 0.0
    return (
        sx + fine[X, 0],
        sy + fine[Y, 0],
        math.sqrt(both),
        math.sqrt((both - apart) / (both + apart)),
    )


@njit(cache=True, nogil=True, fastmath=True)
def _smooth(fine: Column, step: float) -> Floats:
    """One smoothed value for each frame, and the velocity from the Gaussian's derivative."""
    count = fine.shape[1]
    fine_step = step / _STEPS_PER_FRAME
    deviation = max(SMOOTHING / fine_step, 1.5)
    reach = int(4 * deviation)
    bell, slope = np.empty(2 * reach), np.empty(2 * reach)
    total = 0.0
    for k in range(2 * reach):
        z = (k - reach + 0.5) / deviation
        bell[k] = math.exp(-z * z / 2)
        slope[k] = bell[k] * z / (deviation * fine_step)
        total += bell[k]
    frames = np.empty((VY + 1, count // _STEPS_PER_FRAME), np.float32)
    padded = np.empty(count + 2 * reach)
    for row in range(VY + 1):
        source, taps = (row, bell) if row < VX else (row - VX, slope)
        for k in range(len(padded)):
            padded[k] = fine[source, min(max(k - reach, 0), count - 1)]
        for frame in range(frames.shape[1]):
            window = padded[frame * _STEPS_PER_FRAME + _STEPS_PER_FRAME // 2 :]
            value = 0.0
            for k in range(2 * reach):
                value += taps[k] * window[k]
            frames[row, frame] = value / total
    return frames
