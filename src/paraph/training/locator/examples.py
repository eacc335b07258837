"""Generated pages, turned into what each network sees and what it should answer."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from paraph.drawing import draw
from paraph.errors import NoSignature
from paraph.pages.locator import REACH, SPOTTER
from paraph.pages.spotting import CORE, PAGE_SIDE
from paraph.reading.pictures import PictureFile, picture_format
from paraph.scans.ink_paper import Plane, darkness, resized, to_grey
from paraph.signatures import Scan
from paraph.synthetic import Signer
from paraph.training.locator import layouts, wear
from paraph.training.locator.canvas import Area, Canvas
from paraph.training.locator.stock import Dice, Fonts, Stock, signature_cover


class Example(NamedTuple):
    dark: Plane
    #: The class of each output of the network.
    answer: Plane
    signatures: Sequence[Area]
    writing: Sequence[Area] = ()


def gather_stock(dice: Dice, folder: Path, fonts: Fonts, each: int) -> Stock:
    """Up to `each` scans from every corpus under the folder, and half as many synthetic ones."""
    covers = []
    for corpus in sorted(folder.iterdir()):
        files = sorted(path for path in corpus.rglob("*.*") if path.is_file())
        for path in dice.sample(files, min(each, len(files))):
            if file_format := picture_format(data := path.read_bytes()):
                try:
                    covers.append(signature_cover(Scan(PictureFile(data, file_format)[0])))
                except NoSignature:
                    continue
    for _ in range(each // 2):
        trace = Signer(dice.getrandbits(30)).trace()
        covers.append(signature_cover(draw(trace, pen=dice.randint(2, 6))))
    return Stock(covers, covers, fonts)


def page_example(dice: Dice, stock: Stock) -> Example:
    zoom, signed = dice.uniform(1.05, 1.45), dice.chance(0.8)
    kind = dice.choices(["cheque", "form", "letter", "sheet"], [38, 40, 12, 10])[0]
    if kind in ("form", "letter"):
        canvas = layouts.document(dice, stock, zoom, signed, is_letter=kind == "letter")
    else:
        canvas = (layouts.cheque if kind == "cheque" else layouts.sheet)(dice, stock, zoom, signed)
    return _spotter_example(dice, canvas, PAGE_SIDE / max(canvas.pixels.shape))


def close_up_example(dice: Dice, stock: Stock) -> Example:
    canvas = layouts.close_up(dice, stock, signed=dice.chance(0.75))[0]
    return _spotter_example(dice, canvas, dice.uniform(0.45, 0.85))


def cleaner_example(dice: Dice, stock: Stock) -> Example:
    canvas, before, cover = layouts.close_up(dice, stock, signed=dice.chance(0.92))
    pixels, is_photo = canvas.pixels, dice.chance(0.2)
    clutter = darkness(to_grey(before), REACH)
    strokes = cv2.subtract(darkness(to_grey(pixels), REACH), clutter)[cover > 100]
    tone = np.percentile(strokes, 70) if strokes.size else 0
    # The soft edge of a stroke is the signature's too, unless something darker lies there.
    fringe = (cv2.dilate(cover, np.ones((5, 5), np.uint8)) > 30) & (clutter < 0.25 * tone)
    answer = np.where(fringe | (cover > 0.4 * cover.max()), 255, 0).astype(np.uint8)
    if dice.chance(0.5):
        view = wear.viewpoint(dice, pixels.shape, is_photo=False)
        pixels, answer = wear.seen(pixels, view, 255), wear.seen(answer, view, 0)
    pixels = wear.captured(dice, wear.shaded(dice, pixels) if is_photo else pixels, 0.45)
    if not is_photo and tone > 150 and dice.chance(0.1):
        pixels = wear.faxed(pixels)
    elif dice.chance(0.25):
        pixels = to_grey(pixels)
    dark = darkness(pixels, REACH)
    dark = dark if dark.ndim == 3 else cv2.merge([dark] * 3)
    return Example(dark, (answer > 127).view(np.uint8), canvas.signatures)


def _spotter_example(dice: Dice, canvas: Canvas, scale: float) -> Example:
    grey, is_photo = to_grey(canvas.pixels), dice.chance(0.15)
    signatures, writing = canvas.signatures, canvas.writing
    if is_photo or dice.chance(0.35):
        view = wear.viewpoint(dice, grey.shape, is_photo)
        grey = wear.seen(grey, view, dice.choice([255, dice.uniform(0, 255)]))
        signatures, writing = (
            [wear.moved(a, view) for a in each] for each in (signatures, writing)
        )
    if is_photo:
        grey = wear.shaded(dice, grey)
    elif max(canvas.toner) < 90 and dice.chance(0.08):
        grey = wear.faxed(grey)
    dark = darkness(resized(wear.captured(dice, grey, 0.65), scale), REACH)
    answer = np.zeros([-(-side // SPOTTER.stride) for side in dark.shape], np.uint8)
    signatures, writing = (
        [(x * scale, y * scale, w * scale, h * scale) for x, y, w, h in each]
        for each in (signatures, writing)
    )
    for label, areas in ((2, writing), (1, signatures)):
        for x, y, width, height in np.array(areas) / SPOTTER.stride:
            core = max(CORE * height, 2)
            top = y + (height - core) / 2
            left, right, top, bottom = np.rint([x, x + width, top, top + core]).clip(0).astype(int)
            answer[top:bottom, left:right] = label
    return Example(dark, answer, signatures, writing)
