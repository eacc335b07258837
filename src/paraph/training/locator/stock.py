"""What generated pages are made of: covers of signatures, and fonts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from paraph.drawing import draw
from paraph.errors import ParaphError
from paraph.reading.pen import read_pen
from paraph.reading.pictures import PictureFile, picture_format
from paraph.scans.ink import extract_ink
from paraph.scans.ink_paper import Plane, darkness, resized, to_grey, tones
from paraph.scans.ink_parts import stroke_width
from paraph.signatures import Scan, Trace
from paraph.synthetic import Signer
from paraph.training.locator import wording
from paraph.training.locator.dice import Dice
from paraph.training.locator.lettering import Fonts, signed_name, trimmed, unsteady

_LONGEST = 720


@dataclass(frozen=True)
class Stock:
    signatures: Sequence[Plane]
    #: Real pen strokes, written into other fields so that only the layout tells them apart.
    scraps: Sequence[Plane]
    fonts: Fonts


def gather_stock(dice: Dice, folder: Path, fonts: Fonts, each: int) -> Stock:
    """Up to `each` scans of every corpus in the folder; fewer traces, and some made-up ones."""
    real = [cover for corpus in sorted(folder.iterdir()) for cover in _covers(dice, corpus, each)]
    made_up = [_drawn(dice, Signer(dice.getrandbits(30)).trace()) for _ in range(each // 2)]
    spliced = [_spliced(dice, *dice.choices(real + made_up, k=2)) for _ in range(each)]
    names = [signed_name(dice, fonts, wording.name(dice)) for _ in range(each)]
    covers = [_varied(dice, cover) for cover in 3 * real + made_up + spliced] + names
    return Stock(covers, covers, fonts)


def signature_cover(scan: Scan) -> Plane:
    """A signature lifted off its paper, with the unevenness of its ink."""
    x, y, width, height = extract_ink(scan).box
    dark = darkness(to_grey(scan.pixels), 61)
    paper, noise, firm = tones(dark)
    levels = (np.arange(256) - paper - 2 * noise) * 255 / (firm - 2 * noise)
    return cv2.LUT(dark[y : y + height, x : x + width], levels.clip(0, 255).astype(np.uint8))


def _covers(dice: Dice, corpus: Path, most: int) -> Iterator[Plane]:
    files = sorted(path for path in corpus.rglob("*.*") if path.is_file())
    for number, path in enumerate(dice.sample(files, min(most, len(files)))):
        with suppress(ParaphError):
            if file_format := picture_format(data := path.read_bytes()):
                yield signature_cover(Scan(PictureFile(data, file_format)[0]))
            elif 4 * number < most and (trace := read_pen(data)):
                yield _drawn(dice, trace)


def _drawn(dice: Dice, trace: Trace) -> Plane:
    return trimmed(255 - draw(trace, pen=dice.randint(2, 8)).pixels)


def _varied(dice: Dice, cover: Plane) -> Plane:
    """Another hand and another pen, so that no writer or script can be learned by heart."""
    cover = _spaced(dice, cover) if dice.chance(0.25) else cover
    cover = resized(cover, min(_LONGEST / max(cover.shape), 1))
    cover = _underlined(dice, cover) if dice.chance(0.15) else cover
    if dice.chance(0.4):
        cover = unsteady(dice, cover, 0.015 * len(cover))
        cover = cv2.resize(cover, None, fx=dice.scale(0.7, 1.4), fy=1)
    if dice.chance(0.15):
        cover = cv2.flip(cover, dice.randint(-1, 1))
    if dice.chance(0.05):  # a felt pen
        nib = 2 * round(dice.uniform(0.008, 0.025) * np.sqrt(cover.size)) + 1
        cover = cv2.dilate(
            np.pad(cover, nib), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (nib, nib))
        )
    if dice.chance(0.35):
        pressure = dice.arrays().uniform(dice.uniform(0.35, 0.8), 1.2, (8, 20)).clip(0, 1)
        cover = np.asarray(cover * cv2.resize(pressure, cover.shape[::-1]), np.uint8)
    return trimmed(cover)


def _spliced(dice: Dice, first: Plane, last: Plane) -> Plane:
    """A new name, from the start of one signature and the end of another."""
    last = cv2.resize(last, (max(last.shape[1] * len(first) // len(last), 2), len(first)))
    end, start = (round(dice.uniform(0.3, 0.7) * each.shape[1]) for each in (first, last))
    return trimmed(np.hstack([first[:, :end], last[:, start:]]))


def _spaced(dice: Dice, cover: Plane) -> Plane:
    """More room between the words of a long name."""
    height, width = cover.shape
    clear = width // 4 + np.flatnonzero(cover[:, width // 4 : -width // 4].max(axis=0) < 40)
    if width < 3 * height or not clear.size:
        return cover
    return np.insert(cover, [dice.choice(clear)] * round(dice.uniform(0.2, 1) * height), 0, axis=1)


def _underlined(dice: Dice, cover: Plane) -> Plane:
    """A quick stroke under or through the name, nearly as straight as a rule."""
    pen, tone = stroke_width((cover > 100).view(np.uint8)), np.percentile(cover[cover > 40], 75)
    height, width = cover.shape
    cover = np.pad(cover, ((0, height // 3), (width // 4, width // 4)))
    along = np.linspace(-1, 1, 40)
    x = width * (dice.uniform(0.6, 0.9) + dice.uniform(0.3, 0.6) * along)
    bend = (
        dice.gauss(-0.02, 0.04) * along + dice.choice([-1, 1]) * dice.scale(0.006, 0.03) * along**2
    )
    points = np.column_stack([x, height * dice.uniform(0.5, 1.2) + width * bend])
    stroke = np.zeros_like(cover)
    thickness = max(round(pen) - 1, 1)
    cv2.polylines(stroke, [(16 * points).astype(np.int32)], False, tone, thickness, cv2.LINE_AA, 4)
    return trimmed(np.maximum(cover, stroke))
