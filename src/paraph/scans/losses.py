"""The loss that teaches the patch network, and its gradient.

Two genuine signatures should lie closer than a genuine one and an impostor's, by the cost of their
registration and by their style, and a genuine one should be more fluent than its imitation. The
pairing of regions is held fixed while the gradient is taken.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numba import njit
from numpy.typing import NDArray

from paraph.kinds import Floats
from paraph.neural.activations import logistic
from paraph.scans.encoding import CODE, FLUENCY, IMPORTANCE, STYLE, Encoding
from paraph.scans.episodes import IMITATED, SAME, UNRELATED
from paraph.scans.matching import Indices, register

Doubles = NDArray[np.float64]

_COST_SHARPNESS, _STYLE_SHARPNESS = 12.0, 4.0
#: The weight of ranking across writers, which lets one threshold serve them all.
_ACROSS = 0.5
_STYLE_WEIGHT = 0.5


def loss_and_gradient(
    encodings: Sequence[Encoding], outputs: Floats, pairs: NDArray[np.int64]
) -> tuple[float, Floats]:
    """`outputs` holds the network's outputs for the regions of all the encodings in turn."""
    starts = np.cumsum([0, *(len(each.codes) for each in encodings)])
    regions = [np.arange(*span, dtype=np.int32) for span in pairwise(starts)]
    gradient = np.zeros_like(outputs)
    loss = _matching(encodings, regions, outputs, pairs, gradient)
    first, second = pairs[:, 0], pairs[:, 1]
    pooled = np.zeros((len(encodings), outputs.shape[1]))

    styles = np.array([each.style for each in encodings])
    gaps = styles[first] - styles[second]
    squares = (gaps**2).sum(axis=1) + 1e-4
    style_loss, slopes = _ranking(np.log(squares) / 2, pairs, _STYLE_SHARPNESS, 0)
    pulls = _STYLE_WEIGHT * gaps * (slopes / squares)[:, None]
    np.add.at(pooled[:, STYLE], first, pulls)
    np.add.at(pooled[:, STYLE], second, -pulls)

    fluency = np.array([each.fluency for each in encodings])
    imitated = (pairs[:, 3] == IMITATED) / max((pairs[:, 3] == IMITATED).sum(), 1)
    excess = fluency[second] - fluency[first]
    np.add.at(pooled[:, FLUENCY], second, imitated * logistic(excess))
    np.add.at(pooled[:, FLUENCY], first, -imitated * logistic(excess))

    for start, encoding, slope in zip(starts, encodings, pooled.astype(np.float32), strict=False):
        gradient[start : start + len(encoding.shares)] += encoding.shares[:, None] * slope
    return loss + _STYLE_WEIGHT * style_loss + float(imitated @ np.logaddexp(0, excess)), gradient


def _matching(
    encodings: Sequence[Encoding],
    regions: Sequence[Indices],
    outputs: Floats,
    pairs: NDArray[np.int64],
    gradient: Floats,
) -> float:
    matches = []
    for a, b in pairs[:, :2]:
        one, other = encodings[a], encodings[b]
        places = np.concatenate([one.places, other.places], axis=1)
        matches.append(
            register(
                one.codes @ other.codes.T, places, np.concatenate([one.weights, other.weights])
            )
        )
    costs = np.array([match.measures[0] for match in matches], float) + 1e-6
    loss, slopes = _ranking(np.log(costs), pairs, _COST_SHARPNESS, _ACROSS)
    codes = np.concatenate([each.codes for each in encodings])
    weights = np.concatenate([each.weights for each in encodings])
    toward, heavier = np.zeros_like(codes), np.zeros_like(weights)
    for (a, b), match, slope in zip(pairs[:, :2], matches, slopes / costs / 2, strict=True):
        both = np.concatenate([regions[a], regions[b]])
        _blame(
            both,
            both[match.partners],
            match.costs,
            len(regions[a]),
            slope,
            codes,
            weights,
            toward,
            heavier,
        )
    # Back through the scaling of codes to unit length, and through the logistic function.
    toward -= codes * np.einsum("ij,ij->i", toward, codes)[:, None]
    gradient[:, CODE] = toward / np.linalg.norm(outputs[:, CODE], axis=1, keepdims=True)
    gradient[:, IMPORTANCE] = heavier * (
        1 - np.concatenate([each.importance for each in encodings])
    )
    return loss


@njit(cache=True, nogil=True, fastmath=True)
def _blame(
    regions: Indices,
    partners: Indices,
    costs: Floats,
    first: int,
    slope: float,
    codes: Floats,
    weights: Floats,
    toward: Floats,
    heavier: Floats,
) -> None:
    """Add one pair's gradient at the unit codes (`toward`) and the log weights (`heavier`)."""
    for start, stop in ((0, first), (first, len(regions))):
        mean = 0.0
        for k in range(start, stop):
            mean += weights[regions[k]] * costs[k]
        for k in range(start, stop):
            own, other = regions[k], partners[k]
            pull = np.float32(slope * weights[own])
            heavier[own] += pull * (costs[k] - mean)
            for axis in range(codes.shape[1]):
                toward[own, axis] -= pull * codes[other, axis]
            for axis in range(codes.shape[1]):
                toward[other, axis] -= pull * codes[own, axis]


def _ranking(
    distances: Doubles, pairs: NDArray[np.int64], sharpness: float, across: float
) -> tuple[float, Doubles]:
    """The loss where a genuine pair is not well below an impostor pair, and its slopes."""
    same = pairs[:, 3] == SAME
    own_writer = pairs[same, 2, None] == pairs[~same, 2]
    weights = own_writer / max(own_writer.sum(), 1) + across / own_writer.size
    margins = np.where(pairs[~same, 3] == UNRELATED, 4, 1)
    excess = sharpness * (distances[same, None] - distances[~same]) + margins
    pulls = sharpness * weights * logistic(excess)
    slopes = np.zeros(len(pairs))
    slopes[same], slopes[~same] = pulls.sum(axis=1), -pulls.sum(axis=0)
    return float((weights * np.logaddexp(0, excess)).sum()), slopes
