"""Where a page has handwriting, and printed words that ask for a signature."""

from typing import NamedTuple

import cv2
import numpy as np

from paraph.neural.activations import logistic
from paraph.pages.networks import Convolutions, spotter
from paraph.scans.ink_paper import Plane

#: For each cell the spotter gives the log odds that it is in the middle of some handwriting, that
#: this is a signature and that it is a cue; then how far off the handwriting's four sides are.
WRITTEN, LOOK, CUE, SIDES = 0, 1, 2, slice(3, 7)
#: Pixels along a cell.
STRIDE = 8

_LEAST_HEAT = 0.2
_FAINTEST, _CONTEXT = 12, 32
_MOST = 200
_BAND = 240  # rows at a time, so few that their marks can be numbered in 16 bits


class Spots(NamedTuple):
    """One row for each piece of handwriting."""

    #: (spots, 4) Left, top, right and bottom, in pixels of the view.
    boxes: Plane
    #: (spots,) The log odds that each is handwriting.
    sureness: Plane
    #: (spots,) The log odds, by its look and its surroundings, that each is a signature.
    likeness: Plane
    #: (cues, 4) The boxes of words such as "Signature", and (cues,) the probability of each.
    cues: Plane
    cue_strengths: Plane


def is_printed(dark: Plane) -> bool:
    """Whether a page's view has so many letter-sized marks that it can be no close-up."""
    letters = 0
    for top in range(0, len(dark), _BAND):
        marks = (dark[top : top + _BAND] > 70).view(np.uint8)
        width, height, area = cv2.connectedComponentsWithStats(marks, ltype=cv2.CV_16U)[2][1:, 2:].T
        letters += int(((height >= 5) & (height <= 26) & (width <= 80) & (area >= 8)).sum())
        if letters >= 70:
            return True
    return False


def _distances(outputs: Plane) -> Plane:
    """What the spotter's outputs for the sides stand for, in pixels."""
    pixels: Plane = STRIDE * np.exp(np.minimum(outputs + 1, 5))
    return pixels


def spot(dark: Plane, network: Convolutions = spotter) -> Spots:
    outputs = _outputs(dark, network)
    heat, pieces = logistic(outputs[WRITTEN]), []
    for rows, columns in _patches(heat, _LEAST_HEAT):
        cells, weights = outputs[:, rows, columns], heat[rows, columns]
        away = _distances(cells[SIDES])
        sides = (np.array([columns, rows] * 2) + 0.5) * STRIDE + away * [[-1], [-1], [1], [1]]
        # Each side is known best by the cells near it.
        box = np.average(sides, axis=1, weights=(weights / (away + 2 * STRIDE)) ** 2)
        pieces.append(np.r_[box, cells[WRITTEN].max(), weights @ cells[LOOK], weights.sum()])
    table = np.reshape(_joined(pieces), (-1, 7))
    asked = logistic(outputs[CUE])
    cues = [
        (xs.min(), ys.min(), xs.max() + 1, ys.max() + 1, np.sort(asked[ys, xs])[-4:].sum() / 4)
        for ys, xs in _patches(asked, 0.15)
    ]
    words = np.reshape(cues, (-1, 5))
    boxes = table[:, :4].clip(0, dark.shape[::-1] * 2)
    is_seen = (boxes[:, 2:] - boxes[:, :2]).min(axis=1) > 4
    sureness, likeness = table[is_seen, 4], (table[:, 5] / table[:, 6])[is_seen]
    return Spots(boxes[is_seen], sureness, likeness, STRIDE * words[:, :4], words[:, 4])


def _outputs(dark: Plane, network: Convolutions) -> Plane:
    """The network's answers for the page. Its blank margins are not worth running."""
    x, y, width, height = cv2.boundingRect((dark > _FAINTEST).view(np.uint8))
    column, row = (max(start - _CONTEXT, 0) // _CONTEXT * _CONTEXT // STRIDE for start in (x, y))
    used = dark[row * STRIDE : y + height + _CONTEXT, column * STRIDE : x + width + _CONTEXT]
    return np.pad(network(used[None]), ((0, 0), (row, 0), (column, 0)), constant_values=-9)


def _patches(odds: Plane, least: float) -> list[tuple[Plane, Plane]]:
    """The rows and columns of each connected patch of likely cells, the weightiest first."""
    labels = cv2.connectedComponents((odds > least).view(np.uint8), connectivity=4)[1]
    rows, columns = np.nonzero(labels)
    owners = labels[rows, columns] - 1
    order = np.argsort(-np.bincount(owners, odds[rows, columns]), kind="stable")[:_MOST]
    return [(rows[own], columns[own]) for own in owners == order[:, None]]


def _joined(pieces: list[Plane]) -> list[Plane]:
    """Patches that describe the same writing, as the words of one name may, become one."""
    whole: list[Plane] = []
    for piece in pieces:
        for other in whole:
            shared = np.minimum(piece[2:4], other[2:4]) - np.maximum(piece[:2], other[:2])
            across, down = shared / np.minimum(piece[2:4] - piece[:2], other[2:4] - other[:2])
            if across > 0.15 and down > 0.6:
                if piece[6] > 0.15 * other[6]:
                    other[:2] = np.minimum(other[:2], piece[:2])
                    other[2:5] = np.maximum(other[2:5], piece[2:5])
                other[5:] += piece[5:]
                break
        else:
            whole.append(piece)
    return whole
