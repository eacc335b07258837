"""Which pixels of a scan are the signature's ink.

The strokes are found at one standard size and judged against their own tone, so that paper, pen,
margins and resolution leave almost no mark on the mask.
"""

import math
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.errors import NoSignature
from paraph.scans.ink_checks import check_shape, find_flaws
from paraph.scans.ink_paper import Plane, darkness, has_light_ink, resized, to_grey, tones
from paraph.scans.ink_parts import Parts, belonging, find_parts, stroke_width
from paraph.signatures.scan import Box, Scan

#: The ink's root-mean-square distance from its centre, in pixels of the mask.
RADIUS = 128

_LEAST_CONTRAST = 14
_MOST_PIXELS = 2_000_000
_MOST_PARTS = 3000
_BLANK = "The picture is blank."
_NOISE = "The picture holds noise or texture, not a signature."


@dataclass(frozen=True, eq=False)
class Ink:
    """A signature's strokes. Mask pixel (x, y) lies at `origin + (x, y) / scale` in the scan."""

    #: (height, width) 1 for ink and 0 for paper, cropped to the ink.
    mask: NDArray[np.uint8]
    #: Any of "too_small", "blurred" and "cut_off".
    faults: tuple[str, ...]
    #: The same flaws at a lower bar: enough to doubt a mismatch, but not a match.
    suspicions: tuple[str, ...]
    origin: tuple[float, float]
    scale: float
    #: The mean width of the strokes, in pixels of the mask.
    width: float
    parts: Parts
    #: The share of the marks around the strokes that were left out as dust, stains or strays.
    dropped: float

    @property
    def box(self) -> Box:
        """Where the ink lies in the scan."""
        height, width = (max(round(side / self.scale), 1) for side in self.mask.shape)
        return Box(max(round(self.origin[0]), 0), max(round(self.origin[1]), 0), width, height)


# Intake needs the ink to tell a crop from a page, and the describer needs it again.
_known: WeakKeyDictionary[Scan, Ink] = WeakKeyDictionary()


def extract_ink(scan: Scan) -> Ink:
    """Separate the strokes from the paper, or raise `NoSignature`."""
    if scan not in _known:
        _known[scan] = _extract(scan)
    return _known[scan]


def _extract(scan: Scan) -> Ink:
    dark, reduction = _without_paper(scan)
    paper, noise, firm = tones(dark)
    if firm < max(_LEAST_CONTRAST, 6 * noise):
        raise NoSignature(_BLANK if noise < 8 else _NOISE)
    (left, top, right, bottom), radius = _extent(dark, paper + max(3 * firm // 10, 4 * noise))
    scale = RADIUS / radius
    margin = math.ceil(6 / scale) + 2
    window = _window(dark, left - margin, top - margin, right + margin, bottom + margin)
    standard = _standard(cv2.subtract(window, np.full_like(window, paper)), scale)
    mask, width, parts, dropped = _strokes(standard, min(3 * noise + 4, firm // 3))
    x, y, across, down = cv2.boundingRect(mask)
    mask, standard = (plane[y : y + down, x : x + across] for plane in (mask, standard))
    mask = np.ascontiguousarray(mask)
    check_shape(mask, width, parts.areas)
    origin = (left - margin + x / scale, top - margin + y / scale)
    before = (origin[0] * scale, origin[1] * scale)
    after = (dark.shape[1] * scale - before[0] - across, dark.shape[0] * scale - before[1] - down)
    faults, suspicions = find_flaws(mask, standard, width, scale * reduction, before + after)
    parts = parts._replace(boxes=parts.boxes - (x, y, x, y))
    origin = (origin[0] / reduction, origin[1] / reduction)
    return Ink(mask, faults, suspicions, origin, scale * reduction, width, parts, dropped)


def _without_paper(scan: Scan) -> tuple[Plane, float]:
    """The darkness of all marks but clutter, and the factor by which a huge scan was reduced."""
    if min(scan.pixels.shape[:2]) < 4:
        raise NoSignature("The picture is too small to hold a signature.")
    grey = to_grey(scan.pixels)
    reduction = min(1.0, math.sqrt(_MOST_PIXELS / grey.size))
    grey = resized(grey, reduction)
    if has_light_ink(grey):
        grey = cv2.bitwise_not(grey)
    dark = darkness(grey, max(15, round(math.sqrt(grey.size) / 9)))
    if scan.clutter is not None:
        dark[resized(scan.clutter.view(np.uint8), reduction) > 0] = 0
    return dark, reduction


def _extent(dark: Plane, threshold: int) -> tuple[tuple[int, int, int, int], float]:
    """The box around the ink, less any far speck, and the ink's radius."""
    pixels = np.flatnonzero(dark > threshold)
    if pixels.size < 12:
        raise NoSignature("The picture holds only a dot.")
    y = pixels // dark.shape[1]
    profiles = np.bincount(pixels - y * dark.shape[1]), np.bincount(y)
    cores = [np.searchsorted(np.cumsum(p), (0.01 * y.size, 0.99 * y.size)) for p in profiles]
    slack = max(int(last - first) for first, last in cores) // 2 + 2
    spans, variance = [], 0.0
    for profile, (first, last) in zip(profiles, cores, strict=True):
        start = max(first - slack, 0)
        at = start + np.flatnonzero(profile[start : last + slack])
        weights = profile[at] / profile[at].sum()
        variance += float(weights @ (at - weights @ at) ** 2)
        spans.append((int(at[0]), int(at[-1]) + 1))
    (left, right), (top, bottom) = spans
    radius = max(math.sqrt(variance), max(right - left, bottom - top) / 10, 2)
    tails = round(radius / 8)  # room for faint ends of strokes
    return (left - tails, top - tails, right + tails, bottom + tails), radius


def _window(plane: Plane, left: int, top: int, right: int, bottom: int) -> Plane:
    """Cut out a box, with zeros where it leaves the plane."""
    height, width = plane.shape
    above, below, before, after = (
        max(side, 0) for side in (-top, bottom - height, -left, right - width)
    )
    inside = plane[max(top, 0) : bottom, max(left, 0) : right]
    return cv2.copyMakeBorder(inside, above, below, before, after, cv2.BORDER_CONSTANT, value=0)


def _standard(dark: Plane, scale: float) -> Plane:
    """Bring the ink to the standard size, smoothing away grain and the steps of the pixel grid."""
    return cv2.GaussianBlur(resized(dark, scale), (5, 5), 0.9)


def _strokes(dark: Plane, grain: int) -> tuple[Plane, float, Parts, float]:
    """Cut each stroke at about half of its own darkness, so that faint ones keep their width."""
    firm = tones(dark)[2]
    nearby = cv2.dilate(dark, np.ones((7, 7), np.uint8))
    cuts = np.maximum(0.47 * np.minimum(np.arange(256), firm), max(0.17 * firm, grain))
    mask = (dark > cv2.LUT(nearby, cuts.astype(np.uint8))).view(np.uint8)
    if not mask.any():
        raise NoSignature(_BLANK)
    width = stroke_width(mask)
    parts, pixels = find_parts(mask, dark)
    if len(parts.areas) > _MOST_PARTS:
        raise NoSignature(_NOISE)
    kept = belonging(parts, width, firm, RADIUS)
    dropped = float(parts.areas[~kept].sum() / pixels.size)
    if dropped > 0.5:
        raise NoSignature(_NOISE)
    mask.ravel()[pixels[np.repeat(~kept, parts.areas)]] = 0
    return mask, width, parts.chosen(kept), dropped
