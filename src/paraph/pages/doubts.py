"""Quick signs that a picture holds more than one bare signature.

A doubt only sends the picture to the slower analysis, so each bound lets about one real crop in a
few hundred through. Lengths are in pixels of the standard mask.
"""

import cv2
import numpy as np

from paraph.reading.pictures import Pixels
from paraph.scans.ink import Ink
from paraph.scans.ink_paper import to_grey

_SLOPES = np.linspace(-0.14, 0.14, 57, dtype=np.float32)[:, None]
_STEP = 4  # columns between samples along an edge


def may_be_cluttered(ink: Ink, pixels: Pixels) -> bool:
    """Whether there may be print, a ruled line, a pattern, a logo or a stamp."""
    return (
        len(ink.parts.areas) > (10 if ink.scale < 0.35 else 24)
        or ink.dropped > 0.12
        or _has_baseline(ink)
        or _has_rule(ink)
        or is_solid(ink)
        or symmetry(ink) > 0.7
        or _has_blot(ink, pixels)
        or _has_two_colours(ink, pixels)
    )


def may_be_several(ink: Ink, pixels: Pixels) -> bool:
    """Whether a wide gap parts the ink. A long strip holds one name, however it is spaced."""
    if len(ink.parts.areas) == 1:
        return False
    height, is_strip = len(ink.mask), pixels.shape[1] > 2.5 * pixels.shape[0]
    return (
        _gap(ink, 0, 0.12) > (2.6 if is_strip else 0.8) * height
        or _gap(ink, 1, 0.12) > 0.25 * height
        or _gap(ink, 1, 0.27) > 0.08 * height
    )


def _gap(ink: Ink, axis: int, share: float) -> int:
    """The widest clear band that has at least this share of the ink on either side."""
    order = np.argsort(ink.parts.boxes[:, axis])
    starts, ends = ink.parts.boxes[order, axis], ink.parts.boxes[order, axis + 2]
    before = np.cumsum(ink.parts.areas[order])[:-1] / ink.parts.areas.sum()
    clear = starts[1:] - np.maximum.accumulate(ends)[:-1]
    return int((clear * (abs(before - 0.5) < 0.5 - share)).max())


def _has_baseline(ink: Ink) -> bool:
    """Printed letters stand on one line, and many are of one height, to the pixel."""
    boxes = ink.parts.boxes
    tops, feet = boxes[boxes[:, 3] - boxes[:, 1] > 6][:, [1, 3]].T
    is_level = abs(feet[:, None] - feet - 0.5) < 1
    is_twin = is_level & (abs(tops[:, None] - tops - 0.5) < 1)
    level, twins = (int(pairs.sum(axis=1).max(initial=0)) for pairs in (is_level, is_twin))
    return level >= 8 or twins >= 5 or (twins >= 3 and level >= max(4, 0.6 * len(feet)))


def _has_rule(ink: Ink) -> bool:
    """No hand keeps the edge of a stroke straight across nearly the whole signature."""
    columns = np.ascontiguousarray(ink.mask[:, ::_STEP])
    is_top = columns.astype(np.bool_)
    is_top[1:] &= columns[:-1] == 0
    y, x = np.divmod(np.flatnonzero(is_top), columns.shape[1])
    lift = round(float(_SLOPES.max()) * ink.mask.shape[1]) + 1
    starts = np.arange(len(_SLOPES))[:, None] * (len(columns) + 2 * lift) + lift
    votes = np.bincount(((_SLOPES * _STEP * x + y + starts).astype(np.intp)).ravel())
    votes = votes[1:] + votes[:-1]
    longest = _STEP * int(votes.max())
    slope, row = divmod(int(votes.argmax()), len(columns) + 2 * lift)
    parallels = votes[starts[slope, 0] - lift :][: len(columns) + 2 * lift]
    rows = np.flatnonzero(_STEP * parallels > 0.55 * ink.mask.shape[1])
    if np.count_nonzero(np.diff(rows) > 12) >= 2:  # a grid, which a photo may bend
        return True
    if longest < 200:
        return False
    # A quick hand may stay within two pixels, but it still bows where a rule only jitters.
    off = _SLOPES[slope] * _STEP * x + y + lift - row - 1
    x, y = x[abs(off) < 1.5], y[abs(off) < 1.5]
    bow = np.convolve((y - np.polyval(np.polyfit(x, y, 1), x))[np.argsort(x)], np.ones(12) / 12)
    is_long = longest > min(400, 0.7 * ink.mask.shape[1])
    return longest > 480 or bool(bow.std() < (0.22 if is_long else 0.08))


def looks_made(ink: Ink) -> bool:
    """Whether even blurred ink shows the work of a machine: type, a rule or a frame."""
    return _has_baseline(ink) or _has_rule(ink) or symmetry(ink) > 0.88


def is_solid(ink: Ink) -> bool:
    """Whether the marks are heavier than a pen leaves."""
    return ink.width > 18 or bool(ink.parts.areas.sum() > 0.36 * ink.mask.size)


def symmetry(ink: Ink) -> float:
    """How much of the ink its mirror image covers: near 1 for frames, stamps and many logos."""
    sketch = cv2.blur(cv2.resize(ink.mask, (128, 128)) * 255, (5, 5))
    mirrored = max(cv2.sumElems(cv2.min(sketch, cv2.flip(sketch, way)))[0] for way in (-1, 0, 1))
    return float(mirrored / max(cv2.sumElems(sketch)[0], 1))


def _has_blot(ink: Ink, pixels: Pixels) -> bool:
    """A blot too wide for a stroke is taken for shadow, and only its rim is left as ink."""
    x, y, width, height = ink.box
    step = max(width, height) // 60 + 1
    tones = to_grey(pixels[y : y + height : step, x : x + width : step].copy()).astype(np.int16)
    marked = np.count_nonzero(2 * tones > tones.min() + tones.max()) / tones.size
    fill = ink.parts.areas.sum() / ink.mask.size
    return bool(np.ptp(tones) > 60 and min(marked, 1 - marked) > 1.3 * fill + 0.04)


def _has_two_colours(ink: Ink, pixels: Pixels) -> bool:
    if pixels.ndim == 2:
        return False
    y, x = (3 * at for at in np.nonzero(ink.mask[::3, ::3]))
    rows = (ink.origin[1] + (y + 0.5) / ink.scale).astype(np.intp).clip(0, pixels.shape[0] - 1)
    columns = (ink.origin[0] + (x + 0.5) / ink.scale).astype(np.intp).clip(0, pixels.shape[1] - 1)
    paper = np.median(pixels[:: len(pixels) // 9 + 1, :: pixels.shape[1] // 9 + 1], axis=(0, 1))
    taken = abs(pixels[rows, columns] - paper)
    depth = taken.sum(axis=1)
    taken = taken[depth >= 0.5 * np.median(depth)]
    hues = np.sort(
        (taken - taken.mean(axis=1)[:, None]) / (taken.sum(axis=1)[:, None] + 30), axis=0
    )
    return bool((hues[-1 - len(hues) // 12] - hues[len(hues) // 12]).max() > 0.16)
