"""Timed traces as a kind of signature."""

import numpy as np
from numpy.typing import NDArray

from paraph.errors import BadInput
from paraph.kinds import Alignment, Arrays, Description, Floats
from paraph.signatures.strokes import Strokes, tidy
from paraph.signatures.trace import Trace
from paraph.traces import features, replay
from paraph.traces.habits import TRAITS, habits
from paraph.traces.motion import Motion, follow
from paraph.traces.warping import along, warp

#: Which way up two traces fit is settled on every third frame of the first four features.
_GLANCE = np.s_[:4, ::3]
#: The entries of a description's `known`.
_PRESSURE, _UPRIGHT = range(2)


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
        projected = (overall - self._centre) @ self._projection
        return Description(
            summary=projected[1:],
            traits=np.concatenate([overall[: len(TRAITS)], projected[:1]]),
            detail={
                "features": local,
                "known": np.array([signature.pressure is not None, signature.upright]),
            },
            fingerprint=replay.fingerprint(strokes, movement),
        )

    def align(self, questioned: Description, reference: Description) -> Alignment:
        """The distances are of all features together, of speed, and of pressure."""
        a, b, _ = _facing(questioned, reference)
        pressed = questioned.detail["known"][_PRESSURE] and reference.detail["known"][_PRESSURE]
        rows = features.PRESSURE
        cost, path = warp(a[:rows], b[:rows])
        by_row, of_a, of_b = along(a, b, path, rows)
        pressure = by_row[features.PRESSURE] if pressed else np.nan
        distances = np.array([cost / rows, by_row[features.SPEED], pressure], np.float32)
        return Alignment(distances, of_a, of_b)

    def copies(
        self, fingerprint: NDArray[np.uint8], others: NDArray[np.uint8]
    ) -> NDArray[np.bool_]:
        return replay.copies(fingerprint, others)


def path(questioned: Description, reference: Description) -> tuple[NDArray[np.int32], bool]:
    """The (steps, 2) regions that `align` pairs, and whether it turned `questioned` upside down."""
    a, b, turned = _facing(questioned, reference)
    return warp(a[: features.PRESSURE], b[: features.PRESSURE])[1][::-1], turned


def _facing(questioned: Description, reference: Description) -> tuple[Floats, Floats, bool]:
    """The features of both. Unless both say which way is up, the way that fits better is taken."""
    a, b = questioned.detail["features"], reference.detail["features"]
    if questioned.detail["known"][_UPRIGHT] and reference.detail["known"][_UPRIGHT]:
        return a, b, False
    glance, other = a[_GLANCE].copy(), b[_GLANCE].copy()
    turned = warp(glance * features.MIRROR[: len(glance)], other)[0] < warp(glance, other)[0]
    return a * features.MIRROR if turned else a, b, turned
