"""What the cleaner cannot see from nearby pixels: one signature has one pen."""

import cv2
import numpy as np

from paraph.neural.activations import logistic
from paraph.scans.ink_paper import Plane

_LEAST_MARK = 25


def of_one_pen(logits: Plane, dark: Plane) -> Plane:
    """The log odds again, given the colour of what was kept most surely.

    `dark` is (height, width, 3).
    """
    logits = logits.copy()
    is_mark = cv2.cvtColor(dark, cv2.COLOR_RGB2GRAY) > _LEAST_MARK
    votes, taken = logits[is_mark], cv2.blur(dark, (2, 2))[is_mark].astype(np.float32) + 5
    if np.count_nonzero(votes > 0) < 20:
        return logits
    sure = logistic(votes - np.median(votes[votes > 0]))
    hues = taken / taken.sum(axis=1, keepdims=True)
    pen = np.median(hues[sure >= 0.5], axis=0)
    # Inks add up, so a mark with the pen under it takes the pen's share of every colour.
    lack = 1 - (hues / pen).min(axis=1)
    votes -= 40 * (lack - 0.3).clip(0)
    is_alike = abs(hues - pen).sum(axis=1) < 0.09
    weights = taken.sum(axis=1)
    others = weights * (votes < -1)
    # The pen's own colour speaks for a mark only if little of the clutter has it.
    rarity = 1 - (others @ is_alike) / (others.sum() + 1)
    logits[is_mark] = votes + 3 * is_alike * max(2 * rarity - 1, 0)
    return logits
