"""Telling a replay of one act of signing from another act by the same hand.

However a recording is moved, scaled, turned, resampled or shaken, its points keep to the same
curve and pass along it in the same rhythm. No hand does either twice.
"""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from paraph.signatures.strokes import Strokes
from paraph.signatures.trace import Column
from paraph.traces.motion import Motion

POINTS = 192
#: The `gap` below which two traces are one act. A hand repeats a short curve more exactly than a
#: long one, so the limit is a share of the curve's length, kept between two bounds.
LIMIT_SHARE = 0.0015
LOWEST_LIMIT, HIGHEST_LIMIT = 0.012, 0.024

#: Steps of a stored coordinate in one radius, and samples from one stored point to the next.
_STEPS = 1024
_SAMPLES = 4
#: Seconds averaged into each stored point, which takes out any jitter that was added.
_WINDOW = 0.07
#: A point whose neighbours lie this far apart counts in full.
_MOVING = 0.08
#: Every so many points are tried against the other curve.
_STRIDE = 3
#: How many points either way each round searches for the nearest one.
_REACHES = (12, 4, 3, 2)

#: Points as x + iy.
Curve = NDArray[np.complex128]


def fingerprint(strokes: Strokes, movement: Motion) -> NDArray[np.uint8]:
    """The pen's x and y at even steps of the clock, which runs on through pen lifts."""
    assert strokes.t is not None
    stored: Column = _sample(strokes.x, strokes.y, strokes.t, *movement.placement)
    return stored.astype("<i2").view(np.uint8)


def copies(one: NDArray[np.uint8], others: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Which rows of `others` record the same act as `one`."""
    curve = _curves(one)
    length = float(np.abs(curve[1:] - curve[:-1]).sum())
    limit = min(max(LIMIT_SHARE * length, LOWEST_LIMIT), HIGHEST_LIMIT)
    return np.array([gap(curve, other) < limit for other in _curves(others)], np.bool_)


def _curves(stored: NDArray[np.uint8]) -> Curve:
    values: Column = np.ascontiguousarray(stored).view("<i2") / _STEPS
    return values.view(np.complex128)


@njit(cache=True, nogil=True)
def _sample(x: Column, y: Column, t: Column, x0: float, y0: float, radius: float) -> Column:
    count = POINTS * _SAMPLES
    fine = np.empty((count, 2))
    b = 1
    for k in range(count):
        now = (k + 0.5) / count * t[-1]
        while b < len(t) - 1 and t[b] <= now:
            b += 1
        back = (t[b] - now) / (t[b] - t[b - 1] + 1e-12)
        fine[k, 0] = x[b] - x0 - back * (x[b] - x[b - 1])
        fine[k, 1] = y[b] - y0 - back * (y[b] - y[b - 1])
    reach = max(int(_WINDOW / 2 / t[-1] * count), _SAMPLES // 2)
    out = np.empty(2 * POINTS)
    for k in range(len(out)):
        middle, total = k // 2 * _SAMPLES + _SAMPLES // 2, 0.0
        for near in range(middle - reach, middle + reach):
            total += fine[min(max(near, 0), count - 1), k % 2]
        out[k] = min(max(math.floor(total / (2 * reach * radius) * _STEPS + 0.5), -32767), 32767)
    return out


@njit(cache=True, nogil=True)
def gap(a: Curve, b: Curve) -> float:
    """How far `a` is from `b` after the best affine fit, in radii of the signature.

    It is the geometric mean of two median distances: to the nearest place on the other curve, and
    to where the other pen was at the same moment. A resting pen counts for nothing.
    """
    count = POINTS // _STRIDE
    points, targets = np.empty(count, np.complex128), np.empty(count, np.complex128)
    moving, places, misses = np.empty(count), np.empty(count), np.empty(count)
    for k in range(count):
        i = k * _STRIDE + 1
        points[k], targets[k], places[k] = a[i], b[i], i
        moving[k] = min(math.sqrt(_square(a[i + 1] - a[i - 1])) + 1e-6, _MOVING)
    weights = moving.copy()
    course = offset = rate = 0.0
    for reach in _REACHES:
        _fit(points, targets, weights)
        for k in range(count):
            places[k] = _nearest(points[k], b, int(places[k]), reach)
            targets[k] = _at(b, places[k])
            misses[k] = math.sqrt(_square(points[k] - targets[k]))
        course = _median(misses, moving)
        for k in range(count):
            weights[k] = moving[k] / (1 + (misses[k] / (2 * course)) ** 2)
    for _ in range(3):
        offset, rate = _line(places, weights)
        for k in range(count):
            weights[k] /= 1 + (offset + rate * k - places[k]) ** 2 / 4
    for k in range(count):
        misses[k] = math.sqrt(_square(points[k] - _at(b, offset + rate * k)))
    return math.sqrt(course * _median(misses, moving))


@njit(cache=True, nogil=True)
def _fit(points: Curve, targets: Curve, weights: Column) -> None:
    """Move the points toward their targets by the affine map of least squares."""
    total = power = 1e-12
    mean = goal = square = direct = mirrored = 0j
    for k in range(len(points)):
        point, target, weight = points[k], targets[k], weights[k]
        total += weight
        mean += weight * point
        goal += weight * target
        power += weight * _square(point)
        square += weight * point * point
        direct += weight * target * point.conjugate()
        mirrored += weight * target * point
    mean, goal = mean * (1 / total), goal * (1 / total)
    power -= total * _square(mean)
    square -= total * mean * mean
    direct -= total * goal * mean.conjugate()
    mirrored -= total * goal * mean
    inverse = 1 / (abs(power * power - _square(square)) + 1e-12)
    turn = (direct * power - mirrored * square.conjugate()) * inverse
    shear = (mirrored * power - direct * square) * inverse
    for k in range(len(points)):
        points[k] = goal + turn * (points[k] - mean) + shear * (points[k] - mean).conjugate()


@njit(cache=True, nogil=True)
def _line(values: Column, weights: Column) -> tuple[float, float]:
    """The offset and slope of the weighted line through the values, against their index."""
    total, sx, sy, sxx, sxy = 1e-30, 0.0, 0.0, 0.0, 0.0
    for k in range(len(values)):
        total += weights[k]
        sx, sy = sx + weights[k] * k, sy + weights[k] * values[k]
        sxx, sxy = sxx + weights[k] * k * k, sxy + weights[k] * k * values[k]
    slope = (total * sxy - sx * sy) / (abs(total * sxx - sx * sx) + 1e-30)
    return (sy - slope * sx) / total, slope


@njit(cache=True, nogil=True, fastmath=True)
def _nearest(point: complex, curve: Curve, near: int, reach: int) -> float:
    """The fractional index, within `reach` of `near`, at which the curve is closest."""
    least, place = 1e30, 0.0
    for j in range(max(near - reach, 0), min(near + reach + 1, len(curve) - 1)):
        step, away = curve[j + 1] - curve[j], point - curve[j]
        along = (away.real * step.real + away.imag * step.imag) / (_square(step) + 1e-12)
        along = min(max(along, 0.0), 1.0)
        miss = _square(away - along * step)
        if miss < least:
            least, place = miss, j + along
    return place


@njit(cache=True, nogil=True)
def _at(curve: Curve, place: float) -> complex:
    j = min(max(int(place), 0), len(curve) - 2)
    return complex(curve[j] + (place - j) * (curve[j + 1] - curve[j]))


@njit(cache=True, nogil=True)
def _square(z: complex) -> float:
    return z.real * z.real + z.imag * z.imag


@njit(cache=True, nogil=True, fastmath=True)
def _median(values: Column, weights: Column) -> float:
    """The weighted median of values below 1, found by halving. It is never 0."""
    low, high = 0.0, 1.0
    for _ in range(13):
        middle = (low + high) / 2
        balance = 0.0
        for k in range(len(values)):
            balance += weights[k] if values[k] < middle else -weights[k]
        low, high = (middle, high) if balance < 0 else (low, middle)
    return high
