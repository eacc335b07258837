"""One field seen from near: a signature, or something else, among clutter."""

import math
from typing import NamedTuple

import numpy as np

from paraph.scans.ink_paper import Plane
from paraph.training.locator import lettering, ornaments
from paraph.training.locator.canvas import Area, Canvas
from paraph.training.locator.dice import Dice
from paraph.training.locator.stock import Stock
from paraph.training.locator.wording import SIGN_HERE, figures, prose

#: The mean side of the field, in units.
SIDE = 150


class CloseUp(NamedTuple):
    canvas: Canvas
    #: The canvas's pixels before it was signed, and the signature's cover across them.
    before: Plane
    cover: Plane
    #: In pixels: the signature, or what stands in its place.
    area: Area


def close_up(dice: Dice, stock: Stock, zoom: float, signed: bool, margin: float) -> CloseUp:
    """`margin` is the room around the field, in units."""
    signature = dice.choice(stock.signatures)
    stretch = math.sqrt(signature.shape[1] / len(signature))
    width, high = SIDE * stretch, SIDE / stretch
    x, y = margin * dice.uniform(0.7, 1.3), margin * dice.uniform(0.7, 1.3)
    canvas = Canvas(dice, stock, width + 2 * margin, high + 2 * margin, zoom)
    area = (x, y, width, high)
    if dice.chance(0.35):
        ornaments.tint(canvas)
    if dice.chance(0.88):
        _clutter(canvas, area)
    if dice.chance(0.25):
        _neighbour(canvas, area)
    placed: Area = (x * zoom, y * zoom, width * zoom, high * zoom)
    if not signed:
        placed = _stand_in(canvas, area) or placed
    before = canvas.pixels.copy()
    across = np.zeros(before.shape[:2], np.uint8)
    if signed:
        cover, placed = canvas.sign(area, signature)
        left, top, wide, tall = map(int, placed)
        across[top : top + tall, left : left + wide] = cover[:tall, :wide]
    return CloseUp(canvas, before, across, placed)


def _clutter(canvas: Canvas, area: Area) -> None:
    dice, (x, y, width, high) = canvas.dice, area
    between, size, weight = dice.uniform, dice.scale(12, 60), dice.scale(0.8, 5.5)
    if dice.chance(0.33):
        ornaments.pattern(canvas, dice.scale(1, 3.5))
    if dice.chance(0.15):
        ornaments.ruled_paper(canvas, between(25, 90), between(1, 3))
    if dice.chance(0.62):
        level, dash = y + high * between(0.55, 1.1), dice.choice([0, 0, 0, between(4, 20)])
        start = dice.choice([0, x - between(-20, 60)])
        canvas.rule(start, level, x - start + width * between(0.9, 1.8), weight, dash)
        if dice.chance(0.12):
            canvas.text("X", start, level - 3, size)
    if dice.chance(0.25):
        left, top = x + between(-70, 25), y + between(-50, 30)
        right, bottom = x + width + between(-20, 90), y + high + between(-30, 40)
        canvas.frame((left, top, right - left, max(bottom - top, 20)), weight)
    for _ in range(dice.choice([0, 1, 1, 2, 3, 4])):
        text = dice.choice([dice.choice(SIGN_HERE), prose(dice, dice.randint(1, 7)), figures(dice)])
        tall = size * between(0.7, 1.2)
        level = dice.choice([between(-20, 20), high + tall + between(-30, 20), between(0, high)])
        left = dice.choice([x + between(-60, 60), between(-150, canvas.width)])
        canvas.text(text, left, y + level, tall)
    for mark, share, reach in (
        (ornaments.stamp, 0.2, 320),
        (ornaments.smudge, 0.06, 110),
        (ornaments.logo, 0.08, 110),
    ):
        if dice.chance(share):
            at = (dice.random() * canvas.width, dice.random() * canvas.height)
            mark(canvas, *at, reach * between(0.35, 1))


def _neighbour(canvas: Canvas, area: Area) -> None:
    """The handwriting of the next field."""
    dice, (x, y, width, high) = canvas.dice, area
    tall, gap = dice.uniform(30, 110), dice.uniform(-6, 35)
    if dice.chance(0.65):
        top = dice.choice([y - gap - 1.1 * tall, y + high + gap])
        canvas.write((x + dice.uniform(-150, 0.5 * width), top, 400, tall), dice.randint(0, 3))
    else:
        canvas.write((x + width + gap + 20, y + high - tall, 4 * tall, tall), dice.randint(0, 2))


def _stand_in(canvas: Canvas, area: Area) -> Area | None:
    """Put in the field something that is no signature. Returns its place, if that is known."""
    dice, (x, y, width, high) = canvas.dice, area
    kind = dice.choices(["nothing", "figures", "type", "picture", "mark"], [2, 3, 4, 2, 9])[0]
    if kind == "figures":
        cover = lettering.handwriting(dice, canvas.stock.fonts, figures(dice))
        canvas.writing.append(canvas.lay(canvas.fitted(cover, width, high), x, y, canvas.pen))
        return canvas.writing[-1]
    if kind == "type":
        text, font = prose(dice, dice.randint(1, 3)), dice.choice(canvas.stock.fonts.printed)
        cover = lettering.trimmed(lettering.typeset(text.title(), font))
        return canvas.lay(canvas.fitted(cover, width, high), x, y, canvas.any_pen())
    if kind == "picture":
        ornaments.picture(canvas, x, y, width, high)
    elif kind == "mark":
        marks = [ornaments.stamp, ornaments.smudge, ornaments.brand, ornaments.stroke, _logo]
        size = max(min(width, high), 0.6 * SIDE) * dice.uniform(0.7, 1.3)
        dice.choice(marks)(canvas, x + width / 2, y + high / 2, size)
    return None


def _logo(canvas: Canvas, x: float, y: float, size: float) -> None:
    ornaments.logo(canvas, x - size / 2, y - size / 2, size)
