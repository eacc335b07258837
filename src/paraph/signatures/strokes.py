"""Tidying a trace: strays dropped, the clock repaired, unmarked pen lifts found."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from paraph.errors import NoSignature
from paraph.signatures.trace import Column, Trace

Flags = NDArray[np.bool_]

#: A step is a leap if it is this share of the signature's size, and this many times its neighbours.
LEAP_SIZE = 0.1
LEAP_RATIO = 5.0
#: A stroke under this share of the largest is a speck, and a stray if it lies this far outside.
SPECK_SIZE = 0.05
STRAY_DISTANCE = 0.3
#: A resting pen flickers between neighbouring positions. Writing spans more than this many.
FEWEST_STEPS = 4
#: A pen lift takes more than these seconds, and moves the pen more than this share of the size.
LIFT_TIME = 0.0275
LIFT_SIZE = 0.02
#: A clock that steps back by more seconds than this was restarted.
CLOCK_RESTART = 0.1

#: Seconds in each unit of time, and the step and duration that tell which unit a trace uses.
_UNITS = (1.0, 1e-3, 1e-6, 1e-9)
_USUAL_STEP = 0.008
_USUAL_DURATION = 3.0
#: Seconds are rounded to this, so that the unit and origin of time leave no trace in them.
_TICK = 1e-5


class Strokes(NamedTuple):
    """The points that belong to the signature."""

    x: Column
    y: Column
    #: Seconds from the first point, never falling.
    t: Column | None
    pressure: Column | None
    #: True at the first point of each stroke.
    first: Flags


def tidy(trace: Trace) -> Strokes:
    """Keep what the writer meant. Raises `NoSignature` if the pen never moved."""
    x, y, t, pressure = trace.x, trace.y, trace.t, trace.pressure
    if not len(x):
        raise NoSignature("The drawing is empty.")
    keep, first = _sift(x, y, trace.stroke, trace.marked)
    if not keep.all():
        x, y, first = x[keep], y[keep], first[keep]
        t = None if t is None else t[keep]
        pressure = None if pressure is None else pressure[keep]
    if not _travels(x, y, first):
        raise NoSignature("The drawing holds no signature, only taps, noise or a few points.")
    if t is not None:
        unit, step, long_step = _clock(t)
        t = _repair(t, unit, step)
        if not trace.marked:
            _mark_lifts(x, y, t, max(LIFT_TIME, 2.5 * long_step), first)
    return Strokes(x, y, t, pressure, first)


def _clock(t: Column) -> tuple[float, float, float]:
    """The unit of these times, their usual step and a long one, all in seconds."""
    steps = t[1:] - t[:-1]
    steps = steps[steps > 0]
    if not len(steps):
        return 0.0, _USUAL_STEP, _USUAL_STEP
    steps.sort()
    step = float(steps[len(steps) // 2])
    off_step = math.log(step) - math.log(_USUAL_STEP)
    off_duration = math.log(step * len(steps)) - math.log(_USUAL_DURATION)
    unit = min(
        _UNITS, key=lambda u: abs(off_step + math.log(u)) + 2 * abs(off_duration + math.log(u))
    )
    return unit, step * unit, float(steps[len(steps) * 85 // 100]) * unit


@njit(cache=True, nogil=True)
def _mark_lifts(x: Column, y: Column, t: Column, gap: float, first: Flags) -> None:
    """In a trace that marks no strokes, start one wherever the recording broke off."""
    least = LIFT_SIZE * size_of(x, y)
    for i in range(1, len(x)):
        first[i] |= t[i] - t[i - 1] > gap and distance(x, y, i - 1, i) > least


@njit(cache=True, nogil=True)
def distance(x: Column, y: Column, a: int, b: int) -> float:
    return math.sqrt((x[a] - x[b]) ** 2 + (y[a] - y[b]) ** 2)


@njit(cache=True, nogil=True)
def _repair(t: Column, unit: float, step: float) -> Column:
    """Seconds that never fall. Points that share a time are spread over the step that follows."""
    n = len(t)
    seconds = np.zeros(n)
    latest, start = t[0], 0
    for i in range(1, n + 1):
        gap = (t[i] - latest) * unit if i < n else step
        if gap < -CLOCK_RESTART:
            gap = CLOCK_RESTART
        if gap > 0:
            for j in range(start + 1, i):
                seconds[j] = seconds[start] + min(gap, step) * (j - start) / (i - start)
            if i < n:
                seconds[i] = seconds[start] + gap
                latest, start = t[i], i
    for i in range(n):
        seconds[i] = math.floor(seconds[i] / _TICK + 0.5) * _TICK
    return seconds


@njit(cache=True, nogil=True)
def _sift(x: Column, y: Column, stroke: NDArray[np.int64], marked: bool) -> tuple[Flags, Flags]:
    """Which points to keep, and which start a stroke."""
    n = len(x)
    far = LEAP_SIZE * size_of(x, y)
    # steps[i + 1] is the ink that leads to point i: none at the start of a stroke, or past the end.
    steps = np.zeros(n + 3)
    for i in range(1, n):
        steps[i + 1] = distance(x, y, i - 1, i) if stroke[i] == stroke[i - 1] else 0.0
    keep = np.zeros(n, np.bool_)
    first = np.zeros(n, np.bool_)
    previous = -1
    for i in range(n):
        # A palm that lands in mid-stroke sends one point far away and the next one back.
        around = max(steps[i], steps[i + 3])
        leap = max(far, LEAP_RATIO * around)
        away = around > 0 and min(steps[i + 1], steps[i + 2]) > leap
        if away and distance(x, y, i - 1, i + 1) < leap:
            continue
        keep[i] = True
        first[i] = previous < 0 or stroke[i] != stroke[previous]
        # Any other leap starts a stroke. Where strokes are marked, it can only shed an end.
        if previous == i - 1 and not (marked and steps[i] > 0 and steps[i + 2] > 0):
            beside = max(steps[i], steps[i + 2])
            first[i] |= beside > 0 and steps[i + 1] > max(far, LEAP_RATIO * beside)
        previous = i
    _drop_strays(x, y, keep, first)
    return keep, first


@njit(cache=True, nogil=True)
def size_of(x: Column, y: Column) -> float:
    """About the signature's diagonal, by a measure that one far point hardly moves."""
    n = len(x)
    centre_x = centre_y = spread = 0.0
    for i in range(n):
        centre_x += x[i] / n
        centre_y += y[i] / n
    for i in range(n):
        spread += math.sqrt((x[i] - centre_x) ** 2 + (y[i] - centre_y) ** 2) / n
    return 4 * spread


@njit(cache=True, nogil=True)
def _drop_strays(x: Column, y: Column, keep: Flags, first: Flags) -> None:
    """Unmark specks far from the writing, or everything if there are only specks."""
    left, right = np.zeros(len(x)), np.zeros(len(x))
    top, bottom = np.zeros(len(x)), np.zeros(len(x))
    count = 0
    for i in range(len(x)):
        if first[i]:
            left[count] = right[count] = x[i]
            top[count] = bottom[count] = y[i]
            count += 1
        elif keep[i]:
            s = count - 1
            left[s], right[s] = min(left[s], x[i]), max(right[s], x[i])
            top[s], bottom[s] = min(top[s], y[i]), max(bottom[s], y[i])
    largest = 0.0
    for s in range(count):
        largest = max(largest, right[s] - left[s], bottom[s] - top[s])
    x0 = y0 = math.inf
    x1 = y1 = -math.inf
    for s in range(count):
        if max(right[s] - left[s], bottom[s] - top[s]) > SPECK_SIZE * largest:
            x0, x1 = min(x0, left[s]), max(x1, right[s])
            y0, y1 = min(y0, top[s]), max(y1, bottom[s])
    margin = STRAY_DISTANCE * max(x1 - x0, y1 - y0)
    s = -1
    for i in range(len(x)):
        s += first[i]
        if max(x0 - left[s], right[s] - x1, y0 - top[s], bottom[s] - y1) > margin:
            keep[i] = False


@njit(cache=True, nogil=True)
def _travels(x: Column, y: Column, first: Flags) -> bool:
    """Whether the pen goes somewhere, in steps that are small beside the whole."""
    size = size_of(x, y)
    smallest, total = math.inf, 0.0
    for i in range(1, len(x)):
        step = distance(x, y, i - 1, i)
        if step > 0 and not first[i]:
            smallest = min(smallest, step)
            total += step
    return bool(FEWEST_STEPS * max(smallest, total / max(len(x), 1)) < size)
