"""What signature_pad's `toData()` returns, in versions 2 to 5."""

from typing import Any

import numpy as np

from paraph.errors import BadInput
from paraph.reading.pen.erasing import erased
from paraph.signatures.trace import Trace, check_count

#: The library's default for half the width of its widest line, in pixels.
_RADIUS = 2.5


def read(groups: list[Any]) -> Trace:
    try:
        strokes = [group["points"] if isinstance(group, dict) else group for group in groups]
        lengths = [len(stroke) for stroke in strokes]
        check_count(sum(lengths))
        points = [point for stroke in strokes for point in stroke]
        x, y = [point["x"] for point in points], [point["y"] for point in points]
        t, pressure = _optional(points, "time"), _optional(points, "pressure")
        radii = np.array([_eraser_radius(group) for group in groups])
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise BadInput(
            "The JSON is not from signature_pad or jSignature: "
            "it should be a list of strokes, each with points that have x and y."
        ) from error
    labels = np.arange(len(strokes)).repeat(lengths)
    trace = Trace(x, y, t, pressure, labels, pen_down=np.ones(len(x)), y_up=False)
    if not radii.any():
        return trace
    left = ~erased(trace, radii.repeat(lengths))
    return Trace(x, y, t, pressure, labels, pen_down=left, y_up=False)


def _optional(points: list[Any], key: str) -> list[Any] | None:
    values = [point.get(key) for point in points]
    return None if values.count(None) == len(values) else values


def _eraser_radius(group: Any) -> float:
    """How far this stroke rubs out what lies under it; 0 for a stroke of ink."""
    if not isinstance(group, dict) or group.get("compositeOperation") != "destination-out":
        return 0.0
    dot = len(group["points"]) == 1 and group.get("dotSize")
    radius = float(dot or group.get("maxWidth") or _RADIUS)
    return radius if radius > 0 else _RADIUS
