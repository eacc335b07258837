"""Cleaning: from a scan's ink to the centre line of its strokes, free of position, size and pen.

The outline of the ink is smoothed and moved inward by half the pen's width, so that both edges of a
stroke fall on its middle. Unlike thinning, this grows no spurs and keeps touching strokes apart.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray

from paraph.errors import NoSignature
from paraph.kinds import Floats
from paraph.scans.ink import EDGE, extract_ink
from paraph.signatures import Scan

#: The outline is smoothed over, and sampled at, this share of the signature's size.
_STEP = 0.03
#: A turn sharper than this, in radians, is a corner and no tremor.
_CORNER = 0.25

#: The columns of `Line.steps`.
X, Y, DX, DY, TURN, ROUGHLY_THIN, TREMOR, THIN = range(8)
_PROBES = 9


@dataclass(frozen=True, eq=False)
class Line:
    """Short steps along the strokes, centred, and scaled by their spread."""

    #: (steps, 8) Position, direction times length, the turn made there in radians, how much
    #: thinner than usual the stroke is by the mask, how much the turn differs from its
    #: neighbours', and the thinness again, to a fraction of a pixel.
    steps: Floats
    #: The standard deviations of x and y.
    width: float
    height: float
    #: The logarithm of how many times longer than broad it is, whichever way it points.
    elongation: float
    #: (2, 3) The affine map from pixels of the ink's mask to these coordinates.
    from_mask: NDArray[np.float64]
    faults: tuple[str, ...] = ()
    suspicions: tuple[str, ...] = ()
    #: The paper to the left and to the right of the ink, in pixels of its mask.
    room: tuple[float, float] = (math.inf, math.inf)
    #: For learning only: the same act, from a poorer scan.
    worn: "Line | None" = None

    @classmethod
    def of(cls, steps: Floats) -> Self:
        """Centre and scale any steps."""
        x, y, xx, xy, yy = moments(steps)
        least = 4e-4 * (xx + yy)
        broad, long = np.sqrt(np.linalg.eigvalsh([[xx, xy], [xy, yy]]) + least).tolist()
        size = math.sqrt(broad * long)
        width, height = math.sqrt(xx + least) / size, math.sqrt(yy + least) / size
        frame = np.array([[1, 0, -x], [0, 1, -y]]) / size
        return cls(mapped(steps, frame), width, height, math.log(long / broad), frame)

    def warped(self, matrix: NDArray[np.float64]) -> Self:
        """The line of the same signature after a linear map (2, 2)."""
        return self.of(mapped(self.steps, np.column_stack([matrix, [0, 0]])))


def rotation(angle: float) -> NDArray[np.float64]:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def centre_line(scan: Scan) -> Line:
    """Clean a scan, or raise `NoSignature`."""
    ink = extract_ink(scan)
    outlines, _ = cv2.findContours(ink.mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    corners = np.concatenate(outlines)[:, 0].astype(np.float32)
    starts = np.cumsum([0, *map(len, outlines)])
    size = np.sqrt(corners[::7, 0].std() * corners[::7, 1].std())
    steps = _trace_outlines(corners, starts, max(_STEP * float(size), 1.0))
    if len(steps) < 16:
        raise NoSignature("The picture holds too little ink to be a signature.")
    _move_to_middle(steps, ink.mask)
    _measure_thinness(steps, ink.depth, ink.width / 2 + 1)
    return replace(Line.of(steps), faults=ink.faults, suspicions=ink.suspicions, room=ink.room)


@njit(cache=True, nogil=True, fastmath=True)
def _trace_outlines(corners: Floats, starts: NDArray[np.int64], smoothing: float) -> Floats:
    """Steps along closed outlines, each `corners[starts[i]:starts[i + 1]]`."""
    reach = int(2.5 * smoothing + 1)
    steps = np.zeros((len(corners), 8), np.float32)
    kernel = np.zeros(2 * reach + 1, np.float32)
    total = 0.0
    for tap in range(len(kernel)):
        kernel[tap] = np.exp(-0.5 * ((tap - reach) / smoothing) ** 2)
        total += kernel[tap]
    done = 0
    for outline in range(len(starts) - 1):
        first, length = starts[outline], starts[outline + 1] - starts[outline]
        if length < 4:
            continue
        count = max(3, int(length / smoothing))
        for i in range(count):
            at, x, y = (i * length // count - reach) % length, np.float32(0), np.float32(0)
            for weight in kernel:
                x += weight * corners[first + at, 0]
                y += weight * corners[first + at, 1]
                at = at + 1 if at + 1 < length else 0
            steps[done + i, X], steps[done + i, Y] = x / total, y / total
        for i in range(count):
            before, here, after = done + (i - 1) % count, done + i, done + (i + 1) % count
            ax, ay = steps[here, X] - steps[before, X], steps[here, Y] - steps[before, Y]
            bx, by = steps[after, X] - steps[here, X], steps[after, Y] - steps[here, Y]
            steps[here, DX], steps[here, DY] = (ax + bx) / 2, (ay + by) / 2
            steps[here, TURN] = np.arctan2(ax * by - ay * bx, ax * bx + ay * by)
        for i in range(count):
            for near in range(-3, 4):
                turn = min(max(steps[done + (i + near) % count, TURN], -_CORNER), _CORNER)
                steps[done + i, TREMOR] += turn * ((near == 0) - 1 / 7)
            steps[done + i, TREMOR] = abs(steps[done + i, TREMOR])
        done += count
    return steps[:done]


@njit(cache=True, nogil=True, fastmath=True)
def _move_to_middle(steps: Floats, mask: NDArray[np.uint8]) -> None:
    """Move outline steps inward by half the mean width, noting how thin the stroke is at each."""
    area, perimeter = 0.0, 1e-9
    for i in range(len(steps)):
        area += steps[i, X] * steps[i, DY]
        perimeter += step_length(steps, i)
    half = abs(area) / perimeter
    usual = 2 * half + 1
    for i in range(len(steps)):
        scale = (1 if area > 0 else -1) / (step_length(steps, i) + 1e-6)
        inward_x, inward_y = -scale * steps[i, DY], scale * steps[i, DX]
        width = 0.0
        for halves in range(-3, int(2 * usual)):
            x = int(steps[i, X] + inward_x * halves / 2 + 0.5)
            y = int(steps[i, Y] + inward_y * halves / 2 + 0.5)
            if 0 <= x < mask.shape[1] and 0 <= y < mask.shape[0]:
                width += mask[y, x] / 2
        steps[i, ROUGHLY_THIN] = max(1 - width / usual, 0.0)
        steps[i, X] += half * inward_x
        steps[i, Y] += half * inward_y


@njit(cache=True, nogil=True, fastmath=True)
def _measure_thinness(steps: Floats, depth: NDArray[np.uint8], reach: float) -> None:
    """Compare the ink within `reach` across each step with that across the others."""
    ink, total = 0.0, 1e-9
    for i in range(len(steps)):
        length = step_length(steps, i)
        scale = np.float32(reach / (_PROBES // 2)) / (length + np.float32(1e-6))
        dx, dy = -scale * steps[i, DY], scale * steps[i, DX]
        width = last = np.float32(0)
        for probe in range(_PROBES):
            out = np.float32(probe - _PROBES // 2)
            here = _depth_at(depth, steps[i, X] + out * dx, steps[i, Y] + out * dy)
            if probe:  # the share of the way from the last probe that lies inside the edge
                inside = max(here, np.float32(0)) + max(last, np.float32(0))
                width += inside / (abs(here) + abs(last) + np.float32(1e-3))
            last = here
        steps[i, THIN] = width
        ink, total = ink + length * width, total + length
    for i in range(len(steps)):
        steps[i, THIN] = max(1 - steps[i, THIN] * total / (1.08 * ink + 1e-9), 0.0)


@njit(cache=True, nogil=True, fastmath=True, inline="always")
def _depth_at(depth: NDArray[np.uint8], x: np.float32, y: np.float32) -> np.float32:
    """Above zero on ink. Off the picture there is paper."""
    if not (0 <= x < depth.shape[1] - 1 and 0 <= y < depth.shape[0] - 1):
        return np.float32(-40)
    column, row, one = np.uint32(x), np.uint32(y), np.float32(1)
    right, below = x - np.float32(column), y - np.float32(row)
    top = (one - right) * depth[row, column] + right * depth[row, column + 1]
    bottom = (one - right) * depth[row + 1, column] + right * depth[row + 1, column + 1]
    return np.float32((one - below) * top + below * bottom - np.float32(EDGE + 0.5))


@njit(cache=True, nogil=True, fastmath=True, inline="always")
def step_length(steps: Floats, i: int) -> np.float32:
    return np.float32(np.sqrt(steps[i, DX] * steps[i, DX] + steps[i, DY] * steps[i, DY]))


@njit(cache=True, nogil=True, fastmath=True)
def moments(steps: Floats) -> tuple[float, float, float, float, float]:
    """The line's centre x and y, and its covariances xx, xy and yy."""
    total = x = y = xx = xy = yy = 0.0
    for i in range(len(steps)):
        length, a, b = float(step_length(steps, i)), steps[i, X], steps[i, Y]
        total += length
        x, y = x + length * a, y + length * b
        xx, xy, yy = xx + length * a * a, xy + length * a * b, yy + length * b * b
    x, y = x / total, y / total
    return x, y, max(xx / total - x * x, 0.0), xy / total - x * y, max(yy / total - y * y, 0.0)


@njit(cache=True, nogil=True, fastmath=True)
def mapped(steps: Floats, affine: NDArray[np.float64]) -> Floats:
    """The steps after an affine map (2, 3). Turns are left as they are."""
    moved = steps.copy()
    for i in range(len(steps)):
        for axis in range(2):
            a, b = affine[axis, 0], affine[axis, 1]
            moved[i, X + axis] = a * steps[i, X] + b * steps[i, Y] + affine[axis, 2]
            moved[i, DX + axis] = a * steps[i, DX] + b * steps[i, DY]
    return moved
