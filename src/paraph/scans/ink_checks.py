"""Whether ink can be a signature at all, and whether it is good enough to judge.

Lengths are in pixels of the standard mask. Each bound lies well outside what real signatures show.
"""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from paraph.errors import NoSignature
from paraph.scans.ink_paper import Plane
from paraph.scans.ink_parts import stroke_width

_LEAST_LENGTH = 30  # of all strokes together, in stroke widths; real signatures exceed 100
_LEAST_STROKE = 8  # length of the longest
_LEAST_BREADTH = 5.0  # spread of the ink across its long axis; real signatures exceed 7.5
_MOST_FILL = 0.5  # share of the box that is ink; real signatures stay under 0.3
_MOST_PARTS = 150

# For each flaw: the measure past which it is suspected, and that past which it is a fault.
_BARS = {
    "too_small": (2.8, 4.5),  # enlargement; 4.5 is a signature about 100 pixels wide
    "blurred": (4.2, 5.5),  # width of a stroke's edge; sharp scans stay under 4.5
    "cut_off": (0.6, 1.5),
}


def check_shape(mask: Plane, width: float, areas: Plane, faults: Sequence[str]) -> None:
    """Raise `NoSignature` for a dot, a smudge, a straight line or noise."""
    moments = cv2.moments(mask[::2, ::2], binaryImage=True)
    area = 4 * moments["m00"]
    # Blur runs strokes together, but leaves an outline more ragged than a smudge's.
    leeway = 1.6 if is_poor(faults) else 1
    if leeway * area < _LEAST_LENGTH * width**2 or leeway * areas.max() < _LEAST_STROKE * width**2:
        raise NoSignature("The picture holds only dots, a dash or a smudge.")
    if area > 0.15 * mask.size and area > 200 * width**2 and _is_grainy_blot(mask):
        raise NoSignature("The picture holds only a smudge.")
    across, down, skew = moments["mu20"], moments["mu02"], moments["mu11"]
    least = max((across + down) / 2 - math.hypot((across - down) / 2, skew), 0)
    if 2 * math.sqrt(least / moments["m00"]) < max(_LEAST_BREADTH, 0.6 * width):
        raise NoSignature("The picture holds only a straight line.")
    if area > leeway * _MOST_FILL * mask.size or len(areas) > _MOST_PARTS:
        raise NoSignature("The picture holds noise or texture, not a signature.")


def _is_grainy_blot(mask: Plane) -> bool:
    """Whether closing the finest gaps leaves a blot, where strokes would stay strokes."""
    closed = cv2.morphologyEx(np.pad(mask, 8), cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
    return bool(np.count_nonzero(closed) < _LEAST_LENGTH * stroke_width(closed) ** 2)


def is_poor(faults: Sequence[str]) -> bool:
    return "too_small" in faults or "blurred" in faults


def find_flaws(
    mask: Plane, dark: Plane, width: float, scale: float, room: Sequence[float]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """What makes ink unfit to judge, and what may. `room`: margins, clockwise from left."""
    cut = lopsided_cut = -math.inf
    roomy = [margin > 8 for margin in room]
    for side, rows in enumerate((mask.T, mask, mask.T[::-1], mask[::-1])):
        if len(rows) > 1 and room[side] < 1.5 * max(scale, 1):
            depth = _depth_of_cut(rows, width)
            cut = max(cut, depth)
            # Whoever crops tightly does so on the other sides too.
            lopsided_cut = max(lopsided_cut, depth + 0.75 * sum(roomy) * roomy[side - 2])
    measures = {"too_small": scale, "blurred": _softness(mask, dark), "cut_off": cut}
    faults = [flaw for flaw, (_, bar) in _BARS.items() if measures[flaw] > bar]
    measures["cut_off"] = lopsided_cut
    suspicions = [flaw for flaw, (bar, _) in _BARS.items() if measures[flaw] > bar]
    for flaws in (faults, suspicions):
        if flaws[:2] == ["too_small", "blurred"]:  # enlarging blurs
            flaws.remove("blurred")
    return tuple(faults), tuple(suspicions)


def _softness(mask: Plane, dark: Plane) -> float:
    """Over how many pixels a stroke fades into the paper."""
    on_ink = mask[::3].view(np.bool_)
    steps = cv2.morphologyEx(dark, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    tone, step = (np.sort(plane[::3][on_ink], kind="stable") for plane in (dark, steps))
    high = len(tone) * 9 // 10
    return 2 * int(tone[high]) / max(int(step[high]), 1)


def _depth_of_cut(rows: Plane, width: float) -> float:
    """How much the first row looks like a cut. A tight crop meets few strokes, at their tips."""
    crossings = 1 + np.count_nonzero(np.diff(np.flatnonzero(rows[1])) > 2 * width)
    share = np.count_nonzero(rows[: len(rows) // 12 + 1]) / np.count_nonzero(rows)
    return min(int(crossings), 5) + math.log(share)
