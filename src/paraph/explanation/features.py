"""Pictures of measurements."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from paraph.explanation import canvas
from paraph.measurements import MeasurementKind
from paraph.measurements.kind import select
from paraph.signatures import Measurements
from paraph.verification import Match

_ROWS = 12
_ROW_HEIGHT = 32
_NAME_LENGTH = 26
#: Where the two values end, and where the bars start.
_COLUMNS = 400, 530, 560
#: A difference of this many times the usual variation is marked.
_UNUSUAL = 4.0


class Difference(NamedTuple):
    """One feature's two values, and their gap in units of one writer's usual variation."""

    name: str
    questioned: float
    reference: float
    size: float


def compared(match: Match, kind: MeasurementKind) -> tuple[Image.Image, str]:
    """A table of the features that differ most, and its caption."""
    found = _differences(match, kind)
    unusual = [f"{each.name} ({each.size:.1f} times)" for each in found if each.size >= _UNUSUAL]
    caption = (
        "The features that differ most from the closest reference, against how much one person's "
        f"signatures usually vary. Unusually far: {', '.join(unusual) or 'none'}."
    )
    return _bars(found), caption


def _differences(match: Match, kind: MeasurementKind) -> list[Difference]:
    first, second = match.questioned, match.reference.signature
    assert isinstance(first, Measurements) and isinstance(second, Measurements)
    questioned, reference = select(first, kind.names), select(second, kind.names)
    costs = match.alignment.questioned_costs
    return [
        Difference(kind.names[at], float(questioned[at]), float(reference[at]), float(costs[at]))
        for at in np.argsort(-costs, kind="stable")[:_ROWS].tolist()
    ]


def _bars(found: list[Difference]) -> Image.Image:
    """A table of the differences, each with a bar."""
    image = canvas.blank(_ROW_HEIGHT * (len(found) + 2))
    _row(image, 0, "Feature", "Questioned", "Reference")
    canvas.write(image, _COLUMNS[2], _ROW_HEIGHT, "Times the usual variation")
    unit = (canvas.WIDTH - _COLUMNS[2] - 80) / max(2 * _UNUSUAL, found[0].size)
    for line, (name, questioned, reference, size) in enumerate(found, 1):
        y = _row(image, line, name, f"{questioned:.4g}", f"{reference:.4g}")
        end = _COLUMNS[2] + size * unit
        colour = canvas.MARKED if size >= _UNUSUAL else canvas.RULE
        ImageDraw.Draw(image).rectangle((_COLUMNS[2], y - 9, end, y + 9), colour)
        canvas.write(image, end + 8, y, f"{size:.1f}")
    return image


def listing(row: Measurements) -> Image.Image:
    """The first features of a row, as text."""
    lines = [(name, f"{value:.4g}") for name, value in zip(row.names, row.values, strict=True)]
    if lines[_ROWS:]:
        lines[_ROWS - 1 :] = [(f"and {len(lines) - _ROWS + 1} more", "")]
    image = canvas.blank(_ROW_HEIGHT * (len(lines) + 1))
    for line, cells in enumerate(lines):
        _row(image, line, *cells)
    return image.crop((0, 0, _COLUMNS[0] + canvas.MARGIN, image.height))


def _row(image: Image.Image, line: int, name: str, *values: str) -> int:
    y = _ROW_HEIGHT * (line + 1)
    short = name if len(name) <= _NAME_LENGTH else name[: _NAME_LENGTH - 3] + "..."
    canvas.write(image, canvas.MARGIN, y, short)
    for x, value in zip(_COLUMNS, values, strict=False):
        canvas.write(image, x, y, value, "rm")
    return y
