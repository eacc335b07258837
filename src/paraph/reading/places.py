"""Page numbers, boxes and rates as people type them, in a table or on the command line."""

import re

from paraph.errors import BadInput
from paraph.reading.cells import quoted, readings

SIDES = ("x", "y", "width", "height")
SIDE_NAMES = tuple(f"box's {side}" for side in SIDES)

_WHOLE = re.compile(r"(\d{1,9})(?:[.,]0{1,2})?", re.ASCII)


def whole_number(text: str, what: str) -> int:
    """Read 3, or the 3.0 that some programs write for it."""
    if not (number := _WHOLE.fullmatch(text)):
        raise BadInput(f"The {what} must be a whole number, 0 or more, not {quoted(text)}.")
    return int(number[1])


def parse_box(text: str) -> tuple[int, ...]:
    """Read x, y, width and height, parted by commas, semicolons or spaces."""
    sides = re.split(r"\s*[,;]\s*|\s+", text.strip("()[] "))
    if len(sides) != len(SIDES):
        raise BadInput(f"A box is four numbers, x,y,width,height, not {quoted(text)}.")
    return tuple(map(whole_number, sides, SIDE_NAMES))


def parse_rate(text: str) -> float:
    """Read 0.005, 0,005 or 0.5%. A rate is small, so a mark in it is always the decimal mark."""
    if not (values := readings(text.removesuffix("%"))):
        raise BadInput(f"{quoted(text)} is not a rate such as 0.005 or 0.5%.")
    return min(values.values()) / (100 if text.endswith("%") else 1)
