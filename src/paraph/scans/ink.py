"""Which pixels of a scan are the signature's ink."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.errors import NoSignature
from paraph.signatures.scan import Scan


@dataclass(frozen=True, eq=False)
class Ink:
    """A signature's strokes. Mask pixel (x, y) lies at `origin + (x, y) / scale` in the scan."""

    #: (height, width) 1 for ink and 0 for paper, cropped to the ink.
    mask: NDArray[np.uint8]
    faults: tuple[str, ...]
    origin: tuple[float, float]
    scale: float


def extract_ink(scan: Scan) -> Ink:
    """Separate the strokes from the paper, or raise `NoSignature`."""
    grey = scan.pixels if scan.pixels.ndim == 2 else cv2.cvtColor(scan.pixels, cv2.COLOR_RGB2GRAY)
    _, mask = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    x, y, width, height = cv2.boundingRect(mask)
    if min(width, height) < 8 or mask.mean() > 0.5:
        raise NoSignature("The picture is blank.")
    return Ink(np.ascontiguousarray(mask[y : y + height, x : x + width]), (), (x, y), 1.0)
