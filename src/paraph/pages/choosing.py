"""Which of a page's pieces of handwriting are signatures, given the layout of the whole."""

import cv2
import numpy as np

from paraph.neural.activations import logistic
from paraph.pages.labels import ASKS, labels_of
from paraph.pages.networks import chooser
from paraph.pages.spotting import Spots
from paraph.scans.ink_paper import Plane


def chances(dark: Plane, spots: Spots) -> Plane:
    """(spots,) The probability that each is a signature."""
    if not len(spots.boxes):
        return np.zeros(0)
    return chooser().predict(layout(dark, spots, labels_of(dark, spots)))[:, 0]


def layout(dark: Plane, spots: Spots, labels: Plane) -> Plane:
    """(spots, features) Each one's look, size, place and label, and how the others' compare."""
    page_height, page_width = dark.shape
    left, top, right, bottom = spots.boxes.T
    width, height, middle = np.log(right - left), np.log(bottom - top), (top + bottom) / 2
    look = spots.likeness.clip(-8, 8) / 4
    # [i, j]: how much spot j counts as a neighbour of spot i.
    others = (1 - np.eye(len(left))) * np.minimum((right - left) / 30, 1) * (spots.sureness > 0)
    signed = others * logistic(4 * look)
    plain = others - signed
    lower, higher = top > middle[:, None], bottom < middle[:, None]
    taller = height - height[:, None]
    printed = np.cumsum(cv2.reduce(dark, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32F)) + 1
    page = [np.log(page_width / page_height), np.log(max(dark.shape) / 700)]
    features = [
        look,
        spots.sureness.clip(-2, 5) / 2,
        width - 5,
        height - 3.7,
        (left + right) / page_width - 1,
        2 * middle / page_height - 1,
        *np.outer(page, np.ones(len(left))),
        2 * printed[bottom.astype(np.intp).clip(0, page_height - 1)] / printed[-1] - 1,
        np.where(others > 0.5, taller, -1).max(axis=1).clip(-1, 1),
        (others * taller).sum(axis=1) / (others.sum(axis=1) + 0.5),
        np.where(others > 0.5, look - look[:, None], -2).max(axis=1).clip(-2, 2) / 2,
        (others * look).sum(axis=1) / (others.sum(axis=1) + 0.5),
        *(
            np.log1p((kind * where).sum(axis=1))
            for kind in (signed, plain)
            for where in (lower, higher, ~lower & ~higher)
        ),
        *_asked_for(spots),
        *2 * (labels[..., :2] * np.sqrt(labels[..., 2:])).reshape(len(left), -1).T,
        *labels[..., 2].T,
        (others * (labels[..., ASKS] * labels[..., 2]).max(axis=1)).max(axis=1),
    ]
    return np.column_stack(features).astype(np.float32)


def _asked_for(spots: Spots) -> list[Plane]:
    """How plainly a cue stands before, under or over each spot; and what the other cues label."""
    left, top, right, bottom = spots.boxes.T[:, :, None]
    start, head, end, foot = spots.cues.T
    level = (head + foot) / 2
    across = np.maximum(start - right, left - end).clip(0)
    down = np.maximum(level - bottom, top - level).clip(0)
    is_under = level > (top + 2 * bottom) / 3
    # [spot, cue] for each place in which a label may stand.
    ways = [
        (start < left) * np.exp(-across / 220 - (down / 14) ** 2),
        is_under * np.exp(-across / 110 - (down / 40) ** 2),
        ~is_under * np.exp(-across / 130 - (down / 55) ** 2),
    ]
    near = np.max(ways, axis=0)
    claims = near * logistic(spots.sureness)[:, None]
    best = claims.max(axis=0)
    share = claims / (best + 0.02)
    pairs = [*ways, near * share**3, best * (1 - share), 1 - best + 0 * near]
    return [2 * (pair * spots.cue_strengths).max(axis=1, initial=0) for pair in pairs]
