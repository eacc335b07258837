"""Whether a scan is only the beginning or the end of a signature.

A cut between two letters leaves no mark at the picture's edge. Only a reference can show it.
"""

import numpy as np
from numpy.typing import NDArray

from paraph.kinds import Description, Floats
from paraph.scans.matching import register

#: An end of the ink this near the picture's edge, in pixels of the mask, may hide a cut.
_NEAR = 150
#: The shares of the reference's width that are tried.
_SHARES = (0.8, 0.62, 0.45)
#: A part must match this much better than the whole, and within this many typical costs.
_BETTER, _CLOSE = 0.9, 2.1
_LEAST_REGIONS = 8


def is_fragment(
    questioned: Description, reference: Description, likeness: Floats, typical: float
) -> bool:
    """`likeness` is of each pair of their regions; `typical` is the usual cost of a match."""
    if questioned.traits[0] > reference.traits[0] + 0.25:  # a part has fewer strokes
        return False
    x = reference.detail["places"][0]
    along = (x - x.min()) / (np.ptp(x) + 1e-6)
    parts = [
        kept
        for room, away in zip(questioned.detail["room"], (1 - along, along), strict=True)
        for share in _SHARES
        if room < _NEAR and np.count_nonzero(kept := away <= share) >= _LEAST_REGIONS
    ]
    best = min((_cost(questioned, reference, likeness, kept) for kept in parts), default=np.inf)
    return best < _CLOSE * typical and best < _BETTER * _cost(
        questioned, reference, likeness, np.ones(len(x), np.bool_)
    )


def _cost(
    questioned: Description, reference: Description, likeness: Floats, kept: NDArray[np.bool_]
) -> float:
    """Of matching these regions of the reference, once spread over the questioned signature."""
    assert questioned.weights is not None and reference.weights is not None
    own, other = questioned.detail["places"], reference.detail["places"][:, kept]
    other = other - other.mean(axis=1, keepdims=True)
    other *= own.std(axis=1, keepdims=True) / (other.std(axis=1, keepdims=True) + 1e-3)
    places = np.hstack([own - own.mean(axis=1, keepdims=True), other])
    weights = np.concatenate(
        [questioned.weights, reference.weights[kept] / reference.weights[kept].sum()]
    )
    found = register(likeness.compress(kept, axis=1), np.ascontiguousarray(places), weights)
    return float(found.measures[0])
