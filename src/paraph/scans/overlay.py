"""Laying a reference over a questioned scan, for a person to look at."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.kinds import Description, Floats
from paraph.scans.encoding import squaring
from paraph.scans.ink import extract_ink
from paraph.scans.kind import registered
from paraph.scans.line import centre_line
from paraph.signatures import Scan

_MARGIN = 24


class Overlay(NamedTuple):
    """Two inks on one canvas, each from 0 for paper to 255, and where their regions lie on it."""

    questioned: NDArray[np.uint8]
    reference: NDArray[np.uint8]
    #: (regions, 2) x and y in pixels, in the order of the alignment's costs.
    questioned_points: Floats
    reference_points: Floats


def overlay(questioned: Scan, reference: Scan, first: Description, second: Description) -> Overlay:
    """Lay the reference on the questioned scan by the affine map that best joins their regions."""
    points = [_in_mask(questioned, first), _in_mask(reference, second)]
    both, count = np.concatenate(points), len(points[0])
    found = registered(first, second)
    ends = np.sort([np.arange(len(both)), found.partners], axis=0)
    trust = 1 / (1 + (found.costs / np.median(found.costs + 1e-6)) ** 2)[:, None]
    fitted = np.linalg.lstsq(_lifted(both[ends[1]]) * trust, both[ends[0]] * trust)[0]
    maps = [np.eye(2, 3), fitted.T]
    placed = np.concatenate([both[:count], _lifted(both[count:]) @ fitted])
    corner = placed.min(axis=0) - _MARGIN
    width, height = (placed.max(axis=0) - corner + _MARGIN).astype(int).tolist()
    inks = [
        np.asarray(
            cv2.warpAffine(
                extract_ink(scan).mask * 255, affine - np.outer(corner, [0, 0, 1]), (width, height)
            ),
            np.uint8,
        )
        for scan, affine in zip((questioned, reference), maps, strict=True)
    ]
    placed = (placed - corner).astype(np.float32)
    return Overlay(inks[0], inks[1], placed[:count], placed[count:])


def _in_mask(scan: Scan, description: Description) -> NDArray[np.float64]:
    line = centre_line(scan)
    points: NDArray[np.float64] = (
        description.detail["places"].T * squaring(line) - line.from_mask[:, 2]
    )
    return points / float(line.from_mask[0, 0])


def _lifted(points: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.column_stack([points, np.ones(len(points))])
