"""SVC text: a count of points, then `x y time button [azimuth altitude pressure]` on each line."""

import re

import numpy as np

from paraph.errors import BadInput
from paraph.reading.pen.plain import plain_rows
from paraph.signatures.trace import Column, Trace, check_count

START = re.compile(rb"\d{1,9}(?:\Z|[ \t]*[\r\n]\s*+[-\d.]++[ \t]++[-\w])")

_WIDTHS = (4, 7)
_LONGEST_LINE = 256


def read(text: bytes) -> Trace:
    count = int(text[:10].split()[0])
    check_count(count)
    rows = _rows(text)
    if rows.shape[1] not in _WIDTHS:
        raise BadInput(f"The SVC file has {rows.shape[1]} numbers a line; it should have 4 or 7.")
    if len(rows) != count:
        cause = "is truncated" if len(rows) < count else "is too long"
        raise BadInput(f"The SVC file {cause}: it announces {count} points and has {len(rows)}.")
    x, y, t, button, *rest = rows.T
    if not np.isfinite(button).all():
        raise BadInput("The SVC file has a button state that is NaN or infinite.")
    # Button 0 marks the first point of a stroke, not a point in the air.
    stroke = (button == 0).cumsum()
    pressure = rest[-1] if rest else None
    return Trace(x, y, t, pressure, stroke, pen_down=np.ones(count), y_up=True)


def _rows(text: bytes) -> Column:
    head, _, body = text.partition(b"\n")
    if head.rstrip().isdigit():
        for width in _WIDTHS:
            if (rows := plain_rows(body, b" ", width)) is not None:
                return rows
    check_count(max(text.count(b"\n"), text.count(b"\r")) // 2)
    lines = text.splitlines()[1:]
    if max(map(len, lines), default=0) > _LONGEST_LINE:
        raise BadInput("The SVC file has a line that is far too long for 4 or 7 numbers.")
    try:
        return np.loadtxt(lines, ndmin=2, comments=None) if lines else np.empty((0, 4))
    except ValueError as error:
        raise BadInput(_fault(lines)) from error


def _fault(lines: list[bytes]) -> str:
    """Name the first line whose length differs from the first point's."""
    widths = [(number, len(line.split())) for number, line in enumerate(lines, 2) if line.strip()]
    for number, width in widths:
        if width != widths[0][1]:
            return f"Line {number} of the SVC file is truncated or too long."
    return "The SVC file has a value that is not a number."
