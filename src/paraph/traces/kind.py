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
#: Takes the mean of each group of rows.
_GROUPS = np.array(
    [
        np.eye(features.ROWS)[rows].mean(axis=0)
        for rows in (features.COURSE, features.DYNAMICS, features.FORCE)
    ],
    np.float32,
)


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
        return Description(
            summary=(overall - self._centre) @ self._projection,
            traits=overall[: len(TRAITS)],
            detail={
                "features": local,
                "known": np.array([signature.pressure is not None, signature.upright]),
            },
            fingerprint=replay.fingerprint(strokes, movement),
        )

    def align(self, questioned: Description, reference: Description) -> Alignment:
        """The distances are of the whole course, of its dynamics, and of pressure."""
        a, b, _ = _facing(questioned, reference)
        cost, pairs = warp(a[features.COURSE], b[features.COURSE])
        by_row, of_a, of_b = along(a, b, pairs, features.COURSE.stop)
        distances = _GROUPS @ by_row
        distances[0] = cost / features.COURSE.stop
        if not (questioned.detail["known"][_PRESSURE] and reference.detail["known"][_PRESSURE]):
            distances[-1] = np.nan
        return Alignment(distances, of_a, of_b)

    def copies(
        self, fingerprint: NDArray[np.uint8], others: NDArray[np.uint8]
    ) -> NDArray[np.bool_]:
        return replay.copies(fingerprint, others)


def path(questioned: Description, reference: Description) -> tuple[NDArray[np.int32], bool]:
    """The (steps, 2) regions that `align` pairs, and whether it turned `questioned` upside down."""
    a, b, turned = _facing(questioned, reference)
    return warp(a[features.COURSE], b[features.COURSE])[1][::-1], turned


def _facing(questioned: Description, reference: Description) -> tuple[Floats, Floats, bool]:
    """The features of both. Unless both say which way is up, the way that fits better is taken."""
    a, b = questioned.detail["features"], reference.detail["features"]
    if questioned.detail["known"][_UPRIGHT] and reference.detail["known"][_UPRIGHT]:
        return a, b, False
    glance, other = a[_GLANCE].copy(), b[_GLANCE].copy()
    turned = warp(glance * features.MIRROR[: len(glance)], other)[0] < warp(glance, other)[0]
    return a * features.MIRROR if turned else a, b, turned
