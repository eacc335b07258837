"""Learning which habits tell writers apart."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraph.errors import ModelError, NoSignature
from paraph.kinds import Arrays, Hand
from paraph.signatures.trace import Trace
from paraph.traces.kind import measure
from paraph.traces.thinning import thin

SUMMARY_LENGTH = 48
#: How far the covariances are drawn toward their diagonals, since writers are few.
SHRINKAGE = 0.3

#: Totals over all writers. They are kept, so that a later fit can add to them.
_SUMS = ("writers", "sum", "squares", "within")

Table = NDArray[np.float64]


def learn(hands: list[Hand], seed: int = 0, start: Arrays | None = None) -> dict[str, NDArray[Any]]:
    """Fit the arrays that `TraceKind` needs, by linear discriminant analysis of the habits.

    The fit has no chance in it, so `seed` changes nothing. With `start`, the writers that it was
    fitted to count beside the new ones.
    """
    parts = [part for hand in hands if (part := _moments(hand))]
    if start is not None:
        parts.append({name: start[name] for name in _SUMS})
    if not parts:
        raise ModelError("Learning from traces needs writers with two or more timed signatures.")
    sums = {name: np.sum([part[name] for part in parts], axis=0) for name in _SUMS}
    writers = sums["writers"]
    centre, within = sums["sum"] / writers, _shrunk(sums["within"] / writers)
    whiten = np.linalg.inv(np.linalg.cholesky(within)).T
    between = _shrunk(sums["squares"] / writers - np.outer(centre, centre))
    spreads, axes = np.linalg.eigh(whiten.T @ between @ whiten)
    # Axes on which writers hardly differ are damped.
    spreads = spreads[::-1][:SUMMARY_LENGTH].clip(1)
    axes = axes[:, ::-1][:, :SUMMARY_LENGTH] * np.sqrt(spreads / (spreads + 2))
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(SUMMARY_LENGTH)])
    projection = whiten @ axes
    return sums | {"centre": centre.astype(np.float32), "projection": projection.astype(np.float32)}


def _shrunk(covariance: Table) -> Table:
    return (1 - SHRINKAGE) * covariance + np.diag(SHRINKAGE * covariance.diagonal() + 1e-6)


def _moments(hand: Hand) -> dict[str, Table]:
    """One writer's share of the sums. Thinned traces show which habits depend on the device."""
    genuine = _habits(hand.genuine)
    if len(genuine) < 2:
        return {}
    mean = genuine.mean(axis=0)
    thinned = _habits(hand.genuine[::3], thinned=True)
    return {
        "writers": np.ones(1),
        "sum": mean,
        "squares": np.outer(mean, mean),
        "within": np.cov(np.array([*genuine, *thinned]).T),
    }


def _habits(traces: list[Trace], thinned: bool = False) -> Table:
    rows = []
    for trace in traces:
        with suppress(NoSignature):
            rows.append(measure(thin(trace) if thinned else trace)[-1])
    return np.array(rows, np.float64)
