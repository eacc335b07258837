"""Regions of a centre line, and what the strokes look like around each, from near to far."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numba import njit

from paraph.kinds import Floats
from paraph.scans.line import DX, DY, THIN, TREMOR, TURN, Line, X, Y, step_length

# Lengths are in units of the signature's size.
_PIXEL = 0.07
_CELL = 0.18
#: Ink farther than this from the centre is ignored.
_REACH = 14.0

MAX_REGIONS = 320

_DIRECTIONS = 8
_END, _FORK, _THIN, _TREMOR = range(_DIRECTIONS, _DIRECTIONS + 4)
_CHANNELS = _DIRECTIONS + 4


def _ring(radius: float, count: int) -> Floats:
    angles = 2 * np.pi * np.arange(count) / count
    return np.vstack([[0, 0], radius * np.column_stack([np.cos(angles), np.sin(angles)])]).astype(
        np.float32
    )


#: Where each level of the pyramid is sampled, in its own pixels.
_RINGS = (_ring(1.5, 8), _ring(1.8, 8), _ring(1.8, 8), _ring(1.8, 6))
_GAIN = 1.6

FEATURES = _CHANNELS * sum(map(len, _RINGS))


class Patches(NamedTuple):
    #: (regions, 2) Where each region is, in the line's coordinates.
    points: Floats
    #: (regions,) The length of stroke in each.
    lengths: Floats
    #: (regions, FEATURES)
    features: Floats


def patches_of(line: Line, thin: int = THIN) -> Patches:
    """`thin` is the column of the steps that tells how thin a stroke is."""
    steps = line.steps
    low = np.array([max(steps[:, axis].min(), -_REACH) for axis in (X, Y)], float)
    high = np.array([min(steps[:, axis].max(), _REACH) for axis in (X, Y)], float)
    points, lengths = _regions(steps, low, high)
    # The grid is tied to the line's centre, so that a stray mark does not shift it.
    coarsest = 2 ** (len(_RINGS) - 1)
    corner = np.floor(low / (_PIXEL * coarsest) - 1.5) * _PIXEL * coarsest
    across, down = ((high - corner) / (_PIXEL * coarsest) + 2.5).astype(int) * coarsest
    plane: Floats = np.zeros((down, across, _CHANNELS), np.float32)
    _paint(steps, thin, corner[0], corner[1], plane)
    features = np.zeros((len(points), FEATURES), np.float32)
    places, column = ((points - corner) / _PIXEL).astype(np.float32), 0
    for level, ring in enumerate(_RINGS):
        if level:
            plane, places = np.asarray(cv2.pyrDown(plane), np.float32), places / 2
        _sample(plane, places, ring, np.float32(_GAIN**level), features, column)
        column += len(ring) * _CHANNELS
    np.sqrt(features, out=features)
    features -= 0.15
    features *= 3
    return Patches(points, lengths, features)


def _regions(steps: Floats, low: np.ndarray, high: np.ndarray) -> tuple[Floats, Floats]:
    """The middle of the line's course through each cell of a grid, and its length there."""
    corner = np.floor(low / _CELL) * _CELL
    across, down = ((high - corner) / _CELL).astype(int) + 1
    sums = np.zeros((down, across, 3), np.float32)
    _gather(steps, corner[0], corner[1], sums)
    cells = sums[sums[..., 2] > min(_CELL, sums[..., 2].max()) / 2]
    if len(cells) > MAX_REGIONS:
        cells = cells[np.sort(np.argsort(-cells[:, 2], kind="stable")[:MAX_REGIONS])]
    # Both edges of a stroke are in the line, so one stroke across a cell is twice its side.
    lengths = np.minimum(cells[:, 2] / 2, _CELL, dtype=np.float32)
    return np.divide(cells[:, :2], cells[:, 2:], dtype=np.float32), lengths


@njit(cache=True, nogil=True, fastmath=True)
def _gather(steps: Floats, left: float, top: float, sums: Floats) -> None:
    for i in range(len(steps)):
        x, y = (steps[i, X] - left) / _CELL, (steps[i, Y] - top) / _CELL
        if 0 <= x < sums.shape[1] and 0 <= y < sums.shape[0]:
            length = step_length(steps, i)
            sums[int(y), int(x), 0] += length * steps[i, X]
            sums[int(y), int(x), 1] += length * steps[i, Y]
            sums[int(y), int(x), 2] += length


@njit(cache=True, nogil=True, fastmath=True)
def _paint(steps: Floats, thin: int, left: float, top: float, plane: Floats) -> None:
    """Share each step among the four nearest pixels and the two nearest directions."""
    for i in range(len(steps)):
        x, y = (steps[i, X] - left) / _PIXEL, (steps[i, Y] - top) / _PIXEL
        if not (0 <= x < plane.shape[1] - 1 and 0 <= y < plane.shape[0] - 1):
            continue
        length = step_length(steps, i) / _PIXEL
        direction = (math.atan2(steps[i, DY], steps[i, DX]) / math.pi + 2) * _DIRECTIONS
        lower, beyond = int(direction), direction - int(direction)
        # An outline turns sharply one way around an end, and the other way inside a fork.
        bend = _END if steps[i, TURN] < 0 else _FORK
        sharpness = max(abs(steps[i, TURN]) - 4 * _PIXEL * length, 0.0) / 2
        for row in range(int(y), int(y) + 2):
            for column in range(int(x), int(x) + 2):
                share = (1 - abs(x - column)) * (1 - abs(y - row))
                plane[row, column, lower % _DIRECTIONS] += share * length * (1 - beyond)
                plane[row, column, (lower + 1) % _DIRECTIONS] += share * length * beyond
                plane[row, column, bend] += share * sharpness
                plane[row, column, _THIN] += share * length * steps[i, thin] * 2
                plane[row, column, _TREMOR] += share * length * steps[i, TREMOR] * 5


@njit(cache=True, nogil=True, fastmath=True)
def _sample(
    plane: Floats, places: Floats, ring: Floats, gain: np.float32, features: Floats, column: int
) -> None:
    """Write the plane's channels, interpolated at each spot of the ring around each place."""
    down, across, _ = plane.shape
    flat, one = plane.reshape(-1), np.float32(1)
    for i in range(len(places)):
        for spot in range(len(ring)):
            x, y = places[i, 0] + ring[spot, 0], places[i, 1] + ring[spot, 1]
            if not (0 <= x < across - 1 and 0 <= y < down - 1):
                continue
            right, below = x - np.float32(int(x)), y - np.float32(int(y))
            # Unsigned indices spare the test for negative ones, which would stop vectorising.
            upper = np.uint64((int(y) * across + int(x)) * _CHANNELS)
            lower = upper + np.uint64(across * _CHANNELS)
            into = np.uint64(column + spot * _CHANNELS)
            for channel in range(_CHANNELS):
                this, next_ = np.uint64(channel), np.uint64(channel + _CHANNELS)
                top = (one - right) * flat[upper + this] + right * flat[upper + next_]
                bottom = (one - right) * flat[lower + this] + right * flat[lower + next_]
                features[i, into + this] = gain * ((one - below) * top + below * bottom)
