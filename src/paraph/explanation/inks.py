"""Two signatures in one frame, with the parts that differ marked."""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from paraph.drawing import draw
from paraph.explanation import canvas
from paraph.scans import overlay
from paraph.signatures import Scan, Signature, Trace
from paraph.verification import Match

_MOST_HEIGHT = 480
_MARK_RADIUS = 15


def as_scan(signature: Signature) -> Scan:
    assert isinstance(signature, Scan | Trace)
    return draw(signature) if isinstance(signature, Trace) else signature


def scan_overlay(match: Match, bar: float) -> Image.Image:
    """The reference under the questioned ink. Regions that cost more than `bar` are marked."""
    scans = as_scan(match.questioned), as_scan(match.reference.signature)
    both = overlay(*scans, match.questioned_description, match.reference_description)
    affine, size = fitted(np.zeros(2), np.array(both.questioned.shape[::-1], np.float64))
    points = np.concatenate([both.questioned_points, both.reference_points])
    questioned, reference = (
        np.asarray(cv2.warpAffine(ink, affine, size), np.uint8)
        for ink in (both.questioned, both.reference)
    )
    return layered(questioned, reference, placed(points[marked(match, bar)], affine))


def marked(match: Match, bar: float) -> NDArray[np.bool_]:
    """Which regions differ: the questioned signature's, then the reference's."""
    return np.concatenate([match.alignment.questioned_costs, match.alignment.reference_costs]) > bar


def fitted(
    low: NDArray[np.float64], high: NDArray[np.float64]
) -> tuple[NDArray[np.float64], tuple[int, int]]:
    """The affine map that centres a rectangle on the canvas, and the canvas's width and height."""
    room = np.array([canvas.WIDTH, _MOST_HEIGHT]) - 2 * canvas.MARGIN
    scale = float(np.min(room / np.maximum(high - low, 1e-9)))
    size = canvas.WIDTH, round((high - low)[1] * scale) + 2 * canvas.MARGIN
    return np.column_stack([scale * np.eye(2), (size - scale * (low + high)) / 2]), size


def placed(points: NDArray[np.floating], affine: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(points @ affine[:, :2].T + affine[:, 2])


def layered(
    questioned: NDArray[np.uint8], reference: NDArray[np.uint8], marks: NDArray[np.float64]
) -> Image.Image:
    """Paint highlights around the `marks`, then the reference, then the questioned ink."""
    highlights = np.zeros_like(questioned)
    for x, y in marks.round().astype(int).tolist():
        cv2.circle(highlights, (x, y), _MARK_RADIUS, (200,), cv2.FILLED, cv2.LINE_AA)
    pixels = np.full((*questioned.shape, 3), canvas.PAPER, np.uint8)
    canvas.paint(pixels, highlights, canvas.MARKED)
    canvas.paint(pixels, reference, canvas.REFERENCE)
    canvas.paint(pixels, questioned, canvas.QUESTIONED)
    return Image.fromarray(pixels)
