"""What the spotter should say of each cell of a page, and how much each answer matters."""

import numpy as np

from paraph.pages.spotting import CUE, LOOK, SIDES, STRIDE, WRITTEN
from paraph.scans.ink_paper import Plane
from paraph.training.locator.examples import Page


def answers_for(page: Page, top: int, left: int, height: int, width: int) -> tuple[Plane, Plane]:
    """(outputs, rows, columns) Answers and their weights for a window. Sides are in pixels."""
    xs, ys = np.meshgrid(
        np.arange(left + STRIDE / 2, left + width, STRIDE, dtype=np.float32),
        np.arange(top + STRIDE / 2, top + height, STRIDE, dtype=np.float32),
    )
    answers = np.zeros((SIDES.stop, *xs.shape), np.float32)
    weights = np.zeros_like(answers)
    weights[WRITTEN] = weights[CUE] = 1
    for x, y, across, down in page.cues:
        near = (abs(ys - y - down / 2) < down / 2 + 3) & (abs(xs - x - across / 2) < across / 2)
        answers[CUE, near], weights[CUE, near] = 1, 3
    for x, y, across, down in page.decoys:
        weights[WRITTEN, (xs > x) & (xs < x + across) & (ys > y) & (ys < y + down)] = 2
    for is_signature, areas in enumerate((page.writing, page.signatures)):
        for x, y, across, down in areas:
            sides = np.array([xs - x, ys - y, x + across - xs, y + down - ys])
            heat = _heat(sides, across, down)
            own = heat > answers[WRITTEN]
            heat = heat[own]
            # Each piece counts about alike, whatever its size, and a signature counts double.
            share = min(np.sqrt(4000 / (across * down)), 3)
            weight = share * (1 + is_signature)
            margins = np.array(
                [x - left, y - top, left + width - x - across, top + height - y - down]
            )
            per_pixel = (margins > -4) / (np.array([across, down] * 2) + 8)
            answers[WRITTEN, own], weights[WRITTEN, own] = heat, max(weight, 0.7)
            answers[LOOK, own], weights[LOOK, own] = is_signature, share * heat
            answers[SIDES, own] = sides[:, own].clip(0)
            weights[SIDES, own] = 1.5 * weight * np.outer(per_pixel, heat)
    return answers, weights


def _heat(sides: Plane, across: float, down: float) -> Plane:
    """1 along the middle of some writing, fading to 0 at its edges to keep neighbours apart."""
    upright = (np.minimum(sides[1], sides[3]) + 2) / max(0.4 * down, 6)
    along = (np.minimum(sides[0], sides[2]) + 2) / (0.4 * min(across, 1.5 * down))
    heat: Plane = upright.clip(0, 1) ** 2 * along.clip(0, 1)
    return heat
