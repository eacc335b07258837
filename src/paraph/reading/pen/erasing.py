"""Which points of a drawing an eraser took away."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from paraph.errors import TooLarge
from paraph.signatures.trace import Column, Trace

#: Over a minute of rubbing. Each is tried against every earlier point, so there must be a limit.
MAX_ERASER_POINTS = 5_000
#: An eraser that only nicks a line, over fewer points than this, does not undo the movement.
SHORTEST_CUT = 4


def erased(trace: Trace, radii: Column) -> NDArray[np.bool_]:
    """Mark the eraser's own points, which have a radius, and the earlier ink that they cover."""
    if np.count_nonzero(radii) > MAX_ERASER_POINTS:
        raise TooLarge(f"The drawing has more eraser points than the limit, {MAX_ERASER_POINTS:,}.")
    gone = _covered(trace.x, trace.y, trace.stroke, radii)
    run = np.cumsum(np.diff(2 * trace.stroke + gone, prepend=0) != 0)
    needed = np.minimum(SHORTEST_CUT, np.bincount(trace.stroke)[trace.stroke])
    cut: NDArray[np.bool_] = gone & (np.bincount(run)[run] >= needed)
    return cut


@njit(cache=True, nogil=True)
def _covered(x: Column, y: Column, stroke: NDArray[np.int64], radii: Column) -> NDArray[np.bool_]:
    gone = np.zeros(len(x), np.bool_)
    for end in range(len(x)):
        if radii[end] == 0:
            continue
        gone[end] = True
        start = end - 1 if end and stroke[end - 1] == stroke[end] else end
        x0, y0, reach = x[start], y[start], radii[end] ** 2
        dx, dy = x[end] - x0, y[end] - y0
        inverse = 1 / (dx * dx + dy * dy + 1e-30)
        for i in range(start):
            along = min(max(((x[i] - x0) * dx + (y[i] - y0) * dy) * inverse, 0.0), 1.0)
            gone[i] |= (x[i] - x0 - along * dx) ** 2 + (y[i] - y0 - along * dy) ** 2 <= reach
    return gone
