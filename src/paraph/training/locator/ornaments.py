"""Marks that are no writing: security patterns, logos, stamps, smudges and pictures."""

import cv2
import numpy as np

from paraph.scans.ink_paper import Plane
from paraph.training.locator.canvas import Canvas
from paraph.training.locator.dice import Dice
from paraph.training.locator.lettering import icon, tick, tilted, trimmed, typeset
from paraph.training.locator.wording import prose


def tint(canvas: Canvas) -> None:
    """Colour the paper, evenly or in washes."""
    dice = canvas.dice
    rows, columns = dice.choice([(1, 1), (1, 2), (2, 3)])
    washes = np.asarray(
        [[canvas.hue(190, 255) for _ in range(columns)] for _ in range(rows)], np.uint8
    )
    canvas.pixels[:] = cv2.resize(washes, canvas.pixels.shape[1::-1])


def pattern(canvas: Canvas, scale: float = 1) -> None:
    """Fine waves, rosettes, hatching, microprint or a watermark over the whole page."""
    dice, (height, width) = canvas.dice, canvas.pixels.shape[:2]
    unit = canvas.zoom * scale
    cover = np.zeros((height, width), np.uint8)
    along = np.linspace(0, 1, 240)
    style = dice.choice(["waves", "waves", "fan", "rosette", "hatch", "microprint", "watermark"])
    if style == "microprint":
        line = canvas.fitted(typeset(prose(dice, 4), canvas.font), 999, scale * dice.uniform(5, 14))
        cover = np.tile(line, (height // len(line) + 1, width // line.shape[1] + 1))
    elif style == "watermark":
        cover = canvas.fitted(icon(dice, canvas.stock.fonts), canvas.width, canvas.height)
    elif style == "rosette":
        turn, lobes = np.linspace(0, 2 * np.pi, 400), dice.randint(5, 16)
        x, y, size = dice.random() * width, dice.random() * height, dice.uniform(80, 300) * unit
        for phase in np.linspace(0, 2 * np.pi, dice.randint(5, 16)):
            radius = size * (1 + 0.4 * np.sin(lobes * turn + phase))
            _curve(cover, x + radius * np.cos(turn), y + radius * np.sin(turn), unit * 0.6)
    elif style == "fan":
        start, end = dice.arrays().uniform(-0.3, 1.3, (2, 5)) * height
        for mix in np.linspace(0, 1, dice.randint(20, 70)):
            curve = np.polyfit(np.linspace(0, 1, 5), start + mix * (end - start), 3)
            _curve(cover, along * width, np.polyval(curve, along), unit * 0.6)
    else:
        gap, drift = dice.uniform(4, 22) * unit, dice.uniform(-0.7, 0.7)
        swing = 0 if style == "hatch" else dice.uniform(2, 25) * unit
        waves, shift = width / (dice.uniform(25, 300) * unit), dice.choice([0, 0.3, np.pi])
        for row, y in enumerate(np.arange(-0.7 * width, height + 0.7 * width, gap)):
            wave = swing * np.sin(2 * np.pi * waves * along + shift * row)
            _curve(cover, along * width, y + wave + drift * width * along, unit * 0.6)
    canvas.lay(cover, dice.random() * canvas.width * 0.6 * (style == "watermark"), 0,
               canvas.hue(dice.choice([130, 180, 210]), 245))  # fmt: skip


def ruled_paper(canvas: Canvas, gap: float, weight: float) -> None:
    dice, toner = canvas.dice, canvas.toner
    canvas.toner = dice.choice([(150, 180, 225), (110, 140, 200), (170, 170, 170), toner])
    for y in np.arange(dice.random() * gap, canvas.height, gap):
        canvas.rule(0, y, canvas.width, weight)
    step = dice.choice([gap, canvas.width, 99 * canvas.width, 99 * canvas.width])
    for x in np.arange(dice.random() * step, canvas.width, step):
        canvas.frame((x, -9, 2 * canvas.width, canvas.height + 18), weight)
    canvas.toner = toner


def logo(canvas: Canvas, x: float, y: float, size: float) -> None:
    dice = canvas.dice
    cover = icon(dice, canvas.stock.fonts)
    if dice.chance(0.45):
        cover = np.zeros((200, 200), np.uint8)
        for _ in range(dice.randint(1, 4)):
            corners, centre = dice.choice([3, 4, 5, 6, 60, 60]), dice.uniform(80, 120)
            turn = np.linspace(0, 2 * np.pi * dice.choice([1, 1, 1, 2, 0.7]), corners + 1)
            radius = dice.uniform(30, 72)
            x_axis, y_axis = radius * np.sin(turn), radius * np.cos(turn) * dice.choice([1, 1, 0.5])
            _curve(cover, centre + x_axis, 100 - y_axis, dice.uniform(2, 14))
    colour = canvas.toner if dice.chance(0.5) else canvas.hue(0, 200)
    canvas.decoy(canvas.fitted(trimmed(cover), size, size), x, y, colour)


def brand(canvas: Canvas, x: float, y: float, size: float) -> None:
    """A firm's name in display type, often underlined with a swoosh, centred on (x, y)."""
    dice = canvas.dice
    words = typeset(
        prose(dice, dice.randint(1, 2)).title(), dice.choice(canvas.stock.fonts.printed)
    )
    cover = np.pad(cv2.resize(words, None, fx=2, fy=2), ((0, 30), (0, 0)))
    if dice.chance(0.5):
        along = np.linspace(0, 1, 40)
        bow = dice.uniform(5, 25) * np.sin(along * np.pi * dice.choice([1, 2]))
        _curve(cover, along * cover.shape[1], 98 + bow, dice.uniform(3, 9))
    cover = canvas.fitted(trimmed(cover), 1.6 * size, 0.6 * size)
    canvas.decoy(cover, x - size / 2, y - len(cover) / canvas.zoom / 2, canvas.hue(0, 200))


def border(canvas: Canvas, weight: float) -> None:
    """A frame of small repeated ornaments around the page."""
    dice = canvas.dice
    tile = canvas.fitted(icon(dice, canvas.stock.fonts), weight, weight)
    band = np.tile(tile, (1, max(canvas.pixels.shape) // tile.shape[1] + 1))
    colour = canvas.hue(60, 220)
    for far in (0, 1):
        canvas.lay(band, 0, 4 + far * (canvas.height - weight - 8), colour)
        canvas.lay(np.ascontiguousarray(band.T), 4 + far * (canvas.width - weight - 8), 0, colour)


def banner(canvas: Canvas, x: float, y: float, width: float, height: float) -> None:
    """A band of colour with a heading left white in it."""
    dice = canvas.dice
    cover = np.full((round(height * canvas.zoom), round(width * canvas.zoom)), 255, np.uint8)
    words = canvas.fitted(typeset(prose(dice, 3).title(), canvas.font), 0.9 * width, 0.8 * height)
    cover[: len(words), : words.shape[1]] -= words
    canvas.lay(cover, x, y, canvas.hue(0, 200))


def tick_box(canvas: Canvas, x: float, y: float, size: float) -> None:
    canvas.frame((x, y, size, size), 1)
    if canvas.dice.chance(0.5):
        reach = size * canvas.dice.uniform(0.8, 1.8)
        cover = canvas.fitted(tick(canvas.dice), reach, reach)
        canvas.lay(cover, x, y + size - reach, canvas.pen)


def stroke(canvas: Canvas, x: float, y: float, size: float) -> None:
    """A tick, a cross or a stroke of the pen, centred on (x, y)."""
    cover = canvas.fitted(tick(canvas.dice), size, size)
    canvas.lay(cover, x - size / 2, y - len(cover) / canvas.zoom / 2, canvas.pen)


def stamp(canvas: Canvas, x: float, y: float, size: float) -> None:
    """A round or oblong rubber stamp, unevenly inked, centred on (x, y)."""
    dice = canvas.dice
    cover: Plane = np.zeros((300, 300), np.uint8)
    weight = dice.randint(2, 7)
    if dice.chance(0.6):
        for radius in dice.sample([144, 134, 98], dice.randint(1, 3)):
            cv2.circle(cover, (150, 150), radius, 255, weight, cv2.LINE_AA)
        if dice.chance(0.7):
            band = np.zeros((720, 150), np.uint8)
            words = typeset(prose(dice, 7).upper(), canvas.font)
            band[:, 98:136] = cv2.resize(words, (720, 38)).T[:, ::-1]
            flags = cv2.WARP_INVERSE_MAP | cv2.WARP_FILL_OUTLIERS | cv2.INTER_LINEAR
            cover |= cv2.warpPolar(band, (300, 300), (150, 150), 150, flags)
    else:
        for inset in range(0, dice.choice([1, 13]), 12):
            top = dice.randint(60, 95) + inset
            cv2.rectangle(cover, (8 + inset, top), (292 - inset, 300 - top), 255, weight)
    words = typeset(
        dice.choice(["PAID", "RECEIVED", "BANK 0417", prose(dice, 2).upper()]), canvas.font
    )
    cover[122:178, 60:240] |= cv2.resize(words, (180, 56))
    cover = np.asarray(
        cover * np.clip(_clouds(dice, cover.shape, 12) + dice.uniform(0.3, 1), 0, 1), np.uint8
    )
    colour = dice.choice(
        [
            (200, 30, 40),
            (220, 70, 80),
            (110, 50, 170),
            (40, 70, 190),
            (20, 130, 70),
            canvas.hue(0, 220),
        ]
    )
    cover = canvas.fitted(tilted(cover, dice.gauss(0, 15)), size, size)
    canvas.decoy(cover, x - size / 2, y - len(cover) / canvas.zoom / 2, colour)


def smudge(canvas: Canvas, x: float, y: float, size: float) -> None:
    """A thumb mark, a blot or a spatter of dust, centred on (x, y)."""
    dice = canvas.dice
    down, across = np.mgrid[-1:1:120j, -1:1:120j]
    distance = np.hypot(across, down * dice.uniform(1, 3)) + 0.4 * _clouds(dice, (120, 120), 5)
    cover = np.clip((1 - distance) * dice.choice([1, 2, 20]), 0, 1)
    grain = dice.arrays().random((120, 120))
    cover *= dice.choice([1, 1, grain, grain > 0.97, np.sin(distance * 60) > 0])
    grey = dice.uniform(0, 170)
    cover = canvas.fitted(np.asarray(255 * cover, np.uint8), size, size)
    canvas.decoy(cover, x - size / 2, y - size / 2, dice.choice([(grey, grey, grey), canvas.pen]))


def picture(canvas: Canvas, x: float, y: float, width: float, height: float) -> None:
    """A photograph, a bar code, a square code or a chart."""
    dice = canvas.dice
    size = (round(width * canvas.zoom), round(height * canvas.zoom))
    if dice.chance(0.35):
        cells = dice.arrays().random(dice.choice([(1, 70), (25, 25), (14, 1)])) > 0.5
        cover = cv2.resize(np.asarray(255 * cells, np.uint8), size, interpolation=cv2.INTER_NEAREST)
    elif dice.chance(0.35):
        cover = np.asarray(
            160 * _clouds(dice, size[::-1], 6) + 90 * _clouds(dice, size[::-1], 30), np.uint8
        )
    else:
        cover, values = np.zeros(size[::-1], np.uint8), dice.arrays().random(dice.randint(5, 12))
        _curve(cover, np.linspace(0, size[0], len(values)), values * size[1], 1.5 * canvas.zoom)
        canvas.frame((x, y, width, height), 1)
    canvas.decoy(cover, x, y, canvas.toner)


def _clouds(dice: Dice, shape: tuple[int, ...], cells: int) -> Plane:
    return cv2.resize(dice.arrays().random((cells, cells), np.float32), shape[::-1])


def _curve(cover: Plane, x: Plane, y: Plane, weight: float) -> None:
    points = np.asarray(np.column_stack([x, y]) * 8, np.int32)
    cv2.polylines(cover, [points], False, 255, max(round(weight), 1), cv2.LINE_AA, shift=3)
