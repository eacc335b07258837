"""The printed label beside some handwriting: does it ask for a signature, or for something else?

A name written in full and a signature may look alike. "Print name" and "Signature" do not.
"""

import cv2
import numpy as np

from paraph.neural.activations import logistic
from paraph.pages.networks import Convolutions, reader
from paraph.pages.spotting import Spots
from paraph.scans.ink_paper import Plane

#: The reader sees a label in a strip this high, and no longer than this.
HEIGHT, LONGEST = 24, 320
#: For each cell it gives the log odds of a word like "Signature", and of one like "Date".
ASKS, NAMES = 0, 1

_BEFORE, _BEYOND, _AROUND = 280, 60, 50  # how far from the handwriting a label may stand
_MOST_READ, _LEAST_LIKENESS = 5, -4.5


def labels_of(dark: Plane, spots: Spots, network: Convolutions = reader) -> Plane:
    """(spots, 3, 3) The label before, under and over each: how it asks, names, and how near it is.

    Only the few spots that look most like signatures are read; the rest get zeros.
    """
    found = np.zeros((len(spots.boxes), 3, 3), np.float32)
    printed = dark.copy()
    for left, top, right, bottom in spots.boxes[spots.sureness > 0].astype(int):
        printed[top:bottom, left:right] = 0
    likeliest = np.argsort(-np.minimum(spots.likeness, 3 * spots.sureness + 2), kind="stable")
    for index in likeliest[spots.likeness[likeliest] > _LEAST_LIKENESS][:_MOST_READ]:
        left, top, right, bottom = spots.boxes[index].astype(int)
        x, y = max(left - _BEFORE, 0), max(top - _AROUND, 0)
        boxes = phrases(printed[y : bottom + _AROUND, x : right + _BEYOND]) + np.array([x, y] * 2)
        for way, nearness in enumerate(_nearness(spots.boxes[index], boxes)):
            if nearness.max(initial=0) > 0.1:
                found[index, way] = *_read(dark, boxes[nearness.argmax()], network), nearness.max()
    return found


def phrases(dark: Plane) -> Plane:
    """(phrases, 4) The left, top, right and bottom of each short run of letter-sized marks."""
    nearby = cv2.dilate(dark, np.ones((7, 15), np.uint8))
    marks: Plane = ((dark > 35) & (dark > nearby // 3)).view(np.uint8)
    for rule in ((1, 29), (29, 1)):
        marks = marks - cv2.morphologyEx(marks, cv2.MORPH_OPEN, np.ones(rule, np.uint8))
    joined = cv2.morphologyEx(marks, cv2.MORPH_CLOSE, np.ones((1, 11), np.uint8))
    outlines = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    x, y, width, height = np.array([*map(cv2.boundingRect, outlines)], int).reshape(-1, 4).T
    is_phrase = (height >= 5) & (height <= 28) & (width >= 1.5 * height) & (width <= 26 * height)
    boxes: Plane = np.column_stack([x, y, x + width, y + height])[is_phrase]
    return boxes


def strip(dark: Plane, box: Plane) -> tuple[Plane, float]:
    """A phrase as the reader sees it, and the factor by which it was enlarged."""
    left, top, right, bottom = box
    scale = min((HEIGHT - 6) / (bottom - top), (LONGEST - 8) / (right - left))
    onto = np.array([[scale, 0, 4 - scale * left], [0, scale, 3 - scale * top]])
    width = int(scale * (right - left)) + 8
    seen = cv2.warpAffine(dark, onto, (width, HEIGHT), flags=cv2.INTER_CUBIC)
    return cv2.convertScaleAbs(seen, alpha=255 / max(int(seen.max()), 1)), float(scale)


def _nearness(own: Plane, boxes: Plane) -> Plane:
    """(3, boxes) How well each stands for a label before, under and over the handwriting."""
    left, top, right, bottom = own
    start, head, end, foot = boxes.T
    level, across = (head + foot) / 2, np.maximum(start - right, left - end).clip(0)
    off_line = np.maximum(level - bottom, (3 * top + bottom) / 4 - level).clip(0)
    return np.array(
        [
            (end < left + 8) * np.exp(-across / 250 - (off_line / 14) ** 2),
            (level > bottom - 4) * np.exp(-across / 110 - ((level - bottom) / 40) ** 2),
            (level < top + 4) * np.exp(-across / 130 - ((level - top) / 45) ** 2),
        ]
    )


def _read(dark: Plane, box: Plane, network: Convolutions) -> Plane:
    along = network(strip(dark, box)[0][None]).mean(axis=1)
    return logistic(cv2.blur(along, (5, 1)).max(axis=1))
