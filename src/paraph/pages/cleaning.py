"""Lifting one signature out of the print, lines, patterns and stamps around it."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from paraph.errors import NoSignature
from paraph.neural.activations import logistic
from paraph.pages.doubts import symmetry
from paraph.pages.networks import cleaner
from paraph.pages.pens import of_one_pen
from paraph.pages.sights import Bounds, Window, around, bounds_of, cut, scale_for, window_on
from paraph.reading.pictures import Pixels
from paraph.scans.ink import extract_ink
from paraph.scans.ink_paper import Plane, to_grey, tones
from paraph.signatures import Box, Scan

#: For each pixel the cleaner gives the log odds that it is the signature's, and that there is one.
KEEP, SIGNED = 0, 1

_NOTHING = "There is only print, lines or stains, and no signature."


class Found(NamedTuple):
    #: Where the ink is on the page.
    box: Box
    scan: Scan


class _Sight(NamedTuple):
    """What the cleaner made of one window on the page."""

    window: Window
    #: At the cleaner's scale: above zero on the signature.
    logits: Plane
    #: The signature's bounds on the page.
    bounds: Bounds
    leaves_window: bool
    #: The log odds that this is a signature, and not print, figures, a stamp or a stain.
    verdict: float
    doubt: float


def lift(
    pixels: Pixels, is_dark: bool, bounds: Bounds, others: Sequence[Bounds] = (), least: float = 0
) -> Found:
    """The signature that lies about `bounds`, less the handwriting in `others`.

    The cleaner's log odds that there is one must reach `least`.
    """
    sight = _look(pixels, is_dark, bounds, others)
    if sight.leaves_window or not 0.7 < scale_for(sight.bounds) / sight.window.scale < 1.4:
        first, sight = sight, _look(pixels, is_dark, sight.bounds, others)
        sight = sight._replace(verdict=(first.verdict + sight.verdict) / 2)
    if sight.verdict < least:
        raise NoSignature(_NOTHING)
    crop = around(sight.bounds, 0.05, pixels)
    stretch = 1 / sight.window.scale
    shift = np.subtract(sight.window.box[:2], crop[:2]) + (stretch - 1) / 2
    onto_crop = np.column_stack([stretch * np.eye(2), shift])
    logits = cv2.warpAffine(sight.logits, onto_crop, crop[2:], borderValue=(-1.0,))
    scan = Scan(cut(pixels, crop).copy(), clutter=logits < 0, doubt=sight.doubt)
    ink = extract_ink(scan)
    if symmetry(ink) > 0.85:
        raise NoSignature(_NOTHING)
    x, y, width, height = ink.box
    return Found(Box(crop.x + x, crop.y + y, width, height), scan)


def _look(pixels: Pixels, is_dark: bool, bounds: Bounds, others: Sequence[Bounds]) -> _Sight:
    window = window_on(pixels, bounds, is_dark)
    own = window.region(bounds)
    outputs = cleaner(window.planes)[:, : own.shape[0], : own.shape[1]]
    logits = of_one_pen(outputs[KEEP], window.dark)
    for other in others:
        logits[window.region(other) & ~own] = -1
    marks = _marks(logits > 0, to_grey(window.dark))
    strokes = _own_strokes(logits, marks, own)
    doubt = float(abs(logistic(logits[marks]) - strokes[marks]).sum() / strokes.sum())
    logits[cv2.dilate(strokes, np.ones((9, 9), np.uint8)) == 0] = -1
    x, y, width, height = cv2.boundingRect(strokes)
    left, top = window.box.x + x / window.scale, window.box.y + y / window.scale
    found = (left, top, left + width / window.scale, top + height / window.scale)
    is_at_edge = (x < 2, y < 2, x + width > strokes.shape[1] - 2, y + height > len(strokes) - 2)
    page_goes_on = np.not_equal(bounds_of(window.box), (0, 0, *pixels.shape[1::-1]))
    leaves = bool((page_goes_on & is_at_edge).any())
    return _Sight(window, logits, found, leaves, float(outputs[SIGNED][own].mean()), doubt)


def _marks(kept: Plane, dark: Plane) -> Plane:
    """All that is dark enough to be a stroke of the pen that was kept."""
    paper, noise, _ = tones(dark)
    firm = tones(np.where(kept, cv2.subtract(dark, np.full_like(dark, paper)), 0))[2]
    return dark > paper + max(0.2 * firm, min(3 * noise + 3, 0.4 * firm))


def _own_strokes(logits: Plane, marks: Plane, inside: Plane) -> Plane:
    """The strokes that were firmly kept and that lie at least partly inside."""
    strokes: Plane = marks & (logits > 0)
    bridged = cv2.dilate(strokes.view(np.uint8), np.ones((3, 3), np.uint8))
    owners = cv2.connectedComponents(bridged)[1][strokes].astype(np.intp)
    areas = np.bincount(owners)
    within = np.bincount(owners, inside[strokes])
    sureness = np.bincount(owners, logistic(logits[strokes]))
    own = (sureness > np.where(within > 0.25 * areas, 0.75, 0.93) * areas) & (areas >= 4)
    if within[own].sum() < 60:
        raise NoSignature(_NOTHING)
    strokes[strokes] = own[owners]
    return strokes.view(np.uint8)
