"""Drawing a trace as a picture."""

import cv2
import numpy as np

from paraph.signatures.scan import Scan
from paraph.signatures.strokes import tidy
from paraph.signatures.trace import Trace

#: OpenCV takes coordinates in fixed point, with this many binary places.
_PLACES = 4


def draw(trace: Trace, *, size: int = 600, pen: int = 3, margin: int = 20) -> Scan:
    """Draw in black on white, `size` pixels along the longer side, leaving out stray points.

    Raises `NoSignature` if the pen never moved.
    """
    strokes = tidy(trace)
    points = np.column_stack([strokes.x, strokes.y])
    points -= points.min(axis=0)
    points = points / points.max() * size + margin
    width, height = np.ceil(points.max(axis=0)).astype(int) + margin
    pixels = np.full((height, width), 255, np.uint8)
    fixed = np.rint(points * 2**_PLACES).astype(np.int32)
    lines = np.split(fixed, np.flatnonzero(strokes.first)[1:])
    # A line needs two points, so a dot is given its own twice.
    lines = [line if len(line) > 1 else line.repeat(2, axis=0) for line in lines]
    cv2.polylines(pixels, lines, False, (0,), pen, cv2.LINE_AA, _PLACES)
    return Scan(pixels)
