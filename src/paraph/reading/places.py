"""Page numbers and boxes as people type them, in a table or on the command line."""

import re

from paraph.errors import BadInput
from paraph.reading.cells import quoted

SIDES = ("x", "y", "width", "height")

_WHOLE = re.compile(r"(\d{1,9})(?:[.,]0{1,2})?", re.ASCII)


def whole_number(text: str, what: str) -> int:
    """Read 3, or the 3.0 that some programs write for it."""
    if not (number := _WHOLE.fullmatch(text)):
        raise BadInput(f"The {what} must be a whole number, not {quoted(text)}.")
    return int(number[1])


def parse_box(text: str) -> tuple[int, ...]:
    """Read x, y, width and height, parted by commas, semicolons or spaces."""
    sides = re.split(r"\s*[,;]\s*|\s+", text.strip("()[] "))
    if len(sides) != len(SIDES):
        raise BadInput(f"A box is four numbers, x,y,width,height, not {quoted(text)}.")
    return tuple(whole_number(*side) for side in zip(sides, SIDES, strict=True))
