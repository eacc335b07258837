"""The connected parts of a mask, and which of them belong to the signature."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.scans.ink_paper import Plane


class Parts(NamedTuple):
    """One row for each connected part."""

    #: (parts,) Pixel counts.
    areas: NDArray[np.int64]
    #: (parts, 4) Left, top, right, bottom; the last two are exclusive.
    boxes: NDArray[np.int64]
    #: (parts,) The greatest darkness in each.
    peaks: NDArray[np.uint8]

    def chosen(self, which: NDArray[np.bool_]) -> "Parts":
        return Parts(self.areas[which], self.boxes[which], self.peaks[which])


def find_parts(mask: Plane, dark: Plane) -> tuple[Parts, NDArray[np.intp]]:
    """The parts of a 0/1 mask, and the flat indices of their pixels, part after part."""
    _, labels = cv2.connectedComponents(mask, connectivity=8, ltype=cv2.CV_32S)
    pixels = np.flatnonzero(mask.view(np.bool_))
    owners = labels.ravel()[pixels]
    areas = np.bincount(owners)[1:]
    pixels = pixels[np.argsort(owners, kind="stable")]
    ends = np.cumsum(areas)
    starts = ends - areas
    y = pixels // mask.shape[1]
    x = pixels - y * mask.shape[1]
    left, right = np.minimum.reduceat(x, starts), np.maximum.reduceat(x, starts)
    boxes = np.column_stack([left, y[starts], right + 1, y[ends - 1] + 1])
    return Parts(areas, boxes, np.maximum.reduceat(dark.ravel()[pixels], starts)), pixels


def stroke_width(mask: Plane) -> float:
    """Area over half the outline, which for a long stroke is its width."""
    edges = np.count_nonzero(mask[1:] != mask[:-1]) + np.count_nonzero(mask[:, 1:] != mask[:, :-1])
    return float(8 / np.pi * np.count_nonzero(mask) / max(int(edges), 1))


def gaps(boxes: NDArray[np.int64], others: NDArray[np.int64]) -> NDArray[np.float64]:
    """(boxes, others) The distance between each pair of boxes; 0 where they overlap."""
    apart = np.maximum(boxes[:, None, :2] - others[:, 2:], others[:, :2] - boxes[:, None, 2:])
    apart = np.maximum(apart, 0)
    distances: NDArray[np.float64] = np.hypot(apart[..., 0], apart[..., 1])
    return distances


def belonging(parts: Parts, width: float, firm: int, radius: float) -> NDArray[np.bool_]:
    """Tell strokes and their dots from dust, stains and stray marks.

    The smaller or fainter a part is, the nearer it must lie to the rest.
    """
    share = parts.areas / parts.areas.sum()
    dots = parts.areas / min(width, 0.04 * radius) ** 2
    is_firm = parts.peaks >= np.where(dots >= 25, 0.28, 0.45) * firm
    kept: NDArray[np.bool_] = is_firm & (share >= min(0.05, share.max()))
    reach = radius * np.select(
        [is_firm & (dots >= 8), is_firm & (dots >= 1), dots >= 3], [0.8, 0.3, 0.04], -1
    )
    fresh = kept.copy()
    while fresh.any() and (waiting := np.flatnonzero(~kept & (reach > 0))).size:
        near = gaps(parts.boxes[waiting], parts.boxes[fresh]).min(axis=1) <= reach[waiting]
        fresh[:] = False
        fresh[waiting[near]] = True
        kept |= fresh
        fresh &= dots >= 3  # a chain of specks must not lead away from the signature
    return kept
