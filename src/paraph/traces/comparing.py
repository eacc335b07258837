"""From the features of two traces to the evidence of how they differ."""

import numpy as np
from numba import njit

from paraph.kinds import Floats
from paraph.traces.features import MIRRORED, PRESSURE, ROWS, SPEED, STEPS
from paraph.traces.warping import WIDTH, Frames, differences, frame_costs, warp

#: Which way up two traces fit is settled on every so many frames.
_GLANCE = 8


@njit(cache=True, nogil=True)
def compare(a: Frames, b: Frames, pressed: bool, upright: bool) -> tuple[Floats, Floats, Floats]:
    """The distances of course, dynamics and pressure, and the cost of each frame of `a` and `b`."""
    a = facing(a, b, upright)[0]
    cost, path = warp(a, b)
    scale = 1 / (STEPS * WIDTH)
    distances = np.empty(3, np.float32)
    distances[0] = cost * scale
    distances[1] = differences(a, b, path, np.int64(SPEED), np.int64(PRESSURE)) / STEPS
    distances[2] = np.nan
    if pressed:
        distances[2] = differences(a, b, path, np.int64(PRESSURE), np.int64(ROWS)) / STEPS
    of_a, of_b = (
        frame_costs(a, b, path, np.int64(0), scale),
        frame_costs(a, b, path, np.int64(1), scale),
    )
    return distances, of_a, of_b


@njit(cache=True, nogil=True)
def facing(a: Frames, b: Frames, upright: bool) -> tuple[Frames, bool]:
    """`a` the way up that fits `b`, and whether that is upside down. If `upright`, it is not."""
    if upright:
        return a, False
    glance, other = _every(a, np.int64(_GLANCE)), _every(b, np.int64(_GLANCE))
    if warp(glance, other)[0] <= warp(_mirror(glance), other)[0]:
        return a, False
    return _mirror(a), True


@njit(cache=True, nogil=True)
def _every(frames: Frames, stride: int) -> Frames:
    some = np.empty((len(frames) // stride, ROWS), np.uint8)
    for i in range(len(some)):
        for column in range(ROWS):
            some[i, column] = frames[i * stride, column]
    return some


@njit(cache=True, nogil=True)
def _mirror(frames: Frames) -> Frames:
    turned: Frames = _every(frames, np.int64(1))
    for column in MIRRORED:
        for i in range(len(turned)):
            turned[i, column] = 256 - turned[i, column]
    return turned
