"""Dynamic time warping: the cheapest way to pair the frames of two movements in order."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from paraph.kinds import Floats

#: Paired frames lie within this share of the whole from each other.
BAND = 0.25
#: Added for each step that holds one movement still.
STALL = 3.0

_FAR = np.float32(1e30)


@njit(cache=True, nogil=True, fastmath=True)
def warp(a: Floats, b: Floats) -> tuple[float, NDArray[np.int32]]:
    """The mean cost of the best path, and its (steps, 2) pairs of frames, from last to first.

    `a` and `b` are (features, frames). A pair costs its L1 distance, twice over when both
    movements advance, so that every path has the same total weight.
    """
    n, m = a.shape[1], b.shape[1]
    stall = np.float32(STALL)
    costs = np.empty((n, m), np.float32)
    totals = np.full((n + 1, m + 1), _FAR, np.float32)
    totals[0, 0] = 0
    for i in range(n):
        low, high = band(i, n, m)
        cost = costs[i, low:high]
        _distances(a, i, b, low, cost)
        above, here = totals[i, low:], totals[i + 1, low + 1 :]
        # Steps from the row above do not wait for each other, so they run in vector lanes.
        for j in range(len(cost)):
            here[j] = min(above[j] + cost[j], above[j + 1] + stall) + cost[j]
        best = _FAR
        for j in range(len(cost)):
            best = min(here[j], best + (cost[j] + stall))
            here[j] = best
    path = np.empty((n + m, 2), np.int32)
    i, j, steps = n - 1, m - 1, 0
    while i >= 0 and j >= 0:
        path[steps, 0], path[steps, 1] = i, j
        steps += 1
        both = totals[i, j] + costs[i, j] - stall
        up, left = totals[i, j + 1], totals[i + 1, j]
        i -= min(both, up) <= left
        j -= both <= up or left < up
    return totals[n, m] / (n + m), path[:steps]


@njit(cache=True, nogil=True, inline="always")
def band(i: int, n: int, m: int) -> tuple[int, int]:
    """The range of the m frames that frame `i` of n may be paired with."""
    middle = (i + 0.5) / n
    return max(0, int((middle - BAND) * m)), min(m, int((middle + BAND) * m) + 1)


@njit(cache=True, nogil=True, fastmath=True, inline="always")
def _distances(a: Floats, i: int, b: Floats, low: int, out: Floats) -> None:
    """From frame `i` of `a` to the frames of `b` from `low` on. Rows are taken four at a time."""
    for j in range(len(out)):
        out[j] = 0
    for row in range(0, len(a), 4):
        a0, a1, a2, a3 = a[row, i], a[row + 1, i], a[row + 2, i], a[row + 3, i]
        b0, b1, b2, b3 = b[row, low:], b[row + 1, low:], b[row + 2, low:], b[row + 3, low:]
        for j in range(len(out)):
            out[j] += abs(a0 - b0[j]) + abs(a1 - b1[j]) + abs(a2 - b2[j]) + abs(a3 - b3[j])


@njit(cache=True, nogil=True, fastmath=True)
def along(
    a: Floats, b: Floats, path: NDArray[np.int32], rows: int
) -> tuple[Floats, Floats, Floats]:
    """The mean difference along a path: of each feature, and of the first `rows` at each frame."""
    by_row = np.zeros(len(a), np.float32)
    of_a, of_b = np.zeros((2, a.shape[1]), np.float32), np.zeros((2, b.shape[1]), np.float32)
    for step in range(len(path)):
        i, j = np.uint32(path[step, 0]), np.uint32(path[step, 1])
        cost = np.float32(0)
        for row in range(len(a)):
            difference = abs(a[row, i] - b[row, j])
            by_row[row] += difference
            cost += difference if row < rows else np.float32(0)
        of_a[0, i] += cost
        of_b[0, j] += cost
        of_a[1, i] += rows
        of_b[1, j] += rows
    for row in range(len(a)):
        by_row[row] /= len(path)
    return by_row, of_a[0] / of_a[1], of_b[0] / of_b[1]
