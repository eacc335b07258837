"""Lifting one signature out of the print, lines, patterns and stamps around it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from paraph.errors import NoSignature
from paraph.pages import unet
from paraph.pages.doubts import is_solid, symmetry
from paraph.pages.locator import CLEANER, REACH, load_weights
from paraph.pages.refining import probability, refined, strengthened
from paraph.reading.pictures import Pixels
from paraph.scans.ink import extract_ink
from paraph.scans.ink_paper import Plane, darkness, resized, to_grey, tones
from paraph.signatures import Box, Scan

#: Left, top, right and bottom, in pixels of the page.
Bounds = tuple[float, float, float, float]

_SIZE, _LONGEST = 165, 430  # geometric mean side and longest side at which the cleaner works best
_LEAST_SURENESS = 0.8
_NOTHING = "There is only print, lines or stains, and no signature."


class Found(NamedTuple):
    #: Where the ink is on the page.
    box: Box
    scan: Scan


class _Sight(NamedTuple):
    """What the cleaner made of one window on the page."""

    window: Box
    scale: float
    #: At the cleaner's scale: above zero on the signature.
    logits: Plane
    #: The signature's bounds on the page.
    bounds: Bounds
    leaves_window: bool
    #: The network's mean probability over the strokes.
    sureness: float


def lift(
    pixels: Pixels,
    is_dark: bool,
    bounds: Bounds,
    others: Sequence[Bounds] = (),
    is_vouched: bool = False,
) -> Found:
    """The signature that lies about `bounds`, less the handwriting in `others`.

    Unless something else vouches for a signature there, the cleaner itself must be sure of it.
    """
    sight = first = _look(pixels, is_dark, bounds, others)
    if sight.leaves_window or not 0.65 < _scale_for(sight.bounds) / sight.scale < 1.5:
        sight = _look(pixels, is_dark, sight.bounds, others)
    if not is_vouched and min(first.sureness, sight.sureness) < _LEAST_SURENESS:
        raise NoSignature(_NOTHING)
    crop = around(sight.bounds, 0.05, pixels)
    stretch = 1 / sight.scale
    shift = np.subtract(sight.window[:2], crop[:2]) + (stretch - 1) / 2
    onto_crop = np.column_stack([stretch * np.eye(2), shift])
    logits = cv2.warpAffine(sight.logits, onto_crop, crop[2:], borderValue=(-1.0,))
    scan = Scan(cut(pixels, crop).copy(), clutter=logits < 0)
    ink = extract_ink(scan)
    if symmetry(ink) > 0.8 or (is_solid(ink) and not is_vouched):
        raise NoSignature(_NOTHING)
    x, y, width, height = ink.box
    return Found(Box(crop.x + x, crop.y + y, width, height), scan)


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


def _scale_for(bounds: Bounds) -> float:
    width, height = bounds[2] - bounds[0], bounds[3] - bounds[1]
    return min(_SIZE / math.sqrt(width * height), _LONGEST / max(width, height))


def _look(pixels: Pixels, is_dark: bool, bounds: Bounds, others: Sequence[Bounds]) -> _Sight:
    window, scale = around(bounds, 0.24, pixels), _scale_for(bounds)
    small = resized(cut(pixels, window), scale)
    dark = darkness(cv2.bitwise_not(small) if is_dark else small, REACH)

    def region(each: Bounds, slack: int) -> Plane:
        corners = (np.subtract(each, window[:2] * 2) * scale).round().astype(int).tolist()
        left, top, right, bottom = corners
        plane = np.zeros(dark.shape[:2], np.bool_)
        plane[
            max(top - slack, 0) : max(bottom + slack, 0),
            max(left - slack, 0) : max(right + slack, 0),
        ] = True
        return plane

    own = region(bounds, 0)
    dark = strengthened(dark if dark.ndim == 3 else cv2.merge([dark] * 3), own)
    first = unet.run(CLEANER, load_weights(), dark)[..., 0]
    logits = refined(first, dark)
    for other in others:
        logits[region(other, 4) & ~own] = -1
    strokes = _own_strokes(logits, to_grey(dark), region(bounds, 8))
    logits[cv2.dilate(strokes, np.ones((9, 9), np.uint8)) == 0] = -1
    x, y, width, height = cv2.boundingRect(strokes)
    left, top = window.x + x / scale, window.y + y / scale
    found = (left, top, left + width / scale, top + height / scale)
    is_at_edge = (x < 2, y < 2, x + width > strokes.shape[1] - 2, y + height > len(strokes) - 2)
    page_goes_on = np.not_equal(bounds_of(window), (0, 0, *pixels.shape[1::-1]))
    sureness = float(probability(first[strokes > 0]).mean())
    return _Sight(window, scale, logits, found, bool((page_goes_on & is_at_edge).any()), sureness)


def _own_strokes(logits: Plane, dark: Plane, inside: Plane) -> Plane:
    """The strokes that were firmly kept and that lie at least partly inside."""
    paper, noise, _ = tones(dark)
    kept = logits > 0
    firm = tones(np.where(kept, cv2.subtract(dark, np.full_like(dark, paper)), 0))[2]
    strokes: Plane = kept & (dark > paper + max(0.2 * firm, 3 * noise + 3))
    bridged = cv2.dilate(strokes.view(np.uint8), np.ones((3, 3), np.uint8))
    owners = cv2.connectedComponents(bridged)[1][strokes].astype(np.intp)
    areas = np.bincount(owners)
    within = np.bincount(owners, inside[strokes])
    sureness = np.bincount(owners, probability(logits[strokes]))
    own = (within > 0.25 * areas) & (sureness > 0.8 * areas) & (areas >= 4)
    if areas[own].sum() < 60:
        raise NoSignature(_NOTHING)
    strokes[strokes] = own[owners]
    return strokes.view(np.uint8)
