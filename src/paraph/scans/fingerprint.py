"""Recognising a copy: the same act of signing, however it was scaled, turned or saved.

The line is made round by its own covariance, which undoes any affine map but a rotation. The sizes
of its angular harmonics, ring by ring, ignore the rotation too. They are fine enough that no hand
repeats them. Nothing here is learned, so fingerprints outlive a change of model.
"""

import math

import numpy as np
from numpy.typing import NDArray

from paraph.scans.line import DX, DY, Line, X, Y, mapped, moments

_RINGS = 10
_RING_WIDTH = 0.3
_SECTORS = 96
_HARMONICS = slice(4, 44)

#: Fingerprints that correlate more than this record one act. The bar rises with each tenfold of
#: fingerprints past ten, so that a long history does not make chance repeats common.
_SAME_ACT = 0.63
_PER_DECADE = 0.06


def fingerprint(line: Line) -> NDArray[np.uint8]:
    steps = line.steps
    for _ in range(3):  # each map changes the steps' lengths, and with them the covariance
        steps = mapped(steps, _rounding(*moments(steps)))
    x, y = steps[:, X], steps[:, Y]
    lengths = np.sqrt(steps[:, DX] ** 2 + steps[:, DY] ** 2)
    ring = np.minimum(np.sqrt(x * x + y * y) / _RING_WIDTH, _RINGS - 1.001)
    sector = ((np.arctan2(y, x) / (2 * np.pi) + 1) * _SECTORS).astype(np.int64) % _SECTORS
    inner = ring.astype(np.int64)
    cell, outward = inner * _SECTORS + sector, (ring - inner) * lengths
    ink = np.bincount(cell, lengths - outward, _RINGS * _SECTORS)
    ink += np.bincount(cell + _SECTORS, outward, _RINGS * _SECTORS)
    sizes = np.sqrt(np.abs(np.fft.rfft(ink.reshape(_RINGS, _SECTORS))[1:, _HARMONICS]))
    # What all signatures share, the fall from ring to ring and harmonic to harmonic, is removed.
    sizes -= np.outer(sizes.sum(axis=1), sizes.sum(axis=0)) / (sizes.sum() + 1e-9)
    levels: NDArray[np.uint8] = (
        (128.5 + 32 * sizes / (sizes.std() + 1e-9)).clip(0, 255).astype(np.uint8)
    )
    return levels.ravel()


def _rounding(x: float, y: float, xx: float, xy: float, yy: float) -> NDArray[np.float64]:
    """The affine map that takes these moments to a centre of zero and a covariance of one."""
    lean = xy / (xx + 1e-4)
    across, down = (xx + 1e-4) ** -0.5, (yy + 1e-4 - lean * xy) ** -0.5
    return np.array([[across, 0, -across * x], [-lean * down, down, down * (lean * x - y)]])


def correlations(own: NDArray[np.uint8], others: NDArray[np.uint8]) -> NDArray[np.float32]:
    first, rest = own.astype(np.float32) - 128, others.astype(np.float32) - 128
    sizes = np.sqrt((first @ first) * np.einsum("ij,ij->i", rest, rest))
    found: NDArray[np.float32] = rest @ first / (sizes + 1e-9)
    return found


def copies(own: NDArray[np.uint8], others: NDArray[np.uint8]) -> NDArray[np.bool_]:
    decades = max(math.log10(max(len(others), 1)) - 1, 0)
    return correlations(own, others) > _SAME_ACT + _PER_DECADE * decades
