"""Taking the paper away: its tone, its shading, and whether it is light or dark."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

#: A picture of bytes, or of floats, as OpenCV returns it.
Plane = NDArray[Any]

_SKETCH = 128  # long side of the sample on which the polarity is judged
_DEEP_SHADOW = 80  # darker paper is mostly sensor noise, which must not be raised to look like ink


def to_grey(pixels: Plane) -> Plane:
    return pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def resized(plane: Plane, scale: float) -> Plane:
    """Scale a picture by exactly this factor, without aliasing or losing thin strokes."""
    while scale <= 0.5 and min(plane.shape[:2]) >= 4:
        even = plane[: plane.shape[0] // 2 * 2, : plane.shape[1] // 2 * 2]
        plane = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        scale *= 2
    if scale == 1:
        return plane
    scale_y, scale_x = (max(scale, 1 / side) for side in plane.shape[:2])
    method = cv2.INTER_CUBIC if scale > 1.3 else cv2.INTER_LINEAR
    return cv2.resize(plane, None, fx=scale_x, fy=scale_y, interpolation=method)


def has_light_ink(grey: Plane) -> bool:
    """Whether the fine marks are lighter than what surrounds them."""
    step = math.ceil(max(grey.shape) / _SKETCH)
    sample = np.ascontiguousarray(grey[::step, ::step])
    if np.count_nonzero(sample > 205) > 0.5 * sample.size:  # no ink could be much lighter
        return False
    around = cv2.medianBlur(cv2.copyMakeBorder(sample, 7, 7, 7, 7, cv2.BORDER_REFLECT), 15)
    marks = sample.astype(np.float32) - around[7:-7, 7:-7]
    return bool((marks * marks * marks).sum() > 0)


def darkness(pixels: Plane, reach: int) -> Plane:
    """The share of light (0 to 255) that marks narrower than `reach` take from the paper.

    The paper must be lighter than the ink. Colour is treated channel by channel.
    """
    sample = _closed(np.ascontiguousarray(pixels[::4, ::4]), reach // 4)
    dimmest, brightest = int(sample.min()), int(sample.max())
    if brightest - dimmest <= 4 and dimmest >= _DEEP_SHADOW:  # even paper, as most crops have
        return cv2.addWeighted(pixels, -255 / brightest, pixels, 0, 255)
    paper = _closed(pixels, reach)
    return cv2.divide(cv2.subtract(paper, pixels), np.maximum(paper, _DEEP_SHADOW), scale=255)


def paper_tones(dark: Plane) -> tuple[int, int]:
    """The darkness of bare paper, and its noise."""
    below = _cumulative(dark[::7, ::7])
    lower, paper = below.searchsorted((0.16 * below[-1], 0.5 * below[-1])).tolist()
    return paper, paper - lower


def tones(dark: Plane) -> tuple[int, int, int]:
    """The darkness of bare paper, its noise, and the darkness of a firm stroke above the paper's.

    The last does not depend on how much paper surrounds the strokes.
    """
    paper, noise = paper_tones(dark)
    # From the faintest that is surely a mark, climb to the tone that most of the ink stays under.
    firm = floor = min(paper + 4 * noise + 5, 255)
    below = _cumulative(dark[dark > floor])
    for _ in range(8):
        start = int(below[(paper + firm) // 2])
        firm = int(below.searchsorted(0.2 * start + 0.8 * int(below[-1])))
    return paper, noise, max(firm - paper, 0)


def _closed(pixels: Plane, reach: int) -> Plane:
    return cv2.morphologyEx(pixels, cv2.MORPH_CLOSE, np.ones((reach | 1, reach | 1), np.uint8))


def _cumulative(values: Plane) -> NDArray[np.int64]:
    return np.bincount(values.ravel(), minlength=256).cumsum()
