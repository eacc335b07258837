"""Dynamic time warping: the cheapest way to pair the frames of two movements in order.

Frames are rows of bytes, so that the cost of a pair is a single instruction on most processors.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from paraph.kinds import Floats

#: A pair of frames costs the L1 distance between this many of their first columns.
WIDTH = 16
#: Paired frames lie within this share of the whole from each other.
BAND = 0.25
#: Added for each step that holds one movement still.
STALL = 72

_FAR = 2**30

#: (frames, at least WIDTH), contiguous.
Frames = NDArray[np.uint8]
#: (steps, 2) paired frames, from the last to the first.
Path = NDArray[np.int32]


@intrinsic
def _cost(typing: Any, a: Any, i: Any, b: Any, j: Any) -> Any:
    """`abs(a[i, :WIDTH] - b[j, :WIDTH]).sum()`, in vector form. LLVM does not find it in a loop."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        narrow, wide = (ir.VectorType(ir.IntType(bits), WIDTH) for bits in (8, 32))

        def load(at: int) -> Any:
            array = context.make_array(signature.args[at])(context, builder, arguments[at])
            offset = builder.mul(arguments[at + 1], builder.extract_value(array.shape, 1))
            start = builder.bitcast(builder.gep(array.data, [offset]), narrow.as_pointer())
            return builder.zext(builder.load(start, align=1, typ=narrow), wide)

        difference = builder.sub(load(0), load(2))
        negative = builder.icmp_signed("<", difference, wide(None))
        size = builder.select(negative, builder.sub(wide(None), difference), difference)
        add = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(wide.element, [wide]),
            f"llvm.vector.reduce.add.v{WIDTH}i32",
        )
        return builder.call(add, [size])

    if a.layout == b.layout == "C" and a.dtype == b.dtype == types.uint8:
        return types.uint32(a, types.intp, b, types.intp), generate
    return None


@njit(cache=True, nogil=True)
def warp(a: Frames, b: Frames) -> tuple[float, Path]:
    """The mean cost of the best path, and that path.

    A pair counts twice when both movements advance, so every path has the same total weight.
    """
    n, m = len(a), len(b)
    totals = np.full((n + 1, m + 1), _FAR, np.int32)
    totals[0, 0] = 0
    for i in range(n):
        middle = (i + 0.5) / n
        low, high = max(0, int((middle - BAND) * m)), min(m, int((middle + BAND) * m) + 1)
        row, next_row = np.uint64(i), np.uint64(i + 1)
        best = np.int64(_FAR)
        diagonal = np.int64(totals[row, low])
        for j in range(low, high):
            # Unsigned indices spare Numba's test for negative ones.
            column = np.uint64(j + 1)
            cost, up = np.int64(_cost(a, i, b, j)), np.int64(totals[row, column])
            best = min(min(diagonal + cost, up + STALL) + cost, best + (cost + STALL))
            totals[next_row, column] = best
            diagonal = up
    path = np.empty((n + m, 2), np.int32)
    i, j, steps = n - 1, m - 1, 0
    while i >= 0 and j >= 0:
        path[steps, 0], path[steps, 1] = i, j
        steps += 1
        both = totals[i, j] + np.int64(_cost(a, i, b, j)) - STALL
        up, left = totals[i, j + 1], totals[i + 1, j]
        i -= min(both, up) <= left
        j -= both <= up or left < up
    return totals[n, m] / (n + m), path[:steps]


@njit(cache=True, nogil=True)
def differences(a: Frames, b: Frames, path: Path, first: int, end: int) -> float:
    """The mean difference along a path, of the columns from `first` up to `end`."""
    total = np.int64(0)
    for step in range(len(path)):
        i, j = np.uint64(path[step, 0]), np.uint64(path[step, 1])
        for column in range(first, end):
            total += abs(np.int64(a[i, np.uint64(column)]) - np.int64(b[j, np.uint64(column)]))
    return float(total) / (len(path) * (end - first))


@njit(cache=True, nogil=True)
def frame_costs(a: Frames, b: Frames, path: Path, side: int, scale: float) -> Floats:
    """The mean cost of each frame of `a` (side 0) or `b` (side 1), times `scale`."""
    costs = np.empty(path[0, side] + 1, np.float32)
    total = count = np.int64(0)
    for step in range(len(path)):
        frame = path[step, side]
        total += np.int64(_cost(a, path[step, 0], b, path[step, 1]))
        count += 1
        if step + 1 == len(path) or path[step + 1, side] != frame:
            costs[frame] = total * scale / count
            total = count = np.int64(0)
    return costs
