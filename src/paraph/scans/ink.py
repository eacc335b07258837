"""Which pixels of a scan are the signature's ink.

The strokes are found at one standard size and judged against their own tone, so that paper, pen,
margins and resolution leave almost no mark on the mask.
"""

import math
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.errors import NoSignature
from paraph.scans.ink_checks import check_shape, find_flaws
from paraph.scans.ink_paper import (
    Plane,
    darkness,
    has_light_ink,
    paper_tones,
    resized,
    to_grey,
    tones,
)
from paraph.scans.ink_parts import Parts, belonging, find_parts, stroke_width
from paraph.signatures.scan import Box, Place, Scan

#: The ink's root-mean-square distance from its centre, in pixels of the mask.
RADIUS = 128
EDGE = 128

_FIRM, _LEAST_CONTRAST = 200, 14
_MOST_PIXELS = 2_000_000
_MOST_PARTS = 3000
_MOST_DOUBT = 0.08
_BLANK = "The picture is blank."
_NOISE = "The picture holds noise or texture, not a signature."


@dataclass(frozen=True, eq=False)
class Ink:
    """A signature's strokes. Mask pixel (x, y) lies at `origin + (x, y) / scale` in the scan."""

    #: (height, width) 1 for ink and 0 for paper, cropped to the ink.
    mask: NDArray[np.uint8]
    #: (height, width) How far each pixel is darker than its stroke's edge, which lies at `EDGE`.
    depth: NDArray[np.uint8]
    #: Any of "too_small", "blurred" and "cut_off".
    faults: tuple[str, ...]
    #: The same at a lower bar, and "obscured": enough to doubt a mismatch, but not a match.
    suspicions: tuple[str, ...]
    origin: tuple[float, float]
    scale: float
    #: The mean width of the strokes, in pixels of the mask.
    width: float
    parts: Parts
    #: The share of the marks around the strokes that were left out as dust, stains or strays.
    dropped: float
    #: The paper to the left and to the right of the ink, in pixels of the mask.
    room: tuple[float, float]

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


def placed(scan: Scan, place: Place) -> Scan:
    """The scan with its place in a document. Its ink need not be extracted again."""
    _known[moved := replace(scan, place=place)] = extract_ink(scan)
    return moved


def _extract(scan: Scan) -> Ink:
    dark, reduction = _without_paper(scan)
    paper, noise, firm = tones(dark)
    bounds, centre, radius = _extent(dark, paper, noise, firm)
    (left, top), (right, bottom) = bounds.clip(0)
    if paper_tones(near := dark[top:bottom, left:right])[0] > paper + 1:  # added margins are whiter
        paper, noise, firm = tones(near)
        bounds, centre, radius = _extent(dark, paper, noise, firm)
    scale, gain = RADIUS / radius, _FIRM / firm
    standard, (left, top) = _standard(dark, bounds, centre, scale, paper, gain)
    mask, depth, width, parts, dropped = _strokes(standard, gain * min(3 * noise + 4, firm / 3))
    x, y, across, down = cv2.boundingRect(mask)
    mask, depth, standard = (
        np.ascontiguousarray(plane[y : y + down, x : x + across])
        for plane in (mask, depth, standard)
    )
    origin = (left + x / scale, top + y / scale)
    before = (origin[0] * scale, origin[1] * scale)
    after = (dark.shape[1] * scale - before[0] - across, dark.shape[0] * scale - before[1] - down)
    faults, suspicions = find_flaws(mask, standard, width, scale * reduction, before + after)
    suspicions += ("obscured",) * (scan.doubt > _MOST_DOUBT)
    check_shape(mask, width, parts.areas, faults)
    parts = parts._replace(boxes=parts.boxes - (x, y, x, y))
    origin = (origin[0] / reduction, origin[1] / reduction)
    scale, room = scale * reduction, (before[0], after[0])
    return Ink(mask, depth, faults, suspicions, origin, scale, width, parts, dropped, room)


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


def _extent(dark: Plane, paper: int, noise: int, firm: int) -> tuple[Plane, Plane, float]:
    """The bounds of the ink, less any far speck, and its centre and radius."""
    if firm < max(_LEAST_CONTRAST, 6 * noise):
        raise NoSignature(_BLANK if noise < 8 else _NOISE)
    faint = paper + max(0.3 * firm, 4 * noise)
    pixels = np.flatnonzero(dark > int(faint))
    if pixels.size < 12:
        raise NoSignature("The picture holds only a dot.")
    y = pixels // dark.shape[1]
    weights = np.minimum(dark.ravel()[pixels], paper + firm) - faint
    profiles = np.bincount(pixels - y * dark.shape[1], weights), np.bincount(y, weights)
    cores = [np.cumsum(p).searchsorted(np.array([0.01, 0.99]) * p.sum()) for p in profiles]
    slack = max(int(last - first) for first, last in cores) // 2 + 2
    spans, centre, variance = [], [], 0.0
    for profile, (first, last) in zip(profiles, cores, strict=True):
        start = max(first - slack, 0)
        at = start + np.flatnonzero(profile[start : last + slack])
        shares = profile[at] / profile[at].sum()
        centre.append(shares @ at + 0.5)
        variance += float(shares @ (at + 0.5 - centre[-1]) ** 2)
        spans.append((at[0], at[-1] + 1))
    bounds = np.transpose(spans)
    radius = max(math.sqrt(variance), np.ptp(bounds, axis=0).max() / 10, 2)
    tails = round(radius / 8) + 2  # room for faint ends of strokes
    return bounds + np.array([[-tails], [tails]]), np.array(centre), float(radius)


def _standard(
    dark: Plane, bounds: Plane, centre: Plane, scale: float, paper: int, gain: float
) -> tuple[Plane, list[float]]:
    """The ink at the standard size and tone, and where that picture begins in the scan.

    Its grid hangs from the ink's centre, so that the grid of the scan leaves no trace.
    """
    (left, top), (right, bottom) = bounds.clip(0)
    window = dark[top:bottom, left:right]
    window = cv2.addWeighted(window, gain, window, 0, -gain * paper)
    reduction = 2.0 ** min(math.ceil(math.log2(scale)), 0)
    before, after = np.ceil(abs(bounds - centre) * scale)
    origin = centre - before / scale
    stretch = scale / reduction
    shift = ((left, top) - origin) * scale + (stretch - 1) / 2
    standard = cv2.warpAffine(
        resized(window, reduction),
        np.column_stack([stretch * np.eye(2), shift]),
        (before + after).astype(int).tolist(),
        flags=cv2.INTER_CUBIC if scale > 1.3 else cv2.INTER_LINEAR,
    )
    return cv2.GaussianBlur(standard, (5, 5), 0.9), origin.tolist()


def _strokes(dark: Plane, grain: float) -> tuple[Plane, Plane, float, Parts, float]:
    """Cut each stroke at about half of its own darkness, so that faint ones keep their width."""
    firm = tones(dark)[2]
    nearby = cv2.dilate(dark, np.ones((7, 7), np.uint8))
    cuts = np.maximum(0.47 * np.minimum(np.arange(256), firm), max(0.17 * firm, grain))
    edges = cv2.LUT(nearby, cuts.astype(np.uint8))
    mask = (dark > edges).view(np.uint8)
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
    return mask, cv2.addWeighted(dark, 1, edges, -1, EDGE), width, parts.chosen(kept), dropped
