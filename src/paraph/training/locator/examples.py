"""Generated pages, turned into what each network sees and what it should answer."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from paraph.pages.networks import REACH
from paraph.pages.sights import CLOSE_UP_SIDE, PAGE_SIDE, Bounds, cut, window_on
from paraph.scans.ink_paper import Plane, darkness, resized, to_grey
from paraph.training.locator import layouts, ornaments, wear
from paraph.training.locator.canvas import Area, Canvas
from paraph.training.locator.close_ups import SIDE, close_up
from paraph.training.locator.dice import Dice
from paraph.training.locator.stock import Stock


class Page(NamedTuple):
    """For the spotter and the chooser. Areas are in pixels of `dark`."""

    dark: Plane
    signatures: Sequence[Area]
    writing: Sequence[Area]
    cues: Sequence[Area]
    decoys: Sequence[Area]
    captions: Sequence[Area] = ()


class Scene(NamedTuple):
    """For the cleaner."""

    planes: Plane
    #: (2, height, width) bytes: how far each pixel is the signature's, and how much that matters.
    answer: Plane
    is_signed: bool


def page_example(dice: Dice, stock: Stock) -> Page:
    zoom, signed = dice.uniform(1.05, 1.5), dice.chance(0.75)
    kind = dice.choices(["cheque", "form", "letter", "sheet"], [28, 48, 14, 10])[0]
    if kind in ("form", "letter"):
        canvas = layouts.document(dice, stock, zoom, signed, is_letter=kind == "letter")
    else:
        canvas = (layouts.cheque if kind == "cheque" else layouts.sheet)(dice, stock, zoom, signed)
    for x, y, width, height in np.reshape(canvas.signatures + canvas.writing[-1:], (-1, 4)) / zoom:
        if dice.chance(0.08):  # more stamps than real pages have, since they are the hard case
            middle = (x + dice.uniform(-0.3, 1.3) * width, y + dice.random() * height)
            ornaments.stamp(canvas, *middle, dice.uniform(50, 150))
    return _page(dice, canvas, PAGE_SIDE / max(canvas.pixels.shape))


def close_up_example(dice: Dice, stock: Stock) -> Page:
    canvas = close_up(dice, stock, 1.2, dice.chance(0.7), margin=dice.scale(15, 220)).canvas
    return _page(dice, canvas, CLOSE_UP_SIDE * dice.uniform(0.85, 1.3) / max(canvas.pixels.shape))


def labels_example(dice: Dice, stock: Stock) -> Page:
    return _page(dice, layouts.labels(dice, stock, 1.3), 1 / 1.3)


def scene_example(dice: Dice, stock: Stock) -> Scene:
    signed, is_loose, zoom = dice.chance(0.8), dice.chance(0.25), dice.scale(0.45, 1.6)
    margin = dice.scale(4, 45) if dice.chance(0.12) else 90 if is_loose else 60
    canvas, before, cover, area = close_up(dice, stock, zoom, signed, margin)
    pixels, is_photo = canvas.pixels, dice.chance(0.2)
    clutter = darkness(to_grey(before), round(REACH * zoom))
    strokes = cv2.subtract(to_grey(before), to_grey(pixels))[cover > 0.4 * cover.max()]
    tone = max(float(np.percentile(strokes, 70)), 20) if strokes.size else 150
    marks: Plane = cv2.merge([cover, clutter])
    if dice.chance(0.4):
        view = wear.viewpoint(dice, pixels.shape, is_photo=dice.chance(0.3))
        pixels, marks = wear.seen(pixels, view, 255), wear.seen(marks, view, 0)
        area = wear.moved(area, view)
    pixels = wear.captured(dice, wear.shaded(dice, pixels) if is_photo else pixels, 0.6 / zoom**0.5)
    if not is_photo and tone > 150 and zoom > 0.7 and dice.chance(0.12):
        pixels = wear.faxed(pixels)
    elif dice.chance(0.25):
        pixels = to_grey(pixels)
    window = window_on(pixels, _hint(dice, area, is_loose, SIDE * zoom, pixels.shape))
    cover, clutter = cv2.split(resized(cut(marks, window.box), window.scale))
    return Scene(window.planes, _answer(cover, clutter, tone), signed)


def _hint(dice: Dice, area: Area, is_loose: bool, side: float, shape: Sequence[int]) -> Bounds:
    """The area as the spotter might see it, or as a person might draw a box around it."""
    x, y, width, height = area
    outward = dice.arrays().normal(0, dice.choice([0.02, 0.05, 0.09]), 4)
    outward *= np.sqrt(np.array([width, height] * 2) * side)
    if is_loose:
        outward = dice.arrays().uniform(0, 0.4 * side, 4)
    elif dice.chance(0.35):  # the spotter missed a word or a tail
        end = dice.choice([0, 0, 1, 2, 2, 3])
        outward[end] = -dice.uniform(0.05, 0.3) * area[2 + end % 2]
    left, top = np.clip((x, y) - outward[:2], 0, (shape[1] - 12, shape[0] - 12))
    right, bottom = np.minimum(outward[2:] + np.add((x, y), (width, height)), shape[1::-1])
    return left, top, max(right, left + 12), max(bottom, top + 12)


def _answer(cover: Plane, clutter: Plane, tone: float) -> Plane:
    own = cover / max(float(np.percentile(cover[cover > 20], 80)) if cover.max() > 20 else 255, 1)
    other = clutter / tone
    # The soft edge of a stroke is the signature's too, unless something dark lies there.
    fringe = (cv2.dilate(own, np.ones((3, 3), np.uint8)) > 0.15) & (other < 0.2)
    is_own = fringe | (own > 0.35)
    # Bare paper may be kept or dropped alike.
    weight = np.where(is_own, 1.5 * own, 1.5 * other).clip(0.01, 1)
    return np.asarray(255 * np.stack([is_own, weight]), np.uint8)


def _page(dice: Dice, canvas: Canvas, scale: float) -> Page:
    grey, is_photo = to_grey(canvas.pixels), dice.chance(0.15)
    areas = [canvas.signatures, canvas.writing, canvas.cues, canvas.decoys, canvas.captions]
    if is_photo or dice.chance(0.35):
        view = wear.viewpoint(dice, grey.shape, is_photo)
        grey = wear.seen(grey, view, dice.choice([255, dice.uniform(0, 255)]))
        areas = [[wear.moved(area, view) for area in each] for each in areas]
    if is_photo:
        grey = wear.shaded(dice, grey)
    elif max(canvas.toner) < 90 and max(canvas.pen) < 150 and dice.chance(0.08):
        grey = wear.faxed(grey)
    dark = darkness(resized(wear.captured(dice, grey, 0.65), scale), REACH)
    return Page(dark, *([a for area in each if (a := _seen(area, scale, dark))] for each in areas))


def _seen(area: Area, scale: float, dark: Plane) -> Area | None:
    """The area in the finished picture, unless what was written there is lost."""
    x, y, width, height = (scale * each for each in area)
    left, top = max(x, 0), max(y, 0)
    right, bottom = min(x + width, dark.shape[1]), min(y + height, len(dark))
    if min(right - left, bottom - top) < 4:
        return None
    is_seen = dark[int(top) : int(bottom), int(left) : int(right)].max() > 12
    return (left, top, right - left, bottom - top) if is_seen else None
