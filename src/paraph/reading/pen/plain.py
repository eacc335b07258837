"""The quick way to read rows of plain numbers, as devices write them."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from paraph.signatures.trace import MAX_POINTS, Column

#: Up to this many digits, an integer over a power of ten is rounded exactly as `float` rounds.
_DIGITS = 15
_NEWLINE, _RETURN, _MINUS, _POINT, _ZERO, _NINE = b"\n\r-.09"


def plain_rows(text: bytes, separator: bytes, width: int) -> Column | None:
    """(rows, width) numbers, or None if the text is irregular in any way or too long."""
    rows = text.count(b"\n") + 1
    if rows > MAX_POINTS or 2 * rows * width > len(text) + 1:
        return None
    values = np.empty(rows * width)
    regular = _scan(np.frombuffer(text, np.uint8), separator[0], width, values)
    return values.reshape(rows, width) if regular else None


@njit(cache=True, nogil=True)
def _scan(text: NDArray[np.uint8], separator: int, width: int, values: Column) -> bool:
    count = column = number = digits = 0
    divisor, fraction = 1.0, False
    for at in range(len(text) + 1):
        byte = text[at] if at < len(text) else _NEWLINE
        if _ZERO <= byte <= _NINE:
            number, digits = 10 * number + (byte - _ZERO), digits + 1
            divisor *= 10.0 if fraction else 1.0
        elif byte == (_NEWLINE if column == width - 1 else separator) and 0 < digits <= _DIGITS:
            values[count] = number / divisor
            count += 1
            column = 0 if byte == _NEWLINE else column + 1
            number = digits = 0
            divisor, fraction = 1.0, False
        elif byte == _POINT and not fraction:
            fraction = True
        elif byte == _MINUS and not (digits or fraction or divisor < 0):
            divisor = -1.0
        elif byte != _RETURN or at + 1 == len(text) or text[at + 1] != _NEWLINE:
            return False
    return True
