"""What a scanner, a camera or a fax does to a page."""

import cv2
import numpy as np

from paraph.scans.ink_paper import Plane, resized, to_grey
from paraph.training.locator.canvas import Area
from paraph.training.locator.dice import Dice


def viewpoint(dice: Dice, shape: tuple[int, ...], is_photo: bool) -> Plane:
    """The 3 x 3 transform of a page laid askew on a scanner, or seen from a little way off."""
    height, width = shape[:2]
    angle, scale = (
        (dice.gauss(0, 2.5), dice.uniform(0.75, 1)) if is_photo else (dice.gauss(0, 1), 1)
    )
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), angle, scale)
    lean = dice.arrays().normal(0, 0.03 * is_photo, 2) / (width, height)
    return np.vstack([turn, [*lean, 1]])


def seen(plane: Plane, view: Plane, surround: float) -> Plane:
    return cv2.warpPerspective(plane, view, plane.shape[1::-1], borderValue=(surround,) * 3)


def moved(area: Area, view: Plane) -> Area:
    x, y, width, height = area
    middles = np.array([[[x, y + height / 2], [x + width, y + height / 2]]], np.float64)
    (left, start), (right, end) = cv2.perspectiveTransform(middles, view)[0]
    height = height * (right - left) / max(width, 1) + abs(end - start) / 2
    return left, (start + end - height) / 2, right - left, height


def shaded(dice: Dice, pixels: Plane) -> Plane:
    """Uneven light, with the edge of a shadow."""
    down, across = np.mgrid[-1:1:64j, -1:1:64j]
    edge = dice.gauss(0, 1) * across + dice.gauss(0, 1) * down + dice.gauss(0, 0.4)
    shadow = dice.uniform(0.1, 0.5) * np.clip(edge * dice.uniform(1, 15), 0, 1)
    light = dice.uniform(190, 255) * (1 - shadow) * (1 - 0.08 * (across**2 + down**2))
    light = cv2.resize(np.asarray(light, np.uint8), pixels.shape[1::-1])
    return cv2.multiply(
        pixels, light if pixels.ndim == 2 else cv2.merge([light] * 3), scale=1 / 255
    )


def captured(dice: Dice, pixels: Plane, least_detail: float) -> Plane:
    """The page after a loss of resolution, noise, compression or thresholding, at the same size."""
    size = pixels.shape[1::-1]
    if dice.chance(0.5):
        pixels = resized(pixels, dice.uniform(least_detail, 1))
    if dice.chance(0.2):
        pixels = cv2.GaussianBlur(pixels, (0, 0), dice.uniform(0.4, 1))
    if dice.chance(0.4):
        noise = dice.arrays().normal(0, dice.uniform(1, 7), (251, 257, *pixels.shape[2:]))
        tiles = (pixels.shape[0] // 251 + 1, pixels.shape[1] // 257 + 1, 1)[: pixels.ndim]
        grain = np.tile(np.asarray(noise, np.int16), tiles)[: pixels.shape[0], : pixels.shape[1]]
        pixels = cv2.add(pixels, grain, dtype=cv2.CV_8U)
    if dice.chance(0.45):
        quality = [cv2.IMWRITE_JPEG_QUALITY, dice.randint(35, 92)]
        jpeg = cv2.imencode(".jpg", pixels, quality)[1]
        pixels = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_UNCHANGED))
    return cv2.resize(pixels, size, interpolation=cv2.INTER_CUBIC)


def faxed(pixels: Plane) -> Plane:
    return cv2.threshold(to_grey(pixels), 175, 255, cv2.THRESH_BINARY)[1]
