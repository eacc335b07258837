"""What the cleaner's network cannot see from nearby pixels: one signature has one pen."""

import cv2
import numpy as np

from paraph.scans.ink_paper import Plane, to_grey, tones

_FIRM, _MOST_GAIN = 190, 3.0
_LEAST_MARK = 12


def strengthened(dark: Plane, inside: Plane) -> Plane:
    """Raise faint ink to the tone of a pen, or the network takes it for a security pattern."""
    grey = to_grey(dark)
    paper, noise, _ = tones(grey)
    marks = grey[inside & (grey > paper + 4 * noise + _LEAST_MARK)]
    gain = min(_FIRM / (np.percentile(marks, 75) - paper), _MOST_GAIN) if marks.size else 1
    return cv2.addWeighted(dark, gain, dark, 0, (1 - gain) * paper) if gain > 1 else dark


def refined(logits: Plane, dark: Plane) -> Plane:
    """Favour the hue that was kept most surely, then the tones that were kept, then whole marks."""
    grey = to_grey(dark)
    is_mark = grey > max(_LEAST_MARK, np.median(grey[::5, ::5]) + 6)
    votes, weights = logits[is_mark], grey[is_mark]
    kept = votes[(votes > 0) & (weights > 50)]
    if not kept.size:
        return logits.copy()
    taken = cv2.blur(dark, (3, 3))[is_mark].astype(np.float32)
    tints = (taken[:, ::2] - taken[:, 1:2]) / (taken.sum(axis=1, keepdims=True) + 30)
    red, blue = (16 * tints + 8).astype(np.intp).clip(0, 15).T
    hues = red * 16 + blue
    shades = hues * 8 + cv2.dilate(grey, np.ones((3, 3), np.uint8))[is_mark] // 32
    votes = votes + 1.5 * _evidence(hues, probability(votes - np.median(kept)), weights)
    votes += _evidence(shades, probability(votes), weights)
    is_firm = weights > 0.18 * np.percentile(weights[logits[is_mark] > 0], 80)
    firm = np.zeros_like(grey)
    firm[is_mark] = is_firm
    marks = cv2.connectedComponents(firm)[1][is_mark].astype(np.intp)
    is_mostly_kept = np.bincount(marks, votes > 0) > 0.75 * np.bincount(marks)
    logits = logits.copy()
    logits[is_mark] = votes + 2.5 * (is_firm & is_mostly_kept[marks])
    return logits


def probability(logits: Plane) -> Plane:
    result: Plane = 0.5 + 0.5 * np.tanh(logits / 2)
    return result


def _evidence(colours: Plane, kept: Plane, weights: Plane) -> Plane:
    """For each pixel, the log of how much commoner its colour is among the kept than the rest."""
    own, other = (np.bincount(colours, weights * share) for share in (kept, 1 - kept))
    own, other = own / (own.sum() + 1), other / (max(other.sum(), 0.3 * own.sum()) + 1)
    ratios: Plane = np.log((own + 0.003) / (other + 0.003)).clip(-4, 4)
    return ratios.take(colours)
