"""What each network is shown of a page. Training shows them the same."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from paraph.pages.networks import REACH
from paraph.reading.pictures import Pixels
from paraph.scans.ink_paper import Plane, darkness, resized, to_grey, tones
from paraph.signatures import Box

#: Left, top, right and bottom, in pixels of the page.
Bounds = tuple[float, float, float, float]

#: The spotter sees a page with a long side of this many pixels, and a close-up with fewer.
PAGE_SIDE, CLOSE_UP_SIDE = 1024, 352

_SIZE, _LONGEST = 150, 420  # mean side and longest side at which the cleaner works best
_MARGIN, _FURTHER = 0.2, 0.07  # of the mean side all round, and of the width at either end
_FIRM, _MOST_GAIN, _LEAST_MARK = 190, 3.0, 12


class View(NamedTuple):
    """The darkness of a page at the size at which the spotter sees it."""

    dark: Plane
    scale: float


class Window(NamedTuple):
    """The surroundings of some handwriting, at the size at which the cleaner sees them."""

    box: Box
    scale: float
    #: (height, width, 3) Darkness in each colour.
    dark: Plane
    #: Where the handwriting is thought to be.
    bounds: Bounds

    @property
    def planes(self) -> Plane:
        """The cleaner's input: the three colours, then the bounds as a hint."""
        return np.stack([*cv2.split(self.dark), 255 * self.region(self.bounds).view(np.uint8)])

    def region(self, bounds: Bounds) -> Plane:
        """(height, width) True within some bounds on the page."""
        corners = (np.subtract(bounds, self.box[:2] * 2) * self.scale + (0, 0, 1, 1)).round()
        left, top, right, bottom = corners.clip(0).astype(int).tolist()
        inside = np.zeros(self.dark.shape[:2], np.bool_)
        inside[top:bottom, left:right] = True
        return inside


def view_of(grey: Plane, long_side: int) -> View:
    scale = long_side / max(grey.shape)
    return View(darkness(resized(grey, scale), REACH), scale)


def window_on(pixels: Pixels, bounds: Bounds, is_dark: bool = False) -> Window:
    further = _FURTHER * (bounds[2] - bounds[0]) * np.array([-1, 0, 1, 0])
    box, scale = around(tuple(bounds + further), _MARGIN, pixels), scale_for(bounds)
    small = resized(cut(pixels, box), scale)
    dark = darkness(cv2.bitwise_not(small) if is_dark else small, REACH)
    window = Window(box, scale, dark, bounds)
    dark = _strengthened(dark, window.region(bounds))
    return window._replace(dark=dark if dark.ndim == 3 else cv2.merge([dark] * 3))


def scale_for(bounds: Bounds) -> float:
    width, height = bounds[2] - bounds[0], bounds[3] - bounds[1]
    return min(_SIZE / math.sqrt(width * height), _LONGEST / max(width, height))


def around(bounds: Bounds, margin: float, pixels: Pixels) -> Box:
    """The bounds with a margin, which is a share of their mean side, as far as the page goes."""
    left, top, right, bottom = bounds
    extra = margin * math.sqrt((right - left) * (bottom - top)) + 2
    x, y = max(round(left - extra), 0), max(round(top - extra), 0)
    right, bottom = min(right + extra, pixels.shape[1]), min(bottom + extra, pixels.shape[0])
    return Box(x, y, max(round(right) - x, 1), max(round(bottom) - y, 1))


def cut(pixels: Pixels, box: Box) -> Pixels:
    return pixels[box.y : box.y + box.height, box.x : box.x + box.width]


def bounds_of(box: Box) -> Bounds:
    return box.x, box.y, box.x + box.width, box.y + box.height


def _strengthened(dark: Plane, inside: Plane) -> Plane:
    """Raise faint ink to the tone of a pen, or the network takes it for a security pattern."""
    grey = to_grey(dark)
    paper, noise, _ = tones(grey)
    marks = grey[inside & (grey > paper + 4 * noise + _LEAST_MARK)]
    gain = min(_FIRM / (np.percentile(marks, 75) - paper), _MOST_GAIN) if marks.size else 1
    return cv2.addWeighted(dark, gain, dark, 0, (1 - gain) * paper) if gain > 1 else dark
