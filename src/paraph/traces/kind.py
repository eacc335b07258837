"""Timed traces as a kind of signature."""

import numpy as np
from numpy.typing import NDArray

from paraph.errors import BadInput, ModelError
from paraph.kinds import Alignment, Arrays, Description, Floats
from paraph.signatures.strokes import Strokes, tidy
from paraph.signatures.trace import Trace
from paraph.traces import features, replay
from paraph.traces.comparing import compare, facing
from paraph.traces.habits import TRAITS, habits
from paraph.traces.motion import Motion, follow
from paraph.traces.warping import Frames, Path, warp

#: The bits of a description's `known`.
_PRESSURE, _UPRIGHT = 1, 2


def measure(trace: Trace) -> tuple[Strokes, Motion, Floats, Floats]:
    """A trace's strokes, movement, local features and habits: all that needs no learning."""
    if not trace.timed:
        raise BadInput("The trace has no times, so it can only be compared as a picture.")
    strokes = tidy(trace)
    movement = follow(strokes)
    local = features.local_features(movement.frames, movement.step)
    return strokes, movement, local, habits(movement, local)


class TraceKind:
    """Describes timed traces and aligns them by time warping. The regions are frames of time."""

    def __init__(self, learned: Arrays) -> None:
        self._centre = learned["centre"]
        self._projection = learned["projection"]

    def describe(self, signature: Trace) -> Description:
        strokes, movement, local, overall = measure(signature)
        known = _PRESSURE * (signature.pressure is not None) | _UPRIGHT * signature.upright
        return Description(
            summary=(overall - self._centre) @ self._projection,
            traits=overall[: len(TRAITS)],
            detail={
                "features": features.as_bytes(local),
                "known": np.array([known], np.uint8),
            },
            fingerprint=replay.fingerprint(strokes, movement),
        )

    def align(self, questioned: Description, reference: Description) -> Alignment:
        """The distances are of the whole course, of its dynamics, and of pressure."""
        return Alignment(*compare(*_both(questioned, reference)))

    def copies(
        self, fingerprint: NDArray[np.uint8], others: NDArray[np.uint8]
    ) -> NDArray[np.bool_]:
        return replay.copies(fingerprint, others)


def path(questioned: Description, reference: Description) -> tuple[Path, bool]:
    """The (steps, 2) regions that `align` pairs, and whether it turned `questioned` upside down."""
    a, b, _, upright = _both(questioned, reference)
    a, turned = facing(a, b, upright)
    return warp(a, b)[1][::-1], turned


def _both(one: Description, other: Description) -> tuple[Frames, Frames, bool, bool]:
    """The features of each, whether both have pressure, and whether both say which way is up."""
    a, b = one.detail["features"], other.detail["features"]
    if not (len(a) and len(b) and a.shape[1:] == b.shape[1:] == (features.ROWS,)):
        raise ModelError("The trace was described by another version of Paraph.")
    # Stored arrays may be read-only, which would make Numba compile everything a second time.
    a, b = (a if a.flags.writeable else a.copy()), (b if b.flags.writeable else b.copy())
    known = one.detail["known"].item() & other.detail["known"].item()
    return a, b, bool(known & _PRESSURE), bool(known & _UPRIGHT)
