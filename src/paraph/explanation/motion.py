"""Pictures of two pen traces: their shapes, then speed and pressure along the way."""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from paraph import traces
from paraph.explanation import canvas, inks
from paraph.signatures import Trace
from paraph.traces.profiles import Profile
from paraph.verification import Match

Points = NDArray[np.float64]

_STRIP_HEIGHT = 110
#: OpenCV takes coordinates in fixed point, with this many binary places.
_PLACES = 4


def trace_overlay(match: Match, bar: float) -> list[Image.Image]:
    """The parts of the picture, from the top. Regions that cost more than `bar` are marked."""
    first, second = match.questioned, match.reference.signature
    assert isinstance(first, Trace) and isinstance(second, Trace)
    questioned, reference = traces.profile(first), traces.profile(second)
    steps, flipped = traces.path(match.questioned_description, match.reference_description)
    marked = inks.marked(match, bar)
    parts = [_shapes(questioned, reference, flipped, marked)]
    curves = {"Speed": (questioned.speed, reference.speed)}
    if questioned.pressure is not None and reference.pressure is not None:
        curves["Pressure"] = _relative(questioned.pressure), _relative(reference.pressure)
    for name, (own, other) in curves.items():
        # The reference is stretched in time, so that like parts stand above one another.
        warped = np.bincount(steps[:, 0], other[steps[:, 1]]) / np.bincount(steps[:, 0])
        parts += [_heading(name), _strip(own, warped, marked[: len(own)])]
    return parts


def _shapes(
    questioned: Profile, reference: Profile, flipped: bool, marked: NDArray[np.bool_]
) -> Image.Image:
    shapes = _centred(questioned), _centred(reference) * (1, -1 if flipped else 1)
    both = np.concatenate(shapes)
    affine, size = inks.fitted(both.min(axis=0), both.max(axis=0))
    own, other = (
        _lines(inks.placed(shape, affine), profile.pen_down, size)
        for shape, profile in zip(shapes, (questioned, reference), strict=True)
    )
    on_paper = np.concatenate([questioned.pen_down, reference.pen_down])
    return inks.layered(own, other, inks.placed(both[marked & on_paper], affine))


def _centred(profile: Profile) -> Points:
    points = np.column_stack([profile.x, profile.y])
    weights = profile.speed * profile.pen_down + 1e-9
    points -= np.average(points, axis=0, weights=weights)
    return np.asarray(points / np.sqrt(np.average(np.square(points).sum(axis=1), weights=weights)))


def _relative(pressure: Points) -> Points:
    """Devices have their own units."""
    return np.asarray(pressure / (np.abs(pressure).max() or 1))


def _heading(name: str) -> Image.Image:
    image = canvas.blank(34)
    canvas.write(image, canvas.MARGIN, 20, f"{name}, from the first stroke to the last")
    return image


def _strip(questioned: Points, reference: Points, marked: NDArray[np.bool_]) -> Image.Image:
    size, floor = (canvas.WIDTH, _STRIP_HEIGHT), _STRIP_HEIGHT - 8
    x = np.linspace(canvas.MARGIN, canvas.WIDTH - canvas.MARGIN, len(questioned))
    top = max(questioned.max(), reference.max()) or 1
    own, other = (
        _lines(np.column_stack([x, floor - values / top * (floor - 4)]), np.ones_like(marked), size)
        for values in (questioned, reference)
    )
    pixels = np.full((*own.shape, 3), canvas.PAPER, np.uint8)
    pixels[:floor, np.interp(np.arange(canvas.WIDTH), x, marked, 0, 0) > 0.5] = canvas.MARKED
    pixels[floor, canvas.MARGIN : -canvas.MARGIN] = canvas.RULE
    canvas.paint(pixels, other, canvas.REFERENCE)
    canvas.paint(pixels, own, canvas.QUESTIONED)
    return Image.fromarray(pixels)


def _lines(points: Points, down: NDArray[np.bool_], size: tuple[int, int]) -> NDArray[np.uint8]:
    cover = np.zeros(size[::-1], np.uint8)
    fixed = np.rint(points * 2**_PLACES).astype(np.int32)
    breaks = np.flatnonzero(np.diff(down)) + 1
    runs = [run for run, on in zip(np.split(fixed, breaks), down[[0, *breaks]], strict=True) if on]
    cv2.polylines(cover, runs, False, (255,), 2, cv2.LINE_AA, _PLACES)
    return cover
