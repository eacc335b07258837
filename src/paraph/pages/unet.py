"""A small convolutional network in the shape of a U, run with NumPy.

The plan is written once, in `flow`; training runs the same plan on PyTorch layers.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

import cv2
import numpy as np
from numpy.lib.stride_tricks import as_strided

from paraph.scans.ink_paper import Plane

T = TypeVar("T")

_BAND = 120_000  # floats unfolded at a time, so that they stay in the processor's cache
_INPUT = np.sqrt(np.arange(256, dtype=np.float32) / 255)  # lifts pencil toward ink


class Plan(NamedTuple):
    name: str
    channels: int
    #: Side of the squares of pixels that are stacked into channels on the way in.
    block: int
    #: Channels at each level; every level halves the resolution.
    widths: tuple[int, ...]
    #: The level that the way back up stops at. Each cell of it gives 2 x 2 outputs.
    last_level: int
    outputs: int

    @property
    def stride(self) -> int:
        """Input pixels along one output."""
        return int(self.block * 2**self.last_level // 2)


def flow(
    plan: Plan, x: T, layer: Callable[[str, T, int, int, int], T], merge: Callable[[T, T], T]
) -> T:
    """Run `layer(name, input, channels, kernel, stride)` down the levels and back up.

    3 x 3 layers are rectified and 1 x 1 layers are linear. `merge` doubles the resolution of its
    first argument and adds the second.
    """
    levels = []
    for level, width in enumerate(plan.widths):
        x = layer(f"down{level}", x, width, 3, 2 if level else 1)
        for again in range(3 if level == len(plan.widths) - 1 else 1):
            x = layer(f"across{level}{again}", x, width, 3, 1)
        levels.append(x)
    for level in reversed(range(plan.last_level, len(plan.widths) - 1)):
        x = merge(layer(f"narrow{level}", x, plan.widths[level], 1, 1), levels[level])
        x = layer(f"up{level}", x, plan.widths[level], 3, 1)
    return layer("out", x, 4 * plan.outputs, 1, 1)


def folded(plan: Plan, dark: Plane) -> Plane:
    """The input for a picture of darkness, padded with paper to a size that halves evenly."""
    unit, block = plan.block << (len(plan.widths) - 1), plan.block
    dark = cv2.copyMakeBorder(
        dark, 0, -len(dark) % unit, 0, -dark.shape[1] % unit, cv2.BORDER_CONSTANT
    )
    rows, columns = len(dark) // block, dark.shape[1] // block
    squares = dark.reshape(rows, block, columns, -1).transpose(0, 2, 1, 3).reshape(rows, -1)
    return cv2.LUT(squares, _INPUT).reshape(rows, columns, -1)


def run(plan: Plan, weights: Mapping[str, Plane], dark: Plane) -> Plane:
    """(height / stride, width / stride, outputs) logits for a picture of darkness."""

    def layer(name: str, x: Plane, _channels: int, kernel: int, stride: int) -> Plane:
        matrix, bias = weights[f"{plan.name}.{name}.weight"], weights[f"{plan.name}.{name}.bias"]
        if kernel == 3:
            return convolve(x, matrix, bias, stride)
        mixed: Plane = x.reshape(-1, x.shape[2]) @ matrix + bias
        return mixed.reshape(*x.shape[:2], -1)

    def merge(coarse: Plane, fine: Plane) -> Plane:
        fine.reshape(len(coarse), 2, *fine.shape[1:])[:] += coarse.repeat(2, axis=1)[:, None]
        return fine

    cells = flow(plan, folded(plan, dark), layer, merge)
    rows, columns = cells.shape[:2]
    logits = cells.reshape(rows, columns, plan.outputs, 2, 2).transpose(0, 3, 1, 4, 2)
    logits = logits.reshape(2 * rows, 2 * columns, plan.outputs)
    return logits[: -(-len(dark) // plan.stride), : -(-dark.shape[1] // plan.stride)]


def convolve(x: Plane, matrix: Plane, bias: Plane, stride: int) -> Plane:
    """A rectified 3 x 3 convolution of (height, width, channels) by (9 * channels, outputs)."""
    height, width, channels = x.shape
    padded = np.zeros((height + 2, width + 2, channels), np.float32)
    padded[1:-1, 1:-1] = x
    rows, columns = height // stride, width // stride
    down, across, item = padded.strides
    windows = as_strided(
        padded, (rows, columns, 3, 3 * channels), (stride * down, stride * across, down, item)
    )
    result = np.empty((rows, columns * len(bias)), np.float32)
    biases, band = np.tile(bias, columns), max(_BAND // (9 * channels * columns), 1)
    for top in range(0, rows, band):
        part = result[top : top + band]
        unfolded = windows[top : top + band].reshape(-1, 9 * channels)
        np.matmul(unfolded, matrix, out=part.reshape(-1, len(bias)))
        part += biases
        np.maximum(part, 0, out=part)
    return result.reshape(rows, columns, -1)
