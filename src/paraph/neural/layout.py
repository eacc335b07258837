"""Where each layer's numbers lie in a network's one flat array of parameters.

Rows are padded with zeros to whole vectors, so the kernels have no leftover elements to handle.
Gradients and the optimisers' memories share the layout.
"""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import DTypeLike

from paraph.neural.checks import Array

#: Numbers in one vector, and neurons that the kernels take at once.
WIDTH, GROUP = 8, 4

#: Rows of scratch space that the kernels need for one sample.
ROWS = 5

#: One layer. `weights` and `biases` are offsets among the parameters. `below` and `above` are the
#: offsets of its inputs and outputs in one sample's signals. `stride` is the padded row length.
PLACE = np.dtype(
    [(name, np.int64) for name in ("neurons", "stride", "weights", "biases", "below", "above")]
)


def padded(size: int, step: int = WIDTH) -> int:
    return -(-size // step) * step


def aligned_zeros(size: int, dtype: DTypeLike) -> Array:
    """Zeros that start on a cache line, so that no vector straddles two."""
    spare = np.zeros(size + 16, dtype)
    start = -spare.ctypes.data % 64 // spare.itemsize
    return spare[start : start + size]


class Layout:
    """The places of the layers of a network of these sizes."""

    def __init__(self, sizes: tuple[int, ...]) -> None:
        self.sizes = sizes
        self._rows = []
        start = below = 0
        for inputs, neurons in pairwise(sizes):
            stride = padded(inputs)
            biases = start + padded(neurons, GROUP) * stride
            self._rows.append((neurons, stride, start, biases, below, below + stride))
            start, below = biases + padded(neurons), below + stride
        self.places = np.array(self._rows, PLACE)
        self.parameters = start
        self.signals = below + padded(sizes[-1])

    def live(self, dtype: DTypeLike) -> Array:
        """One sample's signals, with 1 for each neuron and 0 for inputs and padding."""
        mask = np.zeros(self.signals, dtype)
        for neurons, *_, above in self._rows:
            mask[above : above + neurons] = 1
        return mask

    def split(self, flat: Array) -> list[tuple[Array, Array]]:
        """Views of each layer's weights (neurons, inputs) and biases (neurons,)."""
        return [
            (
                flat[start : start + neurons * stride].reshape(neurons, stride)[:, :inputs],
                flat[biases : biases + neurons],
            )
            for inputs, (neurons, stride, start, biases, _, _) in zip(
                self.sizes, self._rows, strict=False
            )
        ]


layout_of = lru_cache(maxsize=64)(Layout)
