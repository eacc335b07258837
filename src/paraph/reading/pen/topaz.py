"""Topaz SigString: hexadecimal text, in compression mode 0 or 1. It has no times."""

import re
import struct

import numpy as np

from paraph.errors import BadInput
from paraph.signatures.trace import MAX_POINTS, Trace, check_count

START = re.compile(rb"[0-9A-Fa-f]{12}[0-9A-Fa-f\s]*+\Z")

_MODE_0 = re.compile(rb"\d+\r?\n\d+\r?\n")
#: A stroke's count of points, and its first x and y.
_STROKE = struct.Struct("<HHH")
_DAMAGED = (
    "The Topaz SigString is truncated, encrypted or damaged. "
    "Only compression modes 0 and 1, without encryption, are read."
)


def read(text: bytes) -> Trace:
    try:
        data = bytes.fromhex(text.translate(None, b" \t\r\n").decode())
        return _lines(data) if _MODE_0.match(data) else _differences(data)
    except (ValueError, OverflowError, struct.error) as error:
        raise BadInput(_DAMAGED) from error


def _lines(data: bytes) -> Trace:
    count, strokes, *rest = data.split(maxsplit=3 * MAX_POINTS + 2)
    check_count(points := int(count))
    numbers = np.array([int(word) for word in rest], np.int64)
    starts = numbers[2 * points :]
    in_order = (np.diff(starts, prepend=0, append=points) >= 0).all()
    if len(numbers) != 2 * points + int(strokes) or not in_order:
        raise BadInput(_DAMAGED)
    x, y = numbers[: 2 * points].reshape(points, 2).T
    return Trace(x, y, stroke=np.searchsorted(starts, np.arange(points), "right"), y_up=False)


def _differences(data: bytes) -> Trace:
    strokes = [np.empty((0, 2), np.int64)]
    offset = 2
    for _ in range(int.from_bytes(data[:offset], "little")):
        count, x, y = _STROKE.unpack_from(data, offset)
        if not count:
            raise BadInput(_DAMAGED)
        steps = np.frombuffer(data, np.int8, 2 * (count - 1), offset + _STROKE.size)
        offset += _STROKE.size + len(steps)
        # A point takes at most six bytes.
        check_count(offset // _STROKE.size)
        strokes.append(np.vstack([(x, y), steps.reshape(-1, 2)]).cumsum(axis=0))
    if offset != len(data):
        raise BadInput(_DAMAGED)
    labels = np.arange(len(strokes)).repeat([len(stroke) for stroke in strokes])
    points = np.concatenate(strokes)
    return Trace(points[:, 0], points[:, 1], stroke=labels, y_up=False)
