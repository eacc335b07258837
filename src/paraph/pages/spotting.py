"""Where a page has handwriting, and which of it is a signature."""

from typing import NamedTuple

import cv2
import numpy as np

from paraph.neural import Network
from paraph.pages import unet
from paraph.pages.locator import CHOOSER, REACH, SPOTTER, Weights
from paraph.scans.ink_paper import Plane, darkness, resized

#: The spotter sees a page with a long side of this many pixels, and a close-up with fewer.
PAGE_SIDE, CLOSE_UP_SIDE = 1024, 340
#: It marks only this middle share of the height of some writing, so that neighbours stay apart.
CORE = 0.6
_MOST_SPOTS = 200


class View(NamedTuple):
    """The darkness of a page at the size at which the spotter sees it."""

    dark: Plane
    scale: float


class Spots(NamedTuple):
    """One row for each piece of handwriting."""

    #: (spots, 4) Left, top, right and bottom, in pixels of the view.
    boxes: Plane
    #: (spots,) The log odds that each is handwriting.
    sureness: Plane
    #: (spots,) The log odds, by its look, that each is a signature and not other handwriting.
    likeness: Plane
    #: The log odds of handwriting all over the page, at the spotter's stride.
    written: Plane


def view_of(grey: Plane, long_side: int) -> View:
    scale = long_side / max(grey.shape)
    return View(darkness(resized(grey, scale), REACH), scale)


def is_printed(view: View) -> bool:
    """Whether a page's view has so many letter-sized marks that it can be no close-up."""
    marks = cv2.connectedComponentsWithStats((view.dark > 70).view(np.uint8), ltype=cv2.CV_32S)[2]
    width, height, area = marks[1:, 2:].T
    return bool(
        np.count_nonzero((height >= 5) & (height <= 26) & (width <= 80) & (area >= 8)) >= 70
    )


def spot(view: View, weights: Weights) -> Spots:
    logits = unet.run(SPOTTER, weights, view.dark)
    written = np.logaddexp(logits[..., 1], logits[..., 2]) - logits[..., 0]
    is_written = written > 0
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        is_written.view(np.uint8), connectivity=4
    )
    left, top, width, height, area = stats[1:].T
    owners, marked = labels[is_written].astype(np.intp) - 1, logits[is_written]
    sureness = np.bincount(owners, written[is_written]) / area
    likeness = np.bincount(owners, marked[:, 1] - marked[:, 2]) / area
    # The rows that most of the spot fills tell its height better than its ragged outline does.
    reach = (height + area / width) / (4 * CORE)
    middle = top + height / 2
    boxes = SPOTTER.stride * np.column_stack([left, middle - reach, left + width, middle + reach])
    kept = np.argsort(-area, kind="stable")[:_MOST_SPOTS]
    kept = kept[area[kept] >= 12]
    return Spots(boxes[kept], sureness[kept], likeness[kept], written)


def grouped(spots: Spots, chosen: Plane, bridge: float) -> list[list[int]]:
    """Each chosen spot with the words that go with it, and then each other spot alone."""
    boxes, is_free = spots.boxes, np.ones(len(spots.boxes), np.bool_)
    groups = []
    for first in np.flatnonzero(chosen).tolist():
        if not is_free[first]:
            continue
        group, is_free[first] = [first], False
        for member in group:
            for other in np.flatnonzero(is_free & (chosen | (spots.likeness > 0))).tolist():
                if _go_together(boxes[member], boxes[other], spots.written, bridge):
                    group.append(other)
                    is_free[other] = False
        groups.append(group)
    return groups + [[alone] for alone in np.flatnonzero(is_free).tolist()]


def _go_together(one: Plane, other: Plane, written: Plane, bridge: float) -> bool:
    """Whether two spots share a line, with log odds of writing above `bridge` in between."""
    left, top = np.maximum(one[:2], other[:2])
    right, bottom = np.minimum(one[2:], other[2:])
    if bottom - top < 0.35 * min(one[3] - one[1], other[3] - other[1]):
        return False
    start, end, top, bottom = (
        max(int(at) // SPOTTER.stride, 0) for at in (right, left, top, bottom)
    )
    between = written[top : bottom + 1, start:end]
    return not between.size or bool(between.max(axis=0).min() > bridge)


def chances(view: View, spots: Spots, weights: Weights) -> Plane:
    """(spots,) The probability that each is a signature, given the layout of the whole page."""
    if not len(spots.boxes):
        return np.zeros(0)
    return Network.from_arrays(weights, CHOOSER).predict(layout_cues(view, spots))[:, 0]


def layout_cues(view: View, spots: Spots) -> Plane:
    """(spots, cues) Each spot's look, size and place, and how these compare with the others'."""
    page_height, page_width = view.dark.shape
    left, top, right, bottom = spots.boxes.T
    width, height, middle = np.log(right - left), np.log(bottom - top), (top + bottom) / 2
    look = spots.likeness.clip(-8, 8) / 4
    # [i, j]: how much spot j counts as a neighbour of spot i.
    others = (1 - np.eye(len(left))) * np.minimum((right - left) / 40, 1) * (spots.sureness > 1.3)
    signed = others / (1 + np.exp(-4 * look))
    plain = others - signed
    lower, higher = top > middle[:, None], bottom < middle[:, None]
    taller = height - height[:, None]
    printed = np.cumsum(cv2.reduce(view.dark, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32F)) + 1
    cues = [
        look,
        np.log(spots.sureness + 0.2) - 1,
        width - 5,
        height - 3.7,
        (left + right) / page_width - 1,
        2 * middle / page_height - 1,
        np.full(len(left), np.log(page_width / page_height)),
        2 * printed[bottom.astype(np.intp).clip(0, page_height - 1)] / printed[-1] - 1,
        np.where(others > 0.5, taller, -1).max(axis=1).clip(-1, 1),
        (others * taller).sum(axis=1) / (others.sum(axis=1) + 0.5),
        np.where(others > 0.5, look - look[:, None], -2).max(axis=1).clip(-2, 2) / 2,
        *(
            np.log1p((kind * where).sum(axis=1))
            for kind in (signed, plain)
            for where in (lower, higher, ~lower & ~higher)
        ),
    ]
    return np.column_stack(cues).astype(np.float32)
