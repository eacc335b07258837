"""Registration: bending two signatures toward each other until their regions find counterparts.

Each round pairs every region with the one that is most alike and nearest, then moves both
signatures half way: first by an affine map, then twice by a smooth field. Positions are arrays
(2, regions), so that the pairing loop vectorises.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from paraph.kinds import Floats

Indices = NDArray[np.int32]

#: What a squared distance costs against unlikeness, round by round.
_PULLS = (0.09, 0.18, 0.3, 0.3)
#: A pair that costs this much has half a vote on where to move.
_DOUBT = 0.15
#: The vote of a pair in which only one side chose the other.
_ONE_SIDED = 0.4

# The smooth field's grid: nodes to a unit of length, and nodes down and across.
_DENSITY, _DOWN, _ACROSS = 3, 14, 26

# A cost and an index share one integer, so that one minimum finds both.
_INDEX_BITS = 9
_COST_UNITS = 65536


class Registration(NamedTuple):
    """Arrays run over the regions of the first signature, then those of the second."""

    #: Mean cost, mean gap left, mean bending, mean root cost, one-sided share, stretch, slant,
    #: root mean square cost.
    measures: Floats
    #: Each region's counterpart, as an index into the same joint order.
    partners: Indices
    costs: Floats


def register(likeness: Floats, places: Floats, weights: Floats) -> Registration:
    """Match two signatures, given the likeness (first's regions, second's regions) of every pair.

    `places` is (2, regions of both); `weights` sums to 1 over each signature.
    """
    return Registration(*_register(likeness, places, weights))


@njit(cache=True, nogil=True, fastmath=True)
def turn_between(points: Floats, weights: Floats, partners: Indices, costs: Floats) -> float:
    """The rotation that best lays the first signature's regions on their counterparts.

    `points` are the regions' true positions, which places are not.
    """
    total, own, other, product = 0.0, 0j, 0j, 0j
    for k in range(len(weights)):
        a, b = min(k, partners[k]), max(k, partners[k])
        start, end = complex(points[0, a], points[1, a]), complex(points[0, b], points[1, b])
        vote = weights[k] / (1 + (costs[k] / _DOUBT) ** 2)
        total, own, other = total + vote, own + vote * start, other + vote * end
        product += vote * end * start.conjugate()
    product -= other * own.conjugate() / total
    return float(np.arctan2(product.imag, product.real))


@njit(cache=True, nogil=True, fastmath=True)
def _register(likeness: Floats, start: Floats, weights: Floats) -> tuple[Floats, Indices, Floats]:
    count, first = len(weights), len(likeness)
    places, unbent = start.copy(), start
    partners, costs = np.zeros(count, np.int32), np.zeros(count, np.float32)
    votes = np.zeros((count, 5), np.float32)
    measures = np.zeros(8, np.float32)
    for turn in range(len(_PULLS)):
        pull = np.float32(_PULLS[turn])
        _pair(likeness, places, pull, partners)
        for k in range(count):
            a, b = min(k, partners[k]), max(k, partners[k])
            dx, dy = places[0, b] - places[0, a], places[1, b] - places[1, a]
            costs[k] = max(1 - likeness[a, b - first], 0.0) + pull * (dx * dx + dy * dy)
            mutual = 1.0 if partners[partners[k]] == k else _ONE_SIDED
            votes[k, 0], votes[k, 1] = places[0, a] + dx / 2, places[1, a] + dy / 2
            votes[k, 2], votes[k, 3] = dx, dy
            votes[k, 4] = weights[k] * mutual / (1 + (costs[k] / _DOUBT) ** 2)
        if turn == 0:
            measures[5], measures[6] = _stretch(places, first, votes)
            unbent = places.copy()
        elif turn < len(_PULLS) - 1:
            _bend(places, first, votes)
    for k in range(count):
        half = weights[k] / 2
        dx, dy = places[0, k] - unbent[0, k], places[1, k] - unbent[1, k]
        measures[0] += half * costs[k]
        measures[1] += half * np.sqrt(votes[k, 2] * votes[k, 2] + votes[k, 3] * votes[k, 3])
        measures[2] += half * np.sqrt(dx * dx + dy * dy)
        measures[3] += half * np.sqrt(costs[k])
        measures[4] += half * (partners[partners[k]] != k)
        measures[7] += half * costs[k] * costs[k]
    measures[7] = np.sqrt(measures[7])
    return measures, partners, costs


@njit(cache=True, nogil=True, fastmath=True)
def _pair(likeness: Floats, places: Floats, pull: np.float32, partners: Indices) -> None:
    """Give each region the cheapest region of the other signature."""
    first, second = likeness.shape
    xs, ys, columns = places[0, first:], places[1, first:], partners[first:]
    worst, index_mask = np.int32(2**31 - 1), 2**_INDEX_BITS - 1
    for j in range(second):
        columns[j] = worst
    for i in range(first):
        x, y, row, best = places[0, i], places[1, i], likeness[i], worst
        for j in range(second):
            dx, dy = x - xs[j], y - ys[j]
            cost = min(np.float32(1.1) - row[j] + pull * (dx * dx + dy * dy), np.float32(60))
            key = np.int32(np.int32(cost * np.float32(_COST_UNITS)) << np.int32(_INDEX_BITS))
            best = min(best, np.int32(key | np.int32(j)))
            columns[j] = min(columns[j], np.int32(key | np.int32(i)))
        partners[i] = first + (best & index_mask)
    for j in range(second):
        columns[j] &= index_mask


@njit(cache=True, nogil=True, fastmath=True)
def _stretch(places: Floats, first: int, votes: Floats) -> tuple[float, float]:
    """Apply the affine map that best follows the votes. Returns its stretch and its slant.

    Its rotation is left out: that is the paper's doing as often as the hand's.
    """
    # The normal equations for (x, y, 1), with dx and dy as their last two columns.
    system = np.zeros((3, 5))
    for k in range(len(votes)):
        terms = (votes[k, 0], votes[k, 1], np.float32(1), votes[k, 2], votes[k, 3])
        for row in range(3):
            for column in range(5):
                system[row, column] += votes[k, 4] * terms[row] * terms[column]
    for row in range(3):
        system[row, row] += 0.01
    for pivot in range(3):
        for row in range(3):
            factor = (system[row, pivot] - (row == pivot)) / system[pivot, pivot]
            for column in range(4, pivot - 1, -1):
                system[row, column] -= factor * system[pivot, column]
    for k in range(len(votes)):
        x, y, half = places[0, k], places[1, k], 0.5 if k < first else -0.5
        for axis in range(2):
            shift = system[0, 3 + axis] * x + system[1, 3 + axis] * y + system[2, 3 + axis]
            places[axis, k] += half * shift
    return abs(system[0, 3] - system[1, 4]), abs(system[1, 3] + system[0, 4])


@njit(cache=True, nogil=True, fastmath=True)
def _bend(places: Floats, first: int, votes: Floats) -> None:
    """Move every region by the mean of the votes around it."""
    field = np.zeros((3, _DOWN * _ACROSS), np.float32)
    for k in range(len(votes)):
        x, y = _on_grid(votes[k, 0], votes[k, 1])
        node = int(y + 0.5) * _ACROSS + int(x + 0.5)
        field[0, node] += votes[k, 4] * votes[k, 2]
        field[1, node] += votes[k, 4] * votes[k, 3]
        field[2, node] += votes[k, 4]
    for step in (1, _ACROSS, 1, _ACROSS):
        source, field = field, np.zeros((3, _DOWN * _ACROSS), np.float32)
        for part in range(3):
            before, here, after = source[part], source[part, step:], source[part, 2 * step :]
            blurred = field[part, step:]
            for node in range(len(after)):
                blurred[node] = (
                    np.float32(0.3) * (before[node] + after[node]) + np.float32(0.4) * here[node]
                )
    for k in range(len(votes)):
        x, y = _on_grid(places[0, k], places[1, k])
        dx, dy, total = 0.0, 0.0, 3e-4
        for row in range(int(y), int(y) + 2):
            for column in range(int(x), int(x) + 2):
                share, node = (1 - abs(x - column)) * (1 - abs(y - row)), row * _ACROSS + column
                dx += share * field[0, node]
                dy += share * field[1, node]
                total += share * field[2, node]
        half = 0.5 if k < first else -0.5
        places[0, k] += half * dx / total
        places[1, k] += half * dy / total


@njit(cache=True, nogil=True, fastmath=True)
def _on_grid(x: float, y: float) -> tuple[float, float]:
    column = min(max(x * _DENSITY + (_ACROSS - 1) / 2, 1.0), _ACROSS - 2.01)
    return column, min(max(y * _DENSITY + (_DOWN - 1) / 2, 1.0), _DOWN - 2.01)
