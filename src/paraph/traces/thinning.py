"""What a trace would have been if signature_pad had recorded it."""

import math

import numpy as np

from paraph.signatures.strokes import tidy
from paraph.signatures.trace import Trace

#: The library's defaults: seconds and pixels between the points that it keeps.
THROTTLE = 0.016
MIN_DISTANCE = 5
CANVAS = 600


def thin(trace: Trace) -> Trace:
    """Keep a point every 16 ms and 5 px, on a canvas 600 px across, and drop the pressure."""
    x, y, t, _, first = tidy(trace)
    scale = CANVAS / max(np.ptp(x), np.ptp(y))
    x, y = (x - x.min()) * scale, (y - y.min()) * scale
    points = list(zip(x.tolist(), y.tolist(), strict=True))
    times = (np.arange(len(x)) if t is None else t).tolist()
    kept: list[int] = []
    for i, starts in enumerate(first.tolist()):
        if starts or (
            times[i] - times[kept[-1]] >= THROTTLE
            and math.dist(points[i], points[kept[-1]]) > MIN_DISTANCE
        ):
            kept.append(i)
    return Trace(
        x[kept],
        y[kept],
        None if t is None else t[kept] * 1000,
        stroke=np.cumsum(first)[kept],
        y_up=False if trace.upright else None,
    )
